"""Neighbouring lacunae, decoded together: the surest word first, and each other one given those before it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from girsa.text.word import GAP, is_damaged
from girsa_analyzers.restore.question import Question
from girsa_analyzers.restore.words import Guesses, WordModel, best_first, merge

LONGEST = 5
"""In a longer run each word is restored on its own: only a parallel can fill it, and that keeps its words together."""
_BEAM, _SURE, _WORTH_FOLLOWING = 3, 0.9, 0.05


class Run(NamedTuple):
    inks: tuple[str, ...]
    before: tuple[str, ...]
    after: tuple[str, ...]


def run_of(question: Question) -> tuple[Run, int] | None:
    """The damaged words around this one, with its index among them, if they are few and their number is known."""
    left, right = (
        list(takewhile(is_damaged, side[: LONGEST + 1]))
        for side in (question.before, question.after)
    )
    inks = (*left[::-1], question.ink, *right)
    if not 1 < len(inks) <= LONGEST or GAP in "".join(inks) or question.letters:
        return None
    # Every member must see the same context, though the far ends of theirs differ.
    sides = question.before[len(left) :], question.after[len(right) :]
    return Run(inks, *(tuple(side[:100]) for side in sides)), len(left)


@dataclass
class Decoding:
    run: Run
    model_question: Question
    """That of any member, for its place."""
    first: int
    """That member's index."""
    guesses: list[Guesses] = field(default_factory=list)
    """For each word, summed over the readings of the others."""
    readings: list[tuple[float, tuple[str, ...]]] = field(default_factory=list)

    def question(self, at: int, inks: Sequence[str]) -> Question:
        place = self.model_question.place
        place = place._replace(position=max(place.position + at - self.first, 1))
        before, after = [*inks[:at][::-1], *self.run.before], [*inks[at + 1 :], *self.run.after]
        return self.model_question._replace(ink=inks[at], before=before, after=after, place=place)

    def extend(self, at: int, given: Sequence[Guesses], revise: bool) -> None:
        """`given` has the guesses for one word under each reading so far."""
        longer = [
            (chance * guess.probability, (*inks[:at], guess.text, *inks[at + 1 :]))
            for (chance, inks), own in zip(self.readings, given, strict=True)
            for guess in best_first(own)[:_BEAM]
        ]
        if revise:
            marginal: Guesses = {}
            for (chance, _), own in zip(self.readings, given, strict=True):
                merge(marginal, own, chance)
            # Readings that were not followed keep what the word has on its own, less what is now accounted for.
            alone, left = self.guesses[at], 1 - sum(chance for chance, _ in self.readings)
            spare = {
                key: max(g.probability - (marginal[key].probability if key in marginal else 0), 0)
                for key, g in alone.items()
            }
            whole = sum(spare.values()) + max(
                1 - sum(guess.probability for guess in alone.values()), 1e-9
            )
            for key, share in spare.items():
                merge(
                    marginal,
                    {key: alone[key]},
                    share * min(left / whole, 1) / max(alone[key].probability, 1e-300),
                )
            self.guesses[at] = marginal
        longer.sort(reverse=True)
        self.readings = [
            each for each in longer[:_BEAM] if each[0] >= _WORTH_FOLLOWING * longer[0][0]
        ]


def decode(model: WordModel, decodings: Sequence[Decoding], most: int) -> None:
    """All runs go in step, so that an encoder gets them in batches."""
    alone = iter(
        model.guesses(
            [d.question(at, d.run.inks) for d in decodings for at in range(len(d.run.inks))], most
        )
    )
    plans = []
    for decoding in decodings:
        decoding.guesses, decoding.readings = (
            [next(alone) for _ in decoding.run.inks],
            [(1.0, decoding.run.inks)],
        )
        sureness = [
            max((guess.probability for guess in own.values()), default=0)
            for own in decoding.guesses
        ]
        plans.append(
            (decoding, sorted(range(len(sureness)), key=lambda at: -sureness[at]), sureness)
        )
    for step in range(LONGEST):
        due = [
            (d, order[step], step > 0 and sureness[order[step]] < _SURE)
            for d, order, sureness in plans
            if step < len(order)
        ]
        given = iter(
            model.guesses(
                [d.question(at, inks) for d, at, ask in due if ask for _, inks in d.readings], most
            )
        )
        for decoding, at, ask in due:
            decoding.extend(
                at, [next(given) if ask else decoding.guesses[at] for _ in decoding.readings], ask
            )
