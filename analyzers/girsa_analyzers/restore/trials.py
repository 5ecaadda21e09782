"""Lacunae whose answer is known: intact words, damaged on purpose."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from girsa import Lacuna, Witness, Word
from girsa.analysis.units import in_context, lacuna_at
from girsa.corpus.texts import Place
from girsa.text.assembly import assemble
from girsa.text.letters import GERESH
from girsa.text.word import GAP, ILLEGIBLE, LOST, RESTORED, UNKNOWN_STRETCH


class Trial(NamedTuple):
    lacuna: Lacuna
    answer: str


class Spot(NamedTuple):
    """Running intact words of a witness."""

    place: Place
    words: Sequence[Word]
    at: int
    size: int
    language: str

    @property
    def inks(self) -> list[str]:
        return [word.signs for word in self.words[self.at : self.at + self.size]]

    def replaced(self, id: int, inks: Sequence[str], extent: int | None = None) -> Trial:
        """The words give way to damaged ones, and the first of those is the lacuna."""
        first, *others = (damaged(ink)._replace(extent=extent) for ink in inks)
        last = lacuna_at(id, self.place, self.words, self.at + self.size - 1, self.language)
        last.word, last.before = (
            first,
            lacuna_at(id, self.place, self.words, self.at, self.language).before,
        )
        last.after = [*others, *last.after]
        return Trial(last, " ".join(self.inks))


def damaged(ink: str) -> Word:
    word = assemble(tuple((sign, RESTORED * (sign in LOST + GAP)) for sign in ink))
    assert word
    return word


def partly_lost(letters: str, random: Random) -> str:
    if len(letters) < 2 or not letters.isalpha():
        return LOST
    cut = random.randrange(1, len(letters))
    shapes = [
        letters[:cut] + LOST,
        LOST + letters[cut:],
        letters[:cut] + ILLEGIBLE + letters[cut + 1 :],
    ]
    shapes.append(LOST + letters[cut] + LOST if cut < len(letters) - 1 else ILLEGIBLE + letters[1:])
    return random.choices(shapes, [4, 4, 1, 1])[0]


def _worn(side: list[Word], random: Random) -> list[Word]:
    roll = random.random()
    if roll < 0.35:
        lost = min(int(random.expovariate(random.choice([0.15, 0.7]))) + 1, len(side))
        edge = [
            damaged(partly_lost(word.ink(), random))
            for word in side[lost : lost + random.randrange(2)]
        ]
        return [damaged(LOST)] * lost + edge + side[lost + len(edge) :]
    if roll < 0.5:
        return side[: int(random.expovariate(0.35))]
    if roll < 0.62:
        start = int(random.expovariate(0.4))
        return [*side[:start], UNKNOWN_STRETCH, *side[start + random.randrange(1, 9) :]]
    return side


def wear(lacuna: Lacuna, random: Random) -> None:
    """Damages the context as a fragment might have it."""
    lacuna.before, lacuna.after = (
        _worn([*reversed(lacuna.before)], random)[::-1],
        _worn([*lacuna.after], random),
    )


def spots(
    witness: Witness,
    count: int,
    random: Random,
    sizes: Sequence[int] = (1,),
    acronyms: bool = False,
) -> Iterator[Spot]:
    """At random, among the words that are whole, certain and not abbreviated."""

    def is_full(word: Word) -> bool:
        allowed = not word.abbreviated or (acronyms and not word.signs.endswith(GERESH))
        return word.state == "extant" and not word.marks and allowed and len(word.letters) > 1

    starts = [
        (passage, words, offset, at)
        for passage, words, offset in in_context(witness.passages)
        for at, word in enumerate(passage.words)
        if is_full(word)
    ]
    random.shuffle(starts)
    for passage, words, offset, at in starts:
        size = random.choice(sizes)
        if count and sum(map(is_full, words[offset + at : offset + at + size])) == size:
            count -= 1
            yield Spot(passage.place(at + 1), words, offset + at, size, witness.language)
