"""Backups: every table's rows at one moment, in a zip file with the revision of the schema.

They need no pg_dump of the server's version and no superuser. An old one is restored into the
schema of its own day, and then goes through the migrations.
"""

import json
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from graphlib import TopologicalSorter
from pathlib import Path
from typing import IO, Literal, TypedDict

from psycopg import errors, sql

from girsa.db.database import Connection, Database, column, known_revisions, schema_revision, value
from girsa.db.schema import upgrade
from girsa.db.vectors import drop_vector_indexes, index_vectors
from girsa.db.views import view_names
from girsa.errors import GirsaError

_CONTENTS_FILE = "girsa-backup.json"
_BLOCK_BYTES = 2**20

_NOT_BACKED_UP = ["store.alembic_version", "store.worker", "private.reader", "private.session"]
"""These tables are about one server, and would be untrue of another."""

_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, json.JSONDecodeError)
"""What reading a damaged backup raises. A KeyError is for a missing part."""


class _BackupContents(TypedDict):
    """What a backup says of itself. Each table's rows are a further file, in COPY's text format."""

    schema: str | None
    tables: dict[str, list[str]]
    """The columns of each."""
    sequences: dict[str, int]
    """The last number that each has given out."""


class DatabaseNotEmpty(GirsaError):
    """Restoring would discard what the database has."""

    def __init__(self, can_replace: bool) -> None:
        super().__init__(can_replace)
        self.can_replace = can_replace
        """Whether `replace` would allow it, which it does not for a backup of an older schema."""

    def __str__(self) -> str:
        if self.can_replace:
            return "this database is not empty; --replace discards it"
        return "this database is not empty; restore a backup from an older Girsa into an empty one"


