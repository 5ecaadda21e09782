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
    required("digest"),  # of the two, which may be too long for an index
    optional("work_id", Integer),  # if only a change to this work can affect it
    optional("witness_id", Integer),
    optional("fingerprint"),  # as it is now; null while that has not been worked out
    required("if_changed"),  # the reason that a set then gives
    UniqueConstraint("digest"),
)

# The grounds that several sets of one run share, so that a change to the corpus updates few rows.
basis = Table(
    "basis",
    metadata,
    identity(),
    required("state", server_default="current"),
    optional("reason"),
    required(
        "reads_selection", Boolean
    ),  # whether its results would differ under another selection
)

basis_ground = Table(
    "basis_ground",
    metadata,
    belongs_to("basis", primary_key=True),
    belongs_to("ground", primary_key=True, index=True),
    optional("seen"),  # the fingerprint when it was read; null until an upgrade has filled it in
    required(
        "voids", Boolean
    ),  # whether a change may make the results false, and not only improvable
)

# No foreign keys: workers store sets while holding the lock that changes to texts wait for.
result_set = Table(
    "result_set",
    metadata,
    identity(BigInteger),
    required("run_id", Integer),
    required("unit"),
    required("unit_id", BigInteger),
    required("of_parallels", Boolean),  # a unit's parallels are a set apart from its other results
    required("analyzer"),
    required("question"),
    required("purpose"),  # empty unless it is kept aside for another analyzer
    required("asked_in", Integer),  # the run that last asked for it; a renewal does not ask
    required("work_id", Integer),
    optional("witness_id", Integer),
    optional("passage_id", Integer),  # where its lacuna or segment begins
    optional("position", Integer),
    optional("portion", JSONB),  # for a work or witness, what was asked of it
    optional("scope"),  # the same in words
    optional("witness_ids", ARRAY(Integer)),  # the witnesses that it then came to
    required("passages", ARRAY(Integer)),  # its own text
    required("cited", ARRAY(Integer)),
    optional("basis_id", Integer),  # null once it is superseded
    optional("changed"),  # which of its passages has changed, if one has
    required(
        "hidden", Boolean, server_default="false"
    ),  # kept aside, where the user has a set of the same unit
    required("quick", Boolean, server_default="false"),
    required(
        "classifies", Boolean, server_default="false"
    ),  # whether it gives word pairs their categories
    required(
        "overlays", Boolean, server_default="false"
    ),  # whether it lies over earlier sets: see girsa.db.overlaying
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
    optional("classes_run_id", Integer),  # whose categories its pairs show
    required("set_id", BigInteger),
    # Copies of the two sets' states and the work's name, which `store.show_collations` keeps. They spare word_pairs
    # joins, through which the planner would take a collated work to have next to no pairs.
    optional("state"),
    optional("classes_state"),
    optional("work"),
)
