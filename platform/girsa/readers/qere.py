"""The ketiv and the qere: what a Bible writes, and what is read in its place."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Indel

from girsa.text.account import LetterAccount
from girsa.text.letters import MAQAF, bare, normalise, unpointed, visible
from girsa.text.word import Word

BRACKETED_QERE = "a word in brackets in a verse of the Bible is the qere"
PARAGRAPH_SIGN = re.compile(r"\{[פסשנר]\}|\([פס]\)")
"""Shows where a section of the Bible ends."""

_BRACKETED = r"\( [^][()]{1,60} \) | \[ [^][()]{1,60} \]"
_ONE_OR_TWO_BRACKETED = re.compile(
    rf"(?P<first> {_BRACKETED} ) (?: [\s{MAQAF}]* (?P<second> {_BRACKETED} ) )?", re.VERBOSE
)
_HEBREW_WORD = re.compile("[א-ת][א-ת\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u034f]*")
_LABEL = re.compile(r"\s(?:כתיב|קרי|כ|ק)['׳]?(?=[\])]$)")
_MOST_WORDS = 3
_LEAST_LIKENESS = 0.5


class Qere(NamedTuple):
    """What is read in place of some words of a verse."""

    letters: str
    ketiv: range
    """The indexes of the words that it replaces. It is empty if it is read but not written."""


class VersePart(NamedTuple):
    text: str
    qere: str | None = None
    """If there is one, `text` is its ketiv. Either may be empty."""


def qere_letters(text: str) -> str:
    """The bare words of a qere, whatever brackets and punctuation it has."""
    return " ".join(re.findall(r"[^\W\d_]+", bare(text)))


def with_qeres(words: list[Word], qeres: list[Qere]) -> list[Word]:
    for qere in qeres:
        if qere.ketiv:
            _read_instead(words, qere)
        elif words and qere.letters:
            _read_beside(words, qere)
    return words


def _read_instead(words: list[Word], qere: Qere) -> None:
    """Gives the whole qere to the first word of the ketiv, and nothing to be read to the others."""
    for index in qere.ketiv:
        if index < len(words):
            letters = qere.letters if index == qere.ketiv.start else ""
            words[index] = words[index]._replace(qere=letters)


def _read_beside(words: list[Word], qere: Qere) -> None:
    """A word that is read but not written joins the word before it, or else the verse's first."""
    words_before = min(qere.ketiv.start, len(words))
    index = max(words_before - 1, 0)
    neighbour = words[index]
    reading = neighbour.letters if neighbour.qere is None else neighbour.qere
    both = f"{reading} {qere.letters}" if words_before else f"{qere.letters} {reading}"
    words[index] = neighbour._replace(qere=both.strip())


def parts_by_brackets(verse: str, account: LetterAccount) -> Iterator[VersePart]:
    """Divides a verse that has no markup for its qere, but brackets.

    Editions write `ketiv [qere]`, `ketiv (qere)` or both in brackets. Where they have points, the
    ketiv lacks them. Brackets that fit none of these stay in the text.
    """
    is_pointed = _is_pointed(verse)
    done = 0
    for found in _ONE_OR_TWO_BRACKETED.finditer(verse):
        first = found["first"]
        before = verse[done : found.start()]
        if not _may_be_a_reading(first):
            continue
        if found["second"] and _may_be_a_reading(found["second"]):
            yield VersePart(before)
            yield _pair(first, found["second"], account)
        elif found["second"]:
            continue
        elif is_pointed and not _is_pointed(first):
            yield VersePart(before)
            yield VersePart(first[1:-1], qere="")
        else:
            start = _start_of_ketiv(before, first, is_pointed)
            yield VersePart(before[:start])
            yield VersePart(before[start:], first[1:-1])
        account.assumed(BRACKETED_QERE, found.group())
        done = found.end()
    yield VersePart(verse[done:])


def _is_pointed(text: str) -> bool:
    return len(unpointed(text)) < len(visible(text))


def _may_be_a_reading(bracketed: str) -> bool:
    words = qere_letters(_LABEL.sub("", bracketed)).split()
    return 0 < len(words) <= _MOST_WORDS and all(map(_HEBREW_WORD.fullmatch, words))


def _pair(first: str, second: str, account: LetterAccount) -> VersePart:
    """The ketiv is the one without points or, if that does not tell, the one in parentheses."""
    if _is_pointed(first) != _is_pointed(second):
        qere_is_first = _is_pointed(first)
    else:
        qere_is_first = first.startswith("[") and second.startswith("(")
        if _LABEL.search(first):
            qere_is_first = "ק" in _LABEL.findall(first)[0]
    ketiv, qere = (second, first) if qere_is_first else (first, second)
    account.markup("".join(_LABEL.findall(first) + _LABEL.findall(second)))
    return VersePart(_LABEL.sub("", ketiv)[1:-1], _LABEL.sub("", qere)[1:-1])


def _start_of_ketiv(before: str, qere: str, is_pointed: bool) -> int:
    """Where, in the text before a qere, its ketiv begins. That is at its end if there is none."""
    words = list(_HEBREW_WORD.finditer(before))[-_MOST_WORDS:]
    start = len(before)
    best_likeness = _LEAST_LIKENESS
    for word in reversed(words):
        if is_pointed:
            if _is_pointed(word.group()):
                break
            start = word.start()
            continue
        likeness = Indel.normalized_similarity(_spelling(before[word.start() :]), _spelling(qere))
        if likeness > best_likeness or (likeness == best_likeness and len(_spelling(qere)) == 2):
            start = word.start()
            best_likeness = likeness
    return start


def _spelling(text: str) -> str:
    return normalise(qere_letters(text)).replace(" ", "")