def back_up(database: Database, file: IO[bytes]) -> None:
    with (
        database.connect() as connection,
        connection.transaction(),
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        tables = backed_up_tables(connection)
        for table, columns in tables.items():
            with archive.open(table, "w", force_zip64=True) as part:
                _copy_out(connection, table, columns, part)
        # Results outlive the segments that they were about, so an id must never be given out twice.
        sequences = connection.execute(
            """SELECT sequencename, last_value FROM pg_sequences
               WHERE schemaname = 'store' AND last_value IS NOT NULL"""
        ).fetchall()
        contents = _BackupContents(
            schema=schema_revision(connection), tables=tables, sequences=dict(sequences)
        )
        archive.writestr(_CONTENTS_FILE, json.dumps(contents))


def restore_backup(database: Database, path: Path, replace: bool = False) -> None:
    """Restores all of a backup or nothing.

    Only a backup of the present schema can `replace` what a database has.
    """
    try:
        with zipfile.ZipFile(path) as archive, database.connect() as connection:
            contents: _BackupContents = json.loads(archive.read(_CONTENTS_FILE))
            schema = contents["schema"]
            revisions = known_revisions()
            if schema is None or schema not in revisions:
                raise GirsaError(f"{path} is from a newer Girsa; upgrade this one")
            is_older = schema != revisions[-1]
            _check_can_restore(connection, is_older, replace)
            if is_older:
                _drop_schema(connection)
                upgrade(database.url, schema)
            try:
                _load(connection, archive, contents)
            finally:
                upgrade(database.url)
            index_vectors(connection)
            connection.execute(f"ANALYZE {', '.join(backed_up_tables(connection))}")
    except _DAMAGED as error:
        raise GirsaError(
            f"{path} is not a whole backup of Girsa's, so nothing was restored: {error}"
        ) from None


def is_empty(connection: Connection) -> bool:
    """Whether the database has nothing that a user would miss."""
    tables = ("store.witness", "store.model", "store.saved_query", "private.account")
    return not any(value(connection, f"SELECT true FROM {table} LIMIT 1") for table in tables)


def backed_up_tables(connection: Connection) -> dict[str, list[str]]:
    """The tables that a backup has, with their columns. Each comes after those it refers to."""
    rows = connection.execute(
        """SELECT c.oid::regclass::text AS name,
                  ARRAY(SELECT attname::text FROM pg_attribute
                        WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum),
                  ARRAY(SELECT confrelid::regclass::text FROM pg_constraint
                        WHERE conrelid = c.oid AND contype = 'f')
           FROM pg_class c
           WHERE relkind = 'r' AND relnamespace::regnamespace::text IN ('store', 'private')
             AND c.oid::regclass::text <> ALL(%s)
           ORDER BY name""",
        [_NOT_BACKED_UP],
    )
    columns_of = {}
    order: TopologicalSorter[str] = TopologicalSorter()
    for table, columns, referred_to in rows:
        columns_of[table] = columns
        order.add(table, *referred_to)
    return {table: columns_of[table] for table in order.static_order()}


def _check_can_restore(connection: Connection, is_older: bool, replace: bool) -> None:
    if value(connection, "SELECT true FROM store.worker WHERE seen_at > now() - interval '10 s'"):
        raise GirsaError("workers are using this database; stop them first")
    if not is_empty(connection) and (is_older or not replace):
        raise DatabaseNotEmpty(can_replace=not is_older)
    if is_older:
        # Dropping the schema would take with it any views of the user's that are built on it.
        relations = _users_relations(connection)
        if relations:
            raise GirsaError(
                "restore a backup from an older Girsa into an empty database; "
                f"this one has {relations[0]}"
            )


def _users_relations(connection: Connection) -> list[str]:
    """The tables and views that are not Girsa's or PostgreSQL's."""
    query = """SELECT oid::regclass::text FROM pg_class
               WHERE relkind IN ('r', 'v', 'm') AND relname <> ALL(%s)
                 AND relnamespace::regnamespace::text
                     !~ '^(store|private|pgmq|information_schema|pg_.*)$'"""
    return column(connection, query, [view_names()])


def _drop_schema(connection: Connection) -> None:
    """Drops all that the migrations make. The read-only login is not theirs, and stays."""
    with connection.transaction():
        connection.execute("DROP SCHEMA store, pgmq CASCADE")
        connection.execute("DROP TABLE private.session, private.account")


def _load(connection: Connection, archive: zipfile.ZipFile, contents: _BackupContents) -> None:
    """Puts the backup's rows in place of the database's, which must have the backup's schema."""
    with connection.transaction():
        tables = list(backed_up_tables(connection))
        _truncate(connection, tables)
        drop_vector_indexes(connection)
        with _without_indexes(connection, tables):
            for table in tables:
                with archive.open(table) as part:
                    _copy_in(connection, table, contents["tables"][table], part)
        for sequence, last_value in contents["sequences"].items():
            statement = "SELECT setval(format('store.%%I', %s::text), %s)"
            connection.execute(statement, [sequence, last_value])


def _truncate(connection: Connection, tables: list[str]) -> None:
    if "private.account" in tables:
        tables = [*tables, "private.session"]  # Sessions go with their accounts.
    try:
        connection.execute(f"TRUNCATE {', '.join(tables)}")
    except errors.FeatureNotSupported as error:
        detail = error.diag.message_detail
        raise GirsaError(
            f"a table of your own refers to what would be discarded: {detail}"
        ) from None


@contextmanager
def _without_indexes(connection: Connection, tables: Collection[str]) -> Iterator[None]:
    """Building an index is several times faster than adding to one. Unique ones must stay.

    After an error, it is the transaction's rollback that brings the indexes back.
    """
    indexes = connection.execute(
        """SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index
           WHERE NOT indisunique AND indrelid::regclass::text = ANY(%s)""",
        [list(tables)],
    )
    definitions = dict(indexes.fetchall())
    for name in definitions:
        connection.execute(f"DROP INDEX {name}")
    yield
    for definition in definitions.values():
        connection.execute(definition)


def _copy_out(connection: Connection, table: str, columns: list[str], part: IO[bytes]) -> None:
    """Rows arrive one by one, and are gathered so that each write has much to compress."""
    block = bytearray()
    with connection.cursor().copy(_copy_statement(table, columns, "TO STDOUT")) as copy:
        for row in copy:
            block += row
            if len(block) > _BLOCK_BYTES:
                part.write(block)
                block.clear()
    part.write(block)


def _copy_in(connection: Connection, table: str, columns: list[str], part: IO[bytes]) -> None:
    with connection.cursor().copy(_copy_statement(table, columns, "FROM STDIN")) as copy:
        while block := part.read(_BLOCK_BYTES):
            copy.write(block)


def _copy_statement(
    table: str, columns: list[str], direction: Literal["TO STDOUT", "FROM STDIN"]
) -> sql.Composed:
    return sql.SQL("COPY {table} ({columns}) {direction}").format(
        table=sql.Identifier(*table.split(".")),
        columns=sql.SQL(", ").join(map(sql.Identifier, columns)),
        direction=sql.SQL(direction),
    )
