"""Search, parallels and vectors"""

from typing import Any

import sqlalchemy as sa
from alembic import op
from pgvector.sqlalchemy import HALFVEC

from girsa.corpus.storing.terms import add_terms, running_keys

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "embedding",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("unit_id", sa.BigInteger(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("vector", HALFVEC(), nullable=False),
        sa.PrimaryKeyConstraint("unit_id", "model", name=op.f("embedding_pkey")),
        schema="store",
    )
    op.create_index(
        op.f("embedding_run_id_idx"), "embedding", ["run_id"], unique=False, schema="store"
    )
    op.create_table(
        "parallel",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("unit_id", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("matched", sa.ARRAY(sa.Integer()), nullable=False),
        sa.Column("passage_id", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("last_passage_id", sa.Integer(), nullable=False),
        sa.Column("last_revision", sa.Integer(), nullable=False),
        sa.Column("last_position", sa.Integer(), nullable=False),
        sa.Column("source_passage_id", sa.Integer(), nullable=False),
        sa.Column("source_revision", sa.Integer(), nullable=False),
        sa.Column("source_position", sa.Integer(), nullable=False),
        sa.Column("source_last_passage_id", sa.Integer(), nullable=False),
        sa.Column("source_last_revision", sa.Integer(), nullable=False),
        sa.Column("source_last_position", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("source_text", sa.Text(), nullable=False),
        schema="store",
    )
    op.create_index(
        op.f("parallel_passage_id_idx"), "parallel", ["passage_id"], unique=False, schema="store"
    )
    op.create_index(
        op.f("parallel_run_id_unit_id_idx"),
        "parallel",
        ["run_id", "unit_id"],
        unique=False,
        schema="store",
    )
    op.create_index(
        op.f("parallel_source_passage_id_idx"),
        "parallel",
        ["source_passage_id"],
        unique=False,
        schema="store",
    )
    op.create_table(
        "term",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("loose", sa.Text(), nullable=False),
        schema="store",
    )
    op.create_index(op.f("term_key_idx"), "term", ["key"], unique=False, schema="store")
    op.create_index(op.f("term_loose_idx"), "term", ["loose"], unique=False, schema="store")
    op.create_index(
        "term_trigrams_idx",
        "term",
        ["key"],
        unique=False,
        schema="store",
        postgresql_using="gin",
        postgresql_ops={"key": "gin_trgm_ops"},
    )
    op.add_column(
        "passage", sa.Column("keys", sa.Text(), server_default="", nullable=False), schema="store"
    )
    _fill_keys(op.get_bind().connection.driver_connection)
    op.create_index(
        "passage_keys_idx",
        "passage",
        [sa.literal_column("string_to_array(keys, ' '::text)")],
        unique=False,
        schema="store",
        postgresql_using="gin",
    )


def _fill_keys(connection: Any) -> None:
    for (source_id,) in connection.execute("SELECT id FROM store.source").fetchall():
        rows = connection.execute(
            """SELECT id, continues, ARRAY(SELECT letters FROM store.word WHERE passage_id = p.id
                                           AND NOT deleted AND NOT surplus ORDER BY position)
               FROM store.passage p
               WHERE source_id = %s AND ordinal IS NOT NULL ORDER BY ordinal""",
            [source_id],
        ).fetchall()
        keys = running_keys([row[2] for row in rows], [row[1] for row in rows])
        connection.execute(
            """UPDATE store.passage p SET keys = new.keys
               FROM unnest(%s::int[], %s::text[]) AS new(id, keys) WHERE p.id = new.id""",
            [[row[0] for row in rows], keys],
        )
        add_terms(connection, keys)
