"""Finds the stored file that has mostly the same passages as a new one, by references or by ink."""

from collections.abc import Iterable, Sequence

from girsa.corpus.importing.files import StoredFile
from girsa.corpus.storing.drafts import PlacedPassage
from girsa.corpus.word_rows import ABSENT
from girsa.db.database import Connection
from girsa.text.letters import fold_finals
from girsa.text.pages import is_full_reference
from girsa.text.word import is_damaged

_WORDS_IN_A_PHRASE = 3
_MANY_PHRASES = 10
"""A scrap may share all its few phrases with a leaf and still be another place, but not so many."""
_FEWEST_WHOLE_WORDS = 2
"""With fewer words that can be read, a file is not taken for a copy of anything."""


def has_full_references(passages: Sequence[PlacedPassage]) -> bool:
    """Whether the references say which passages these are, and do not only number lines."""
    return any(is_full_reference(placed.reference) for placed in passages)


def file_with_same_references(
    connection: Connection, files: Sequence[StoredFile], passages: Sequence[PlacedPassage]
) -> StoredFile | None:
    """The file that shares most references with these passages.

    They must be more than half of what the shorter of the two has.
    """
    if not files:
        return None
    by_id = {file.id: file for file in files}
    overlap = connection.execute(
        """SELECT source_id, count(*) AS shared,
                  (SELECT count(ordinal) FROM store.passage WHERE source_id = p.source_id)
           FROM store.passage p
           WHERE source_id = ANY(%s) AND ordinal IS NOT NULL
             AND ref IN (SELECT unnest(%s::text[]))
           GROUP BY source_id ORDER BY shared DESC LIMIT 1""",
        [list(by_id), [str(placed.reference) for placed in passages]],
    ).fetchone()
    if overlap is None:
        return None
    source_id, shared, stored_count = overlap
    if shared > min(len(passages), stored_count) / 2:
        return by_id[source_id]
    return None


class InkComparer:
    """Compares files by their phrases, whatever their pointing, punctuation and line breaks.

    A stored file is read once, however many new ones are compared with it.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._phrases_by_file: dict[int, set[int]] = {}

    def forget(self, source_id: int) -> None:
        """Call it for a file whose text changes."""
        self._phrases_by_file.pop(source_id, None)

    def file_with_same_ink(
        self, files: Sequence[StoredFile], passages: Sequence[PlacedPassage], strictly: bool = False
    ) -> StoredFile | None:
        """The file that these passages are mostly a copy of.

        It is enough that most phrases of both are shared, or many phrases and most of the shorter
        one's. `strictly` asks for many phrases and most of both.
        """
        if not files:
            return None
        inks = [word.ink() for placed in passages for word in placed.passage.words]
        whole_words = sum(1 for ink in inks if ink and not is_damaged(ink))
        if whole_words < _FEWEST_WHOLE_WORDS:
            return None
        self._read(files)
        new_phrases = _phrases(inks)
        likest = max(files, key=lambda file: len(new_phrases & self._phrases_by_file[file.id]))
        stored_phrases = self._phrases_by_file[likest.id]

        shared = len(new_phrases & stored_phrases)
        shares_many = shared >= _MANY_PHRASES
        is_most_of_both = shared > max(len(new_phrases), len(stored_phrases)) / 2
        is_most_of_shorter = shared > min(len(new_phrases), len(stored_phrases)) / 2
        if strictly:
            is_copy = is_most_of_both and shares_many
        else:
            is_copy = is_most_of_both or (is_most_of_shorter and shares_many)
        return likest if is_copy else None

    def _read(self, files: Sequence[StoredFile]) -> None:
        inks: dict[int, list[str]] = {
            file.id: [] for file in files if file.id not in self._phrases_by_file
        }
        rows = self._connection.execute(
            "SELECT source_id, ink FROM store.passage WHERE source_id = ANY(%s) ORDER BY ordinal",
            [list(inks)],
        )
        for source_id, ink in rows:
            inks[source_id] += ink.split(" ")
        for source_id, tokens in inks.items():
            self._phrases_by_file[source_id] = _phrases(tokens)


def _phrases(inks: Iterable[str]) -> set[int]:
    """The hash of each run of a few words. A text that is shorter than that is one phrase."""
    text = " ".join(ink for ink in inks if ink and ink != ABSENT)
    words = tuple(fold_finals(text).split())
    phrase_count = max(len(words) - _WORDS_IN_A_PHRASE + 1, 1)
    return {hash(words[start : start + _WORDS_IN_A_PHRASE]) for start in range(phrase_count)}
