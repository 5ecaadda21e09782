"""Versions: the witnesses of a work that are in another language than the work's own."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from girsa.db.database import Connection, value
from girsa.text.language import ARAMAIC, HEBREW, evidence_language
from girsa.text.references import is_catalogued

_MOST_IN_THE_ORIGINAL = 0.1
"""A version has less than this share of its words in the work's language."""
_LEAST_HEBREW_BESIDE_A_TARGUM = 0.9


class _WitnessLanguages(NamedTuple):
    id: int
    language: str
    words: dict[str, int]
    """By language."""

    def is_nearly_without(self, language: str) -> bool:
        total = sum(self.words.values())
        return self.words.get(language, 0) < _MOST_IN_THE_ORIGINAL * total


def mark_versions(connection: Connection, work_ids: Collection[int]) -> None:
    """Works out again which witnesses of these works are versions."""
    works = connection.execute(
        """SELECT id, name FROM store.work WHERE id = ANY(%s) AND EXISTS (
               SELECT FROM store.witness
               WHERE work_id = work.id AND (language <> %s OR is_version))""",
        [list(work_ids), HEBREW],
    )
    for work_id, work in works.fetchall():
        query = "SELECT id, language, languages FROM store.witness WHERE work_id = %s"
        witnesses = [_WitnessLanguages(*row) for row in connection.execute(query, [work_id])]
        original = _language_of_work(work, witnesses)
        versions = [
            witness.id for witness in witnesses if _is_version(connection, witness, original)
        ]
        connection.execute(
            """UPDATE store.witness SET is_version = id = ANY(%(versions)s::int[])
               WHERE work_id = %(work)s AND is_version <> (id = ANY(%(versions)s::int[]))""",
            {"versions": versions, "work": work_id},
        )


def _language_of_work(work: str, witnesses: list[_WitnessLanguages]) -> str:
    """Hebrew if any witness is, and otherwise the language that most witnesses are in."""
    languages = Counter(witness.language for witness in witnesses)
    if is_catalogued(work) or HEBREW in languages:
        return HEBREW
    return min(languages, key=lambda language: (-languages[language], language))


def _is_version(connection: Connection, witness: _WitnessLanguages, original: str) -> bool:
    if not witness.is_nearly_without(original):
        return False
    if evidence_language(witness.language) != evidence_language(original):
        return True
    return witness.language == ARAMAIC and _stands_beside_hebrew(connection, witness.id)


def _stands_beside_hebrew(connection: Connection, witness_id: int) -> bool:
    """Tells a Targum from a copy of Daniel, which is Aramaic where the other witnesses are too."""
    hebrew_share = value(
        connection,
        """SELECT avg((beside.language = %(hebrew)s)::int)
           FROM store.witness own
           JOIN store.witness other ON other.work_id = own.work_id AND other.language = %(hebrew)s
           JOIN store.passage beside ON beside.witness_id = other.id AND beside.ordinal IS NOT NULL
           WHERE own.id = %(witness)s AND beside.ref = ANY(ARRAY(
               SELECT ref FROM store.passage WHERE witness_id = own.id AND ordinal IS NOT NULL
               ORDER BY hashtext(ref) LIMIT 100))""",
        {"witness": witness_id, "hebrew": HEBREW},
    )
    return hebrew_share is not None and hebrew_share >= _LEAST_HEBREW_BESIDE_A_TARGUM


def comparable(connection: Connection, witness_ids: Collection[int]) -> list[int]:
    """Those of these witnesses of one work that can be compared word for word.

    They are the ones in the work's own language. If all are versions, they are those of the
    language that most are in.
    """
    rows = connection.execute(
        """SELECT array_agg(id ORDER BY id) FROM store.witness WHERE id = ANY(%s)
           GROUP BY is_version, CASE WHEN is_version THEN language END
           ORDER BY is_version, count(*) DESC, min(language) LIMIT 1""",
        [list(witness_ids)],
    ).fetchone()
    return rows[0] if rows else []
