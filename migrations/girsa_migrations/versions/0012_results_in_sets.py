"""Earlier results, each in a result set

They did not record what they rested on, so their sets are improvable. A set is void if the
rows show that it is false.
"""

from importlib.resources import files
from typing import Any

from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    connection: Any = op.get_bind().connection.driver_connection
    connection.execute(
        (files("girsa_migrations") / "versions" / "0012_results_in_sets.sql").read_text("utf-8")
    )
