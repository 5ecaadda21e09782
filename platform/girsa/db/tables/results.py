"""What analyzers found."""

from pgvector.sqlalchemy import HALFVEC
from sqlalchemy import ARRAY, BigInteger, Double, Index, Integer, Table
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

# The side that lacks a word has no position, and the passage of the word beside the place.
word_pair = Table(
    "word_pair",
    metadata,
    required("run_id", Integer),
    required("unit_id", BigInteger),
    required("siglum_a"),
    required("siglum_b"),
    required("number", Integer),
    required("alignment"),
    required("passage_a", Integer),
    required("revision_a", Integer),
    optional("position_a", Integer),
    optional("word_a"),
    required("passage_id", Integer),
    required("revision", Integer),
    optional("position", Integer),
    optional("word"),
    Index("word_pair_passage_a_idx", "passage_a"),
    Index("word_pair_passage_id_idx", "passage_id"),
    Index(None, "run_id", "unit_id"),
)

# Keyed by the two words, so that it holds for every place where they differ, in any collation of the work.
pair_class = Table(
    "pair_class",
    metadata,
    required("run_id", Integer),
    required("unit_id", BigInteger, primary_key=True),
    required("word_a", primary_key=True),
    required("word_b", primary_key=True),
    required("category"),
    optional("subcategory"),
    required("probability", Double),
    required("reason"),
)

artifact = Table(
    "artifact",
    metadata,
    required("run_id", Integer, index=True),
    required("unit_id", BigInteger),
    required("summary"),
    required("content", JSONB),
)

parallel = Table(
    "parallel",
    metadata,
    required("run_id", Integer),
    required("unit_id", BigInteger),
    required("kind"),
    required("score", Double),
    required("matched", ARRAY(Integer)),
    *(
        required(f"{side}{end}{name}", Integer)
        for side in ("", "source_")
        for end in ("", "last_")
        for name in ("passage_id", "revision", "position")
    ),
    required("text"),
    required("source_text"),
    Index(None, "run_id", "unit_id"),
    Index(None, "passage_id"),
    Index(None, "source_passage_id"),
)

embedding = Table(
    "embedding",
    metadata,
    required("run_id", Integer, index=True),
    required("unit_id", BigInteger, primary_key=True),
    required("model", primary_key=True),
    required("vector", HALFVEC),
)
