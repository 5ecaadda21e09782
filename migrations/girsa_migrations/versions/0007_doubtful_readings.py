"""Doubtful readings"""

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    """The views are reinstalled by every upgrade."""
