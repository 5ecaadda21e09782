"""Decodes a run of neighbouring lacunae together, by a beam search.

The surest word is settled first. Each other word is then ranked again, given each of the best
readings of the words that were settled before it.
"""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from girsa.text.word import GAP, is_damaged
from girsa_analyzers.restore.damage.lacuna import LacunaInk
from girsa_analyzers.restore.ranking.guesses import (
    Guesses,
    JointReading,
    best_first,
    merge,
    total_probability,
)
from girsa_analyzers.restore.ranking.words import WordRanker

LONGEST_RUN = 5
"""In a longer run each word is restored on its own. Only a parallel can fill such a run, and
that keeps its words together."""

_SHARED_CONTEXT = 100
"""Every member of a run must see the same context, though the far ends of theirs differ."""
_BEAM = 3
_SURE = 0.9
"""A word that is this sure on its own is not ranked again."""
_WORTH_FOLLOWING = 0.05
"""A reading is dropped if it has less than this share of the best one's probability."""


class LacunaRun(NamedTuple):
    """A few damaged words in a row. It is the same for each of them."""

    inks: tuple[str, ...]
    before: tuple[str, ...]
    after: tuple[str, ...]


class RunMember(NamedTuple):
    run: LacunaRun
    position: int
    """Its index in the run's inks."""


def damaged_words(side: Sequence[str]) -> list[str]:
    """The damaged words with which one side of a context begins."""
    return list(takewhile(is_damaged, side))


def run_around(lacuna: LacunaInk) -> RunMember | None:
    """The run that a lacuna is in, if its words are few and their number is known."""
    left = damaged_words(lacuna.before[: LONGEST_RUN + 1])
    right = damaged_words(lacuna.after[: LONGEST_RUN + 1])
    inks = (*reversed(left), lacuna.ink, *right)
    if not 1 < len(inks) <= LONGEST_RUN or GAP in "".join(inks) or lacuna.letters:
        return None
    before = lacuna.before[len(left) :][:_SHARED_CONTEXT]
    after = lacuna.after[len(right) :][:_SHARED_CONTEXT]
    return RunMember(LacunaRun(inks, tuple(before), tuple(after)), position=len(left))


class RunDecoding:
    """The state of the search in one run."""

    def __init__(self, lacuna: LacunaInk, member: RunMember) -> None:
        """Takes any member of the run, which tells it where the run is."""
        self._lacuna = lacuna
        self._member = member
        self.inks = member.run.inks
        self.guesses: list[Guesses] = []
        """For each word, summed over the readings of the others."""
        self.readings = [JointReading(1.0, self.inks)]
        """The best ones so far. A word that is not yet settled stands in them as its ink."""
        self._sureness: list[float] = []
        self._order: list[int] = []

    def lacuna_at(self, position: int, words: Sequence[str]) -> LacunaInk:
        """One word of the run as a lacuna, with the others read as `words` has them."""
        run = self._member.run
        place = self._lacuna.place
        shift = position - self._member.position
        return self._lacuna._replace(
            ink=words[position],
            before=[*reversed(words[:position]), *run.before],
            after=[*words[position + 1 :], *run.after],
            place=place._replace(position=max(place.position + shift, 1)),
        )

    def begin(self, guesses: list[Guesses]) -> None:
        """Takes the guesses for each word on its own."""
        self.guesses = guesses
        self._sureness = [
            max((guess.probability for guess in of_word.values()), default=0) for of_word in guesses
        ]
        self._order = sorted(range(len(guesses)), key=lambda position: -self._sureness[position])

    def lacunae_to_rank(self, step: int) -> list[LacunaInk]:
        """This step's word under each reading so far, or nothing if its first guesses will do."""
        position = self._order[step]
        if step == 0 or self._sureness[position] >= _SURE:
            return []
        return [self.lacuna_at(position, reading.words) for reading in self.readings]

    def settle(self, step: int, ranked: list[Guesses]) -> None:
        """Settles this step's word, given the guesses for what `lacunae_to_rank` returned."""
        position = self._order[step]
        alone = self.guesses[position]
        if ranked:
            self.guesses[position] = self._over_all_readings(alone, ranked)
        else:
            ranked = [alone for _ in self.readings]

        extended = []
        for reading, guesses in zip(self.readings, ranked, strict=True):
            for guess in best_first(guesses)[:_BEAM]:
                words = (*reading.words[:position], guess.text, *reading.words[position + 1 :])
                extended.append(JointReading(reading.probability * guess.probability, words))
        best = sorted(extended, reverse=True)[:_BEAM]
        self.readings = [
            reading
            for reading in best
            if reading.probability >= _WORTH_FOLLOWING * best[0].probability
        ]

    def _over_all_readings(self, alone: Guesses, ranked: Sequence[Guesses]) -> Guesses:
        """A word's guesses, summed over the readings of its neighbours.

        For the readings that were not followed, the word keeps what it has on its own, less what
        the others already account for.
        """
        summed: Guesses = {}
        for reading, guesses in zip(self.readings, ranked, strict=True):
            merge(summed, guesses, reading.probability)
        not_followed = 1 - sum(reading.probability for reading in self.readings)

        spare = {}
        for key, guess in alone.items():
            accounted_for = summed[key].probability if key in summed else 0
            spare[key] = max(guess.probability - accounted_for, 0)
        unlisted = max(1 - total_probability(alone), 1e-9)
        scale = min(not_followed / (sum(spare.values()) + unlisted), 1)
        for key, guess in alone.items():
            merge(summed, {key: guess}, spare[key] * scale / max(guess.probability, 1e-300))
        return summed


def decode(ranker: WordRanker, decodings: Sequence[RunDecoding], most: int) -> None:
    """All the runs go in step, so that an encoder gets their words in batches."""
    alone = [
        [decoding.lacuna_at(position, decoding.inks) for position in range(len(decoding.inks))]
        for decoding in decodings
    ]
    for decoding, guesses in zip(decodings, _rank_groups(ranker, alone, most), strict=True):
        decoding.begin(guesses)
    for step in range(LONGEST_RUN):
        unfinished = [decoding for decoding in decodings if step < len(decoding.inks)]
        lacunae = [decoding.lacunae_to_rank(step) for decoding in unfinished]
        for decoding, guesses in zip(unfinished, _rank_groups(ranker, lacunae, most), strict=True):
            decoding.settle(step, guesses)


def _rank_groups(
    ranker: WordRanker, groups: Sequence[Sequence[LacunaInk]], most: int
) -> list[list[Guesses]]:
    """Ranks the lacunae of all the groups in one batch."""
    guesses = iter(ranker.guesses([lacuna for group in groups for lacuna in group], most))
    return [[next(guesses) for _ in group] for group in groups]
