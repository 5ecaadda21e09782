"""Turns a lacuna's ink into an `IndexedContext`."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from girsa.analysis.units import CONTEXT_WORDS
from girsa.text.letter_codes import WIDTH, encode_ink
from girsa.text.word import GAP, is_damaged, surviving
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.restore.damage.lacuna import LacunaInk
from girsa_analyzers.restore.evidence import scribe
from girsa_analyzers.restore.evidence.context import (
    DAMAGED,
    MARGIN,
    OPEN,
    UNSEEN,
    IndexedContext,
    TokenRange,
)
from girsa_analyzers.restore.evidence.lookup import CorpusLookup
from girsa_analyzers.restore.evidence.statistics import cores_of
from girsa_analyzers.restore.spelling.habits import ScribeHabits
from girsa_analyzers.reuse.sources import BIBLE

# In nats.
_WEIGHT_OF_RAREST_WORD = 10.0
_WEIGHT_OF_SURVIVING_LETTER = 1.8

_IMAGINED_TOKENS = 5000
"""Added to the size of the corpus, or in a tiny one every word would look common."""
_MOST_WITNESSES_OF_A_REFERENCE = 16
_SAMPLED_WORDS_OF_A_SCRIBE = 1500
_REMEMBERED_INKS = 1 << 18
_NOT_INDEXED = -1


class _InkTable:
    """A row for each ink that has been met, since the contexts of lacunae overlap.

    The columns are those of `IndexedContext`, and the traits of `scribe`.
    """

    def __init__(self, lookup: CorpusLookup) -> None:
        self._lookup = lookup
        self._rows: dict[str, int] = {}
        self.skeletons = np.empty(_REMEMBERED_INKS, np.int32)
        self.forms = np.empty(_REMEMBERED_INKS, np.int32)
        self.cores = np.empty(_REMEMBERED_INKS, np.int32)
        self.weights = np.empty(_REMEMBERED_INKS, np.float32)
        self.inks = np.empty((_REMEMBERED_INKS, WIDTH), np.uint8)
        self.traits = np.zeros((_REMEMBERED_INKS, scribe.TRAIT_COUNT), np.float32)

    def rows_of(self, inks: list[str]) -> NDArray[np.intp]:
        """The answer holds until the next call, which may empty a full table."""
        rows = self._rows
        if len(rows) + len(inks) > _REMEMBERED_INKS:
            rows.clear()
        return np.array([rows[ink] if ink in rows else self._add(ink) for ink in inks], np.intp)

    def _add(self, ink: str) -> int:
        row = len(self._rows)
        self._rows[ink] = row
        self.inks[row] = encode_ink([ink])[0]
        if is_damaged(ink):
            self._describe_damaged(row, ink)
        else:
            self._describe_intact(row, ink)
        return row

    def _describe_damaged(self, row: int, ink: str) -> None:
        self.skeletons[row] = OPEN if ink == GAP else DAMAGED
        self.forms[row] = 0
        self.cores[row] = 0
        weight = len(surviving(ink)) * _WEIGHT_OF_SURVIVING_LETTER
        self.weights[row] = min(weight, _WEIGHT_OF_RAREST_WORD)
        self.traits[row] = 0

    def _describe_intact(self, row: int, word: str) -> None:
        lookup = self._lookup
        skeleton = lookup.index.skeleton(lookup.spelling(word).plain) or lookup.index.skeleton(word)
        self.skeletons[row] = skeleton or UNSEEN
        self.forms[row] = lookup.form(word)
        self.cores[row] = cores_of(self.inks[row : row + 1])[0]
        self.weights[row] = self._surprise(skeleton) if skeleton else 0
        self.traits[row] = scribe.traits_of(word, lookup)

    def _surprise(self, skeleton: int) -> float:
        corpus = self._lookup.index.arrays
        count = corpus.skeleton_starts[skeleton + 1] - corpus.skeleton_starts[skeleton]
        surprise = np.log((len(corpus.tokens) + _IMAGINED_TOKENS) / max(count, 1))
        return min(float(surprise), _WEIGHT_OF_RAREST_WORD)


class ContextIndexer:
    """Looks up the words around lacunae in one corpus."""

    def __init__(self, lookup: CorpusLookup) -> None:
        self.lookup = lookup
        self._table = _InkTable(lookup)
        self._traits_of_witness = lru_cache(64)(self._sample_traits)

    def context_of(self, lacuna: LacunaInk) -> tuple[IndexedContext, ScribeHabits]:
        """The lacuna's context, and the habits of its scribe."""
        index = self.lookup.index
        table = self._table
        place = lacuna.place
        token = index.token_at(place) if place.passage_id else _NOT_INDEXED

        traits = np.zeros(scribe.TRAIT_COUNT, np.float32)
        if token != _NOT_INDEXED and not lacuna.hidden:
            traits += self._traits_of_witness(place.work, place.witness)
        margin = [GAP] * MARGIN
        rows = table.rows_of([*margin, *lacuna.before[::-1], lacuna.ink, *lacuna.after, *margin])
        traits += table.traits[rows].sum(axis=0)
        habits = scribe.habits_of(traits)

        same_reference = index.passages_of(place.work, place.ref) if place.ref else ()
        context = IndexedContext(
            skeletons=table.skeletons[rows],
            forms=table.forms[rows],
            cores=table.cores[rows],
            weights=table.weights[rows],
            inks=table.inks[rows],
            lacuna=MARGIN + len(lacuna.before),
            hidden=_hidden_tokens(lacuna, token),
            own_work=TokenRange(*index.range_of(place.work)),
            scripture=TokenRange(*index.range_of(BIBLE)),
            same_reference=np.array(same_reference[:_MOST_WITNESSES_OF_A_REFERENCE], np.int32),
            scribe=scribe.profile_of(traits, habits),
        )
        return context, habits

    def _sample_traits(self, work: str, siglum: str) -> Floats:
        """A whole witness counts for no more than one context, since a scroll may change hands."""
        index = self.lookup.index
        start, end = index.range_of(work, siglum)
        stride = (end - start) // _SAMPLED_WORDS_OF_A_SCRIBE + 1
        words = [index.forms[form] for form in index.arrays.tokens[start:end:stride].tolist()]
        rows = self._table.rows_of(words)
        return scribe.scaled_down(self._table.traits[rows].sum(axis=0), CONTEXT_WORDS)


def _hidden_tokens(lacuna: LacunaInk, token: int) -> TokenRange:
    if lacuna.hidden:
        return TokenRange(*lacuna.hidden)
    if token == _NOT_INDEXED:
        return TokenRange(0, 0)
    return TokenRange(max(token - len(lacuna.before), 0), token + len(lacuna.after) + 1)
