"""The ink to train on, streamed from the database as numbers, with held-out witnesses and repeats marked."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from girsa import GirsaError, Selection
from girsa.corpus.index.tokens import Integers
from girsa.corpus.word_rows import ABSENT
from girsa.db.database import Connection
from girsa.text.language import ARAMAIC, HEBREW
from girsa.text.references import title
from girsa_analyzers.encoder.accuracy import HeldOut
from girsa_analyzers.encoder.vocabulary import LARGE_GAP, ONE_GAP, with_gap_tokens

HELD_OUT, MANUSCRIPT, EARLY, LATE = range(4)
"""The kinds of text. Of two copies, the one of the lower kind is kept."""
GAPS = 2
"""Words numbered below this are gap tokens."""

_PHRASE = 8
_HELD_OUT_SHARE, _HELD_OUT_WORDS = 0.1, 20_000


class Source(NamedTuple):
    id: int
    work: str
    siglum: str
    words: int
    kind: int


def choose(
    connection: Connection,
    collections: Sequence[str],
    late: Sequence[str],
    held: Sequence[str],
    seen: Sequence[list[str]] = (),
) -> list[Source]:
    """`held` names sigla, works or collections, which need not lie within `collections`; or none.

    `seen` has the work and siglum of what the encoder being continued was trained on, which cannot be a test.
    """
    selected, later = (
        Selection(collections).scope(connection),
        Selection(late).scope(connection) if late else {},
    )
    rows = connection.execute(
        """SELECT w.id, v.work, v.witness, v.words, v.kind, v.collections FROM witnesses v
           JOIN store.work ON work.name = v.work JOIN store.witness w ON (w.work_id, w.siglum) = (work.id, v.witness)
           WHERE v.language = ANY(%s) AND v.words > 0""",
        [[HEBREW, ARAMAIC]],
    ).fetchall()
    hidden: set[int] = set()
    for name in set(held) - {"none"}:
        if not (
            named := {
                row[0] for row in rows if name in (row[2], *row[5]) or title(name).work == row[1]
            }
        ):
            raise GirsaError(
                f"there is no Hebrew or Aramaic witness, work or collection {name!r} to hold out"
            )
        hidden |= named
    sources = [
        Source(
            *row[:4], LATE if row[0] in later else MANUSCRIPT if row[4] == "manuscript" else EARLY
        )  # type: ignore[call-arg]
        for row in rows
        if row[0] in selected or row[0] in later or row[0] in hidden
    ]
    hidden = (
        hidden
        if held
        else _some([source for source in sources if [source.work, source.siglum] not in seen])
    )
    if known := [
        source.siglum
        for source in sources
        if source.id in hidden and [source.work, source.siglum] in seen
    ]:
        raise GirsaError(
            f"{known[0]} cannot be held out, since the encoder to continue from was trained on it"
        )
    sources = [
        source._replace(kind=HELD_OUT) if source.id in hidden else source for source in sources
    ]
    if all(source.kind == HELD_OUT for source in sources):
        raise GirsaError("no Hebrew or Aramaic text is left to train on")
    return sorted(
        sources, key=lambda source: (source.kind, -source.words, source.work, source.siglum)
    )


def _some(sources: Sequence[Source]) -> set[int]:
    """Witnesses to hold out when none is named: manuscripts if there are any, and a small share of them."""
    pool = [source for source in sources if source.kind == MANUSCRIPT] or sources
    room, chosen = (
        min(sum(source.words for source in pool) * _HELD_OUT_SHARE, _HELD_OUT_WORDS),
        set(),
    )
    for source in sorted(pool, key=lambda source: crc32(f"{source.work} {source.siglum}".encode())):
        if source.words <= room:
            room -= source.words
            chosen.add(source.id)
    return chosen


def _stretches(connection: Connection, witness_id: int) -> Iterator[list[str]]:
    """The ink of a witness, in unbroken stretches."""
    query = """SELECT continues, ink FROM store.place
               WHERE witness_id = %s AND ordinal IS NOT NULL ORDER BY sequence"""
    words: list[str] = []
    for continues, ink in connection.execute(query, [witness_id]):
        if words and not continues:
            yield words
            words = []
        words += [word for word in ink.split() if word != ABSENT]
    if words:
        yield words


@dataclass
class TrainingTexts:
    forms: list[str]
    words: Integers
    """Each an index into `forms`."""
    starts: NDArray[np.int64]
    """Where each stretch begins, and where the last ends."""
    kinds: NDArray[np.int8]
    """Of each stretch."""

    def counts(self) -> dict[str, int]:
        """How often each word occurs outside the held-out witnesses."""
        counts = np.bincount(
            self.words[self.starts[np.count_nonzero(self.kinds == HELD_OUT)] :]
        ).tolist()
        return {form: count for form, count in zip(self.forms, counts, strict=False) if count}

    @cached_property
    def _phrases(self) -> NDArray[np.uint64]:
        """A hash of the eight words from each one on."""
        hashes = np.zeros(max(len(self.words) - _PHRASE + 1, 0), np.uint64)
        for shift in range(_PHRASE):
            hashes *= np.uint64(0x9E3779B97F4A7C15)
            hashes += self.words[shift : shift + len(hashes)].astype(np.uint64)
        return hashes

    def _covered(self, starts: NDArray[np.bool_]) -> NDArray[np.bool_]:
        covered = np.zeros(len(self.words), np.bool_)
        for shift in range(_PHRASE):
            covered[shift : shift + len(starts)] |= starts
        return covered

    def repeated(self) -> NDArray[np.bool_]:
        """The words of every run of eight that has occurred before, letter for letter."""
        again = np.ones(len(self._phrases), np.bool_)
        again[np.unique(self._phrases, return_index=True)[1]] = False
        return self._covered(again)

    def held_out(self) -> list[HeldOut]:
        """Words that other texts quote letter for letter, in a run of eight, are no test."""
        starts = self.starts[: np.count_nonzero(self.kinds == HELD_OUT) + 1].tolist()
        own, others = self._phrases[: starts[-1]], self._phrases[starts[-1] :]
        quoted = self._covered(np.isin(own, others[np.isin(others, own)]))
        return [
            (
                [self.forms[word] for word in self.words[start:end]],
                np.flatnonzero(~quoted[start:end]).tolist(),
            )
            for start, end in pairwise(starts)
        ]


def read_texts(connection: Connection, sources: Sequence[Source]) -> TrainingTexts:
    numbers: dict[str, int] = defaultdict(count(GAPS).__next__, {LARGE_GAP: 0, ONE_GAP: 1})
    words, starts, kinds = array("i"), [0], []
    for source in sources:
        for inks in _stretches(connection, source.id):
            words.extend(map(numbers.__getitem__, with_gap_tokens(inks)))
            starts.append(len(words))
            kinds.append(source.kind)
    return TrainingTexts(
        list(numbers), np.frombuffer(words, np.int32), np.array(starts), np.array(kinds, np.int8)
    )
