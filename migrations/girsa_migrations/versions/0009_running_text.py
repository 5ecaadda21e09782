"""Witnesses as one running text, and what imports said of them"""

from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    _add_columns()
    _summarise_witnesses()
    _reconstruct_what_was_given()


def _add_columns() -> None:
    op.execute(
        """ALTER TABLE store.work ADD former_names text[] NOT NULL DEFAULT '{}';
           ALTER TABLE store.witness
               ADD former_sigla text[] NOT NULL DEFAULT '{}',
               ADD words bigint NOT NULL DEFAULT '0',
               ADD annotated boolean NOT NULL DEFAULT false,
               ADD labelled boolean NOT NULL DEFAULT false;
           ALTER TABLE store.source
               ADD start integer NOT NULL DEFAULT 0,
               ADD witness_count integer NOT NULL DEFAULT 1,
               ADD given jsonb NOT NULL DEFAULT '{}';
           CREATE INDEX source_path_idx ON store.source USING hash (path);
           CREATE INDEX source_given_siglum_idx ON store.source ((given ->> 'siglum'))"""
    )


def _summarise_witnesses() -> None:
    # Tables that were just restored from a backup have no statistics for the planner.
    op.execute("ANALYZE store.witness, store.source, store.passage, store.word (passage_id, lemma)")
    op.execute(
        """UPDATE store.witness w SET words = summary.words, labelled = summary.labelled
           FROM (SELECT witness_id, sum(word_count) AS words,
                        count(style_class) FILTER (WHERE ordinal IS NOT NULL) > 0 AS labelled
                 FROM store.passage GROUP BY witness_id) summary
           WHERE summary.witness_id = w.id"""
    )
    op.execute(
        """UPDATE store.witness SET annotated = true WHERE id IN (
               SELECT witness_id FROM store.passage
               WHERE id IN (SELECT passage_id FROM store.word WHERE lemma IS NOT NULL))"""
    )


def _reconstruct_what_was_given() -> None:
    """Fills `source.given` as far as the rows show what each import said.

    A file that named no convention was read as printed, so that one is left out. So are the licence
    and the credit, which may have been edited. A style class counts if all passages have one.
    The options that name the witness are left for `girsa.corpus.storing.upgrading` to fill in.
    """
    op.execute(
        """UPDATE store.source s SET given = jsonb_strip_nulls(jsonb_build_object(
               'work', work.name,
               'siglum', w.siglum,
               'convention', CASE WHEN convention IN ('djd', 'leiden', 'geniza', 'maagarim')
                                  THEN convention END,
               'style_class', (SELECT min(style_class) FROM store.passage
                               WHERE source_id = s.id AND ordinal IS NOT NULL
                               HAVING count(style_class) = count(*))))
           FROM store.witness w JOIN store.work ON work.id = w.work_id
           WHERE w.id = s.witness_id"""
    )
