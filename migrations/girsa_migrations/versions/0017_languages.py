"""Each passage has a language, and a witness may be a version"""

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    pass
