"""Puts an accepted reading into a damaged word, as restored letters around its ink.

The word becomes a regular expression with a group for each sign. Matching the reading against it
tells which of the reading's letters stand in each place.
"""

import re
from collections.abc import Sequence
from enum import Enum, auto

from girsa.errors import GirsaError
from girsa.text.assembly import Sign
from girsa.text.builder import WordBuilder
from girsa.text.letters import fold_finals
from girsa.text.word import (
    CONJECTURED,
    DOUBTFUL,
    GAP,
    ILLEGIBLE,
    LOST,
    NOT_IN_EDITION,
    RESTORED,
    SUPPLIED,
    UNREAD,
    Word,
)
from girsa.text.writing import shown_signs

_HEBREW_WORD = "[א-ת][א-ת'\"]*"
_HEBREW_WORDS = re.compile(f"{_HEBREW_WORD}(?: {_HEBREW_WORD})*")

_NOTHING = "()"
_ONE_LETTER = r"(\S)"
_ANYTHING = "(.*)"

# Each stretch of loss multiplies the time that a match may take by the reading's length.
_LONGEST_READING = 500
_MOST_LOSSES = 4

_KEPT_FIELDS = ("hand", "folio", "line", "language")


class _SignRole(Enum):
    """What a sign of the damaged word asks of a reading."""

    INK = auto()
    """The reading must have this very letter."""
    ILLEGIBLE = auto()
    """The reading has some one letter here."""
    LOSS = auto()
    """The reading may have anything here. An earlier conjecture counts as a loss."""
    NOT_READ = auto()
    """A deleted or surplus sign, which the reading passes over."""


def supplied(word: Word, reading: str) -> list[Word]:
    """The word or words that result. Refuses a reading that contradicts the ink."""
    if not _HEBREW_WORDS.fullmatch(reading):
        raise GirsaError("a reading is one or more Hebrew words, without brackets")
    signs = shown_signs(word)
    shares = _share_out(reading, signs)
    if shares is None:
        raise GirsaError(
            f"{reading} does not fit the surviving letters, {word.ink()}; "
            "if those are wrong, correct them"
        )

    builder = WordBuilder()
    builder.setting = {name: getattr(word, name) for name in _KEPT_FIELDS if getattr(word, name)}
    for sign, share in zip(signs, shares, strict=True):
        if _role(sign) in (_SignRole.LOSS, _SignRole.ILLEGIBLE):
            builder.marks = (sign.marks & ~(SUPPLIED | DOUBTFUL)) | RESTORED
            builder.write(share)
        elif sign.sign not in UNREAD:
            builder.marks = sign.marks
            builder.write(sign.shown)
    return builder.take()


def _role(sign: Sign) -> _SignRole:
    if sign.marks & NOT_IN_EDITION:
        return _SignRole.NOT_READ
    if sign.marks & CONJECTURED or sign.sign in (GAP, LOST):
        return _SignRole.LOSS
    if sign.sign == ILLEGIBLE:
        return _SignRole.ILLEGIBLE
    return _SignRole.INK


def _share_out(reading: str, signs: Sequence[Sign]) -> list[str] | None:
    """For each sign, the part of the reading that stands in its place. None if it does not fit."""
    groups = _groups(signs)
    if len(reading) > _LONGEST_READING or groups.count(_ANYTHING) > _MOST_LOSSES:
        return None
    match = re.fullmatch("".join(groups), fold_finals(reading))
    if not match:
        return None
    numbers = range(1, len(groups) + 1)
    return [reading[match.start(number) : match.end(number)] for number in numbers]


def _groups(signs: Sequence[Sign]) -> list[str]:
    """A pattern for each sign. In a stretch of losses, the first takes all the letters."""
    groups = []
    within_loss = False
    for sign in signs:
        role = _role(sign)
        if role is _SignRole.NOT_READ:
            groups.append(_NOTHING)
            continue
        if role is _SignRole.LOSS:
            groups.append(_NOTHING if within_loss else _ANYTHING)
        elif role is _SignRole.ILLEGIBLE:
            groups.append(_ONE_LETTER)
        else:
            groups.append(f"({re.escape(fold_finals(sign.sign))})")
        within_loss = role is _SignRole.LOSS
    return groups
