"""Style views"""

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    """The views are reinstalled by every upgrade."""
