"""Completes a migration.

A migration knows only the schema of its own day. What takes today's code to work out, it leaves
empty for this step to fill.
"""

from collections.abc import Sequence

from psycopg.types.json import Jsonb

from girsa.corpus import changes
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.grounds import stored_ground
from girsa.corpus.reviews.anchors import fill_in_excerpts
from girsa.corpus.reviews.following import follow_words
from girsa.corpus.storing.languages import sum_up_languages
from girsa.corpus.storing.other_scripts import renew_other_scripts
from girsa.corpus.storing.recutting import recut_witness
from girsa.corpus.storing.running_text import join_files
from girsa.corpus.versions import mark_versions
from girsa.db.database import Connection, value
from girsa.text.language import JUDAEO_ARABIC
from girsa.text.references import Title, title

_FORMATS_OF_SEVERAL_WITNESSES = ["table", "docx", "collatex"]


def catch_up(connection: Connection) -> None:
    """Call it within the migration's transaction, once the schema and the views are the latest."""
    renew_other_scripts(connection)
    _reconstruct_naming_options(connection)
    _join_all_files(connection)
    _tell_languages(connection)
    fill_in_excerpts(connection)
    _follow_outdated_reviews(connection)
    _watch_migrated_grounds(connection)


def _reconstruct_naming_options(connection: Connection) -> None:
    """Gives each file that lacks them a --work and a --witness that lead to its witness again.

    Which options it was really imported with is not known, but these come to the same. A file of
    several witnesses gets no --witness, which would choose one of them and leave the others stale.
    """
    files = connection.execute(
        """SELECT s.id, s.given ->> 'work', s.given ->> 'siglum',
                  ARRAY(SELECT division FROM store.passage
                        WHERE source_id = s.id AND ordinal IS NOT NULL
                        GROUP BY division ORDER BY min(ordinal)) AS divisions,
                  EXISTS (SELECT FROM store.source other
                          WHERE other.path = s.path AND other.id <> s.id
                            AND (other.request = s.request OR s.format = ANY(%s))) AS has_several
           FROM store.source s WHERE NOT s.given ? 'work_option'""",
        [_FORMATS_OF_SEVERAL_WITNESSES],
    )
    for source_id, work, siglum, divisions, has_several in files.fetchall():
        options = {
            "work_option": _work_option(work, divisions),
            "witness_option": None if has_several else siglum,
        }
        statement = "UPDATE store.source SET given = given || %s WHERE id = %s"
        connection.execute(statement, [Jsonb(options), source_id])


def _work_option(work: str, divisions: Sequence[str]) -> str:
    """The --work under which a file's references come to these books or tractates.

    A reference such as `1:1` gets its book from the option, as in `Mishnah Avot`. One that names a
    book ignores the option's. So naming the file's first book is right in both cases, unless some
    passage has no book at all.
    """
    if "" not in divisions:
        for division in divisions:
            with_book = f"{work} {division}"
            if title(with_book) == Title(work, division):
                return with_book
    return work


def _join_all_files(connection: Connection) -> None:
    witnesses = connection.execute(
        """SELECT w.id, work.name FROM store.witness w JOIN store.work ON work.id = w.work_id
           WHERE (SELECT count(*) FROM store.source WHERE witness_id = w.id) > 1"""
    )
    for witness_id, work in witnesses.fetchall():
        if join_files(connection, witness_id, work):
            statement = "UPDATE store.witness SET stamp = gen_random_uuid() WHERE id = %s"
            connection.execute(statement, [witness_id])


def _tell_languages(connection: Connection) -> None:
    """For the witnesses that were stored with one language for all their passages."""
    witnesses = connection.execute(
        "SELECT id, work_id, language FROM store.witness WHERE languages = '{}'"
    ).fetchall()
    for witness_id, _, language in witnesses:
        recut_witness(connection, witness_id)
        if language == JUDAEO_ARABIC and not _has_judaeo_arabic(connection, witness_id):
            # Nothing in it looks so, and so that was no guess but the user's word.
            statement = "UPDATE store.witness SET stated_language = language WHERE id = %s"
            connection.execute(statement, [witness_id])
            recut_witness(connection, witness_id)
        sum_up_languages(connection, witness_id)
    changes.segments_changed(connection, [witness_id for witness_id, _, _ in witnesses])
    mark_versions(connection, {work_id for _, work_id, _ in witnesses})


def _has_judaeo_arabic(connection: Connection, witness_id: int) -> bool:
    query = "SELECT true FROM store.passage WHERE (witness_id, language) = (%s, %s) LIMIT 1"
    return bool(value(connection, query, [witness_id, JUDAEO_ARABIC]))


def _follow_outdated_reviews(connection: Connection) -> None:
    """A review of an earlier revision stands again if its words are in the present one."""
    witnesses = connection.execute(
        """SELECT witness_id, array_agg(passage_id) FROM store.anchor
           WHERE NOT holds AND passage_id IS NOT NULL GROUP BY witness_id"""
    )
    for witness_id, passage_ids in witnesses.fetchall():
        follow_words(connection, witness_id, passage_ids)
    connection.execute("SELECT store.rejudge(ARRAY(SELECT id FROM store.work))")


def _watch_migrated_grounds(connection: Connection) -> None:
    """Puts real grounds in place of those that a migration made without digest or fingerprint.

    Where it left `seen` empty, the set is taken to rest on the ground as it is now.
    """
    catalogue = Catalogue(connection)
    query = "SELECT id, kind, subject::text FROM store.ground WHERE digest LIKE 'migrated %'"
    for migrated_id, kind, subject in connection.execute(query).fetchall():
        ground_id = changes.watch_ground(catalogue, stored_ground(kind, subject))
        connection.execute(
            """INSERT INTO store.basis_ground (basis_id, ground_id, seen, voids)
               SELECT migrated.basis_id, g.id, coalesce(migrated.seen, g.fingerprint),
                      migrated.voids
               FROM store.basis_ground migrated, store.ground g
               WHERE migrated.ground_id = %s AND g.id = %s
               ON CONFLICT DO NOTHING""",
            [migrated_id, ground_id],
        )
        connection.execute("DELETE FROM store.ground WHERE id = %s", [migrated_id])
    connection.execute("SELECT store.assess(ARRAY(SELECT id FROM store.basis))")
