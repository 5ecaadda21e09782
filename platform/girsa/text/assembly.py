"""Turns the marked fragments of one word into a Word: its state, letters and displayed text."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from girsa.text.brackets import Bracket, change_brackets
from girsa.text.letters import GERESH, GERSHAYIM, LETTER, QUOTES, bare, unpointed, visible
from girsa.text.scripts import HEBREW_SCRIPT, Script, script_of_letter
from girsa.text.word import (
    ADDITIONS,
    CONJECTURED,
    DELETIONS,
    DOUBTFUL,
    EXPANDED,
    GAP,
    NOT_IN_EDITION,
    RESTORED,
    SUPPLIED,
    SURPLUS,
    UNREAD,
    State,
    Word,
)

SHOWN_GAP = "..."
"""Shows a gap in `Word.text`."""

SHOWN_BRACKETS = (
    Bracket(DELETIONS, "{{", "}}"),
    Bracket(ADDITIONS, "^", "^"),
    Bracket(SURPLUS, "{", "}"),
    Bracket(SUPPLIED, "<", ">"),
    Bracket(RESTORED, "[", "]"),
)
"""The brackets of `Word.text`, the outermost first."""

_QUOTES = (GERESH, GERSHAYIM)
_ONLY_HEBREW_LETTERS = re.compile("[א-ת]+")

Fragment = tuple[str, int]
"""Some text of one word, and the marks that all of it has. A plain pair is the quickest to make."""


class Sign(NamedTuple):
    """One place in a word."""

    sign: str
    """A bare letter, a geresh or gershayim, or a sign for what is unread."""
    shown: str
    """As the source has it, with its points."""
    marks: int


@lru_cache(maxsize=1 << 17)
def unmarked(token: str, doubt: str = "") -> Word | None:
    """`assemble` for a token that no bracket touches: nearly every word of a corpus."""
    letters = unpointed(token)
    may_be_doubtful = doubt and letters != token
    if _ONLY_HEBREW_LETTERS.fullmatch(letters) and not may_be_doubtful:
        return Word(text=visible(token), letters=letters, signs=letters)
    if not LETTER.search(letters):
        return None
    fragment = (token, 0)
    return assemble((fragment,), doubt)


@lru_cache(maxsize=1 << 16)
def assemble(fragments: tuple[Fragment, ...], doubt: str = "") -> Word | None:
    """The word that the fragments spell, or None if they hold only punctuation.

    `doubt` lists the combining characters that mark a letter as doubtful.
    """
    with_expansion = signs_of(fragments, doubt)
    signs = [sign for sign in with_expansion if not sign.marks & EXPANDED]
    body = [sign for sign in signs if sign.sign not in _QUOTES]
    if not body:
        return None

    in_edition = [sign for sign in body if not sign.marks & NOT_IN_EDITION]
    if not in_edition:
        # A word that was struck out or added whole still shows its letters.
        in_edition = body

    expansion = None
    if len(signs) < len(with_expansion):
        expansion = bare("".join(sign.sign for sign in with_expansion))

    marks = tuple(sign.marks for sign in signs)
    return Word(
        text=_displayed(signs, doubt),
        letters="".join(sign.sign for sign in in_edition if sign.sign not in UNREAD),
        signs="".join(sign.sign for sign in signs),
        state=_state(in_edition),
        marks=marks if any(marks) else (),
        deleted=all(sign.marks & DELETIONS for sign in body),
        added=all(sign.marks & ADDITIONS for sign in body),
        surplus=all(sign.marks & SURPLUS for sign in body),
        expansion=expansion,
    )


def signs_of(fragments: Iterable[Fragment], doubt: str) -> list[Sign]:
    """The signs of a word. A point is no sign, and goes with the letter before it."""
    signs: list[Sign] = []
    before_first = ""
    for text, marks in fragments:
        if _ONLY_HEBREW_LETTERS.fullmatch(text):
            # Most fragments are so, and need no look at each character.
            signs += [Sign(letter, letter, marks) for letter in text]
            continue
        for character in text:
            plain = unpointed(character)
            if not plain:
                if signs:
                    signs[-1] = _with_point(signs[-1], character, doubt)
                elif not unicodedata.combining(character):
                    # Such as the breathing that is typed before a Greek capital.
                    before_first += visible(character)
            elif plain == GERESH and signs and _script_of(signs[-1]) is not HEBREW_SCRIPT:
                # In other scripts it is an apostrophe, which shows an elision and is no sign.
                signs[-1] = _with_point(signs[-1], character, doubt)
            elif plain == GERESH and signs and signs[-1].sign == GERESH:
                # People type two apostrophes for gershayim.
                signs[-1] = Sign(GERSHAYIM, signs[-1].shown + character, marks)
            elif character == GAP:
                signs.append(Sign(GAP, SHOWN_GAP, marks))
            elif plain == character:
                signs.append(Sign(plain, character, marks))
            else:
                signs += _signs_of_composite(character, plain, marks, doubt)
    if before_first and signs and _script_of(signs[0]) is not HEBREW_SCRIPT:
        signs[0] = signs[0]._replace(shown=before_first + signs[0].shown)
    return _without_quotation_marks(signs)


def _signs_of_composite(character: str, plain: str, marks: int, doubt: str) -> list[Sign]:
    """A letter may have points built in. Of the letters of a ligature, the first shows all."""
    first = Sign(plain[0], character, marks)
    if _shows_doubt(first, doubt):
        first = first._replace(marks=marks | DOUBTFUL)
    return [first, *(Sign(letter, "", marks) for letter in plain[1:])]


def _script_of(sign: Sign) -> Script:
    """What is no letter is treated as it is in Hebrew."""
    return script_of_letter(sign.sign) or HEBREW_SCRIPT


def _with_point(sign: Sign, point: str, doubt: str) -> Sign:
    marks = sign.marks
    if point in doubt and point not in _script_of(sign).never_doubt:
        marks |= DOUBTFUL
    return Sign(sign.sign, sign.shown + visible(point), marks)


def _shows_doubt(sign: Sign, doubt: str) -> bool:
    """Whether a sign has any of these points, other than those of its script's own spelling."""
    for point in unicodedata.normalize("NFD", sign.shown):
        if point in doubt and point not in _script_of(sign).never_doubt:
            return True
    return False


