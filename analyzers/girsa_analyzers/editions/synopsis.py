"""The table as a synopsis: every witness's word in every column."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from girsa_analyzers.collate.table import Aligned, WordTable
from girsa_analyzers.variants.comparison import ORTHOGRAPHICAL, Comparison

OMITTED, LACUNA = "—", "…"


class Cell(NamedTuple):
    text: str
    category: str = ""
    """Against the base. `lost` for a cell under a gap."""


class Column(NamedTuple):
    ref: str
    cells: dict[int, Cell]
    """By the row's number. A witness that does not have this part of the text has no cell."""


def columns(table: WordTable, base: Aligned, comparisons: Sequence[Comparison]) -> list[Column]:
    """The base is row 0, and the others follow in the order of `comparisons`."""
    cells: list[dict[int, Cell]] = [{} for _ in range(table.width)]
    refs = [""] * table.width
    for number, (aligned, comparison) in enumerate(
        [(base, None), *((each.second, each) for each in comparisons)]
    ):
        labels: dict[int, str] = {}
        if comparison:
            found = zip(
                *(a.tolist() for a in comparison.pairs.second),
                comparison.categories,
                comparison.subcategories,
                strict=True,
            )
            for token, length, category, subcategory in found:
                labels |= dict.fromkeys(
                    range(token, token + length),
                    subcategory if subcategory == ORTHOGRAPHICAL else category,
                )
        row, places, joined = aligned.row, aligned.columns.tolist(), aligned.joined.tolist()
        for token, place in enumerate(places):
            refs[place] = refs[place] or row.passages[token].ref
            cells[place][number] = Cell(row.shown(token), labels.get(token, ""))
            if (
                token
                and (joined[token] or row.passages[token] is row.passages[token - 1])
                and place - places[token - 1] < 1000
            ):
                filler = Cell(OMITTED, "omitted") if joined[token] else Cell(LACUNA, "lost")
                for skipped in range(places[token - 1] + 1, place):
                    cells[skipped].setdefault(number, filler)
    return [Column(ref, own) for ref, own in zip(refs, cells, strict=True)]


def sheet_rows(synopsis: Sequence[Column], count: int) -> Iterator[list[str | None]]:
    for ref, cells in synopsis:
        yield [ref, *(cells[number].text if number in cells else None for number in range(count))]


class Line(NamedTuple):
    ref: str
    rows: list[tuple[int, list[Cell | None]]]


def lines(synopsis: Sequence[Column], width: int = 12) -> Iterator[Line]:
    """Passage by passage, in pieces that fit a page, with only the witnesses that have the piece."""
    for ref, group in groupby(synopsis, lambda column: column.ref):
        passage = list(group)
        pieces = -(-len(passage) // width)
        for piece in range(pieces):
            part = passage[len(passage) * piece // pieces : len(passage) * (piece + 1) // pieces]
            present = sorted({number for column in part for number in column.cells})
            yield Line(
                "" if piece else ref,
                [(number, [column.cells.get(number) for column in part]) for number in present],
            )
