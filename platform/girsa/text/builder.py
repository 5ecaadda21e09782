"""Cuts a stream of marked text into words. Every reader writes through this."""

import re
from typing import Any

from girsa.text.assembly import Fragment, assemble, unmarked
from girsa.text.letters import FINALS, LETTER, WORD_CHARACTERS, bare
from girsa.text.word import DELETIONS, DOUBTFUL, GAP, ILLEGIBLE, LOST, RESTORED, UNREAD, Word

LONGEST_WORD = 8
"""A gap that makes a word longer than this, in letters, is taken to hold a word boundary."""

_SEPARATORS = re.compile(f"[^{WORD_CHARACTERS}]+")


class WordBuilder:
    def __init__(self, doubt: str = "") -> None:
        self.marks = 0
        """The marks of whatever is written next."""
        self.setting: dict[str, Any] = {}
        """Fields of Word, such as folio and line, for the words that begin from here on."""
        self.hand: str | None = None
        self._doubt = doubt
        self._words: list[Word] = []
        self._fragments: list[Fragment] = []
        self._fields: dict[str, Any] = {}

    def write(self, text: str) -> None:
        if text.isspace():
            self.split()
            return
        first, *others = _SEPARATORS.split(text)
        self._add(first, self.marks)
        if not others:
            return
        self.split()
        last = others.pop()
        if self.marks or self.setting or self.hand:
            for token in others:
                self._add(token, self.marks)
                self.split()
        else:
            self._words += [word for token in others if (word := unmarked(token, self._doubt))]
        self._add(last, self.marks)

    def illegible(self, count: int = 1) -> None:
        if count > LONGEST_WORD:
            self.gap(count)
        else:
            self._add(ILLEGIBLE * count, self.marks & ~DOUBTFUL)

    def lost_word(self) -> None:
        self._add(LOST, self.marks | RESTORED)

    def gap(self, extent: int | None = None) -> None:
        """A loss of unknown length, or of about `extent` letters."""
        if self._fragments and self._fragments[-1][0] == GAP:
            extent = _sum(self._fields.get("extent"), extent)
        else:
            self._add(GAP, self.marks | RESTORED)
        self._fields["extent"] = extent

    def doubt_last_word(self) -> None:
        if self._fragments:
            self._fragments = [(text, marks | DOUBTFUL) for text, marks in self._fragments]
        elif self._words:
            word = self._words[-1]
            marks = word.marks or (0,) * len(word.signs)
            doubted = assemble(
                tuple((sign, m | DOUBTFUL) for sign, m in zip(word.signs, marks, strict=True))
            )
            assert doubted
            self._words[-1] = word._replace(
                text=doubted.text, marks=doubted.marks, state=doubted.state
            )

    def annotate(self, start: int, **fields: Any) -> None:
        """Sets fields on the word that was next, or under way, when `count` was `start`."""
        if start < len(self._words):
            self._words[start] = self._words[start]._replace(**fields)
        elif self._fragments:
            self._fields |= fields

    @property
    def count(self) -> int:
        return len(self._words)

    @property
    def under_way(self) -> str:
        """The letters so far of the word being written."""
        return bare("".join(text for text, marks in self._fragments if not marks & DELETIONS))

    @property
    def after_final_letter(self) -> bool:
        return bool(self._fragments) and bare(self._fragments[-1][0]).endswith(tuple(FINALS))

    def split(self) -> None:
        """Ends the word under way."""
        if not self._fragments:
            return
        fragments, self._fragments = self._fragments, []
        if len(fragments) == 1 and not fragments[0][1] and fragments[0][0][0] not in UNREAD:
            self._keep(unmarked(fragments[0][0], self._doubt))
        else:
            for part in _apart_at_wide_gaps(fragments, self._fields.get("extent")):
                self._keep(assemble(tuple(part), self._doubt))

    def take(self) -> list[Word]:
        """The words written since the last call."""
        self.split()
        words, self._words = self._words, []
        return words

    def _add(self, text: str, marks: int) -> None:
        if text:
            if not self._fragments:
                self._fields = dict(self.setting)
            if self.hand:
                self._fields["hand"] = self.hand
            self._fragments.append((text, marks))

    def _keep(self, word: Word | None) -> None:
        if word is None:
            return
        if self._fields:
            word = word._replace(**self._fields)
        if word.signs == GAP and self._words and (last := self._words[-1]).signs == GAP:
            self._words[-1] = last._replace(extent=_sum(last.extent, word.extent))
        else:
            self._words.append(word)


def _sum(first: int | None, second: int | None) -> int | None:
    return first + second if first and second else None


def _apart_at_wide_gaps(fragments: list[Fragment], extent: int | None) -> list[list[Fragment]]:
    """Letters on both sides of a gap are one word only if they could be."""
    parts = []
    start = 0
    for at, (text, _) in enumerate(fragments):
        if text == GAP:
            before = bare("".join(part for part, _ in fragments[start:at])).strip(GAP)
            after = bare(
                "".join(part for part, _ in fragments[at + 1 : at + 2 + LONGEST_WORD])
            ).split(GAP)[0]
            too_long = len(before) + (extent or 1) + len(after) > LONGEST_WORD
            if (
                before
                and after
                and (too_long or before[-1] in FINALS)
                and LETTER.search(before + after)
            ):
                parts.append(fragments[start : at + 1])
                start = at
    return [*parts, fragments[start:]]
