"""The tables of texts: works, their witnesses and files, and the passages and words of those."""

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

# What its witnesses are copies of. Runs stored before it was renamed know it by a former name.
work = Table(
    "work",
    metadata,
    identity(),
    required("name", unique=True),
    required("former_names", ARRAY(Text), server_default="{}"),
    # The language of the original, if a user has said it.
    optional("stated_language"),
)

# The physical object, where anything is known of it.
manuscript = Table(
    "manuscript",
    metadata,
    identity(),
    optional("library"),
    required("shelfmarks", ARRAY(Text)),
    optional("date"),
    optional("image"),
)

# One work as one manuscript or print has it.
witness = Table(
    "witness",
    metadata,
    identity(),
    belongs_to("work"),
    required("siglum"),
    required("kind"),
    # Its main one. Each passage has its own.
    required("language"),
    Column("manuscript_id", Integer, ForeignKey("store.manuscript.id")),
    # Changes whenever the text or its names do. Caches are keyed by it.
    required("stamp", Uuid, server_default=func.gen_random_uuid()),
    required("former_sigla", ARRAY(Text), server_default="{}"),
    required("words", BigInteger, server_default="0"),
    # Whether any word has a lemma.
    required("annotated", Boolean, server_default="false"),
    # Whether any passage has a style class.
    required("labelled", Boolean, server_default="false"),
    # The language that a user has given it, if any.
    optional("stated_language"),
    # How many words it has in each language.
    required("languages", JSONB, server_default="{}"),
    # Whether it is in another language than its work: see girsa.corpus.versions.
    required("is_version", Boolean, server_default="false"),
    UniqueConstraint("work_id", "siglum"),
)

# A witness is in one collection or more.
membership = Table(
    "membership",
    metadata,
    belongs_to("collection", primary_key=True),
    belongs_to("witness", primary_key=True),
)

# One file of a witness. A file with several witnesses has a row for each.
source = Table(
    "source",
    metadata,
    identity(),
    belongs_to("witness", index=True),
    required("path"),
    # A hash of the file.
    required("digest"),
    # A hash of the file together with the options of its import.
    required("request", index=True),
    required("format"),
    # False if its references only count its lines.
    required("referenced", Boolean),
    optional("convention"),
    optional("licence"),
    optional("credit"),
    # How many passages of the witness come before this file's.
    required("start", Integer, server_default="0"),
    # How many witnesses the import of the file gave.
    required("witness_count", Integer, server_default="1"),
    # What imports have said of the file: see girsa.corpus.importing.remembering.
    required("given", JSONB, server_default="{}"),
    # The language that the file says it is in, unless that is Hebrew, which says only the script.
    optional("declared_language"),
    Index(None, "path", postgresql_using="hash"),
    Index("source_given_siglum_idx", text("(given ->> 'siglum'::text)")),
)

# A verse, paragraph or line. It keeps its id when its text changes.
passage = Table(
    "passage",
    metadata,
    identity(),
    belongs_to("witness"),
    belongs_to("source"),
    # Its order within its file, from 1. It is null once a newer file lacks the passage.
    optional("ordinal", Integer),
    # The book or tractate, or else empty.
    required("division"),
    required("ref"),
    # Whether nothing is missing between it and the passage before.
    required("continues", Boolean),
    required("revision", Integer),
    optional("style_class"),
    required("word_count", Integer),
    # One token for each word, from which the corpus index is built.
    required("ink"),
    # The search key of each word, and of the three words that follow the passage.
    required("keys", server_default=""),
    required("language", server_default="he"),
    # The language that a user has given this very passage, if any.
    optional("stated_language"),
    Index("passage_keys_idx", text("string_to_array(keys, ' '::text)"), postgresql_using="gin"),
    Index(None, "source_id", "ordinal"),
    Index(None, "witness_id", "ref"),
)

# Every text that a passage has had. The one that withdraws a passage is empty.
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
    # Who corrected the passage. It is null for an import.
    optional("author"),
    optional("note"),
)

# The words of each passage's present revision. The columns are the fields of girsa.text.word.Word.
# No foreign key: checking one for every word would more than double the time of an import.
word = Table(
    "word",
    metadata,
    required("passage_id", Integer, primary_key=True),
    required("position", Integer, primary_key=True),
    # This and `signs` are null where they equal `letters`.
    optional("text"),
    required("letters"),
    optional("signs"),
    required("state"),
    optional("marks", ARRAY(SmallInteger)),
    required("deleted", Boolean),
    required("added", Boolean),
    required("surplus", Boolean),
    optional("extent", Integer),
    optional("hand"),
    optional("folio"),
    optional("line"),
    optional("language"),
    optional("expansion"),
    optional("lemma"),
    optional("morphology"),
    optional("qere"),
    Index("word_annotated_idx", "passage_id", postgresql_where=text("lemma IS NOT NULL")),
)

# Every search key. `loose` is its skeleton, which all spellings of the word share.
term = Table(
    "term",
    metadata,
    required("key", index=True),
    required("loose", index=True),
    Index(
        "term_trigrams_idx", "key", postgresql_using="gin", postgresql_ops={"key": "gin_trgm_ops"}
    ),
)

# A damaged word or a gap. It gets a new id with each revision of its passage.
lacuna = Table(
    "lacuna",
    metadata,
    identity(BigInteger),
    belongs_to("passage"),
    required("position", Integer),
    # Its ink, with signs for what cannot be read.
    required("surviving"),
    # How many letters are lost, if the source says.
    optional("extent", Integer),
    # The word as its editor restores it.
    optional("proposal"),
    UniqueConstraint("passage_id", "position"),
)

# Up to 50 words of ink. It keeps its id while its digest, of its bounds and revisions, is the same.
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
