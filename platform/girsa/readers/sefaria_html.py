"""The words of one of Sefaria's paragraphs, which may have HTML, footnotes and a qere in it."""

import html
import re
from collections.abc import Iterator

from girsa.readers.qere import (
    PARAGRAPH_SIGN,
    Qere,
    VersePart,
    parts_by_brackets,
    qere_letters,
    with_qeres,
)
from girsa.text.account import LetterAccount
from girsa.text.conventions import Convention
from girsa.text.markup import parse
from girsa.text.word import Word

FOOTNOTES = "footnotes and their markers"

_FOOTNOTE = re.compile(
    r"""
      (?P<raised> (?<=[\u0591-\u05ea])      # not a letter that hangs above its word,
        <sup> [א-ת] [\u0591-\u05c7]* </sup> (?=[א-ת]) )
    | <sup\b [^<>]* > [^<]* </sup>          # but a footnote's marker;
    | <i[ ]class=["']?footnote["']?>        # or its text, which may hold
      (?: [^<]
        | < (?! /? i\b )                    # tags of other kinds
        | <i\b [^<>]* > [^<]* </i>          # and italics of its own
      )*+
      </i>
    """,
    re.VERBOSE,
)
_TAG_BETWEEN_WORDS = re.compile(r"</?(?:br|p|div|li|td|h\d)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_SPAN = re.compile(r"(</?span\b[^<>]*>)")
_ROLE_OF_SPAN = re.compile(r"""class=["']?mam-kq(?:-(?P<role>[kq])\b[\w-]*)?["'\s>]""")
"""Matches the span around a pair, or that of a ketiv or a qere, but not `mam-kq-trivial`."""
_BRACKETS = str.maketrans("", "", "()[]")


def words_of(source: str, rules: Convention, is_bible: bool, account: LetterAccount) -> list[Word]:
    """In the Bible, brackets that have no markup may show a qere too."""
    text = _without_footnotes(source, account) if "<" in source else source
    if "mam-kq" in text:
        parts = list(_parts_by_spans(text, account))
    elif is_bible:
        parts = list(parts_by_brackets(_plain(text, account), account))
    else:
        return parse(_plain(text, account), rules, account)

    words: list[Word] = []
    qeres = []
    for part in parts:
        start = len(words)
        words += parse(part.text, rules, account)
        if part.qere is not None:
            account.markup(part.qere)
            qeres.append(Qere(qere_letters(part.qere), range(start, len(words))))
    return with_qeres(words, qeres)


def _without_footnotes(text: str, account: LetterAccount) -> str:
    def left_out(footnote: re.Match[str]) -> str:
        if footnote["raised"]:
            return footnote.group()
        note = _plain(footnote.group(), account)
        if any(map(str.isalpha, note)):
            account.left_out(note, FOOTNOTES)
        return " "

    return _FOOTNOTE.sub(left_out, text)


def _plain(text: str, account: LetterAccount) -> str:
    """Without tags, entities or the signs of paragraphs."""
    if "<" in text:
        account.markup(html.unescape("".join(_TAG.findall(text))))
        text = _TAG.sub("", _TAG_BETWEEN_WORDS.sub(" ", text))
    text = html.unescape(text)
    if signs := PARAGRAPH_SIGN.findall(text):
        account.markup("".join(signs))
        text = PARAGRAPH_SIGN.sub(" ", text)
    return text


def _parts_by_spans(verse: str, account: LetterAccount) -> Iterator[VersePart]:
    """Divides a verse of Miqra according to the Masorah at each ketiv and qere.

    A span `mam-kq` holds one of each, in either order. One that stands alone has no partner.
    """
    texts = {"text": "", "k": "", "q": ""}
    # For each open span, whether it is a pair, a ketiv or a qere.
    roles: list[str | None] = []
    for piece in _SPAN.split(verse):
        if not _SPAN.fullmatch(piece):
            role = next((role for role in reversed(roles) if role in ("k", "q")), None)
            is_between = role is None and "pair" in roles
            texts[role or ("k" if is_between else "text")] += piece
            continue
        account.markup(html.unescape(piece))
        if not piece.startswith("</"):
            found = _ROLE_OF_SPAN.search(piece)
            roles.append((found["role"] or "pair") if found else None)
        elif roles and roles.pop() and not any(roles):
            yield from _parts_of(texts, account)
            texts = dict.fromkeys(texts, "")
    yield from _parts_of(texts, account)


def _parts_of(texts: dict[str, str], account: LetterAccount) -> Iterator[VersePart]:
    """Some ordinary text, and the ketiv and qere that follow it."""
    yield VersePart(_plain(texts["text"], account))
    if texts["k"] or texts["q"]:
        ketiv = _plain(texts["k"], account).translate(_BRACKETS)
        yield VersePart(ketiv, _plain(texts["q"], account))
