"""Puts an accepted reading into a damaged word, as restored letters around its ink."""

import re

from girsa.errors import GirsaError
from girsa.text import word as w
from girsa.text.builder import WordBuilder
from girsa.text.letters import fold_finals
from girsa.text.word import Word
from girsa.text.writing import shown_signs

_READING = re.compile(r"""[א-ת][א-ת'"]*(?: [א-ת][א-ת'"]*)*""")


def supplied(word: Word, reading: str) -> list[Word]:
    """The word or words that result. Refuses a reading that contradicts the ink."""
    if not _READING.fullmatch(reading):
        raise GirsaError("a reading is one or more Hebrew words, without brackets")
    signs, patterns, lost = shown_signs(word), [], False
    for sign, _, marks in signs:
        if marks & (w.ABSENT_FROM["main"] | w.SURPLUS):
            patterns.append("()")
        elif marks & (w.RESTORED | w.SUPPLIED) or sign in (w.GAP, w.LOST):
            patterns.append("()" if lost else "(.*)")
            lost = True
        else:
            patterns.append(r"(\S)" if sign == w.ILLEGIBLE else f"({re.escape(fold_finals(sign))})")
            lost = False
    if (
        len(reading) > 500
        or patterns.count("(.*)") > 4
        or not (match := re.fullmatch("".join(patterns), fold_finals(reading)))
    ):
        raise GirsaError(
            f"{reading} does not fit the surviving letters, {word.ink()}; if those are wrong, correct them"
        )
    builder = WordBuilder()
    builder.setting = {
        name: own for name in ("hand", "folio", "line", "language") if (own := getattr(word, name))
    }
    for number, (sign, shown, marks) in enumerate(signs, 1):
        own = reading[slice(*match.span(number))]
        kept = marks & (w.ABSENT_FROM["main"] | w.SURPLUS) or not (
            marks & (w.RESTORED | w.SUPPLIED) or sign in w.UNREAD
        )
        if not kept or sign not in w.UNREAD:
            builder.marks = marks if kept else marks & ~(w.SUPPLIED | w.DOUBTFUL) | w.RESTORED
            builder.write(shown if kept else own)
    return builder.take()
