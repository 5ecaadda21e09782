"""What analyzers found. A row belongs to the result set of its run and unit.

Where there are many rows, each has its set's id and basis, so that views need no join with every
set. The basis is null while the set is withheld: see `store.withhold`. A row is `overlaid` where a
later set about an overlapping part of the same work has taken its place in the views.
"""

from pgvector.sqlalchemy import HALFVEC
from sqlalchemy import ARRAY, BigInteger, Boolean, Double, Index, Integer, Table
from sqlalchemy.dialects.postgresql import JSONB

from girsa.db.tables.columns import metadata, optional, required

# The rows of a tagger's run are its annotations: see girsa.analysis.annotations.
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
    required("overlaid", Boolean, server_default="false"),
    required("set_id", BigInteger),
    optional("basis_id", Integer),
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
    required("overlaid", Boolean, server_default="false"),
    Index("word_pair_passage_a_idx", "passage_a"),
    Index("word_pair_passage_id_idx", "passage_id"),
    Index(None, "run_id", "unit_id"),
)

# Keyed by the two words, so that it holds for every place where they differ.
pair_class = Table(
    "pair_class",
    metadata,
    required("run_id", Integer, primary_key=True),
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
    required("passage_id", Integer),
    required("revision", Integer),
    required("position", Integer),
    required("last_passage_id", Integer),
    required("last_revision", Integer),
    required("last_position", Integer),
    required("source_passage_id", Integer),
    required("source_revision", Integer),
    required("source_position", Integer),
    required("source_last_passage_id", Integer),
    required("source_last_revision", Integer),
    required("source_last_position", Integer),
    required("text"),
    required("source_text"),
    required("set_id", BigInteger),
    optional("basis_id", Integer),
    Index(None, "run_id", "unit_id"),
    Index(None, "passage_id"),
    Index(None, "source_passage_id"),
)

embedding = Table(
    "embedding",
    metadata,
    required("unit_id", BigInteger, primary_key=True),
    required("model", primary_key=True),
    required("run_id", Integer, primary_key=True, index=True),
    required("vector", HALFVEC),
)
