"""Lacunae whose reading is known: intact words that are damaged on purpose, to test or fit on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from girsa import Lacuna, Witness, Word
from girsa.analysis.units import lacuna_at
from girsa.corpus.texts import Place, StoredPassage, stretches
from girsa.text.assembly import assemble
from girsa.text.letters import GERESH
from girsa.text.word import GAP, ILLEGIBLE, LOST, RESTORED, UNKNOWN_STRETCH

# How one side of a worn context is damaged. A roll of 0 to 1 takes the first that it is under.
_LOSES_WORDS = 0.35
_BREAKS_OFF = 0.5
_HAS_A_GAP = 0.62


class Trial(NamedTuple):
    """A lacuna, and the reading that it should get."""

    lacuna: Lacuna
    answer: str


class IntactWords(NamedTuple):
    """Running words of a witness that can be masked."""

    place: Place
    """That of the first word."""
    stretch: Sequence[Word]
    """The unbroken text that they are part of."""
    start: int
    size: int
    language: str

    @property
    def inks(self) -> list[str]:
        return [word.signs for word in self.stretch[self.start : self.start + self.size]]

    def masked(self, inks: Sequence[str], extent: int | None = None, id: int = 0) -> Trial:
        """The words give way to damaged ones with these inks. The first of those is the lacuna."""
        word, *following = (_damaged(ink)._replace(extent=extent) for ink in inks)
        at_first = lacuna_at(id, self.place, self.stretch, self.start, self.language)
        at_last = lacuna_at(id, self.place, self.stretch, self.start + self.size - 1, self.language)
        after = [*following, *at_last.after]
        lacuna = replace(at_last, word=word, before=at_first.before, after=after)
        return Trial(lacuna, " ".join(self.inks))


class _Start(NamedTuple):
    """A word at which masking can begin."""

    passage: StoredPassage
    position: int
    stretch: list[Word]
    maskable: list[bool]
    """For each word of the stretch."""
    offset: int
    """The word's index in the stretch."""


class MaskableWords:
    """The words of a witness that are whole, certain and not abbreviated."""

    def __init__(
        self,
        witness: Witness,
        acronyms: bool = False,
        within: Callable[[StoredPassage], bool] = lambda passage: True,
    ) -> None:
        """`acronyms` lets in words with gershayim. `within` chooses the passages to mask in."""
        self.witness = witness
        self._starts: list[_Start] = []
        for passages in stretches(witness.passages):
            stretch = [word for passage in passages for word in passage.words]
            maskable: list[bool] = []
            for passage in passages:
                is_chosen = within(passage)
                for position, word in enumerate(passage.words, 1):
                    offset = len(maskable)
                    maskable.append(is_chosen and _is_maskable(word, acronyms))
                    if maskable[offset]:
                        self._starts.append(_Start(passage, position, stretch, maskable, offset))

    def __len__(self) -> int:
        return len(self._starts)

    def sample(
        self, count: int, random: Random, sizes: Sequence[int] = (1,)
    ) -> Iterator[IntactWords]:
        """Up to `count` runs of words at random places. Each has one of these sizes."""
        starts = self._starts.copy()
        random.shuffle(starts)
        # The loop draws for every start, even once it has enough. Ending it early would change
        # the later draws, and with them the words that the documented figures are measured on.
        for start in starts:
            size = random.choice(sizes)
            if count and sum(start.maskable[start.offset : start.offset + size]) == size:
                count -= 1
                place = start.passage.place(start.position)
                yield IntactWords(place, start.stretch, start.offset, size, start.passage.language)


def _is_maskable(word: Word, acronyms: bool) -> bool:
    if word.state != "extant" or word.marks or len(word.letters) <= 1:
        return False
    if not word.abbreviated:
        return True
    return acronyms and not word.signs.endswith(GERESH)


def _damaged(ink: str) -> Word:
    word = assemble(tuple((sign, RESTORED if sign in (LOST, GAP) else 0) for sign in ink))
    assert word
    return word


def partly_lost(letters: str, random: Random) -> str:
    """The ink of a word that has lost its start or its end, or less often something else."""
    if len(letters) < 2 or not letters.isalpha():
        return LOST
    cut = random.randrange(1, len(letters))
    end_lost = letters[:cut] + LOST
    start_lost = LOST + letters[cut:]
    one_illegible = letters[:cut] + ILLEGIBLE + letters[cut + 1 :]
    is_inner_letter = cut < len(letters) - 1
    other = LOST + letters[cut] + LOST if is_inner_letter else ILLEGIBLE + letters[1:]
    return random.choices([end_lost, start_lost, one_illegible, other], weights=[4, 4, 1, 1])[0]


def worn(lacuna: Lacuna, random: Random) -> Lacuna:
    """The lacuna with its context damaged, as a fragment might have it."""
    before = _worn_side([*reversed(lacuna.before)], random)
    after = _worn_side([*lacuna.after], random)
    return replace(lacuna, before=before[::-1], after=after)


def _worn_side(side: list[Word], random: Random) -> list[Word]:
    """`side` has the nearest word first."""
    roll = random.random()
    if roll < _LOSES_WORDS:
        return _without_nearest_words(side, random)
    if roll < _BREAKS_OFF:
        kept = int(random.expovariate(0.35))
        return side[:kept]
    if roll < _HAS_A_GAP:
        start = int(random.expovariate(0.4))
        end = start + random.randrange(1, 9)
        return [*side[:start], UNKNOWN_STRETCH, *side[end:]]
    return side


def _without_nearest_words(side: list[Word], random: Random) -> list[Word]:
    """Loses a few words or many, and half of the time a part of the next one too."""
    rate = random.choice([0.15, 0.7])
    lost = min(int(random.expovariate(rate)) + 1, len(side))
    edge = side[lost : lost + random.randrange(2)]
    damaged_edge = [_damaged(partly_lost(word.ink(), random)) for word in edge]
    return [_damaged(LOST)] * lost + damaged_edge + side[lost + len(edge) :]
