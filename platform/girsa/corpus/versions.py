"""Versions: the witnesses of a work that are in another language than the work's own."""

from collections.abc import Collection
from typing import NamedTuple

from girsa.db.database import Connection, value
from girsa.text.language import ARAMAIC, HEBREW, evidence_language
from girsa.text.references import is_catalogued

_MOST_IN_THE_ORIGINAL = 0.1
"""A version has less than this share of its words in the work's language."""
_LEAST_HEBREW_BESIDE_A_TARGUM = 0.9
_FEWEST_KNOWN_WORDS = 0.5

# The passages of the work's Hebrew witnesses.
_OTHERS = """
    FROM store.witness own
    JOIN store.witness other ON other.work_id = own.work_id AND other.language = %(hebrew)s
    JOIN store.passage beside ON beside.witness_id = other.id AND beside.ordinal IS NOT NULL
    WHERE own.id = %(witness)s
"""
_SAMPLE = """
    FROM store.passage WHERE witness_id = %(witness)s AND ordinal IS NOT NULL
    ORDER BY hashtext(ref), ref LIMIT 100
"""
# A bare line number says nothing of where in the work a passage is.
_HEBREW_AT_ITS_REFERENCES = f"""
    SELECT avg((beside.language = %(hebrew)s)::int) {_OTHERS}
    AND beside.ref = ANY(ARRAY(SELECT ref {_SAMPLE})) AND beside.ref LIKE '%%:%%'
"""
# Null if its passages name their book, since the others then simply lack that part of it.
_WORDS_IN_THE_OTHERS_ARAMAIC = f"""
    SELECT avg((word IN (SELECT string_to_table(beside.ink, ' ') {_OTHERS}
                         AND beside.language = %(aramaic)s))::int)
    FROM (SELECT DISTINCT string_to_table(ink, ' ') AS word
          FROM (SELECT ink, division {_SAMPLE}) sample WHERE division = '') words
    WHERE word ~ '^[א-ת]+$' AND EXISTS (SELECT {_OTHERS})
"""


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
        """SELECT id, name, stated_language FROM store.work
           WHERE id = ANY(%s) AND (stated_language IS NOT NULL OR EXISTS (
               SELECT FROM store.witness
               WHERE work_id = work.id AND (language <> %s OR is_version)))""",
        [list(work_ids), HEBREW],
    )
    for work_id, work, stated in works.fetchall():
        query = "SELECT id, language, languages FROM store.witness WHERE work_id = %s ORDER BY id"
        witnesses = [_WitnessLanguages(*row) for row in connection.execute(query, [work_id])]
        original = stated or _language_of_work(work, witnesses)
        versions = [
            witness.id for witness in witnesses if _is_version(connection, witness, original)
        ]
        connection.execute(
            """UPDATE store.witness SET is_version = id = ANY(%(versions)s::int[])
               WHERE work_id = %(work)s AND is_version <> (id = ANY(%(versions)s::int[]))""",
            {"versions": versions, "work": work_id},
        )


def _language_of_work(work: str, witnesses: list[_WitnessLanguages]) -> str:
    """Hebrew if any witness is, and otherwise that of the first, which later ones cannot upset."""
    languages = [witness.language for witness in witnesses]
    if is_catalogued(work) or HEBREW in languages or not languages:
        return HEBREW
    return languages[0]


def _is_version(connection: Connection, witness: _WitnessLanguages, original: str) -> bool:
    if not witness.is_nearly_without(original):
        return False
    if evidence_language(witness.language) != evidence_language(original):
        return True
    return witness.language == ARAMAIC and _is_targum(connection, witness.id)


def _is_targum(connection: Connection, witness_id: int) -> bool:
    """Tells a Targum from a copy of Daniel, which is Aramaic where the other witnesses are too."""
    terms = {"witness": witness_id, "hebrew": HEBREW, "aramaic": ARAMAIC}
    hebrew_share = value(connection, _HEBREW_AT_ITS_REFERENCES, terms)
    if hebrew_share is not None:
        return bool(hebrew_share >= _LEAST_HEBREW_BESIDE_A_TARGUM)
    known_share = value(connection, _WORDS_IN_THE_OTHERS_ARAMAIC, terms)
    return known_share is not None and known_share < _FEWEST_KNOWN_WORDS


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
