"""Gathers pairs into entries of an apparatus: a lemma of the base, and what each witness reads for it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from girsa.text.letters import fold_finals
from girsa_analyzers.collate.pairing import INVERSION
from girsa_analyzers.collate.table import Aligned
from girsa_analyzers.variants.comparison import ORTHOGRAPHICAL, Comparison

# Places along the base are numbered so that 2t + 1 is its token t, and 2t the space before it.
Span = tuple[int, int]


@dataclass
class Reading:
    text: str
    witnesses: list[str] = field(default_factory=list)
    categories: set[str] = field(default_factory=set)


@dataclass
class ApparatusEntry:
    """Base tokens from `start` up to `end`, which are equal where others add words. The lemma is first."""

    start: int
    end: int
    readings: list[Reading]
    lacunose: list[str]


class _Collated:
    """One witness, by places along the base."""

    def __init__(self, comparison: Comparison, spelling: bool) -> None:
        self.comparison, pairs = comparison, comparison.pairs
        self.row = comparison.second.row
        self.at: dict[int, list[int]] = defaultdict(list)
        self.spans: list[Span] = []
        self.omissions: list[Span] = []
        self._labels = [
            "same"
            if sub == ORTHOGRAPHICAL and not spelling
            else ORTHOGRAPHICAL
            if sub == ORTHOGRAPHICAL
            else name
            for name, sub in zip(comparison.categories, comparison.subcategories, strict=True)
        ]
        self._tokens, self._lengths = pairs.second.tokens.tolist(), pairs.second.lengths.tolist()
        base = comparison.first
        following = base.by_column[
            np.minimum(
                base.columns[base.by_column].searchsorted(pairs.columns), len(base.forms) - 1
            )
        ]
        starts = np.where(pairs.first.tokens >= 0, 2 * pairs.first.tokens + 1, 2 * following)
        starts[(pairs.first.tokens < 0) & (base.columns[following] < pairs.columns)] += 2
        self._places = list(
            zip(starts.tolist(), (starts + 2 * pairs.first.lengths - 1).tolist(), strict=True)
        )
        for pair, (start, end) in enumerate(self._places):
            for place in range(start, end, 2):
                self.at[place].append(pair)
        self._find_spans()

    def _find_spans(self) -> None:
        """Variant words that follow each other are one variant, except differences of spelling."""
        runs: list[list[int]] = []
        for pair, label in enumerate(self._labels):
            if label not in ("same", "unclassifiable"):
                runs_on = (
                    runs
                    and runs[-1][-1] == pair - 1
                    and 0 <= self._places[pair][0] - self._places[pair - 1][1] + 1 <= 2
                )
                if runs_on and ORTHOGRAPHICAL not in (label, self._labels[pair - 1]):
                    runs[-1].append(pair)
                else:
                    runs.append([pair])
        for run in runs:
            covered = [other for pair in run for other in self._crossed(pair)]
            span = (
                min(self._places[pair][0] for pair in covered),
                max(self._places[pair][1] for pair in covered),
            )
            (self.omissions if all(self._tokens[pair] < 0 for pair in run) else self.spans).append(
                span
            )

    def _crossed(self, pair: int) -> list[int]:
        """The pair and, if it is a moved word, those that it moved across."""
        if self.comparison.pairs.kinds[pair] != INVERSION:
            return [pair]
        own = self._tokens[pair]
        near = range(max(pair - 70, 0), min(pair + 70, len(self._tokens)))
        crossed = (
            n
            for n in near
            if self._tokens[n] >= 0
            and abs(self._tokens[n] - own) <= 70
            and (n < pair) != (self._tokens[n] < own)
        )
        return [pair, *crossed]

    def reads(self, span: Span) -> Reading | None:
        """None where damage leaves it open whether the witness differs. Without categories, it agrees."""
        start, end = span
        pairs = sorted(
            {pair for place in range(start, end) for pair in self.at.get(place, ())},
            key=self._tokens.__getitem__,
        )
        labels = {self._labels[pair] for pair in pairs}
        missing = any(place not in self.at for place in range(start | 1, end, 2))
        if not labels - {"same", "unclassifiable"} and (
            missing or "unclassifiable" in labels or not (pairs or self._runs_past(start))
        ):
            return None
        words = []
        for pair in pairs:
            token, first = self._tokens[pair], self.comparison.pairs.first
            if self._labels[pair] == "same":
                words += self.comparison.first.row.inks[
                    first.tokens[pair] : first.tokens[pair] + first.lengths[pair]
                ]
            elif token >= 0:
                words += map(self.row.shown, range(token, token + self._lengths[pair]))
        if missing:
            words.insert(0 if (start | 1) not in self.at else len(words), "[...]")
        return Reading(" ".join(words), categories=labels - {"same"})

    def _runs_past(self, place: int) -> bool:
        """Whether the witness certainly has nothing in a space of the base."""
        if place - 1 not in self.at or place + 1 not in self.at:
            return False
        after = self._tokens[self.at[place + 1][0]]
        return after < 0 or bool(self.comparison.second.joined[after])


def _units(witnesses: Sequence[_Collated]) -> list[Span]:
    """Overlapping variants share a lemma. An omission is cut around the others, or a long one would swallow them."""
    merged: list[Span] = []
    for start, end in sorted(span for witness in witnesses for span in witness.spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    taken = {place for start, end in merged for place in range(start, end)}
    omissions = {span for witness in witnesses for span in witness.omissions}
    cuts = (
        {start for start, _ in omissions}
        | {end + 1 for _, end in omissions}
        | {end | 1 for _, end in merged}
    )
    omitted = sorted({place for start, end in omissions for place in range(start, end, 2)} - taken)
    for before, place in pairwise([-2, *omitted]):
        if place == before + 2 and place not in cuts:
            merged[-1] = merged[-1][0], place + 1
        else:
            merged.append((place, place + 1))
    return sorted(merged)


def extant(base: Aligned, comparisons: Sequence[Comparison]) -> dict[int, list[str]]:
    """For each passage of the base by its id, the other rows that have any of it."""
    present: dict[int, list[str]] = defaultdict(list)
    for comparison in comparisons:
        tokens = comparison.pairs.first.tokens
        for passage_id in {base.row.passages[token].id for token in tokens[tokens >= 0].tolist()}:
            present[passage_id].append(comparison.second.row.siglum)
    return present


def entries(
    base: Aligned, comparisons: Sequence[Comparison], spelling: bool
) -> Iterator[ApparatusEntry]:
    witnesses = {
        comparison.second.row.siglum: _Collated(comparison, spelling) for comparison in comparisons
    }
    present = extant(base, comparisons)
    for span in _units(list(witnesses.values())):
        start, end = span[0] // 2, span[1] // 2
        lemma = " ".join(map(base.row.shown, range(start, end)))
        readings = {fold_finals(lemma): Reading(lemma, [base.row.siglum])}
        lacunose, said = [], {base.row.siglum: fold_finals(lemma)}
        near = base.row.passages[start:end] or base.row.passages[max(start - 1, 0) : start + 1]
        here = {siglum: witnesses[siglum] for passage in near for siglum in present[passage.id]}
        for witness in sorted(
            here.values(), key=lambda witness: (witness.row.is_extra_layer, witness.row.siglum)
        ):
            siglum, found = witness.row.siglum, witness.reads(span)
            if found is None:
                lacunose += [siglum] * (not witness.row.is_extra_layer)
                continue
            said[siglum] = fold_finals(found.text)
            if not witness.row.is_extra_layer or said[siglum] != said.get(
                witness.row.witness.siglum
            ):
                reading = readings.setdefault(said[siglum], found)
                reading.witnesses.append(siglum)
                reading.categories |= found.categories
        if len(readings) > 1:
            yield ApparatusEntry(start, end, list(readings.values()), lacunose)