def _without_quotation_marks(signs: list[Sign]) -> list[Sign]:
    """Quotes at a word's edges are punctuation, except for the geresh of an abbreviation."""
    unquoted = [index for index, sign in enumerate(signs) if sign.sign not in _QUOTES]
    if not unquoted:
        return []
    start = unquoted[0]
    end = unquoted[-1] + 1
    opens_with_geresh = signs[0].sign == GERESH
    ends_with_geresh = end < len(signs) and signs[end].sign == GERESH
    if ends_with_geresh and not opens_with_geresh:
        end += 1
    signs = signs[start:end]
    if opens_with_geresh:
        # What was taken for an apostrophe closes the quotation.
        signs[-1] = signs[-1]._replace(shown=signs[-1].shown.rstrip("".join(QUOTES)))
    return signs


def _displayed(signs: Sequence[Sign], doubt: str) -> str:
    """The word in the djd notation, whatever notation its source has."""
    text = ""
    open_brackets: list[Bracket] = []
    previous_marks = 0
    for sign in signs:
        if sign.marks != previous_marks:
            wanted = [bracket for bracket in SHOWN_BRACKETS if sign.marks & bracket.mark]
            text += change_brackets(open_brackets, wanted)
            open_brackets = wanted
            previous_marks = sign.marks
        text += sign.shown
        if sign.marks & DOUBTFUL and _needs_mark_of_doubt(sign, doubt):
            text += _script_of(sign).doubt
    return text + change_brackets(open_brackets, [])


def _needs_mark_of_doubt(sign: Sign, doubt: str) -> bool:
    """Whether a doubtful sign does not yet look it."""
    if not sign.shown or sign.shown in UNREAD:
        return False
    return not _shows_doubt(sign, doubt)


def _state(signs: Sequence[Sign]) -> State:
    letters = [sign for sign in signs if sign.sign not in UNREAD]
    if not letters:
        return "lost"
    on_page = [sign for sign in letters if not sign.marks & CONJECTURED]
    if not on_page:
        return "restored"
    if len(on_page) < len(signs):
        return "partial"
    if any(sign.marks & DOUBTFUL for sign in on_page):
        return "uncertain"
    return "extant"
