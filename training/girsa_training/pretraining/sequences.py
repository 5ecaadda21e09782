"""Training sequences as arrays on disk, and the masked batch of any step, which depends on the seed alone."""

from collections import Counter
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from girsa.corpus.index.tokens import Integers
from girsa_analyzers.encoder.vocabulary import Vocabulary
from girsa_training.pretraining.recipe import Recipe
from girsa_training.pretraining.texts import EARLY, GAPS, HELD_OUT, LATE, MANUSCRIPT, TrainingTexts

_FEWEST_WORDS, _DUPLICATE = 3, 0.8
_LAST_KIND = {"manuscripts": MANUSCRIPT, "early": EARLY, "all": LATE}


class Masked(NamedTuple):
    tokens: Integers
    places: NDArray[np.intp]
    answers: Integers


class Sequences(NamedTuple):
    tokens: Integers
    whole: NDArray[np.bool_]
    """Whether each token is a whole word, and so may be masked."""
    spans: NDArray[np.int64]
    """The start, end and kind of each sequence, in order of kind."""

    def save(self, folder: Path) -> None:
        for name, values in self._asdict().items():
            np.save(folder / f"{name}.npy", values)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(
            *(np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in cls._fields)
        )

    def count(self, texts: str) -> int:
        return int(self.spans[:, 2].searchsorted(_LAST_KIND[texts], "right"))

    def batch(self, recipe: Recipe, step: int, vocabulary: Vocabulary) -> list[Masked]:
        """A phase whose kind of text the corpus lacks draws on the next wider kind."""
        number, within = recipe.phase_at(step)
        available = (
            self.count(recipe.phases[number].texts) or self.count("early") or len(self.spans)
        )
        size, random, batch = (
            min(recipe.phases[number].batch, available),
            np.random.default_rng([recipe.seed, step]),
            [],
        )
        for drawn in range(within * size, (within + 1) * size):
            start, end, _ = self.spans[
                _order(recipe.seed, number, drawn // available, available)[drawn % available]
            ]
            tokens = np.array(
                [*vocabulary.first, *self.tokens[start:end].tolist(), *vocabulary.last], np.int32
            )
            whole = np.flatnonzero(self.whole[start:end]) + len(vocabulary.first)
            places = random.permutation(whole)[: max(round(recipe.masked * len(whole)), 1)]
            answers, roll = tokens[places], random.random(len(places))
            # As in BERT, half of the disguised words are left as they are, and half are replaced at random.
            others = np.where(
                roll < recipe.disguised / 2, answers, random.choice(tokens[whole], len(places))
            )
            tokens[places] = np.where(roll < recipe.disguised, others, vocabulary.mask)
            batch.append(Masked(tokens, places, answers))
        return batch


@lru_cache(maxsize=2)
def _order(seed: int, phase: int, epoch: int, size: int) -> NDArray[np.int64]:
    return np.random.default_rng([seed, phase, epoch, size]).permutation(size)


def cut(
    texts: TrainingTexts, vocabulary: Vocabulary, longest: int
) -> tuple[Sequences, Counter[str]]:
    """Sequences of whole words and at most `longest` tokens, and how many were dropped for each reason."""
    room = longest - len(vocabulary.first + vocabulary.last)
    pieces = [vocabulary.pieces(form)[:room] for form in texts.forms]
    sizes, flat = (
        np.array([len(own) for own in pieces], np.int32),
        np.concatenate(pieces).astype(np.int32),
    )
    single = np.array([len(own) == 1 and own != [vocabulary.unknown] for own in pieces])
    single[:GAPS] = False
    lengths = sizes[texts.words]
    ends = np.append(0, lengths.cumsum())
    tokens = flat[
        np.repeat((sizes.cumsum() - sizes)[texts.words] - ends[:-1], lengths) + np.arange(ends[-1])
    ]
    is_word, repeated, whole = texts.words >= GAPS, texts.repeated(), single[texts.words]
    spans, dropped = [], Counter[str]()
    for first, stop, kind in zip(texts.starts[:-1], texts.starts[1:], texts.kinds, strict=True):
        while first < stop and kind != HELD_OUT:
            own = slice(
                first, last := min(int(ends.searchsorted(ends[first] + room, "right")) - 1, stop)
            )
            if (words := np.count_nonzero(is_word[own])) < _FEWEST_WORDS or not whole[own].any():
                dropped["too few words"] += 1
            elif 2 * words < last - first:
                dropped["mostly gaps"] += 1
            elif np.count_nonzero(repeated[own]) >= _DUPLICATE * (last - first):
                dropped["duplicate"] += 1
            else:
                spans.append((ends[first], ends[last], kind))
            first = last
    held = ends[texts.starts[np.count_nonzero(texts.kinds == HELD_OUT)]]
    bounds = np.array(spans, np.int64).reshape(-1, 3) - [held, held, 0]
    return Sequences(tokens[held:], np.repeat(whole, lengths)[held:], bounds), dropped
