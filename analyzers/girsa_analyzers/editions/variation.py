"""Finds the stretches of the base at which witnesses vary, and what a witness reads at each.

An addition has no word of the base, so stretches are counted in *slots*: each token of the base is
a slot, and so is the space before it. The token `t` is the slot `2t + 1`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from girsa_analyzers.collate.pairs import INVERSION, Pairs
from girsa_analyzers.collate.workspace import NONE, Integers
from girsa_analyzers.variants.classified_collation import (
    ORTHOGRAPHICAL,
    UNCLASSIFIABLE,
    Comparison,
)

_SAME = "same"
_NO_VARIANT = frozenset((_SAME, UNCLASSIFIABLE))
_FARTHEST_MOVE = 70
"""A word is not looked for among more than so many that another could have moved across."""


class SlotSpan(NamedTuple):
    """The slots from `start` up to `end`."""

    start: int
    end: int

    @property
    def tokens(self) -> range:
        """The base's tokens in it. For a space alone, it is empty and starts at the next token."""
        return range(self.start // 2, self.end // 2)

    @property
    def word_slots(self) -> range:
        return range(_word_slot_from(self.start), self.end, 2)


def _word_slot_from(slot: int) -> int:
    """The slot itself if it is a word's, or else that of the word after the space."""
    return slot if slot % 2 == 1 else slot + 1


@dataclass
class Reading:
    text: str
    witnesses: list[str] = field(default_factory=list)
    categories: set[str] = field(default_factory=set)
    """Of its differences from the lemma."""


class WitnessAlongBase:
    """One witness, whose pairs with the base can be looked up by slot."""

    def __init__(self, comparison: Comparison, spelling: bool) -> None:
        """Without `spelling`, differences of spelling count as agreement."""
        self.row = comparison.second.row
        self._pairs = comparison.pairs
        self._labels = comparison.labels()
        if not spelling:
            self._labels = [_SAME if label == ORTHOGRAPHICAL else label for label in self._labels]
        self._tokens: list[int] = self._pairs.second.tokens.tolist()

        starts = _first_slots(self._pairs)
        self._starts: list[int] = starts.tolist()
        self._ends: list[int] = (starts + 2 * self._pairs.first.lengths - 1).tolist()
        self._pairs_at: dict[int, list[int]] = defaultdict(list)
        for pair, start in enumerate(self._starts):
            for slot in range(start, self._ends[pair], 2):
                self._pairs_at[slot].append(pair)

        self.omissions: list[SlotSpan] = []
        self.other_variants: list[SlotSpan] = []
        for variant in self._variants():
            if all(self._tokens[pair] == NONE for pair in variant):
                self.omissions.append(self._span_of(variant))
            else:
                self.other_variants.append(self._span_of(variant))

    def _variants(self) -> list[list[int]]:
        """The pairs of each variant."""
        variants: list[list[int]] = []
        for pair, label in enumerate(self._labels):
            if label in _NO_VARIANT:
                continue
            if self._continues_variant(pair):
                variants[-1].append(pair)
            else:
                variants.append([pair])
        return variants

    def _continues_variant(self, pair: int) -> bool:
        """Variant words that follow each other are one variant, except differences of spelling."""
        if pair == 0 or self._labels[pair - 1] in _NO_VARIANT:
            return False
        if ORTHOGRAPHICAL in (self._labels[pair - 1], self._labels[pair]):
            return False
        # The pair begins in the same slot, or the next, or the next but one.
        previous_slot = self._ends[pair - 1] - 1
        return previous_slot <= self._starts[pair] <= previous_slot + 2

    def _span_of(self, variant: Sequence[int]) -> SlotSpan:
        """A moved word's span takes in the words that it moved across."""
        covered = list(variant)
        for pair in variant:
            if self._pairs.kinds[pair] == INVERSION:
                covered += self._crossed_by(pair)
        return SlotSpan(
            start=min(self._starts[pair] for pair in covered),
            end=max(self._ends[pair] for pair in covered),
        )

    def _crossed_by(self, moved: int) -> list[int]:
        """The pairs on one side of this one in the base, and on the other in the witness."""
        moved_token = self._tokens[moved]
        first = max(moved - _FARTHEST_MOVE, 0)
        end = min(moved + _FARTHEST_MOVE, len(self._tokens))
        crossed = []
        for pair in range(first, end):
            token = self._tokens[pair]
            is_near = token != NONE and abs(token - moved_token) <= _FARTHEST_MOVE
            if is_near and (pair < moved) != (token < moved_token):
                crossed.append(pair)
        return crossed

    def reading_at(self, span: SlotSpan) -> Reading | None:
        """None where damage leaves it open whether the witness differs from the base."""
        pairs = self._pairs_in(span)
        labels = {self._labels[pair] for pair in pairs}
        lacks_part = any(slot not in self._pairs_at for slot in span.word_slots)
        if labels <= _NO_VARIANT:
            if lacks_part or UNCLASSIFIABLE in labels:
                return None
            if not pairs and not self._runs_past(span.start):
                return None
        words = [word for pair in pairs for word in self._words_of(pair)]
        if lacks_part and span.word_slots[0] not in self._pairs_at:
            words.insert(0, "[...]")
        elif lacks_part:
            words.append("[...]")
        return Reading(" ".join(words), categories=labels - {_SAME})

    def _pairs_in(self, span: SlotSpan) -> list[int]:
        """In the witness's own order."""
        pairs: set[int] = set()
        for slot in range(span.start, span.end):
            pairs.update(self._pairs_at.get(slot, ()))
        return sorted(pairs, key=self._tokens.__getitem__)

    def _words_of(self, pair: int) -> list[str]:
        """Words that agree are given as the base spells them, so that witnesses fall together."""
        if self._labels[pair] == _SAME:
            base = self._pairs.first
            return [" ".join(map(base.aligned.row.printed_ink, base.token_range(pair)))]
        return [self.row.shown(token) for token in self._pairs.second.token_range(pair)]

    def _runs_past(self, space: int) -> bool:
        """Whether the witness certainly has nothing in a space of the base."""
        if space - 1 not in self._pairs_at or space + 1 not in self._pairs_at:
            return False
        token_after = self._tokens[self._pairs_at[space + 1][0]]
        return token_after == NONE or bool(self._pairs.second.aligned.joined[token_after])


def _first_slots(pairs: Pairs) -> Integers:
    """The slot in which each pair begins. That of an added word is the space that it stands in."""
    base = pairs.first.aligned
    following = base.columns[base.by_column].searchsorted(pairs.columns)
    next_tokens = base.by_column[np.minimum(following, len(base.columns) - 1)]
    is_past_the_end = following == len(base.columns)
    spaces = np.where(is_past_the_end, 2 * (next_tokens + 1), 2 * next_tokens)
    return np.where(pairs.first.tokens == NONE, spaces, 2 * pairs.first.tokens + 1)


def variation_units(witnesses: Iterable[WitnessAlongBase]) -> list[SlotSpan]:
    """The span of each lemma, in order.

    Variants that overlap share a lemma. Omissions are cut around the other variants, or a long one
    would swallow them.
    """
    omissions = []
    other_variants = []
    for witness in witnesses:
        omissions += witness.omissions
        other_variants += witness.other_variants
    units = _merge_overlapping(other_variants)
    return sorted(units + _omitted_pieces(omissions, units))


def _merge_overlapping(spans: Iterable[SlotSpan]) -> list[SlotSpan]:
    merged: list[SlotSpan] = []
    for span in sorted(spans):
        if merged and span.start < merged[-1].end:
            merged[-1] = SlotSpan(merged[-1].start, max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged


def _omitted_pieces(omissions: Sequence[SlotSpan], units: Sequence[SlotSpan]) -> list[SlotSpan]:
    """The omitted words outside the units, cut wherever an omission begins or ends, or a unit."""
    omitted_slots: set[int] = set()
    cuts = set()
    for omission in omissions:
        omitted_slots.update(omission.word_slots)
        cuts.add(omission.start)
        cuts.add(omission.end + 1)
    for unit in units:
        omitted_slots.difference_update(unit.word_slots)
        cuts.add(_word_slot_from(unit.end))

    pieces: list[SlotSpan] = []
    for slot in sorted(omitted_slots):
        follows_omitted_word = slot - 2 in omitted_slots
        if follows_omitted_word and slot not in cuts:
            pieces[-1] = SlotSpan(pieces[-1].start, slot + 1)
        else:
            pieces.append(SlotSpan(slot, slot + 1))
    return pieces
