"""Restores batches of lacunae: each as a word, as a phrase, or together with its neighbours."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from girsa import Abstention, Lacuna, Prediction
from girsa.text.letters import FINALS
from girsa.text.word import GAP, ILLEGIBLE, LOST, surviving
from girsa_analyzers.restore.damage.lacuna import LacunaInk, as_one_word, ink_of
from girsa_analyzers.restore.evidence.context import REACH
from girsa_analyzers.restore.ranking.citing import Citer, in_words
from girsa_analyzers.restore.ranking.guesses import Guesses, JointReading, best_first
from girsa_analyzers.restore.ranking.neighbours import (
    LONGEST_RUN,
    LacunaRun,
    RunDecoding,
    damaged_words,
    decode,
    run_around,
)
from girsa_analyzers.restore.ranking.phrases import may_be_phrase, phrase_guesses, with_single_words
from girsa_analyzers.restore.ranking.words import WordRanker

GOOD = 0.2
"""A first candidate that is less likely comes with the remark "no good candidate"."""

_LACUNAE_AT_ONCE = 250
_FEWEST_RANKED = 10
"""At least this many are ranked, so that asking for fewer does not change their probabilities."""
_LETTER_AFTER_FINAL = re.compile(f"[{FINALS}][{LOST}{ILLEGIBLE}]")

_surviving = lru_cache(1 << 16)(surviving)


class _Restored(NamedTuple):
    guesses: Guesses
    together: JointReading | None = None
    """The likeliest reading of the lacuna together with its damaged neighbours."""


class Restorer:
    def __init__(self, ranker: WordRanker, citer: Citer, candidates: int) -> None:
        """It gives up to so many `candidates` for each lacuna, from the ranker's one language."""
        self.ranker = ranker
        self._citer = citer
        self._candidates = candidates
        self._ranked = max(candidates, _FEWEST_RANKED)

    def restore(self, batch: Sequence[Lacuna]) -> Iterator[Prediction | Abstention]:
        for start in range(0, len(batch), _LACUNAE_AT_ONCE):
            lacunae = []
            inks = []
            for lacuna in batch[start : start + _LACUNAE_AT_ONCE]:
                ink = ink_of(lacuna)
                if reason := _too_little_ink(ink):
                    yield Abstention(lacuna, reason)
                else:
                    lacunae.append(lacuna)
                    inks.append(ink)
            for lacuna, ink, restored in zip(lacunae, inks, self._rank(inks), strict=True):
                yield from self._results(lacuna, ink.ink, restored)

    def _rank(self, lacunae: Sequence[LacunaInk]) -> Iterator[_Restored]:
        members = [run_around(lacuna) for lacuna in lacunae]
        decodings: dict[LacunaRun, RunDecoding] = {}
        lone_words = []
        for lacuna, member in zip(lacunae, members, strict=True):
            if not member:
                lone_words.append(as_one_word(lacuna))
            elif member.run not in decodings:
                decodings[member.run] = RunDecoding(lacuna, member)
        decode(self.ranker, list(decodings.values()), self._ranked)
        word_guesses = iter(self.ranker.guesses(lone_words, self._ranked))

        for lacuna, member in zip(lacunae, members, strict=True):
            if member:
                decoding = decodings[member.run]
                together = decoding.readings[0] if decoding.readings else None
                yield _Restored(decoding.guesses[member.position], together)
            elif may_be_phrase(lacuna):
                phrases = self._phrase_guesses(lacuna, self._ranked)
                yield _Restored(with_single_words(phrases, next(word_guesses), lacuna))
            elif GAP in lacuna.ink:
                yield _Restored(next(word_guesses), self._reading_of_whole_hole(lacuna))
            else:
                yield _Restored(next(word_guesses))

    def _phrase_guesses(self, lacuna: LacunaInk, most: int) -> Guesses:
        return phrase_guesses(self.ranker.indexer, self.ranker.model, lacuna, most)

    def _reading_of_whole_hole(self, edge: LacunaInk) -> JointReading | None:
        """For a word at the edge of a gap, the phrase that fills the gap and its damaged edges."""
        left = damaged_words(edge.before)
        right = damaged_words(edge.after)
        before = edge.before[len(left) :]
        after = edge.after[len(right) :]
        if not (before and after) or len(left) + len(right) > LONGEST_RUN:
            return None
        hole = LacunaInk(" ".join([*reversed(left), edge.ink, *right]), before, after, edge.place)
        guesses = best_first(self._phrase_guesses(hole, most=1))
        if not guesses or " " not in guesses[0].text:
            return None
        return JointReading(guesses[0].probability, tuple(guesses[0].text.split(" ")))

    def _results(
        self, lacuna: Lacuna, ink: str, restored: _Restored
    ) -> Iterator[Prediction | Abstention]:
        best = best_first(restored.guesses)[: self._candidates]
        guesses = [guess for guess in best if guess.probability > 0]
        for guess in guesses:
            details, quoted = self._citer.details(guess, lacuna.place.work)
            if restored.together and guess is guesses[0]:
                probability = round(restored.together.probability, 3)
                details["together"] = {"text": restored.together.text, "probability": probability}
            evidence = in_words(details)
            yield Prediction(lacuna, guess.text, guess.probability, evidence, details, cites=quoted)

        if not guesses:
            reason = "nothing that the corpus has fits the surviving letters and the size"
        elif _LETTER_AFTER_FINAL.search(ink):
            reason = (
                "no good candidate: a letter follows a final one, which is read as its medial form"
            )
        elif guesses[0].probability < GOOD:
            reason = f"no good candidate: none reaches a probability of {GOOD}"
        else:
            return
        yield Abstention(lacuna, reason)


def _too_little_ink(lacuna: LacunaInk) -> str | None:
    is_open_gap = lacuna.ink == GAP and not lacuna.letters
    if is_open_gap and not (_has_letters(lacuna.before) and _has_letters(lacuna.after)):
        return "a gap of unknown length, without text on both sides ([?] asks for one word)"
    if not (_surviving(lacuna.ink) or _has_letters(lacuna.before) or _has_letters(lacuna.after)):
        return "no letter survives in it or near it"
    return None


def _has_letters(side: Sequence[str]) -> bool:
    return any(map(_surviving, side[:REACH]))
