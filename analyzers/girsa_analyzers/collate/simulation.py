"""Scribes who copy with mistakes, for tests of collation and stemma whose truth is known."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from girsa import Witness, Word
from girsa.text.word import UNKNOWN_STRETCH

NEW = -1

Text = list[list[tuple[int, Word]]]
"""For each passage its words, each with the number of the original word that it descends from, or NEW."""


class Scribe(NamedTuple):
    """The share of words that undergo each kind of change."""

    spelling: float = 0.06
    prefix: float = 0.015
    substitution: float = 0.01
    omission: float = 0.006
    addition: float = 0.006
    transposition: float = 0.002


def _word(letters: str) -> Word:
    return Word(letters, letters, letters)


def original(witness: Witness) -> Text:
    numbers = iter(range(sum(len(passage.words) for passage in witness.passages)))
    return [
        [(next(numbers), _word(w.letters)) for w in p.words if w.state == "extant" and not w.marks]
        for p in witness.passages
    ]


def _respelled(letters: str, random: Random) -> str:
    inner = [at for at in range(1, len(letters) - 1) if letters[at] in "וי"]
    if inner and random.random() < 0.6:
        at = random.choice(inner)
        return letters[:at] + letters[at + 1 :]
    at = random.randrange(1, max(len(letters), 2))
    return letters[:at] + random.choice("וי") + letters[at:] if len(letters) > 1 else letters


def copy(text: Text, scribe: Scribe, random: Random) -> Text:
    vocabulary = [word for passage in text for _, word in passage]
    changes = [*Scribe._fields, "none"]
    copied: Text = []
    for passage in text:
        words: list[tuple[int, Word]] = []
        for (number, word), change in zip(
            passage,
            random.choices(changes, [*scribe, 1 - sum(scribe)], k=len(passage)),
            strict=True,
        ):
            if change == "spelling":
                word = _word(_respelled(word.letters, random))
            elif change == "prefix":
                word = _word(
                    word.letters[1:]
                    if word.letters[0] == "ו" and len(word.letters) > 2
                    else "ו" + word.letters
                )
            elif change == "substitution":
                number, word = NEW, random.choice(vocabulary)
            elif change == "addition":
                words += [
                    (NEW, added)
                    for added in random.choices(vocabulary, k=random.choice([1, 1, 1, 2, 4]))
                ]
            if change == "transposition" and words:
                words.insert(-1, (number, word))
            elif change != "omission":
                words.append((number, word))
        copied.append(words)
    return copied


def torn(text: Text, share: float, random: Random) -> Text:
    """With about this share of the passages lost."""
    return [[(NEW, UNKNOWN_STRETCH)] if random.random() < share else passage for passage in text]


def as_witness(model: Witness, siglum: str, text: Text, referenced: bool = True) -> Witness:
    passages = [
        replace(
            passage,
            witness=siglum,
            referenced=referenced and passage.referenced,
            words=[word for _, word in words],
        )
        for passage, words in zip(model.passages, text, strict=True)
        if words
    ]
    return replace(model, siglum=siglum, passages=passages)


def tradition(
    text: Text, leaves: int, scribe: Scribe, random: Random
) -> tuple[dict[str, Text], set[frozenset[str]]]:
    """Witnesses at the ends of a random tree, and the witnesses under each of its branches."""
    witnesses: dict[str, Text] = {}
    families: set[frozenset[str]] = set()

    def descend(exemplar: Text, sigla: Sequence[str]) -> None:
        families.add(frozenset(sigla))
        if len(sigla) == 1:
            witnesses[sigla[0]] = exemplar
            return
        cut = random.randrange(1, len(sigla))
        for part in (sigla[:cut], sigla[cut:]):
            care = random.uniform(0.3, 1.5)
            descend(copy(exemplar, Scribe(*(rate * care for rate in scribe)), random), part)

    descend(text, random.sample([f"W{n}" for n in range(leaves)], leaves))
    return witnesses, families
