"""Installs the views and functions, which are the SQL interface."""

import json
import logging
from collections.abc import Mapping
from typing import Any

import psycopg
from psycopg import errors, sql

from girsa.db.view_scripts import View, ViewScript, all_views, analyzer_scripts, core_scripts
from girsa.errors import GirsaError
lazy from girsa.db.normaliser import install_normaliser

SCHEMA_LOCK = "hashtext('girsa schema')"
"""The advisory lock under which tables and views are changed."""

log = logging.getLogger("girsa")


def view_names() -> list[str]:
    return list(all_views())


def install_views(connection: psycopg.Connection[Any]) -> None:
    """Installs everything, at the end of a migration and within its transaction."""
    connection.execute("SET LOCAL search_path = public")
    install_normaliser(connection)
    for script in core_scripts():
        _run_script(connection, script)
    # Their digests are forgotten, since the migration may have dropped views that they read.
    _install_analyzer_views(connection, dict.fromkeys(_installed_digests(connection), ""))


def renew_analyzer_views(connection: psycopg.Connection[Any]) -> None:
    """Installs the views of analyzers that are new or have changed. They need no migration."""
    if not _changed_scripts(_installed_digests(connection)):
        return
    with connection.transaction():
        connection.execute(f"SELECT pg_advisory_xact_lock({SCHEMA_LOCK})")
        connection.execute("SET LOCAL search_path = public")
        _install_analyzer_views(connection, _installed_digests(connection))


def _installed_digests(connection: psycopg.Connection[Any]) -> dict[str, str]:
    """They are the schema's comment and not a table, since no backup should carry them."""
    query = "SELECT coalesce(obj_description('store'::regnamespace, 'pg_namespace'), '{}')::json"
    ((digests,),) = connection.execute(query).fetchall()
    return dict(digests)


def _changed_scripts(installed: Mapping[str, str]) -> dict[str, ViewScript]:
    scripts = analyzer_scripts().items()
    return {name: script for name, script in scripts if installed.get(name) != script.digest}


def _install_analyzer_views(connection: psycopg.Connection[Any], installed: dict[str, str]) -> None:
    """A script that fails is reported and left out, so that one plugin cannot close the database.

    One analyzer's views may read another's, so those that fail are tried again after the others.
    """
    waiting = _changed_scripts(installed)
    failures: dict[str, Exception] = {}
    while waiting:
        failures = {}
        for name, script in waiting.items():
            try:
                _refuse_names_of_others(name, script)
                _replace_views(connection, script, may_drop=name in installed)
                installed[name] = script.digest
            except (psycopg.DatabaseError, GirsaError) as error:
                failures[name] = error
        if len(failures) == len(waiting):
            break
        waiting = {name: waiting[name] for name in failures}
    for name, failure in failures.items():
        log.warning("The views of %s could not be installed: %s", name, failure)
    connection.execute(sql.SQL("COMMENT ON SCHEMA store IS {}").format(json.dumps(installed)))


def _refuse_names_of_others(analyzer: str, script: ViewScript) -> None:
    others = [other for name, other in analyzer_scripts().items() if name != analyzer]
    taken = {view.name for other in [*core_scripts(), *others] for view in other.views}
    for view in script.views:
        if view.name in taken:
            raise GirsaError(f"another package has a view named {view.name}")


def _replace_views(connection: psycopg.Connection[Any], script: ViewScript, may_drop: bool) -> None:
    """In place, so that users' own views on top of them survive.

    If columns were removed or moved, the views are dropped first, which such a view prevents.
    At a script's first installation nothing is dropped, since a view of that name is a user's.
    """
    try:
        with connection.transaction():
            _run_script(connection, script)
    except errors.InvalidTableDefinition:
        if not may_drop:
            raise
        names = sql.SQL(", ").join(sql.Identifier(view.name) for view in script.views)
        with connection.transaction():
            connection.execute(sql.SQL("DROP VIEW IF EXISTS {}").format(names))
            _run_script(connection, script)


def _run_script(connection: psycopg.Connection[Any], script: ViewScript) -> None:
    connection.execute(script.text)
    ((reader,),) = connection.execute("SELECT name FROM private.reader").fetchall()
    for view in script.views:
        _describe_and_grant(connection, view, reader)


def _describe_and_grant(connection: psycopg.Connection[Any], view: View, reader: str) -> None:
    name = sql.Identifier(view.name)
    statements = [
        sql.SQL("GRANT SELECT ON {} TO {}").format(name, sql.Identifier(reader)),
        sql.SQL("COMMENT ON VIEW {} IS {}").format(name, view.purpose),
    ]
    query = "SELECT attname FROM pg_attribute WHERE attrelid = %s::regclass"
    for (column,) in connection.execute(query, [view.name]).fetchall():
        if comment := view.column_comments.get(column):
            column_name = sql.Identifier(view.name, column)
            statements.append(sql.SQL("COMMENT ON COLUMN {} IS {}").format(column_name, comment))
    connection.execute(sql.SQL(";").join(statements))
