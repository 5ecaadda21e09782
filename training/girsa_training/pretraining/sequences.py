"""Training sequences as arrays on disk, and the masked batch of any step.

A batch depends on nothing but the seed and the step. So every process makes the same one, and a
resumed run goes on as if it had never stopped.
"""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from girsa.corpus.index.tokens import Integers
from girsa_analyzers.encoder.vocabulary import Vocabulary
from girsa_training.pretraining.recipe import PhaseTexts, Recipe
from girsa_training.pretraining.witnesses import TextKind

_LAST_KIND: dict[PhaseTexts, TextKind] = {
    "manuscripts": TextKind.MANUSCRIPT,
    "early": TextKind.EARLY,
    "all": TextKind.LATE,
}
"""A phase reads the kinds of text up to this one."""


class MaskedSequence(NamedTuple):
    tokens: Integers
    """What the model is shown."""
    places: NDArray[np.intp]
    """The positions at which it must predict the word."""
    answers: Integers
    """The tokens that belong at those places."""


class Sequences(NamedTuple):
    tokens: Integers
    """All the text, of which each sequence is a span."""
    whole: NDArray[np.bool_]
    """Whether each token is a whole word, and so may be masked."""
    spans: NDArray[np.int64]
    """A row for each sequence, with its start, end and `TextKind`. They are in order of kind."""

    def save(self, folder: Path) -> None:
        for name, array in self._asdict().items():
            np.save(folder / f"{name}.npy", array)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Maps the files into memory, which the processes of a machine then share."""
        mapped = [np.load(folder / f"{name}.npy", mmap_mode="r") for name in cls._fields]
        # A plain array is quicker to slice than NumPy's memmap.
        return cls(*map(np.asarray, mapped))

    def available_for(self, texts: PhaseTexts) -> int:
        """How many sequences, from the first on, are of the kinds that such a phase reads."""
        _, _, kinds = self.spans.T
        return int(kinds.searchsorted(_LAST_KIND[texts].value, "right"))

    def batch(self, recipe: Recipe, step: int, vocabulary: Vocabulary) -> list[MaskedSequence]:
        random = np.random.default_rng([recipe.seed, step])
        return [
            self._masked(number, recipe, vocabulary, random) for number in self._drawn(recipe, step)
        ]

    def _drawn(self, recipe: Recipe, step: int) -> list[int]:
        """The numbers of a step's sequences. A phase goes through its own in shuffled epochs."""
        located = recipe.locate(step)
        # A phase whose kind of text the corpus lacks draws on the next wider kind.
        available = (
            self.available_for(located.phase.texts)
            or self.available_for("early")
            or self.available_for("all")
        )
        size = min(located.phase.batch, available)
        numbers = []
        for draw in range(located.step * size, (located.step + 1) * size):
            epoch, position = divmod(draw, available)
            order = _order_of_epoch(recipe.seed, located.phase_index, epoch, available)
            numbers.append(order[position])
        return numbers

    def _masked(
        self, number: int, recipe: Recipe, vocabulary: Vocabulary, random: np.random.Generator
    ) -> MaskedSequence:
        start, end, _ = self.spans[number]
        text = self.tokens[start:end].tolist()
        tokens = np.array([*vocabulary.opening, *text, *vocabulary.closing], np.int32)
        word_places = np.flatnonzero(self.whole[start:end]) + len(vocabulary.opening)
        count = max(round(recipe.masked * len(word_places)), 1)
        places = random.permutation(word_places)[:count]
        answers = tokens[places]
        # As in BERT, half of the disguised words stay as they are, and half become another word.
        rolls = random.random(len(places))
        other_words = random.choice(tokens[word_places], len(places))
        disguises = np.where(rolls < recipe.disguised / 2, answers, other_words)
        tokens[places] = np.where(rolls < recipe.disguised, disguises, vocabulary.mask)
        return MaskedSequence(tokens, places, answers)


@lru_cache(maxsize=2)  # A batch may straddle two epochs.
def _order_of_epoch(seed: int, phase_index: int, epoch: int, size: int) -> NDArray[np.int64]:
    return np.random.default_rng([seed, phase_index, epoch, size]).permutation(size)
