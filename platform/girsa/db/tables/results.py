"""What analyzers found."""

from sqlalchemy import BigInteger, Double, Index, Integer, Table
from sqlalchemy.dialects.postgresql import JSONB

from girsa.db.tables.columns import belongs_to, metadata, optional, required

# Which run's answer is current for a unit, even where that answer is nothing.
coverage = Table(
    "coverage",
    metadata,
    required("analyzer", primary_key=True),
    required("question", primary_key=True),
    required("unit_id", BigInteger, primary_key=True),
    belongs_to("run", index=True),
    required("stamp"),
    optional("abstention"),
)

prediction = Table(
    "prediction",
    metadata,
    required("run_id", Integer),
    required("unit_id", BigInteger),
    required("passage_id", Integer),
    required("revision", Integer),
    required("position", Integer),
    required("rank", Integer),
    required("label"),
    required("score", Double),
    required("evidence"),
    optional("details", JSONB),
    Index(None, "run_id", "unit_id"),
    Index(None, "passage_id"),
)
