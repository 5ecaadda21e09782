"""Turns the marked fragments of one word into a Word: its state, letters and displayed text."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from girsa.text import word as w
from girsa.text.letters import GERESH, GERSHAYIM, LETTER, bare, unpointed, visible
from girsa.text.word import Word

EXPANDED = 256
"""Marks an editor's filling-out of an abbreviation. Such letters go to `expansion` alone."""

CIRCLET = "\u05af"
_QUOTES = (GERESH, GERSHAYIM)
_ONLY_LETTERS = re.compile("[א-ת]+")
_NOTATION = (
    (w.DELETIONS, "{{", "}}"),
    (w.ADDITIONS, "^", "^"),
    (w.SURPLUS, "{", "}"),
    (w.SUPPLIED, "<", ">"),
    (w.RESTORED, "[", "]"),
)

Fragment = tuple[str, int]


class Sign(NamedTuple):
    sign: str
    shown: str
    marks: int


def signs_of(fragments: Iterable[Fragment], doubt: str) -> list[Sign]:
    signs: list[Sign] = []
    for text, marks in fragments:
        for char in text:
            plain = unpointed(char)
            if plain == GERESH and signs and signs[-1].sign == GERESH:
                signs[-1] = Sign(GERSHAYIM, signs[-1].shown + char, marks)
            elif plain:
                signs.append(Sign(plain[0], "..." if char == w.GAP else char, marks))
                if len(plain) > 1:
                    signs.append(Sign(plain[1], "", marks))
            elif signs:
                sign, shown, before = signs[-1]
                signs[-1] = Sign(sign, shown + visible(char), before | w.DOUBTFUL * (char in doubt))
    return _without_quotation_marks(signs)


def _without_quotation_marks(signs: list[Sign]) -> list[Sign]:
    inner = [at for at, sign in enumerate(signs) if sign.sign not in _QUOTES]
    if not inner:
        return []
    first, end = inner[0], inner[-1] + 1
    quoted = signs[0].sign == GERESH
    if end < len(signs) and signs[end].sign == GERESH and not quoted:
        end += 1
    return signs[first:end]


def _display(signs: Sequence[Sign], doubt: str) -> str:
    parts: list[str] = []
    current: list[tuple[int, str, str]] = []
    before = 0
    for _, shown, marks in [*signs, Sign("", "", 0)]:
        if marks != before:
            wanted = [row for row in _NOTATION if marks & row[0]]
            while current != wanted[: len(current)]:
                parts.append(current.pop()[2])
            parts += [row[1] for row in wanted[len(current) :]]
            current, before = wanted, marks
        needs_circlet = marks & w.DOUBTFUL and shown and not any(char in doubt for char in shown)
        parts.append(shown + CIRCLET if needs_circlet and shown not in w.UNREAD else shown)
    return "".join(parts)


def _state(read: Sequence[Sign]) -> w.State:
    letters = [sign for sign in read if sign.sign not in w.UNREAD]
    on_page = [sign for sign in letters if not sign.marks & (w.RESTORED | w.SUPPLIED)]
    if not letters:
        return "lost"
    if not on_page:
        return "restored"
    if len(on_page) < len(read):
        return "partial"
    return "uncertain" if any(sign.marks & w.DOUBTFUL for sign in on_page) else "extant"


@lru_cache(maxsize=1 << 16)
def assemble(fragments: tuple[Fragment, ...], doubt: str = "") -> Word | None:
    """The word that the fragments spell, or None if they hold only punctuation.

    `doubt` lists the combining characters that mark a letter as doubtful.
    """
    everything = signs_of(fragments, doubt)
    signs = [sign for sign in everything if not sign.marks & EXPANDED]
    body = [sign for sign in signs if sign.sign not in _QUOTES]
    if not body:
        return None
    # A word that was struck out or added whole still shows its letters.
    read = [sign for sign in body if not sign.marks & (w.ABSENT_FROM["main"] | w.SURPLUS)] or body
    marks = tuple(sign.marks for sign in signs)
    expanded = len(signs) < len(everything)
    return Word(
        text=_display(signs, doubt),
        letters="".join(sign.sign for sign in read if sign.sign not in w.UNREAD),
        signs="".join(sign.sign for sign in signs),
        state=_state(read),
        marks=marks if any(marks) else (),
        deleted=all(sign.marks & w.DELETIONS for sign in body),
        added=all(sign.marks & w.ADDITIONS for sign in body),
        surplus=all(sign.marks & w.SURPLUS for sign in body),
        expansion=bare("".join(sign.sign for sign in everything)) if expanded else None,
    )


@lru_cache(maxsize=1 << 17)
def unmarked(token: str, doubt: str = "") -> Word | None:
    """`assemble` for a token that no bracket touches: nearly every word of a corpus."""
    letters = unpointed(token)
    if _ONLY_LETTERS.fullmatch(letters) and (letters == token or not doubt):
        return Word(visible(token), letters, letters)
    return assemble(((token, 0),), doubt) if LETTER.search(token) else None
