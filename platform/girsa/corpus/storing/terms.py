"""What search reads: each passage's search keys, and the list of all keys."""

from collections.abc import Sequence
from itertools import chain, islice

from girsa.db.bulk import copy_rows
from girsa.db.database import Connection, column
from girsa.text.letters import fold_finals, skeleton
from girsa.text.spelling import levelled
from girsa.text.word import Word

OVERLAP = 3
"""A passage's keys run on this far into the next, so that the index finds phrases across the boundary."""


def read_words(words: Sequence[Word]) -> list[str]:
    """The letters of the words that are read, which are those that search finds."""
    return [word.letters for word in words if not (word.deleted or word.surplus)]


def running_keys(letters: Sequence[Sequence[str]], continues: Sequence[bool]) -> list[str]:
    """From the letters of the words that each passage reads."""
    keys, following = [], list[str]()
    for own, runs_on in zip(reversed(letters), reversed(continues), strict=True):
        keys.append(fold_finals(" ".join([*own, *following])))
        following = list(islice(chain(own, following), OVERLAP)) if runs_on else []
    return keys[::-1]


def loose(key: str) -> str:
    return skeleton(levelled(key))


def add_terms(connection: Connection, keys: Sequence[str]) -> None:
    """Two imports at once may both add a key, which does no harm."""
    query = "SELECT k FROM string_to_table(%s, ' ') k WHERE NOT EXISTS (SELECT FROM store.term WHERE key = k OFFSET 0)"
    new = column(connection, query, [" ".join(set(" ".join(keys).split()))])
    copy_rows(connection, "term", "key, loose", ((key, loose(key)) for key in new))
