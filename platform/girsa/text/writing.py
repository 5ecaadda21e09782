"""Writes words in a convention: the reverse of `markup`."""

import re
from collections.abc import Sequence

from girsa.errors import GirsaError
from girsa.text import word as w
from girsa.text.assembly import Sign, signs_of
from girsa.text.conventions import MEANINGS, Convention
from girsa.text.letters import FINALS
from girsa.text.markup import parse
from girsa.text.word import Word

DOUBT_MARKS = "\u0307\u05af\u030a\u0323"
_NOTATION = re.compile(r"[\[\]{}^<>]")
_OUTERMOST_FIRST = (w.DELETED, w.ADDED, w.SURPLUS, w.SUPPLIED, w.RESTORED, w.DOUBTFUL)


def shown_signs(word: Word) -> list[Sign]:
    """Each sign of a word with its pointing, less any mark of doubt, and with its marks."""
    shown = signs_of([(_NOTATION.sub("", word.text.replace("...", w.GAP)), 0)], "")
    texts = (
        [each.shown for each in shown]
        if "".join(each.sign for each in shown) == word.signs
        else word.signs
    )
    plain = str.maketrans("", "", DOUBT_MARKS)
    return [
        Sign(sign, text.translate(plain) if marks & w.DOUBTFUL else text, marks)
        for sign, text, marks in zip(word.signs, texts, word.marks or [0] * len(texts), strict=True)
    ]


def _without_hands(marks: int) -> int:
    return (
        marks & ~(w.DELETIONS | w.ADDITIONS)
        | w.DELETED * bool(marks & w.DELETIONS)
        | w.ADDED * bool(marks & w.ADDITIONS)
    )


def _written(word: Word, convention: Convention) -> str:
    brackets = {bracket.mark: bracket for bracket in reversed(convention.brackets)}
    parts, inside, before = [], list[int](), ""
    for sign, text, marks in [*shown_signs(word), Sign("", "", 0)]:
        marks = _without_hands(marks) & ~(w.RESTORED * (sign == w.LOST))
        if marks & w.DOUBTFUL and w.DOUBTFUL not in brackets and convention.doubt:
            text, marks = text + convention.doubt[0] * (sign not in w.UNREAD), marks & ~w.DOUBTFUL
        if missing := [
            name for name, mark in MEANINGS.items() if marks & mark and mark not in brackets
        ]:
            raise GirsaError(
                f"the {convention.name} convention cannot mark letters as {missing[0]}"
            )
        wanted = [mark for mark in _OUTERMOST_FIRST if marks & mark]
        # An estimate must fill its brackets alone.
        alone = bool(word.extent and convention.writes.get("estimate")) and w.GAP in (sign, before)
        while inside != wanted[: len(inside)] or (alone and w.RESTORED in inside):
            parts.append(brackets[inside.pop()].closing)
        parts += [brackets[mark].opening for mark in wanted[len(inside) :]]
        if sign == w.GAP:
            text = (
                convention.writes["estimate"].format(word.extent)
                if alone
                else convention.writes.get("gap", "")
            )
        elif sign == w.ILLEGIBLE:  # A dot after a final letter would be a full stop.
            text = sign if before in tuple(FINALS) else convention.writes.get("illegible", sign)
        parts.append("[?]" if sign == w.LOST else text)
        inside, before = wanted, sign
    return "".join(parts)


def essence(words: Sequence[Word]) -> list[tuple[str, tuple[int, ...]]]:
    """What every notation must keep: each sign and its marks. Whose hand made a correction is not part of it."""
    return [
        (
            word.signs,
            tuple(
                _without_hands(m) & ~(w.DOUBTFUL * (s in w.UNREAD))
                for s, m in zip(word.signs, word.marks or [0] * len(word.signs), strict=True)
            ),
        )
        for word in words
    ]


def write_words(words: Sequence[Word], convention: Convention, checked: bool = True) -> str:
    """Refuses what would not read back as the same words, unless `checked` is off."""
    written = [
        word.text if not word.marks and word.state == "extant" else _written(word, convention)
        for word in words
    ]
    if checked and any(word.state != "extant" or word.marks for word in words):
        ours, theirs = essence(words), essence(parse(" ".join(written), convention))
        if ours != theirs:
            at = next(
                at
                for at, own in enumerate(ours)
                if theirs[at : at + 1] != [own] or at == len(ours) - 1
            )
            raise GirsaError(
                f"the {convention.name} convention has no way to write {words[at].text}"
            )
    return " ".join(written)
