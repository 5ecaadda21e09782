"""Running text as arrays, in the vocabulary of the index that it is compared with."""

import tomllib
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa import Segment
from girsa.corpus.index.building import loose_spelling
from girsa.corpus.index.tokens import CorpusIndex, Integers
from girsa.corpus.texts import Place
from girsa.text import letter_codes

_PHRASES = tomllib.loads((files("girsa_analyzers.reuse") / "formulae.toml").read_text("utf-8"))
_RAREST = 10.0


def _spellings(name: str, prefixes: str = "") -> frozenset[str]:
    return frozenset(
        loose_spelling(prefix + word)
        for word in _PHRASES[name].split()
        for prefix in ("", *prefixes)
    )


STOCK_WORDS, TITLES = _spellings("words", "ושד"), _spellings("titles", "ול")
BEFORE_A_VERSE, AFTER_A_VERSE = _spellings("before_a_verse"), _spellings("after_a_verse")


class Query(NamedTuple):
    skeletons: Integers
    """0 for a word that the index lacks."""
    forms: Integers
    codes: letter_codes.Codes
    """For each form."""
    weights: NDArray[np.float32]
    """How surprising each word is, in nats."""
    stretches: Integers
    """Words of one unbroken stretch have the same number."""
    own_tokens: Integers
    """Where the index has this very word, or -1."""


class RunningText:
    """The words of segments, one after another."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        self.inks = [word.ink() for segment in segments for word in segment.words]
        self.places: list[Place] = [place for segment in segments for place in segment.places]
        lengths = [len(segment.words) for segment in segments]
        self.starts = np.cumsum([0, *lengths])
        self.owners = np.repeat(np.arange(len(segments)), lengths)
        self._stretches = np.cumsum([not segment.continues for segment in segments])[
            self.owners
        ].astype(np.int32)
        ids: dict[str, int] = defaultdict(count().__next__)
        self._forms = np.fromiter(map(ids.__getitem__, self.inks), np.int32, len(self.inks))
        self._spellings = [*map(loose_spelling, ids)]
        self._codes = letter_codes.encode(list(ids))
        self._passage_ids = np.array([place.passage_id for place in self.places], np.int32)
        self._positions = np.array([place.position for place in self.places], np.int32)

    def among(self, spellings: frozenset[str]) -> NDArray[np.bool_]:
        return np.array([spelling in spellings for spelling in self._spellings])[self._forms]

    def stock_words(self) -> NDArray[np.bool_]:
        titles = self.among(TITLES)
        stock: NDArray[np.bool_] = self.among(STOCK_WORDS) | titles | np.append(False, titles[:-1])
        return stock

    def against(self, index: CorpusIndex) -> Query:
        skeletons = np.array(
            [index.skeleton_ids.get(spelling, 0) for spelling in self._spellings], np.int32
        )[self._forms]
        counts = index.skeleton_counts[skeletons] * (skeletons > 0)
        # Smoothed, or in a tiny corpus every word would look common.
        weights = np.minimum(
            np.log((int(index.skeleton_counts.sum()) + 20_000) / (counts + 1)), _RAREST
        ).astype(np.float32)
        own_tokens = index.tokens_at(self._passage_ids, self._positions)
        return Query(skeletons, self._forms, self._codes, weights, self._stretches, own_tokens)
