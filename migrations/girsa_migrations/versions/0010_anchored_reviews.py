"""Reviews that hold on to their words"""

from typing import Any

from alembic import op
from psycopg.types.json import Jsonb

from girsa.errors import GirsaError
from girsa.text.carrying import Excerpt, written
from girsa.text.conventions import convention, convention_names
from girsa.text.markup import parse
from girsa.text.word import Word

revision = "0010"
down_revision = "0009"

# Users may have views of their own on these, so they cannot be dropped.
_VIEWS = """witnesses passages revisions words segments reviews runs models predictions lacunae restorations
doubtful_readings word_pairs morphology artifacts stemmata parallels reuse_scores quotations embeddings style_scores
lost_candidates"""


def _empty_the_views(connection: Any) -> None:
    """So that nothing depends on the columns that go. Every upgrade ends by reinstalling the views."""
    statements = connection.execute(
        """SELECT format('CREATE OR REPLACE VIEW public.%%I AS SELECT %%s WHERE false', relname, string_agg(
                      format('NULL::%%s AS %%I', format_type(atttypid, atttypmod), attname), ', ' ORDER BY attnum))
           FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
           WHERE relkind = 'v' AND relnamespace = 'public'::regnamespace AND relname = ANY(%s) GROUP BY relname""",
        [_VIEWS.split()],
    )
    for (statement,) in statements.fetchall():
        connection.execute(statement)
    connection.execute("DROP VIEW IF EXISTS store.standing, store.pair_review, store.progress")


def _parsed(text: str, name: str | None) -> list[Word]:
    try:
        return parse(text, convention(name)) if name and name in convention_names() else []
    except GirsaError:
        return []


def _old_excerpt(
    connection: Any, passage_id: int, number: int, position: int, quoted: str
) -> Excerpt:
    """The words of an earlier revision are not stored, but its source is. Failing that, the review's own quotation."""
    own = _parsed(quoted, "djd") or [Word(quoted, quoted, quoted)]
    query = "SELECT source, convention FROM store.revision WHERE (passage_id, number) = (%s, %s)"
    words = _parsed(*(connection.execute(query, [passage_id, number]).fetchone() or ("", None)))
    start, end = position - 1, position - 1 + len(own)
    if [word.ink() for word in words[start:end]] != [word.ink() for word in own]:
        return Excerpt([], [*map(written, own)], [], 0, 0)
    before, after = [word.signs for word in words[:start]], [word.signs for word in words[end:]]
    return Excerpt(before, [*map(written, words[start:end])], after, len(before), len(after))


def _anchor(
    connection: Any, work_id: int, passage_id: int, number: int, position: int, quoted: str
) -> int:
    """An anchor on the present text is left without an excerpt, for `girsa.corpus.storing.upgrading` to fill in."""
    query = """SELECT witness_id, siglum, ref, revision FROM store.passage p
               JOIN store.witness w ON w.id = p.witness_id WHERE p.id = %s"""
    witness_id, siglum, ref, present = connection.execute(query, [passage_id]).fetchone() or (
        None,
        None,
        "",
        None,
    )
    holds = present == number
    excerpt = None if holds else _old_excerpt(connection, passage_id, number, position, quoted)
    length = len(excerpt.words) if excerpt else 1 if "[" in quoted else len(quoted.split()) or 1
    row = connection.execute(
        """INSERT INTO store.anchor (work_id, witness_id, passage_id, sigla, ref, position, length, holds, excerpt)
           VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s) RETURNING id""",
        [
            *(work_id, witness_id, witness_id and passage_id, [siglum] if siglum else [], ref),
            *(position, length, holds, Jsonb(excerpt and excerpt._asdict())),
        ],
    ).fetchone()
    return int(row[0])


