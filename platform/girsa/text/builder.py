"""Cuts a stream of marked text into words. Every reader writes through this."""

import re
from collections.abc import Sequence
from itertools import repeat
from typing import Any

from girsa.text.assembly import Fragment, assemble, unmarked
from girsa.text.characters import without_rare_punctuation
from girsa.text.letters import FINALS_TABLE, LETTER, WORD_CHARACTERS, bare
from girsa.text.scripts import HEBREW_SCRIPT, script_of
from girsa.text.word import DELETIONS, DOUBTFUL, GAP, ILLEGIBLE, LOST, RESTORED, UNREAD, Word

LONGEST_WORD = HEBREW_SCRIPT.longest_word
"""More unread letters than this in a row are a gap, which may hold a word boundary."""
_FRAGMENTS_AHEAD = 32
"""So many have more letters than a word of any script."""

_BETWEEN_WORDS = re.compile(f"[^{WORD_CHARACTERS}]+")
"""White space, punctuation, digits, and all else that a word cannot hold."""


class WordBuilder:
    """Takes text and losses in reading order, and gives words.

    A word may arrive in several fragments, each with marks of its own. It is *under way* until a
    separator is written or `split` is called.

        builder = WordBuilder()
        builder.write("שמע יש")
        builder.marks = RESTORED
        builder.write("ראל")
        words = builder.take()
    """

    def __init__(self, doubt: str = "") -> None:
        """`doubt` lists the combining characters that mark a letter as doubtful."""
        self.marks = 0
        """The marks of whatever is written next."""
        self.setting: dict[str, Any] = {}
        """Fields of Word, such as folio and line, for the words that begin from here on."""
        self.hand: str | None = None
        """The hand that writes next. It goes to a word even if it writes only part of it."""
        self._doubt = doubt
        self._words: list[Word] = []
        self._fragments: list[Fragment] = []
        """The word under way."""
        self._fields: dict[str, Any] = {}
        """Fields of Word for the word under way."""

    @property
    def count(self) -> int:
        """How many words are finished. It is also the index of the one that is under way."""
        return len(self._words)

    @property
    def under_way(self) -> str:
        """The letters so far of the word being written."""
        return bare("".join(text for text, marks in self._fragments if not marks & DELETIONS))

    @property
    def after_final_letter(self) -> bool:
        """Whether the word under way ends in a final form, and so is probably complete."""
        return bare(self._last_text())[-1:] in FINALS_TABLE

    def write(self, text: str) -> None:
        """Adds any text. It may go on with the word under way, and may leave one under way."""
        if text.isspace():
            self.split()
            return
        first, *tokens = _BETWEEN_WORDS.split(without_rare_punctuation(text))
        self._add(first, self.marks)
        if tokens:
            last = tokens.pop()
            self.split()
            self._write_whole_words(tokens)
            self._add(last, self.marks)

    def illegible(self, count: int = 1) -> None:
        """Adds letters that cannot be read. More of them than a word has are a gap."""
        if count > LONGEST_WORD:
            self.gap(count)
        else:
            self._add(ILLEGIBLE * count, self.marks & ~DOUBTFUL)

    def lost_word(self) -> None:
        """Adds a loss of one word, or of part of the word under way."""
        self._add(LOST, self.marks | RESTORED)

    def gap(self, extent: int | None = None) -> None:
        """Adds a loss of unknown length, or of about `extent` letters."""
        if self._last_text() == GAP:
            extent = _joint_extent(self._fields.get("extent"), extent)
        else:
            self._add(GAP, self.marks | RESTORED)
        self._fields["extent"] = extent

    def doubt_last_word(self) -> None:
        """Marks the word under way as doubtful, or else the one before."""
        if self._fragments:
            self._fragments = [(text, marks | DOUBTFUL) for text, marks in self._fragments]
        elif self._words:
            self._words[-1] = _doubted(self._words[-1])

    def annotate(self, start: int, **fields: Any) -> None:
        """Sets fields on the word that was next, or under way, when `count` was `start`."""
        if start < len(self._words):
            self._words[start] = self._words[start]._replace(**fields)
        elif self._fragments:
            self._fields |= fields

    def split(self) -> None:
        """Ends the word under way."""
        fragments = self._fragments
        if not fragments:
            return
        self._fragments = []
        text, marks = fragments[0]
        if len(fragments) == 1 and not marks and text[0] not in UNREAD:
            self._keep(unmarked(text, self._doubt))
        elif "extent" in self._fields:
            # The word has a gap, since `gap` always sets that field.
            for part in _apart_at_wide_gaps(fragments, self._fields["extent"]):
                self._keep(assemble(tuple(part), self._doubt))
        else:
            self._keep(assemble(tuple(fragments), self._doubt))

    def take(self) -> list[Word]:
        """The words written since the last call."""
        self.split()
        words = self._words
        self._words = []
        return words

    def _last_text(self) -> str:
        """The text of the latest fragment of the word under way, if there is one."""
        if not self._fragments:
            return ""
        text, _ = self._fragments[-1]
        return text

    def _write_whole_words(self, tokens: list[str]) -> None:
        if self.marks or self.setting or self.hand:
            for token in tokens:
                self._add(token, self.marks)
                self.split()
        else:
            # Nearly every word of a corpus comes this way, so it goes straight to the cache.
            words = map(unmarked, tokens, repeat(self._doubt))
            self._words.extend(filter(None, words))

    def _add(self, text: str, marks: int) -> None:
        if not text:
            return
        if not self._fragments:
            self._fields = dict(self.setting)
        if self.hand:
            self._fields["hand"] = self.hand
        self._fragments.append((text, marks))

    def _keep(self, word: Word | None) -> None:
        """Adds a finished word. Two gaps with nothing between them become one."""
        if word is None:
            return
        if self._fields:
            word = word._replace(**self._fields)
        if word.signs == GAP and self._words and self._words[-1].signs == GAP:
            earlier = self._words.pop()
            word = earlier._replace(extent=_joint_extent(earlier.extent, word.extent))
        self._words.append(word)


def _doubted(word: Word) -> Word:
    fragments = tuple((sign, marks | DOUBTFUL) for sign, marks in word.marked_signs())
    doubted = assemble(fragments)
    assert doubted
    return word._replace(text=doubted.text, marks=doubted.marks, state=doubted.state)


def _joint_extent(first: int | None, second: int | None) -> int | None:
    """The extent of two gaps together, which is known only if that of each is."""
    if first and second:
        return first + second
    return None


def _apart_at_wide_gaps(fragments: list[Fragment], extent: int | None) -> list[list[Fragment]]:
    """Cuts fragments into words at each gap that must hold a boundary. Both words keep the gap."""
    parts = []
    start = 0
    for index, (text, _) in enumerate(fragments):
        if text != GAP:
            continue
        after_gap = index + 1
        before = _letters_of(fragments[start:index]).strip(GAP)
        following = _letters_of(fragments[after_gap : after_gap + _FRAGMENTS_AHEAD])
        after = following.split(GAP)[0]
        if _are_two_words(before, extent or 1, after):
            parts.append(fragments[start:after_gap])
            start = index
    parts.append(fragments[start:])
    return parts


def _letters_of(fragments: Sequence[Fragment]) -> str:
    return bare("".join(text for text, _ in fragments))


def _are_two_words(before: str, extent: int, after: str) -> bool:
    """Whether the signs on the two sides of a gap could not be one word."""
    if not before or not after or not LETTER.search(before + after):
        return False
    script = script_of(before + after) or HEBREW_SCRIPT
    return before[-1] in FINALS_TABLE or len(before) + extent + len(after) > script.longest_word
