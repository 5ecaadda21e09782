"""Where the lines of PAGE and ALTO files stand on their images."""

from sqlalchemy import Double, Table

from girsa.db.tables.columns import belongs_to, metadata, optional, required

# One row for each passage that is such a line, as the last import of its file gave it.
# It is no part of the passage's revisions, and no result rests on it.
line_layout = Table(
    "line_layout",
    metadata,
    belongs_to("passage", primary_key=True),
    optional("line_id"),
    optional("region_id"),
    # This and `baseline` are points, as in `10,20 90,20`.
    optional("polygon"),
    optional("baseline"),
    optional("confidence", Double),
    optional("image"),
    optional("image_url"),
    optional("image_width", Double),
    optional("image_height", Double),
    required("unit"),
)
