"""Runs, their chunks, the workers that take them and the models that they use."""

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    DateTime,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
)
from sqlalchemy.dialects.postgresql import JSONB

from girsa.db.tables.columns import belongs_to, identity, metadata, moment, optional, required

run = Table(
    "run",
    metadata,
    identity(),
    required("analyzer"),
    required("version"),
    required("unit"),
    required("gpu", Boolean),
    required("parameters", JSONB),
    required("question"),
    required("selection", JSONB),
    required("scope", JSONB),
    # The runs that it waits for.
    required("after", ARRAY(Integer)),
    required("corpus_revision"),
    # The stamps that the witnesses in scope had when it was queued.
    required("stamps", JSONB, server_default="{}"),
    # The models that its first worker chose.
    optional("resolved", JSONB),
    required("notices", ARRAY(Text), server_default="{}"),
    required("cancelled", Boolean, server_default="false"),
    moment(),
    # When tasks were last sent for it.
    moment("active_at"),
    # What was asked of each work.
    required("portions", JSONB, server_default="[]"),
    # Empty unless its results are kept aside for another analyzer.
    required("purpose", server_default=""),
    # A fingerprint of the files that its parameters name.
    required("outside_files", server_default=""),
    # What was read in choosing its models and, under `annotates`, whether it is a tagger's.
    optional("ledger", JSONB),
    # The run whose results it renews.
    optional("renewal_of", Integer),
    # The sets about works or witnesses that it renews.
    required("renews", ARRAY(BigInteger), server_default="{}"),
    # The sets about works or witnesses that it found current.
    required("kept", ARRAY(BigInteger), server_default="{}"),
    # The sigla that its parameters name, by witness id.
    required("named_witnesses", JSONB, server_default="{}"),
    # How many units it did not need to compute.
    required("current_units", Integer, server_default="0"),
)

chunk = Table(
    "chunk",
    metadata,
    identity(BigInteger),
    belongs_to("run"),
    required("unit_ids", ARRAY(BigInteger)),
    required("state", server_default="pending"),
    required("attempts", Integer, server_default="0"),
    optional("worker"),
    optional("started_at", DateTime(timezone=True)),
    optional("finished_at", DateTime(timezone=True)),
    optional("results", Integer),
    optional("error"),
    Index(None, "run_id", "state", "id"),
    Index(None, "state"),
)

# The version of each analyzer, as it was when a run or a refresh was last planned.
analyzer = Table("analyzer", metadata, required("name", primary_key=True), required("version"))

worker = Table(
    "worker",
    metadata,
    required("name", primary_key=True),
    required("gpu", Boolean),
    moment("seen_at"),
    # The file that its supervisor has locked, if it was started for the work at hand.
    optional("lock_file"),
)

model = Table(
    "model",
    metadata,
    identity(),
    required("analyzer"),
    required("name"),
    # Empty unless an analyzer fitted it for itself.
    required("fingerprint"),
    required("details", JSONB),
    required("in_use", Boolean, server_default="false"),
    moment(),
)

model_piece = Table(
    "model_piece",
    metadata,
    belongs_to("model", primary_key=True),
    required("file", primary_key=True),
    required("number", Integer, primary_key=True),
    required("content", LargeBinary),
)
