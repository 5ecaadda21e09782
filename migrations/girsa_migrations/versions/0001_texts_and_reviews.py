"""Texts and reviews"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "collection",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("collection_pkey")),
        sa.UniqueConstraint("name", name=op.f("collection_name_key")),
        schema="store",
    )
    op.create_table(
        "manuscript",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("library", sa.Text(), nullable=True),
        sa.Column("shelfmarks", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("date", sa.Text(), nullable=True),
        sa.Column("image", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("manuscript_pkey")),
        schema="store",
    )
    op.create_table(
        "word",
        sa.Column("passage_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=True),
        sa.Column("letters", sa.Text(), nullable=False),
        sa.Column("signs", sa.Text(), nullable=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("marks", sa.ARRAY(sa.SmallInteger()), nullable=True),
        sa.Column("deleted", sa.Boolean(), nullable=False),
        sa.Column("added", sa.Boolean(), nullable=False),
        sa.Column("surplus", sa.Boolean(), nullable=False),
        sa.Column("extent", sa.Integer(), nullable=True),
        sa.Column("hand", sa.Text(), nullable=True),
        sa.Column("folio", sa.Text(), nullable=True),
        sa.Column("line", sa.Text(), nullable=True),
        sa.Column("language", sa.Text(), nullable=True),
        sa.Column("expansion", sa.Text(), nullable=True),
        sa.Column("lemma", sa.Text(), nullable=True),
        sa.Column("morphology", sa.Text(), nullable=True),
        sa.Column("qere", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("passage_id", "position", name=op.f("word_pkey")),
        schema="store",
    )
    op.create_table(
        "work",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("work_pkey")),
        sa.UniqueConstraint("name", name=op.f("work_name_key")),
        schema="store",
    )
    op.create_table(
        "witness",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("work_id", sa.Integer(), nullable=False),
        sa.Column("siglum", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("manuscript_id", sa.Integer(), nullable=True),
        sa.Column("stamp", sa.Uuid(), server_default=sa.text("gen_random_uuid()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["manuscript_id"], ["store.manuscript.id"], name=op.f("witness_manuscript_id_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["work_id"], ["store.work.id"], name=op.f("witness_work_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("witness_pkey")),
        sa.UniqueConstraint("work_id", "siglum", name=op.f("witness_work_id_siglum_key")),
        schema="store",
    )
    op.create_table(
        "membership",
        sa.Column("collection_id", sa.Integer(), nullable=False),
        sa.Column("witness_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection_id"],
            ["store.collection.id"],
            name=op.f("membership_collection_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["witness_id"],
            ["store.witness.id"],
            name=op.f("membership_witness_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("collection_id", "witness_id", name=op.f("membership_pkey")),
        schema="store",
    )
    op.create_table(
        "source",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("witness_id", sa.Integer(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("request", sa.Text(), nullable=False),
        sa.Column("format", sa.Text(), nullable=False),
        sa.Column("referenced", sa.Boolean(), nullable=False),
        sa.Column("convention", sa.Text(), nullable=True),
        sa.Column("licence", sa.Text(), nullable=True),
        sa.Column("credit", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["witness_id"],
            ["store.witness.id"],
            name=op.f("source_witness_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("source_pkey")),
        schema="store",
    )
    op.create_index(op.f("source_request_idx"), "source", ["request"], unique=False, schema="store")
    op.create_index(
        op.f("source_witness_id_idx"), "source", ["witness_id"], unique=False, schema="store"
    )
    op.create_table(
        "passage",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("witness_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("ordinal", sa.Integer(), nullable=True),
        sa.Column("division", sa.Text(), nullable=False),
        sa.Column("ref", sa.Text(), nullable=False),
        sa.Column("continues", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("style_class", sa.Text(), nullable=True),
        sa.Column("word_count", sa.Integer(), nullable=False),
        sa.Column("ink", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["source_id"],
            ["store.source.id"],
            name=op.f("passage_source_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["witness_id"],
            ["store.witness.id"],
            name=op.f("passage_witness_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("passage_pkey")),
        schema="store",
    )
    op.create_index(
        op.f("passage_source_id_ordinal_idx"),
        "passage",
        ["source_id", "ordinal"],
        unique=False,
        schema="store",
    )
    op.create_index(
        op.f("passage_witness_id_ref_idx"),
        "passage",
        ["witness_id", "ref"],
        unique=False,
        schema="store",
    )
    op.create_table(
        "segment",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("passage_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("last_passage_id", sa.Integer(), nullable=False),
        sa.Column("last_position", sa.Integer(), nullable=False),
        sa.Column("word_count", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Uuid(), nullable=False),
        sa.ForeignKeyConstraint(
            ["source_id"],
            ["store.source.id"],
            name=op.f("segment_source_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("segment_pkey")),
        schema="store",
    )
    op.create_index(
        op.f("segment_passage_id_idx"), "segment", ["passage_id"], unique=False, schema="store"
    )
    op.create_index(
        op.f("segment_source_id_idx"), "segment", ["source_id"], unique=False, schema="store"
    )
    op.create_table(
        "lacuna",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("passage_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("surviving", sa.Text(), nullable=False),
        sa.Column("extent", sa.Integer(), nullable=True),
        sa.Column("proposal", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["passage_id"],
            ["store.passage.id"],
            name=op.f("lacuna_passage_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("lacuna_pkey")),
        sa.UniqueConstraint("passage_id", "position", name=op.f("lacuna_passage_id_position_key")),
        schema="store",
    )
    op.create_table(
        "revision",
        sa.Column("passage_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("format", sa.Text(), nullable=False),
        sa.Column("convention", sa.Text(), nullable=True),
        sa.Column("digest", sa.Uuid(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["passage_id"],
            ["store.passage.id"],
            name=op.f("revision_passage_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("passage_id", "number", name=op.f("revision_pkey")),
        schema="store",
    )
    op.create_table(
        "review",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("passage_id", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("last_position", sa.Integer(), nullable=False),
        sa.Column("quoted", sa.Text(), nullable=False),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("verdict", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=True),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["passage_id", "revision"],
            ["store.revision.passage_id", "store.revision.number"],
            name=op.f("review_passage_id_revision_fkey"),
            ondelete="RESTRICT",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("review_pkey")),
        schema="store",
    )
    op.create_index(
        op.f("review_passage_id_idx"), "review", ["passage_id"], unique=False, schema="store"
    )
