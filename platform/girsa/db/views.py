"""Installs the views and functions, which are the SQL interface."""

import re
from collections.abc import Sequence
from importlib.resources import files

from psycopg import sql

from girsa.db.database import Connection, value
from girsa.text.letters import FINALS_TABLE, KEY_TABLE
from girsa.text.spelling import LEVELLING

_VIEW = re.compile(r"-- (.*)\nCREATE OR REPLACE VIEW (\w+) AS\n((?s:.*?));\n")
_FUNCTION = sql.SQL(
    "CREATE OR REPLACE FUNCTION {}(text) RETURNS text LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN {}"
)
_COLUMN = re.compile(r"(\w+),? +-- (.*)")


def _translator(name: str, table: dict[str, str]) -> sql.Composed:
    """The SQL twin of a function of the normaliser, from the same table."""
    expression: sql.Composable = sql.SQL("$1")
    for char, letters in table.items():
        if len(letters) > 1:
            expression = sql.SQL("replace({}, {}, {})").format(expression, char, letters)
    replaced = {char: letter for char, letter in table.items() if len(letter) == 1}
    dropped = [char for char, letters in table.items() if not letters]
    arguments = expression, "".join([*replaced, *dropped]), "".join(replaced.values())
    return _FUNCTION.format(
        sql.Identifier(name), sql.SQL("translate({}, {}, {})").format(*arguments)
    )


def _rewriter(name: str, rules: Sequence[Sequence[str]]) -> sql.Composed:
    expression: sql.Composable = sql.SQL("$1")
    for pattern, replacement in rules:
        expression = sql.SQL("regexp_replace({}, {}, {}, 'g')").format(
            expression, pattern, replacement
        )
    return _FUNCTION.format(sql.Identifier(name), expression)


def _scripts() -> list[str]:
    found = sorted((files("girsa_migrations") / "sql").iterdir(), key=lambda file: file.name)
    return [file.read_text("utf-8") for file in found]


def view_names() -> list[str]:
    return [name for script in _scripts() for _, name, _ in _VIEW.findall(script)]


def install_views(connection: Connection) -> None:
    """Runs each file of girsa_migrations/sql. The comments in a view become its comments in the database."""
    reader = sql.Identifier(value(connection, "SELECT name FROM private.reader"))
    connection.execute("SET LOCAL search_path = public")
    connection.execute(_translator("normalise", KEY_TABLE))
    connection.execute(_translator("fold_finals", FINALS_TABLE))
    connection.execute(_rewriter("levelled", LEVELLING))
    connection.execute(_rewriter("skeleton", [("(?<=.)[וי](?=.)", "")]))
    for script in _scripts():
        connection.execute(script)
        for purpose, name, body in _VIEW.findall(script):
            view = sql.Identifier(name)
            statements = [sql.SQL("COMMENT ON VIEW {} IS {}").format(view, purpose)]
            statements.append(sql.SQL("GRANT SELECT ON {} TO {}").format(view, reader))
            statements += [
                sql.SQL("COMMENT ON COLUMN {} IS {}").format(sql.Identifier(name, column), comment)
                for column, comment in _COLUMN.findall(body)
            ]
            connection.execute(sql.SQL(";").join(statements))
