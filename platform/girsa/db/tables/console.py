"""What the console keeps besides texts and results.

Accounts and sessions are not here, but in the schema `private`.
"""

from sqlalchemy import LargeBinary, Table

from girsa.db.tables.columns import belongs_to, metadata, moment, required

image = Table(
    "image",
    metadata,
    belongs_to("witness", primary_key=True),
    # It is empty for an image of the whole witness.
    required("folio", primary_key=True),
    required("media_type"),
    required("content", LargeBinary),
)

saved_query = Table(
    "saved_query",
    metadata,
    required("name", primary_key=True),
    required("statement"),
    required("author"),
    moment(),
)
