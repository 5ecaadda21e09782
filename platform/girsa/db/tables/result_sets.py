"""Result sets, and what they were computed from. docs/architecture.md has the rules."""

from sqlalchemy import ARRAY, BigInteger, Boolean, Index, Integer, Table, UniqueConstraint, text
from sqlalchemy.dialects.postgresql import JSONB

from girsa.db.tables.columns import belongs_to, identity, metadata, optional, required

# Something that results can rest on: see girsa.corpus.grounds.
ground = Table(
    "ground",
    metadata,
    identity(),
    required("kind"),
    required("subject", JSONB),
    # A hash of the kind and the subject, which may be too long for an index.
    required("digest"),
    # Given if only a change to this work, or to this witness, can affect it.
    optional("work_id", Integer),
    optional("witness_id", Integer),
    # Its fingerprint now, or null while that has not been worked out.
    optional("fingerprint"),
    # The reason that a set gives when it has changed.
    required("if_changed"),
    UniqueConstraint("digest"),
)

# The grounds that several sets of one run share, so that a change to the corpus updates few rows.
basis = Table(
    "basis",
    metadata,
    identity(),
    required("state", server_default="current"),
    optional("reason"),
    # Whether its results would differ under another selection.
    required("reads_selection", Boolean),
)

basis_ground = Table(
    "basis_ground",
    metadata,
    belongs_to("basis", primary_key=True),
    belongs_to("ground", primary_key=True, index=True),
    # The fingerprint when it was read; null until an upgrade has filled it in.
    optional("seen"),
    # Whether a change may make the results false, and not only improvable.
    required("voids", Boolean),
)

# No foreign keys: workers store sets while holding the lock that changes to texts wait for.
result_set = Table(
    "result_set",
    metadata,
    identity(BigInteger),
    required("run_id", Integer),
    required("unit"),
    required("unit_id", BigInteger),
    # A unit's parallels are a set apart from its other results.
    required("of_parallels", Boolean),
    required("analyzer"),
    required("question"),
    # Empty unless it is kept aside for another analyzer.
    required("purpose"),
    # The run that last asked for it; a renewal does not ask.
    required("asked_in", Integer),
    required("work_id", Integer),
    optional("witness_id", Integer),
    # Where its lacuna or segment begins.
    optional("passage_id", Integer),
    optional("position", Integer),
    # For a work or witness, what was asked of it.
    optional("portion", JSONB),
    # The same in words.
    optional("scope"),
    # The witnesses that it then came to.
    optional("witness_ids", ARRAY(Integer)),
    # Its own text.
    required("passages", ARRAY(Integer)),
    # The passages that its results quote or name.
    required("cited", ARRAY(Integer)),
    # Null once it is superseded.
    optional("basis_id", Integer),
    # Which of its passages has changed, if one has.
    optional("changed"),
    # Whether it is kept aside, and the user has a set of the same unit.
    required("hidden", Boolean, server_default="false"),
    # Whether it is renewed without being asked.
    required("quick", Boolean, server_default="false"),
    # Whether it gives word pairs their categories.
    required("classifies", Boolean, server_default="false"),
    # Whether it lies over earlier sets: see girsa.db.overlaying.
    required("overlays", Boolean, server_default="false"),
    optional("abstention"),
    UniqueConstraint("run_id", "unit_id", "of_parallels"),
    Index(None, "analyzer", "unit_id"),
    Index(None, "basis_id"),
    Index(None, "witness_id"),
    Index("result_set_portions_idx", "work_id", postgresql_where=text("portion IS NOT NULL")),
    Index("result_set_changed_idx", "analyzer", postgresql_where=text("changed IS NOT NULL")),
    Index("result_set_passages_idx", "passages", postgresql_using="gin"),
    Index("result_set_cited_idx", "cited", postgresql_using="gin"),
)

# One row for each set that has word pairs.
collation_set = Table(
    "collation_set",
    metadata,
    required("run_id", Integer, primary_key=True),
    required("unit_id", BigInteger, primary_key=True),
    required("base_id", Integer),
    # The run whose categories its pairs show.
    optional("classes_run_id", Integer),
    required("set_id", BigInteger),
    # Copies of the two sets' states and the work's name, which `store.show_collations` keeps. They
    # spare a view of word pairs the joins through which PostgreSQL would take a collated work to
    # have next to no pairs.
    optional("state"),
    optional("classes_state"),
    optional("work"),
)
