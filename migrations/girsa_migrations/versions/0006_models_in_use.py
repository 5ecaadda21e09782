"""Models in use"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column(
        "model",
        sa.Column("in_use", sa.Boolean(), server_default="false", nullable=False),
        schema="store",
    )
    op.execute(
        """UPDATE store.model SET in_use = true
           WHERE id IN (SELECT max(id) FROM store.model WHERE fingerprint = '' GROUP BY analyzer)"""
    )
