"""Takes excerpts of a witness's running text, by which anchors know their words again."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from psycopg.types.json import Jsonb

from girsa.corpus.texts import StoredPassage, load_around, stretches
from girsa.db.database import Connection
from girsa.text import carrying
from girsa.text.carrying import NEAR, Excerpt, Written

_MOST_WORDS_KEPT = 1000
"""An excerpt of a very long passage has only so many of its words on each side."""

_MARGIN = 4 * NEAR
"""Words may be found in the margin of a passage, and then need margins of their own."""


class UnbrokenText:
    """Passages that run on, as one list of words."""

    def __init__(self, passages: Sequence[StoredPassage]) -> None:
        self.words = [word for passage in passages for word in passage.words]
        self.starts: dict[int, int] = {}
        """The index of each passage's first word, by the passage's id."""
        self.passage_of_word: list[StoredPassage] = []
        for passage in passages:
            self.starts[passage.id] = len(self.passage_of_word)
            self.passage_of_word.extend(passage for _ in passage.words)

    def window(self, passage: StoredPassage, length: int) -> slice:
        """A passage with its margins, leaving room for `length` words that begin at its end."""
        first = self.starts[passage.id]
        last = first + len(passage.words) - 1
        return slice(max(first - NEAR, 0), min(last + length + NEAR, len(self.words)))

    def written(self, window: slice) -> list[Written]:
        return [carrying.written(word) for word in self.words[window]]

    def signs(self, window: slice) -> list[str]:
        return [word.signs for word in self.words[window]]


class WordLocation(NamedTuple):
    """Where some words begin."""

    text: UnbrokenText
    start: int
    """The index of the first of them in the text."""

    @property
    def passage(self) -> StoredPassage:
        return self.text.passage_of_word[self.start]

    @property
    def position(self) -> int:
        """Its position in its passage, counted from 1."""
        return self.start - self.text.starts[self.passage.id] + 1

    def excerpt(self, length: int) -> Excerpt:
        """So many words from here on, with the rest of their passage and its margins."""
        start = self.start
        end = start + length
        window = self.text.window(self.passage, length)
        before = self.text.signs(slice(max(window.start, start - _MOST_WORDS_KEPT), start))
        after = self.text.signs(slice(end, min(window.stop, end + _MOST_WORDS_KEPT)))
        in_passage_before = self.position - 1
        in_passage_after = max(len(self.passage.words) - in_passage_before - length, 0)
        return Excerpt(
            before=before,
            words=self.text.written(slice(start, end)),
            after=after,
            own_before=min(in_passage_before, len(before)),
            own_after=min(in_passage_after, len(after)),
        )


class PassagesInContext:
    """Some passages of a witness, each within the text that runs on around it."""

    def __init__(self, connection: Connection, passage_ids: Collection[int], longest: int) -> None:
        """`longest` is the most words that will be looked for at once."""
        self.passages: dict[int, StoredPassage] = {}
        """Those that were asked for and are not withdrawn, by their ids."""
        self._texts: dict[int, UnbrokenText] = {}
        asked = set(passage_ids)
        if not asked:
            return
        for stretch in stretches(load_around(connection, asked, longest + _MARGIN)):
            text = UnbrokenText(stretch)
            for passage in stretch:
                if passage.id in asked:
                    self.passages[passage.id] = passage
                    self._texts[passage.id] = text

    def text_around(self, passage: StoredPassage) -> UnbrokenText:
        return self._texts[passage.id]

    @cached_property
    def by_word(self) -> dict[str, list[StoredPassage]]:
        """The passages in which each word occurs, by the word's signs."""
        occurrences = defaultdict(list)
        for passage in self.passages.values():
            for signs in {word.signs for word in passage.words}:
                occurrences[signs].append(passage)
        return occurrences


def excerpt_at(connection: Connection, passage_id: int, position: int, inked_words: int) -> Excerpt:
    """The word at a position, and those that follow it until so many have ink.

    A word between them that the scribe deleted is part of the excerpt, and does not count.
    """
    context = PassagesInContext(connection, [passage_id], longest=2 * inked_words)
    text = context.text_around(context.passages[passage_id])
    start = text.starts[passage_id] + position - 1
    following = range(start + 1, len(text.words))
    counted = [start, *(index for index in following if text.words[index].ink())]
    last = counted[:inked_words][-1]
    return WordLocation(text, start).excerpt(length=last - start + 1)


def excerpt_to_json(excerpt: Excerpt) -> Jsonb:
    return Jsonb(excerpt._asdict())


def excerpt_from_json(stored: dict[str, Any]) -> Excerpt:
    return Excerpt(
        before=stored["before"],
        words=[Written(signs, tuple(marks), extent) for signs, marks, extent in stored["words"]],
        after=stored["after"],
        own_before=stored["own_before"],
        own_after=stored["own_after"],
    )
