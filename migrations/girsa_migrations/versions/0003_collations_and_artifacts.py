"""Collations and artifacts"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "artifact",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("unit_id", sa.BigInteger(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("content", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        schema="store",
    )
    op.create_index(
        op.f("artifact_run_id_idx"), "artifact", ["run_id"], unique=False, schema="store"
    )
    op.create_table(
        "pair_class",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("unit_id", sa.BigInteger(), nullable=False),
        sa.Column("word_a", sa.Text(), nullable=False),
        sa.Column("word_b", sa.Text(), nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("subcategory", sa.Text(), nullable=True),
        sa.Column("probability", sa.Double(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("unit_id", "word_a", "word_b", name=op.f("pair_class_pkey")),
        schema="store",
    )
    op.create_table(
        "word_pair",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("unit_id", sa.BigInteger(), nullable=False),
        sa.Column("siglum_a", sa.Text(), nullable=False),
        sa.Column("siglum_b", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("alignment", sa.Text(), nullable=False),
        sa.Column("passage_a", sa.Integer(), nullable=False),
        sa.Column("revision_a", sa.Integer(), nullable=False),
        sa.Column("position_a", sa.Integer(), nullable=True),
        sa.Column("word_a", sa.Text(), nullable=True),
        sa.Column("passage_id", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=True),
        sa.Column("word", sa.Text(), nullable=True),
        schema="store",
    )
    op.create_index(
        op.f("word_pair_run_id_unit_id_idx"),
        "word_pair",
        ["run_id", "unit_id"],
        unique=False,
        schema="store",
    )
    op.add_column("review", sa.Column("counterpart", sa.Text(), nullable=True), schema="store")
    op.add_column(
        "run",
        sa.Column(
            "stamps", postgresql.JSONB(astext_type=sa.Text()), server_default="{}", nullable=False
        ),
        schema="store",
    )
    op.create_index(
        "word_annotated_idx",
        "word",
        ["passage_id"],
        unique=False,
        schema="store",
        postgresql_where=sa.text("lemma IS NOT NULL"),
    )
