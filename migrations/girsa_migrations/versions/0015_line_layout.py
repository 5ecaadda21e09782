"""Lines keep their coordinates, ids, confidence and image addresses

Pages that are already stored get them when their files are next imported.
"""

from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.execute(
        """CREATE TABLE store.line_layout (
               passage_id integer PRIMARY KEY REFERENCES store.passage ON DELETE CASCADE,
               line_id text,
               region_id text,
               polygon text,
               baseline text,
               confidence double precision,
               image text,
               image_url text,
               image_width double precision,
               image_height double precision,
               unit text NOT NULL)"""
    )
