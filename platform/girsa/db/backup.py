"""Backups: every table's rows at one moment, in a zip file with the revision of the schema.

They need no pg_dump of the server's version and no superuser, and an old one is restored through the migrations.
"""

import json
import zipfile
import zlib
from graphlib import TopologicalSorter
from pathlib import Path
from typing import IO, Any

from psycopg import errors, sql

from girsa.db.database import Connection, Database, column, known_revisions, schema_revision, value
from girsa.db.vectors import index_vectors
from girsa.db.views import view_names
from girsa.errors import GirsaError

_CONTENTS, _BLOCK = "girsa-backup.json", 1 << 20
_OF_THIS_SERVER = ["store.alembic_version", "store.worker", "private.reader", "private.session"]


def _tables(connection: Connection) -> dict[str, list[str]]:
    """With their columns, each after those that it refers to."""
    rows = connection.execute(
        """SELECT c.oid::regclass::text,
                  ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid
                        AND attnum > 0 AND NOT attisdropped ORDER BY attnum),
                  ARRAY(SELECT confrelid::regclass::text FROM pg_constraint WHERE conrelid = c.oid AND contype = 'f')
           FROM pg_class c WHERE relkind = 'r' AND relnamespace::regnamespace::text IN ('store', 'private')
             AND c.oid::regclass::text <> ALL(%s) ORDER BY 1""",
        [_OF_THIS_SERVER],
    ).fetchall()
    columns = {name: own for name, own, _ in rows}
    return {
        name: columns[name]
        for name in TopologicalSorter({name: needs for name, _, needs in rows}).static_order()
    }


def _copy(table: str, columns: list[str], direction: str) -> sql.Composed:
    names = sql.Identifier(*table.split(".")), sql.SQL(", ").join(map(sql.Identifier, columns))
    return sql.SQL("COPY {} ({}) {}").format(*names, sql.SQL(direction))


def back_up(database: Database, file: IO[bytes]) -> None:
    with (
        database.connect() as connection,
        connection.transaction(),
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        tables = _tables(connection)
        for table, columns in tables.items():
            with (
                archive.open(table, "w", force_zip64=True) as part,
                connection.cursor().copy(_copy(table, columns, "TO STDOUT")) as copy,
            ):
                block = bytearray()
                for row in copy:
                    block += row
                    if len(block) > _BLOCK:
                        part.write(block)
                        block.clear()
                part.write(block)
        # Results outlive the segments that they were about, so numbers that were once given out must not return.
        query = "SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = 'store' AND last_value IS NOT NULL"
        contents = {
            "schema": schema_revision(connection),
            "tables": tables,
            "sequences": dict(connection.execute(query).fetchall()),
        }
        archive.writestr(_CONTENTS, json.dumps(contents))


def is_empty(connection: Connection) -> bool:
    tables = ("store.witness", "store.model", "store.saved_query", "private.account")
    return not any(value(connection, f"SELECT true FROM {table} LIMIT 1") for table in tables)


def _users_relations(connection: Connection) -> list[str]:
    query = """SELECT oid::regclass::text FROM pg_class WHERE relkind IN ('r', 'v', 'm') AND relname <> ALL(%s)
               AND relnamespace::regnamespace::text !~ '^(store|private|pgmq|information_schema|pg_.*)$'"""
    return column(connection, query, [view_names()])


def _load(connection: Connection, archive: zipfile.ZipFile, contents: dict[str, Any]) -> None:
    with connection.transaction():
        tables = _tables(connection)
        try:
            connection.execute(
                f"TRUNCATE {', '.join(tables)}"
                + ", private.session" * ("private.account" in tables)
            )
        except errors.FeatureNotSupported as error:
            raise GirsaError(
                f"a table of your own refers to what would be discarded: {error.diag.message_detail}"
            ) from None
        for name in column(
            connection,
            "SELECT indexname FROM pg_indexes WHERE schemaname = 'store' AND indexname ~ '^hnsw_'",
        ):
            connection.execute(sql.SQL("DROP INDEX {}").format(sql.Identifier("store", name)))
        # Building an index is several times faster than adding to one.
        indexes = connection.execute(
            """SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index
               WHERE NOT indisunique AND indrelid::regclass::text = ANY(%s)""",
            [list(tables)],
        ).fetchall()
        for name, _ in indexes:
            connection.execute(f"DROP INDEX {name}")
        for table in tables:
            with (
                archive.open(table) as part,
                connection.cursor().copy(
                    _copy(table, contents["tables"][table], "FROM STDIN")
                ) as copy,
            ):
                while block := part.read(_BLOCK):
                    copy.write(block)
        for _, definition in indexes:
            connection.execute(definition)
        for name, last in contents["sequences"].items():
            connection.execute("SELECT setval(format('store.%%I', %s::text), %s)", [name, last])


def restore(database: Database, path: Path, replace: bool = False) -> None:
    """All or nothing. Only a backup of the present schema can replace what a database has."""
    from girsa.db.schema import upgrade

    try:
        with zipfile.ZipFile(path) as archive, database.connect() as connection:
            contents, known = json.loads(archive.read(_CONTENTS)), known_revisions()
            if contents["schema"] not in known:
                raise GirsaError(f"{path} is from a newer Girsa; upgrade this one")
            if value(
                connection, "SELECT true FROM store.worker WHERE seen_at > now() - interval '10 s'"
            ):
                raise GirsaError("workers are using this database; stop them first")
            older = contents["schema"] != known[-1]
            if not is_empty(connection) and (older or not replace):
                advice = (
                    "restore a backup from an older Girsa into an empty one"
                    if older
                    else "--replace discards it"
                )
                raise GirsaError(f"this database is not empty; {advice}")
            if older and (own := _users_relations(connection)):
                raise GirsaError(
                    f"restore a backup from an older Girsa into an empty database; this one has {own[0]}"
                )
            if older:
                connection.execute(
                    "DROP SCHEMA store, pgmq CASCADE; DROP TABLE private.session, private.account"
                )
                upgrade(database.url, contents["schema"])
            try:
                _load(connection, archive, contents)
            finally:
                upgrade(database.url)
            index_vectors(connection)
            connection.execute(f"ANALYZE {', '.join(_tables(connection))}")
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, json.JSONDecodeError) as error:
        raise GirsaError(
            f"{path} is not a whole backup of Girsa's, so nothing was restored: {error}"
        ) from None
