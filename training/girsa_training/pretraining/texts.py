"""The ink to train on, read from the database as numbers, and where it repeats itself."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import NDArray

from girsa.corpus.index.tokens import Integers
from girsa.corpus.word_rows import ABSENT
from girsa.db.database import Connection
from girsa_analyzers.encoder.accuracy import HeldOutStretch
from girsa_analyzers.encoder.vocabulary import LARGE_GAP, ONE_GAP, with_gap_tokens
from girsa_training.pretraining.witnesses import TextKind, TrainingWitness

_GAP_NUMBERS = {LARGE_GAP: 0, ONE_GAP: 1}
FIRST_WORD = len(_GAP_NUMBERS)
"""The forms that are numbered below this are gaps."""

_PHRASE_WORDS = 8
"""So many words in a row, letter for letter, are taken to be a copy and not chance."""
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

_INK_IN_ORDER = """
    SELECT continues, ink FROM store.place
    WHERE witness_id = %s AND ordinal IS NOT NULL
    ORDER BY sequence
"""


@dataclass
class TrainingTexts:
    """The witnesses' unbroken stretches of text, one after another, with the held-out first."""

    forms: list[str]
    """The distinct words."""
    words: Integers
    """The running text, as indices into `forms`."""
    starts: NDArray[np.int64]
    """Where each stretch begins in `words`, and where the last one ends."""
    kinds: NDArray[np.int8]
    """The `TextKind` of each stretch."""

    def stretches(self) -> Iterator[tuple[int, int, int]]:
        """The start, end and kind of each stretch."""
        starts = self.starts.tolist()
        return zip(starts[:-1], starts[1:], self.kinds.tolist(), strict=True)

    @property
    def held_out_end(self) -> int:
        """Where in `words` the held-out text ends, and the text to train on begins."""
        held_out_stretches = np.count_nonzero(self.kinds == TextKind.HELD_OUT)
        return int(self.starts[held_out_stretches])

    def word_counts(self) -> dict[str, int]:
        """How often each word occurs outside the held-out witnesses."""
        counts = np.bincount(self.words[self.held_out_end :]).tolist()
        return {self.forms[number]: count for number, count in enumerate(counts) if count}

    def repeated(self) -> NDArray[np.bool_]:
        """Whether each word is in a phrase that has occurred before."""
        _, first_occurrences = np.unique(self._phrase_hashes, return_index=True)
        is_repetition = np.ones(len(self._phrase_hashes), np.bool_)
        is_repetition[first_occurrences] = False
        return self._words_of_phrases(is_repetition)

    def held_out(self) -> list[HeldOutStretch]:
        """The held-out text. Words of a phrase that the other texts have too are no test."""
        held_out_phrases = self._phrase_hashes[: self.held_out_end]
        training_phrases = self._phrase_hashes[self.held_out_end :]
        shared_phrases = training_phrases[np.isin(training_phrases, held_out_phrases)]
        is_shared = self._words_of_phrases(np.isin(held_out_phrases, shared_phrases))
        stretches = []
        for start, end, kind in self.stretches():
            if kind == TextKind.HELD_OUT:
                words = [self.forms[number] for number in self.words[start:end]]
                testable = np.flatnonzero(~is_shared[start:end]).tolist()
                stretches.append(HeldOutStretch(words, testable))
        return stretches

    @cached_property
    def _phrase_hashes(self) -> NDArray[np.uint64]:
        """A hash of the phrase that begins at each word."""
        phrase_count = max(len(self.words) - _PHRASE_WORDS + 1, 0)
        hashes = np.zeros(phrase_count, np.uint64)
        for offset in range(_PHRASE_WORDS):
            hashes *= _HASH_MULTIPLIER
            hashes += self.words[offset : offset + phrase_count].astype(np.uint64)
        return hashes

    def _words_of_phrases(self, begins_phrase: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Marks all the words of the phrases whose first words are marked."""
        is_in_phrase = np.zeros(len(self.words), np.bool_)
        for offset in range(_PHRASE_WORDS):
            is_in_phrase[offset : offset + len(begins_phrase)] |= begins_phrase
        return is_in_phrase


def _stretches_of_ink(connection: Connection, witness_id: int) -> Iterator[list[str]]:
    """The words of a witness, in unbroken stretches."""
    words: list[str] = []
    for continues, ink in connection.execute(_INK_IN_ORDER, [witness_id]):
        if words and not continues:
            yield words
            words = []
        words += [word for word in ink.split() if word != ABSENT]
    if words:
        yield words


def read_texts(connection: Connection, witnesses: Sequence[TrainingWitness]) -> TrainingTexts:
    # A form gets the next number when it is first looked up.
    form_numbers: dict[str, int] = defaultdict(count(FIRST_WORD).__next__, _GAP_NUMBERS)
    words = array("i")
    starts = [0]
    kinds = []
    for witness in witnesses:
        for inks in _stretches_of_ink(connection, witness.id):
            words.extend([form_numbers[form] for form in with_gap_tokens(inks)])
            starts.append(len(words))
            kinds.append(witness.kind)
    return TrainingTexts(
        forms=list(form_numbers),
        words=np.frombuffer(words, np.int32),
        starts=np.array(starts),
        kinds=np.array(kinds, np.int8),
    )
