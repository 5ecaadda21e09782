"""Words of every script get search keys of their own"""

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    pass
