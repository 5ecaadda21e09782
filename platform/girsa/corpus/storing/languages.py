"""Keeps the languages of stored passages in step with their text, and with what has been stated.

A passage's own stated language comes first, then its witness's, then the one that its file
declares. Where there is none, the language is told from the text.
"""

from collections.abc import Mapping

from psycopg.types.json import Jsonb

from girsa.corpus import changes
from girsa.db.bulk import update_row
from girsa.db.database import Connection, value
from girsa.text.language import evidence_language, main_language
from girsa.text.passage_languages import languages_of


def renew_languages(
    connection: Connection, source_id: int, inks: Mapping[int, str]
) -> dict[int, str]:
    """The language of each passage of a file, by the passage's id.

    `inks` has all the file's passages in order, stored or not. A stored one whose language is now
    another is given it, and its results become void. The caller must then recut the file.
    """
    of_file = value(
        connection,
        """SELECT coalesce(w.stated_language, s.declared_language)
           FROM store.source s JOIN store.witness w ON w.id = s.witness_id WHERE s.id = %s""",
        [source_id],
    )
    languages = dict(zip(inks, languages_of(list(inks.values()), of_file), strict=True))
    stored = connection.execute(
        "SELECT id, language, stated_language FROM store.passage WHERE source_id = %s", [source_id]
    )
    changed = {}
    with_other_evidence = []
    for passage_id, language, stated in stored.fetchall():
        if passage_id not in languages:
            continue
        languages[passage_id] = stated or languages[passage_id]
        if languages[passage_id] != language:
            changed[passage_id] = languages[passage_id]
        if evidence_language(languages[passage_id]) != evidence_language(language):
            with_other_evidence.append(passage_id)
    if changed:
        _store(connection, source_id, changed)
        changes.languages_changed(connection, with_other_evidence)
    return languages


def _store(connection: Connection, source_id: int, languages: Mapping[int, str]) -> None:
    connection.execute(
        """UPDATE store.passage p SET language = new.language
           FROM unnest(%s::int[], %s::text[]) AS new(id, language)
           WHERE p.id = new.id""",
        [list(languages.keys()), list(languages.values())],
    )
    connection.execute(
        """UPDATE store.witness SET stamp = gen_random_uuid()
           WHERE id = (SELECT witness_id FROM store.source WHERE id = %s)""",
        [source_id],
    )


def sum_up_languages(connection: Connection, witness_id: int) -> None:
    """Counts a witness's words in each language, and gives it the main one."""
    query = """SELECT language, sum(word_count) FROM store.passage
               WHERE witness_id = %s AND ordinal IS NOT NULL GROUP BY language"""
    words = dict(connection.execute(query, [witness_id]).fetchall())
    row = {"languages": Jsonb(words), "language": main_language(words)}
    update_row(connection, "witness", witness_id, row)
