"""Cuts the units of a run into chunks, each of which one worker does at one go."""

from collections.abc import Collection, Sequence

from girsa.analysis.analyzer import Analyzer
from girsa.analysis.unit_order import fixed_batches, in_slices, locate
from girsa.analysis.units import UNITS
from girsa.db.bulk import copy_rows
from girsa.db.database import Connection


def batch_size(analyzer: Analyzer) -> int:
    return analyzer.chunk_size or UNITS[analyzer.unit].chunk_size


def store_chunks(connection: Connection, run_id: int, analyzer: Analyzer, ids: list[int]) -> None:
    rows = [(run_id, chunk) for chunk in _chunks(connection, analyzer, ids)]
    copy_rows(connection, "chunk", "run_id, unit_ids", rows)


def _chunks(connection: Connection, analyzer: Analyzer, ids: list[int]) -> list[list[int]]:
    size = batch_size(analyzer)
    if UNITS[analyzer.unit].is_whole:
        return in_slices(ids, size)
    if analyzer.reads_neighbours:
        return _packed(fixed_batches(connection, analyzer.unit, ids, size), set(ids), size)
    in_text_order = list(locate(connection, analyzer.unit, ids))
    return in_slices(in_text_order, size)


def _packed(
    batches: Sequence[Sequence[int]], wanted: Collection[int], size: int
) -> list[list[int]]:
    """The wanted units of the batches, in chunks. A batch costs its whole length to compute."""
    chunks: list[list[int]] = []
    room = 0
    for batch in batches:
        if len(batch) > room:
            chunks.append([])
            room = size
        chunks[-1] += [unit_id for unit_id in batch if unit_id in wanted]
        room -= len(batch)
    return chunks
