"""Scholars' decisions, and the words that they hold on to."""

from sqlalchemy import ARRAY, Boolean, Column, DateTime, ForeignKey, Integer, Table, Text
from sqlalchemy.dialects.postgresql import JSONB

from girsa.db.tables.columns import identity, metadata, moment, optional, required

# It has all that it takes to know the words again, so it outlives their passage and their witness.
anchor = Table(
    "anchor",
    metadata,
    identity(),
    Column("work_id", Integer, ForeignKey("store.work.id"), nullable=False, index=True),
    Column("witness_id", Integer, ForeignKey("store.witness.id", ondelete="SET NULL"), index=True),
    Column("passage_id", Integer, ForeignKey("store.passage.id", ondelete="SET NULL"), index=True),
    required("sigla", ARRAY(Text)),  # the witness's last siglum, and then those that its files give
    required("ref"),
    required("position", Integer),
    required("length", Integer),
    required("holds", Boolean),  # if not, the place is where the words last stood
    required("excerpt", JSONB),  # girsa.text.carrying.Excerpt
)

review = Table(
    "review",
    metadata,
    identity(),
    required("quoted"),
    required("topic"),
    required("verdict"),
    optional("value"),
    optional("counterpart"),
    required("author"),
    optional("note"),
    moment(),
    Column("anchor_id", Integer, ForeignKey("store.anchor.id"), nullable=False, index=True),
    Column("counterpart_anchor_id", Integer, ForeignKey("store.anchor.id"), index=True),
    optional("withdrawn_by"),
    optional("withdrawn_at", DateTime(timezone=True)),
    optional("superseded_by", Integer),
    required("stands", Boolean, server_default="true"),  # `store.rejudge` keeps these two
    required("subject"),  # girsa.corpus.reviews.topics.Subject
    required("decision"),  # in words, which outlive the plugin that had the topic
)
