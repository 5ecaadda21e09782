"""Runs migrations in one transaction, one process at a time.

It then renews the views, and all that is derived.
"""

from alembic import context
from sqlalchemy import NullPool, create_engine, text

from girsa.corpus.storing.upgrading import catch_up
from girsa.db.database import connect, known_revisions, schema_revision, server_url
from girsa.db.setup import prepare
from girsa.db.tables import metadata
from girsa.db.views import SCHEMA_LOCK, install_views
from girsa.settings import Settings

url = context.config.attributes.get("url") or server_url(Settings())

with connect(url) as guard:
    guard.execute(f"SELECT pg_advisory_lock({SCHEMA_LOCK})")
    prepare(guard)
    before = schema_revision(guard)
    driver = connect(url)
    driver.autocommit = False
    with create_engine(
        "postgresql+psycopg://", creator=lambda: driver, poolclass=NullPool
    ).begin() as connection:
        connection.execute(text("CREATE SCHEMA IF NOT EXISTS store"))
        context.configure(
            connection=connection,
            target_metadata=metadata,
            version_table_schema="store",
            include_schemas=True,
            # Each embedding model gets an index of its own when it is first run.
            include_name=lambda name, kind, _: (
                name == "store" if kind == "schema" else not str(name).startswith("hnsw_")
            ),
            compare_server_default=True,
        )
        context.run_migrations()
        if before != schema_revision(driver) == known_revisions()[-1]:
            install_views(driver)
            catch_up(driver)
