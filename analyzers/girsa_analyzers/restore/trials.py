"""Lacunae whose answer is known: intact words, damaged on purpose."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from girsa import Lacuna, Witness, Word
from girsa.analysis.units import in_context, lacuna_at
from girsa.text.assembly import assemble
from girsa.text.word import ILLEGIBLE, LOST, RESTORED, UNKNOWN_STRETCH


class Trial(NamedTuple):
    lacuna: Lacuna
    answer: str


def _word(ink: str) -> Word:
    word = assemble(tuple((sign, RESTORED * (sign == LOST)) for sign in ink))
    assert word
    return word


def partly_lost(word: Word, random: Random) -> Word:
    letters = word.ink()
    if len(letters) < 2 or word.abbreviated:
        return _word(LOST)
    cut = random.randrange(1, len(letters))
    shapes = [letters[:cut] + LOST, LOST + letters[cut:], letters[:cut] + ILLEGIBLE + letters[cut + 1 :]]
    shapes.append(LOST + letters[cut] + LOST if cut < len(letters) - 1 else ILLEGIBLE + letters[1:])
    return _word(random.choices(shapes, [4, 4, 1, 1])[0])


def _worn(side: list[Word], random: Random) -> list[Word]:
    """Context, nearest word first, as a fragment might have it."""
    roll = random.random()
    if roll < 0.3:
        lost = min(int(random.expovariate(0.25)) + 1, len(side))
        return [_word(LOST)] * lost + [partly_lost(word, random) for word in side[lost : lost + 1]] + side[lost + 1 :]
    if roll < 0.5:
        return side[: int(random.expovariate(0.35))]
    if roll < 0.65:
        start = int(random.expovariate(0.4))
        return [*side[:start], UNKNOWN_STRETCH, *side[start + random.randrange(1, 9) :]]
    return side


def trials(witness: Witness, count: int, seed: int, partial: float = 0, worn: float = 0) -> Iterator[Trial]:
    """Whole, unabbreviated words at random. `partial` and `worn` are the shares that keep some letters,
    and whose context is damaged too."""
    random = Random(seed)
    spots = [
        (passage, words, offset, at)
        for passage, words, offset in in_context(witness.passages)
        for at, word in enumerate(passage.words)
        if word.state == "extant" and not word.marks and not word.abbreviated and len(word.letters) > 1
    ]
    for id, (passage, words, offset, at) in enumerate(random.sample(spots, min(count, len(spots)))):
        lacuna = lacuna_at(id, passage.place(at + 1), words, offset + at, witness.language)
        answer = lacuna.word.letters
        lacuna.word = partly_lost(lacuna.word, random) if random.random() < partial else _word(LOST)
        if random.random() < worn:
            lacuna.before = _worn([*reversed(lacuna.before)], random)[::-1]
            lacuna.after = _worn([*lacuna.after], random)
        yield Trial(lacuna, answer)
