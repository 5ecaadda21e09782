"""Lines keep their coordinates, ids, confidence and image addresses"""

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    pass
