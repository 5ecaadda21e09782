"""Scribes who copy with mistakes, for tests of collation and stemma whose truth is known."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from random import Random
from typing import NamedTuple

from girsa import Witness, Word
from girsa.text.word import UNKNOWN_STRETCH

NEW = -1
"""In place of an origin, for a word that descends from none of the original's."""

_MOST_PASSAGES = 500
_ENOUGH_WORDS = 10_000

_VOWEL_LETTERS = "וי"
_CHANCE_OF_SHORTER_SPELLING = 0.6
_LENGTHS_OF_ADDITIONS = (1, 1, 1, 2, 4)
# Each copyist of a tradition makes between so many times the usual number of changes.
_MOST_CAREFUL = 0.3
_MOST_CARELESS = 1.5


class CopiedWord(NamedTuple):
    origin: int
    """The number of the original's word that it descends from, or NEW."""
    word: Word


SimulatedText = list[list[CopiedWord]]
"""The words of each passage."""


class Scribe(NamedTuple):
    """The share of words that undergo each kind of change."""

    spelling: float = 0.06
    prefix: float = 0.015
    substitution: float = 0.01
    omission: float = 0.006
    addition: float = 0.006
    transposition: float = 0.002

    def times(self, factor: float) -> Scribe:
        """A scribe who makes so many times as many changes."""
        return Scribe(*(share * factor for share in self))


@dataclass
class SimulatedTradition:
    """The copies at the ends of a tree of descent."""

    copies: dict[str, SimulatedText] = field(default_factory=dict)
    """By siglum."""
    families: set[frozenset[str]] = field(default_factory=set)
    """The sigla under each branch of the tree."""


def excerpt(witnesses: Sequence[Witness]) -> Witness:
    """The beginning of the longest witness, which is enough to simulate copies of."""
    longest = max(witnesses, key=_word_count)
    passages = []
    word_count = 0
    for passage in longest.passages:
        passages.append(passage)
        word_count += len(passage.words)
        if word_count >= _ENOUGH_WORDS or len(passages) > _MOST_PASSAGES:
            break
    return replace(longest, passages=passages)


def _word_count(witness: Witness) -> int:
    return sum(len(passage.words) for passage in witness.passages)


def original(witness: Witness) -> SimulatedText:
    """The witness's intact words, numbered."""
    origins = count()
    text = []
    for passage in witness.passages:
        intact = [word for word in passage.words if word.state == "extant" and not word.marks]
        text.append([CopiedWord(next(origins), _plain_word(word.letters)) for word in intact])
    return text


def _plain_word(letters: str) -> Word:
    return Word(text=letters, letters=letters, signs=letters)


def copy(text: SimulatedText, scribe: Scribe, random: Random) -> SimulatedText:
    """The text as the scribe copies it. Words that it brings in are drawn from the text itself."""
    vocabulary = [copied.word for passage in text for copied in passage]
    return [_copy_passage(passage, scribe, vocabulary, random) for passage in text]


def _copy_passage(
    passage: Sequence[CopiedWord], scribe: Scribe, vocabulary: Sequence[Word], random: Random
) -> list[CopiedWord]:
    shares = scribe._asdict() | {"none": 1 - sum(scribe)}
    changes = random.choices(list(shares), list(shares.values()), k=len(passage))
    words: list[CopiedWord] = []
    for exemplar, change in zip(passage, changes, strict=True):
        letters = exemplar.word.letters
        if change == "spelling":
            words.append(exemplar._replace(word=_plain_word(_respelled(letters, random))))
        elif change == "prefix":
            words.append(exemplar._replace(word=_plain_word(_with_other_conjunction(letters))))
        elif change == "substitution":
            words.append(CopiedWord(NEW, random.choice(vocabulary)))
        elif change == "addition":
            added = random.choices(vocabulary, k=random.choice(_LENGTHS_OF_ADDITIONS))
            words += [CopiedWord(NEW, word) for word in added]
            words.append(exemplar)
        elif change == "transposition":
            words.insert(-1, exemplar)
        elif change != "omission":
            words.append(exemplar)
    return words


def _respelled(letters: str, random: Random) -> str:
    """With one medial vowel letter fewer, or one more."""
    vowel_places = [
        place for place in range(1, len(letters) - 1) if letters[place] in _VOWEL_LETTERS
    ]
    if vowel_places and random.random() < _CHANCE_OF_SHORTER_SPELLING:
        place = random.choice(vowel_places)
        return letters[:place] + letters[place + 1 :]
    place = random.randrange(1, max(len(letters), 2))
    if len(letters) <= 1:
        return letters
    return letters[:place] + random.choice(_VOWEL_LETTERS) + letters[place:]


def _with_other_conjunction(letters: str) -> str:
    """Without its initial vav, or with one."""
    if letters.startswith("ו") and len(letters) > 2:
        return letters[1:]
    return "ו" + letters


def torn(text: SimulatedText, share: float, random: Random) -> SimulatedText:
    """With about this share of the passages lost."""
    lacuna = CopiedWord(NEW, UNKNOWN_STRETCH)
    return [[lacuna] if random.random() < share else passage for passage in text]


def as_witness(
    model: Witness, siglum: str, text: SimulatedText, referenced: bool = True
) -> Witness:
    """The text in the passages of `model`, which is the witness that it was made from."""
    passages = [
        replace(
            passage,
            witness=siglum,
            referenced=referenced and passage.referenced,
            words=[copied.word for copied in words],
        )
        for passage, words in zip(model.passages, text, strict=True)
        if words
    ]
    return replace(model, siglum=siglum, passages=passages)


def tradition(
    text: SimulatedText, witness_count: int, scribe: Scribe, random: Random
) -> SimulatedTradition:
    """Copies the text down a random tree, in which each exemplar is copied twice."""
    result = SimulatedTradition()

    def descend(exemplar: SimulatedText, sigla: Sequence[str]) -> None:
        result.families.add(frozenset(sigla))
        if len(sigla) == 1:
            result.copies[sigla[0]] = exemplar
            return
        cut = random.randrange(1, len(sigla))
        for family in (sigla[:cut], sigla[cut:]):
            copyist = scribe.times(random.uniform(_MOST_CAREFUL, _MOST_CARELESS))
            descend(copy(exemplar, copyist, random), family)

    sigla = [f"W{number}" for number in range(witness_count)]
    descend(text, random.sample(sigla, witness_count))
    return result
