"""Texts."""

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    Uuid,
    func,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

from girsa.db.tables.columns import belongs_to, identity, metadata, moment, optional, required

collection = Table("collection", metadata, identity(), required("name", unique=True))

work = Table(
    "work",
    metadata,
    identity(),
    required("name", unique=True),
    required("former_names", ARRAY(Text), server_default="{}"),
)

manuscript = Table(
    "manuscript",
    metadata,
    identity(),
    optional("library"),
    required("shelfmarks", ARRAY(Text)),
    optional("date"),
    optional("image"),
)

witness = Table(
    "witness",
    metadata,
    identity(),
    belongs_to("work"),
    required("siglum"),
    required("kind"),
    required("language"),
    Column("manuscript_id", Integer, ForeignKey("store.manuscript.id")),
    # Changes whenever the text or its names do. Caches are keyed by it.
    required("stamp", Uuid, server_default=func.gen_random_uuid()),
    required("former_sigla", ARRAY(Text), server_default="{}"),
    required("words", BigInteger, server_default="0"),
    required("annotated", Boolean, server_default="false"),  # whether any word has a lemma
    required("labelled", Boolean, server_default="false"),  # whether any passage has a style class
    UniqueConstraint("work_id", "siglum"),
)

membership = Table(
    "membership",
    metadata,
    belongs_to("collection", primary_key=True),
    belongs_to("witness", primary_key=True),
)

source = Table(
    "source",
    metadata,
    identity(),
    belongs_to("witness", index=True),
    required("path"),
    required("digest"),
    required("request", index=True),  # a hash of the file together with the options of its import
    required("format"),
    required("referenced", Boolean),
    optional("convention"),
    optional("licence"),
    optional("credit"),
    required(
        "start", Integer, server_default="0"
    ),  # how many passages of the witness come before this file's
    required(
        "witness_count", Integer, server_default="1"
    ),  # how many witnesses the import of the file gave
    # What the last import said of the witness. A record that differs from it has been edited since.
    required("given", JSONB, server_default="{}"),
    Index(None, "path", postgresql_using="hash"),
    Index("source_given_siglum_idx", text("(given ->> 'siglum'::text)")),
)

passage = Table(
    "passage",
    metadata,
    identity(),
    belongs_to("witness"),
    belongs_to("source"),
    optional("ordinal", Integer),  # its order within the source; null once a newer file lacks it
    required("division"),
    required("ref"),
    required("continues", Boolean),
    required("revision", Integer),
    optional("style_class"),
    required("word_count", Integer),
    required("ink"),  # one token a word, from which the corpus index is built
    required(
        "keys", server_default=""
    ),  # for search: the key of each word read, and of the next passage's first three
    Index("passage_keys_idx", text("string_to_array(keys, ' '::text)"), postgresql_using="gin"),
    Index(None, "source_id", "ordinal"),
    Index(None, "witness_id", "ref"),
)

revision = Table(
    "revision",
    metadata,
    belongs_to("passage", primary_key=True),
    required("number", Integer, primary_key=True),
    required("source"),
    required("format"),
    optional("convention"),
    required("digest", Uuid),
    moment(),
    optional("author"),  # of a correction; null for an import
    optional("note"),
)

# No foreign key: checking one for every word would more than double the time of an import.
word = Table(
    "word",
    metadata,
    required("passage_id", Integer, primary_key=True),
    required("position", Integer, primary_key=True),
    optional("text"),  # null where it equals `letters`, as is `signs`
    required("letters"),
    optional("signs"),
    required("state"),
    optional("marks", ARRAY(SmallInteger)),
    *(required(name, Boolean) for name in ("deleted", "added", "surplus")),
    optional("extent", Integer),
    *map(
        optional, ("hand", "folio", "line", "language", "expansion", "lemma", "morphology", "qere")
    ),
    Index("word_annotated_idx", "passage_id", postgresql_where=text("lemma IS NOT NULL")),
)

# Every search key, with what its spellings share.
term = Table(
    "term",
    metadata,
    required("key", index=True),
    required("loose", index=True),
    Index(
        "term_trigrams_idx", "key", postgresql_using="gin", postgresql_ops={"key": "gin_trgm_ops"}
    ),
)

lacuna = Table(
    "lacuna",
    metadata,
    identity(BigInteger),
    belongs_to("passage"),
    required("position", Integer),
    required("surviving"),
    optional("extent", Integer),
    optional("proposal"),
    UniqueConstraint("passage_id", "position"),
)

segment = Table(
    "segment",
    metadata,
    identity(BigInteger),
    belongs_to("source", index=True),
    required("passage_id", Integer, index=True),
    required("position", Integer),
    required("last_passage_id", Integer),
    required("last_position", Integer),
    required("word_count", Integer),
    required("digest", Uuid),
)
