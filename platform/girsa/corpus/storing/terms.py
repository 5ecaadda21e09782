"""What search reads: each passage's search keys, and the table `term`, which lists all keys."""

from collections.abc import Sequence

from girsa.db.bulk import copy_rows
from girsa.db.database import Connection, column
from girsa.text.letters import fold_finals, skeleton
from girsa.text.spelling import levelled
from girsa.text.word import Word

OVERLAP = 3
"""A passage's keys run on this many words into the next, so that phrases are found across both."""


def searched_letters(words: Sequence[Word]) -> list[str]:
    """The letters of each word that search finds, which it does unless the word is struck out."""
    return [word.letters for word in words if not (word.deleted or word.surplus)]


def running_keys(letters: Sequence[Sequence[str]], continues: Sequence[bool]) -> list[str]:
    """The search keys of consecutive passages, as one string for each.

    For each passage, `letters` has its `searched_letters`, and `continues` says whether it runs on
    from the one before.
    """
    keys = []
    following: list[str] = []
    for words, runs_on in zip(reversed(letters), reversed(continues), strict=True):
        with_following = [*words, *following]
        keys.append(fold_finals(" ".join(with_following)))
        following = with_following[:OVERLAP] if runs_on else []
    keys.reverse()
    return keys


def loose(key: str) -> str:
    """The skeleton that all spellings of a word share, by which loose search finds them."""
    return skeleton(levelled(key))


def add_terms(connection: Connection, keys: Sequence[str]) -> None:
    """Lists the keys of these passages that are not listed yet.

    Two imports at once may both add a key, which does no harm.
    """
    distinct_keys = set(" ".join(keys).split())
    # OFFSET 0 keeps the plan to one look in the index for each key.
    new_keys = column(
        connection,
        """SELECT new_key FROM string_to_table(%s, ' ') new_key
           WHERE NOT EXISTS (SELECT FROM store.term WHERE key = new_key OFFSET 0)""",
        [" ".join(distinct_keys)],
    )
    copy_rows(connection, "term", "key, loose", ((key, loose(key)) for key in new_keys))
