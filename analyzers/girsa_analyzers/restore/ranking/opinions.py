"""Asks an encoder what it makes of lacunae."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from girsa.corpus.index.tokens import CorpusIndex, Integers
from girsa.text import letter_codes
from girsa.text.word import is_damaged
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.restore.damage.lacuna import LacunaInk
from girsa_analyzers.restore.model import Doubles
lazy from girsa_analyzers.encoder.inference import Encoder

_PROPOSED_WORDS = 20
_NEAR_WORDS = 6
_UNLISTED = 1e-3
"""The probabilities are scaled to the words that obey the ink, plus this for words it lacks."""


class EncoderOpinion(NamedTuple):
    """What an encoder makes of one lacuna."""

    skeletons: Integers
    """Those of its words that obey the ink, in order."""
    shares: Doubles
    """For each skeleton, the probability of all its spellings."""
    best: dict[str, float]
    """The likeliest words, with their probabilities."""

    def shares_of(self, skeletons: Integers) -> Doubles:
        """A skeleton that the encoder has no token for gets 0."""
        positions = self.skeletons.searchsorted(skeletons).clip(max=len(self.skeletons) - 1)
        return np.where(self.skeletons[positions] == skeletons, self.shares[positions], 0)


class IndexedEncoder:
    """An encoder, with the words of its vocabulary sorted by their skeletons in the corpus."""

    def __init__(self, encoder: Encoder, index: CorpusIndex) -> None:
        self._encoder = encoder
        skeletons = np.array([index.skeleton(word) for word in encoder.words], np.int32)
        self._order = np.argsort(skeletons, kind="stable")
        self._skeletons = skeletons[self._order]
        self._words = [encoder.words[number] for number in self._order]
        self._codes = letter_codes.encode(self._words)
        self._letter_sets = letter_codes.letter_sets(self._codes)

    def opinions(self, lacunae: Sequence[LacunaInk]) -> Iterator[tuple[int, EncoderOpinion | None]]:
        """The number of each lacuna with the opinion on it, in no fixed order.

        There is none if no intact word is near the lacuna, or no word of the encoder's fits it.
        """
        asked = []
        for number, lacuna in enumerate(lacunae):
            near = lacuna.before[:_NEAR_WORDS] + lacuna.after[:_NEAR_WORDS]
            if self._words and not all(map(is_damaged, near)):
                asked.append(number)
            else:
                yield number, None
        windows = [self._encoder.window(lacunae[n].before, lacunae[n].after) for n in asked]
        for window, chances in self._encoder.probabilities(windows):
            number = asked[window]
            yield number, self._opinion(lacunae[number].ink, chances)

    def _opinion(self, ink: str, chances: Floats) -> EncoderOpinion | None:
        signs = letter_codes.encode_ink([ink])[0]
        obeying = letter_codes.fitting(signs, self._codes, self._letter_sets, len(self._codes))
        if not len(obeying):
            return None
        shares = chances[self._order[obeying]].astype(np.float64)
        shares /= shares.sum() + _UNLISTED

        top = np.argpartition(-shares, min(_PROPOSED_WORDS, len(obeying)) - 1)[:_PROPOSED_WORDS]
        top = top[np.argsort(-shares[top])]
        skeletons = self._skeletons[obeying]
        first_spellings = np.flatnonzero(np.diff(skeletons, prepend=-1))
        return EncoderOpinion(
            skeletons=skeletons[first_spellings],
            shares=np.add.reduceat(shares, first_spellings),
            best={self._words[obeying[number]]: float(shares[number]) for number in top},
        )
