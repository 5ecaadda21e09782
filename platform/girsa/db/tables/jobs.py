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
    required("after", ARRAY(Integer)),
    required("corpus_revision"),
    required("stamps", JSONB, server_default="{}"),  # of the witnesses in scope, when it was queued
    optional("resolved", JSONB),
    required("notices", ARRAY(Text), server_default="{}"),
    required("cancelled", Boolean, server_default="false"),
    moment(),
    moment("active_at"),
    required("portions", JSONB, server_default="[]"),  # what was asked of each work
    required(
        "purpose", server_default=""
    ),  # empty unless its results are kept aside for another analyzer
    required(
        "outside_files", server_default=""
    ),  # a fingerprint of the files that its parameters name
    optional("ledger", JSONB),  # what was read in choosing its models
    optional("renewal_of", Integer),  # the run whose results it renews
    required(
        "renews", ARRAY(BigInteger), server_default="{}"
    ),  # the sets about works or witnesses that it renews
    required("kept", ARRAY(BigInteger), server_default="{}"),  # those that it found current
    required(
        "named_witnesses", JSONB, server_default="{}"
    ),  # the sigla that its parameters name, by witness id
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
    optional("lock_file"),  # that its supervisor holds, if it was started for the work at hand
)

model = Table(
    "model",
    metadata,
    identity(),
    required("analyzer"),
    required("name"),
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
