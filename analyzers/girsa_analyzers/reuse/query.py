"""Running text as arrays, in the vocabulary of the index that it is compared with."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa import Segment
from girsa.corpus.index.building import UNREAD_FORM, loose_spelling
from girsa.corpus.index.numbering import numbering
from girsa.corpus.index.tokens import CorpusIndex, Integers
from girsa.corpus.texts import Place
from girsa.text import letter_codes

# No word weighs more than this, so that one rare word does not make a parallel.
_GREATEST_WEIGHT = 10.0
# This many words are added to the size of the corpus, or in a tiny one every word would be common.
_IMAGINED_WORDS = 20_000

_FORMULAE = tomllib.loads((files("girsa_analyzers.reuse") / "formulae.toml").read_text("utf-8"))


def _listed_skeletons(key: str, prefixes: str = "") -> frozenset[str]:
    """The skeletons of a list in formulae.toml, bare and with each letter of `prefixes`."""
    words = _FORMULAE[key].split()
    prefixed = [prefix + word for prefix in prefixes for word in words]
    return frozenset(map(loose_spelling, words + prefixed))


STOCK_WORDS = _listed_skeletons("words", prefixes="ושד")
TITLES = _listed_skeletons("titles", prefixes="ול")
BEFORE_A_VERSE = _listed_skeletons("before_a_verse")
AFTER_A_VERSE = _listed_skeletons("after_a_verse")


class Query(NamedTuple):
    """A text as compiled code reads it. Every array but `codes` has an entry for each word."""

    skeletons: Integers
    """Its skeleton's number in the index, or UNREAD_FORM if the index lacks it."""
    forms: Integers
    """Its row in `codes`. These are not the index's numbers for forms."""
    codes: letter_codes.Codes
    """The letters of each distinct form."""
    weights: NDArray[np.float32]
    """How surprising it is, in nats."""
    stretches: Integers
    """Words of one unbroken stretch have the same number."""
    own_tokens: Integers
    """Where the index has this very word, or -1."""


class RunningText:
    """The words of segments, one after another."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        lengths = [len(segment.words) for segment in segments]
        self.segments = segments
        self.inks = [word.ink() for segment in segments for word in segment.words]
        self.places: list[Place] = [place for segment in segments for place in segment.places]
        self.starts = np.cumsum([0, *lengths])
        """The first word of each segment, and the end of the last."""
        self.owners = np.repeat(np.arange(len(segments)), lengths)
        """The segment of each word."""

        segment_stretches = np.cumsum([not segment.continues for segment in segments])
        self._stretches = segment_stretches[self.owners].astype(np.int32)
        self._passage_ids = np.array([place.passage_id for place in self.places], np.int32)
        self._positions = np.array([place.position for place in self.places], np.int32)

        # Skeletons and letter codes are worked out once for each distinct form.
        form_numbers = numbering()
        self._forms = np.array([form_numbers[ink] for ink in self.inks], np.int32)
        self._form_skeletons = [loose_spelling(form) for form in form_numbers]
        self._distinct_forms = list(form_numbers)

    def words_of(self, segment: int) -> slice:
        return slice(self.starts.item(segment), self.starts.item(segment + 1))

    def among(self, skeletons: frozenset[str]) -> NDArray[np.bool_]:
        """Whether each word has one of these skeletons."""
        is_among = np.array([skeleton in skeletons for skeleton in self._form_skeletons])
        return is_among[self._forms]

    def stock_words(self) -> NDArray[np.bool_]:
        """Whether each word is of the kind that set phrases are made of, as in אמר רבי יוחנן."""
        is_title = self.among(TITLES)
        is_name = np.append(False, is_title[:-1])
        is_stock: NDArray[np.bool_] = self.among(STOCK_WORDS) | is_title | is_name
        return is_stock

    def against(self, index: CorpusIndex) -> Query:
        numbers = [index.skeleton_ids.get(name, UNREAD_FORM) for name in self._form_skeletons]
        skeletons = np.array(numbers, np.int32)[self._forms]
        return Query(
            skeletons=skeletons,
            forms=self._forms,
            codes=letter_codes.encode(self._distinct_forms, index.script),
            weights=_surprise(index, skeletons),
            stretches=self._stretches,
            own_tokens=index.tokens_at(self._passage_ids, self._positions),
        )


def _surprise(index: CorpusIndex, skeletons: Integers) -> NDArray[np.float32]:
    counts = np.where(skeletons == UNREAD_FORM, 0, index.skeleton_counts[skeletons])
    corpus_size = int(index.skeleton_counts.sum()) + _IMAGINED_WORDS
    surprise: NDArray[np.float64] = np.log(corpus_size / (counts + 1))
    return surprise.clip(max=_GREATEST_WEIGHT).astype(np.float32)
