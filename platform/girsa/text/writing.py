"""Writes words in a convention: the reverse of `markup`."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from girsa.errors import GirsaError
from girsa.text.assembly import SHOWN_GAP, Sign, signs_of
from girsa.text.brackets import Bracket, change_brackets
from girsa.text.conventions import LOST_WORD, MEANINGS, Convention
from girsa.text.letters import FINALS_TABLE
from girsa.text.markup import parse
from girsa.text.scripts import script_of_letter
from girsa.text.word import (
    ADDED,
    ADDITIONS,
    DELETED,
    DELETIONS,
    DOUBTFUL,
    GAP,
    ILLEGIBLE,
    LOST,
    RESTORED,
    SUPPLIED,
    SURPLUS,
    UNREAD,
    Word,
)

DOUBT_MARKS = "\u0307\u05af\u030a\u0323"
"""The dots and circlets that editors put above or below a doubtful letter."""

_SHOWN_BRACKET = re.compile(r"[\[\]{}^<>]")
"""Any character of the brackets that `Word.text` has."""
_OUTERMOST_FIRST = (DELETED, ADDED, SURPLUS, SUPPLIED, RESTORED, DOUBTFUL)


class MarkedSigns(NamedTuple):
    """What every notation must keep of a word. Whose hand made a correction is not part of it."""

    signs: str
    marks: tuple[int, ...]
    """The marks of each sign, even if none has any."""


def signs_and_marks_of_words(words: Sequence[Word]) -> list[MarkedSigns]:
    """The signs and marks of each word, by which two transcriptions of it can be compared."""
    return [signs_and_marks(word) for word in words]


def signs_and_marks(word: Word) -> MarkedSigns:
    kept = []
    for sign, marks in word.marked_signs():
        if sign in UNREAD:
            # What cannot be read at all is no less readable for being doubtful.
            marks &= ~DOUBTFUL
        kept.append(_as_first_hand(marks))
    return MarkedSigns(word.signs, tuple(kept))


def _as_first_hand(marks: int) -> int:
    """With a later hand's corrections as the scribe's own, since no convention tells them apart."""
    if marks & DELETIONS:
        marks = (marks & ~DELETIONS) | DELETED
    if marks & ADDITIONS:
        marks = (marks & ~ADDITIONS) | ADDED
    return marks


def marks_of_doubt(letter: str, points: str = DOUBT_MARKS) -> str:
    """Those of the points that can mean doubt on a letter, since its script does not spell so."""
    script = script_of_letter(letter)
    return "".join(point for point in points if not script or point not in script.never_doubt)


def without_doubt_marks(shown: str) -> str:
    """One sign with its points, less any mark of doubt, even one that is built into the letter."""
    doubt = marks_of_doubt(shown[:1])
    kept = ""
    for character in shown:
        parts = unicodedata.normalize("NFD", character)
        other_parts = "".join(part for part in parts if part not in doubt)
        kept += character if other_parts == parts else unicodedata.normalize("NFC", other_parts)
    return kept


def shown_signs(word: Word) -> list[Sign]:
    """Each sign of a word with its pointing, less any mark of doubt, and with its marks."""
    signs = []
    for (sign, marks), shown in zip(word.marked_signs(), _pointed_signs(word), strict=True):
        if marks & DOUBTFUL:
            shown = without_doubt_marks(shown)
        signs.append(Sign(sign, shown, marks))
    return signs


def _pointed_signs(word: Word) -> Sequence[str]:
    """How the word's text shows each sign. They are bare if the text does not spell the signs."""
    text = _SHOWN_BRACKET.sub("", word.text.replace(SHOWN_GAP, GAP))
    signs = signs_of([(text, 0)], doubt="")
    if "".join(sign.sign for sign in signs) != word.signs:
        return word.signs
    return [sign.shown for sign in signs]


def write_words(words: Sequence[Word], convention: Convention, checked: bool = True) -> str:
    """Refuses what would not read back as the same words, unless `checked` is off."""
    line = " ".join(_write_word(word, convention) for word in words)
    if checked and not all(map(_is_intact, words)):
        _check_reads_back(line, words, convention)
    return line


def _is_intact(word: Word) -> bool:
    return not word.marks and word.state == "extant"


def _check_reads_back(line: str, words: Sequence[Word], convention: Convention) -> None:
    meant = signs_and_marks_of_words(words)
    read_back = signs_and_marks_of_words(parse(line, convention))
    if meant == read_back:
        return
    index = 0
    last = min(len(meant) - 1, len(read_back))
    while index < last and meant[index] == read_back[index]:
        index += 1
    raise GirsaError(f"the {convention.name} convention has no way to write {words[index].text}")


def _write_word(word: Word, convention: Convention) -> str:
    if _is_intact(word):
        return word.text
    estimate = convention.writes.get("estimate") if word.extent else None
    bracket_for = {bracket.mark: bracket for bracket in reversed(convention.brackets)}
    has_doubt_point = bool(convention.doubt) and DOUBTFUL not in bracket_for

    text = ""
    open_brackets: list[Bracket] = []
    previous = ""
    for sign, shown, marks in shown_signs(word):
        marks = _as_first_hand(marks)
        if sign == LOST:
            # Its sign brings its own brackets.
            marks &= ~RESTORED
        if marks & DOUBTFUL and has_doubt_point:
            marks &= ~DOUBTFUL
            shown += marks_of_doubt(sign, convention.doubt)[:1]
        wanted = _brackets_for(marks, bracket_for, convention)

        if estimate and GAP in (previous, sign):
            # An estimate must fill its brackets alone.
            outer = _outside_restoration(open_brackets)
            text += change_brackets(open_brackets, outer)
            open_brackets = outer
        text += change_brackets(open_brackets, wanted)
        open_brackets = wanted

        if sign == GAP and estimate:
            text += estimate.format(word.extent)
        elif sign in UNREAD:
            text += _write_unread(sign, previous, convention)
        else:
            text += shown
        previous = sign
    return text + change_brackets(open_brackets, [])


def _brackets_for(
    marks: int, bracket_for: dict[int, Bracket], convention: Convention
) -> list[Bracket]:
    """The brackets that show the marks, the outermost first."""
    for meaning, mark in MEANINGS.items():
        if marks & mark and mark not in bracket_for:
            raise GirsaError(f"the {convention.name} convention cannot mark letters as {meaning}")
    return [bracket_for[mark] for mark in _OUTERMOST_FIRST if marks & mark]


def _outside_restoration(brackets: list[Bracket]) -> list[Bracket]:
    """Those of the open brackets that stay open when a restoration is closed."""
    return list(takewhile(lambda bracket: bracket.mark != RESTORED, brackets))


def _write_unread(sign: str, previous: str, convention: Convention) -> str:
    if sign == LOST:
        return LOST_WORD
    if sign == GAP:
        return convention.writes.get("gap", "")
    if previous in FINALS_TABLE:
        # A dot after a final letter would be a full stop.
        return ILLEGIBLE
    return convention.writes.get("illegible", ILLEGIBLE)