# A category held for every pair of the same two readings in its passage, and now holds for one word.
_FOR_REPEATED_PAIRS = """
    INSERT INTO store.review (passage_id, revision, position, last_position, quoted, topic, verdict, value,
                              counterpart, author, note, created_at,
                              counterpart_passage_id, counterpart_revision, counterpart_position)
    SELECT DISTINCT ON (r.id, pair.position) r.passage_id, pair.revision, pair.position, pair.position, r.quoted,
           r.topic, r.verdict, r.value, r.counterpart, r.author, r.note, r.created_at,
           pair.other_id, pair.other_revision, pair.other_position
    FROM store.review r JOIN store.passage p ON p.id = r.passage_id, LATERAL (
        SELECT *, min(position) OVER () <> max(position) OVER () AS is_repeated
        FROM (SELECT revision, position, passage_a AS other_id, revision_a AS other_revision,
                     position_a AS other_position
              FROM store.word_pair WHERE (passage_id, word, word_a) = (r.passage_id, r.quoted, r.counterpart)
              UNION
              SELECT revision_a, position_a, passage_id, revision, position
              FROM store.word_pair WHERE (passage_a, word_a, word) = (r.passage_id, r.quoted, r.counterpart)) either
        WHERE revision = p.revision) pair
    WHERE r.topic = 'variants' AND pair.is_repeated AND (pair.revision, pair.position) <> (r.revision, r.position)
      AND NOT EXISTS (SELECT FROM store.review later WHERE later.topic = 'variants' AND later.id > r.id AND (
          (later.passage_id, later.quoted, later.counterpart) = (r.passage_id, r.quoted, r.counterpart)
          OR (later.passage_id, later.quoted, later.counterpart) = (pair.other_id, r.counterpart, r.quoted)))
    ORDER BY r.id, pair.position"""


def _anchor_reviews(connection: Any) -> None:
    rows = connection.execute(
        """SELECT r.id, topic, w.work_id, passage_id, r.revision, position, quoted,
                  counterpart_passage_id, counterpart_revision, counterpart_position, counterpart,
                  EXISTS (SELECT FROM store.passage WHERE id = counterpart_passage_id)
           FROM store.review r JOIN store.passage p ON p.id = r.passage_id
           JOIN store.witness w ON w.id = p.witness_id"""
    )
    for review_id, topic, work_id, *places, has_counterpart in rows.fetchall():
        own, other = places[:4], places[4:]
        # Nothing says whose word a removed counterpart was. A category still holds against its reading.
        is_anchored = has_counterpart or (topic == "alignment" and other[0] is not None)
        anchors = [
            _anchor(connection, work_id, *own),
            _anchor(connection, work_id, *other) if is_anchored else None,
        ]
        query = (
            "UPDATE store.review SET (anchor_id, counterpart_anchor_id) = (%s, %s) WHERE id = %s"
        )
        connection.execute(query, [*anchors, review_id])


def upgrade() -> None:
    connection: Any = op.get_bind().connection.driver_connection
    _empty_the_views(connection)
    op.execute(
        """CREATE TABLE store.anchor (
               id integer GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
               work_id integer NOT NULL REFERENCES store.work,
               witness_id integer REFERENCES store.witness ON DELETE SET NULL,
               passage_id integer REFERENCES store.passage ON DELETE SET NULL,
               sigla text[] NOT NULL,
               ref text NOT NULL,
               position integer NOT NULL,
               length integer NOT NULL,
               holds boolean NOT NULL,
               excerpt jsonb NOT NULL);
           CREATE INDEX ON store.anchor (work_id);
           CREATE INDEX ON store.anchor (witness_id);
           CREATE INDEX ON store.anchor (passage_id);
           ALTER TABLE store.review
               ADD anchor_id integer REFERENCES store.anchor,
               ADD counterpart_anchor_id integer REFERENCES store.anchor,
               ADD withdrawn_by text,
               ADD withdrawn_at timestamptz,
               ADD superseded_by integer,
               ADD stands boolean NOT NULL DEFAULT true;
           CREATE INDEX ON store.review (anchor_id);
           CREATE INDEX ON store.review (counterpart_anchor_id)"""
    )
    connection.execute(_FOR_REPEATED_PAIRS)
    _anchor_reviews(connection)
    # A rejected alignment was the way to withdraw those before it.
    op.execute(
        """UPDATE store.review r SET (withdrawn_by, withdrawn_at) = (
               SELECT author, created_at FROM store.review later
               WHERE (later.topic, later.verdict, later.passage_id, later.position)
                     = ('alignment', 'rejected', r.passage_id, r.position) AND later.id >= r.id ORDER BY id LIMIT 1)
           WHERE topic = 'alignment';
           ALTER TABLE store.review ALTER anchor_id SET NOT NULL,
               DROP passage_id, DROP revision, DROP position, DROP last_position,
               DROP counterpart_passage_id, DROP counterpart_revision, DROP counterpart_position"""
    )
