"""The SQL twins of the normaliser's functions, made from the same tables as Python's."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import psycopg
from psycopg import sql

from girsa.text.letters import ALPHABET, FINALS_TABLE, key_table
from girsa.text.spelling import EXCHANGED_LETTERS, LEVELLING, OTHER_LEVELLING, SHORT_FORMS

_ARGUMENT = sql.SQL("$1")
_MEDIAL_VAV_OR_YOD = "(?<=.)[וי](?=.)"
_UNUSUAL_IN_HEBREW = r"[^ -@\[-~\u0300-\u036f\u0591-\u05f4…◦]"
"""A text that has none of these needs only a small part of the normaliser's table."""

# It is not declared strict, since a strict function that has a CASE is never inlined.
_FUNCTION = sql.SQL(
    "CREATE OR REPLACE FUNCTION {}(text) RETURNS text "
    "LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN {}"
)
# `translate` goes through its whole table for each character, where this takes a dozen steps.
_FULL_NORMALISER = sql.SQL(
    """CREATE OR REPLACE FUNCTION store.normalise_any_script(text) RETURNS text
       LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $body$
       BEGIN
           RETURN (SELECT string_agg(coalesce({}::jsonb ->> written, written), '' ORDER BY place)
                   FROM string_to_table($1, NULL) WITH ORDINALITY AS characters(written, place));
       END $body$"""
)


def install_normaliser(connection: psycopg.Connection[Any]) -> None:
    connection.execute(_FULL_NORMALISER.format(json.dumps(key_table(), ensure_ascii=False)))
    functions = {
        "normalise": _normalised(),
        "fold_finals": _translated(_ARGUMENT, FINALS_TABLE),
        "levelled": _levelled(),
        "skeleton": _rewritten(_ARGUMENT, [(_MEDIAL_VAV_OR_YOD, "")]),
    }
    for name, expression in functions.items():
        connection.execute(_FUNCTION.format(sql.Identifier(name), expression))


def _normalised() -> sql.Composable:
    is_unusual = re.compile(_UNUSUAL_IN_HEBREW).match
    usual = {written: key for written, key in key_table().items() if not is_unusual(written)}
    # Listed first, the commonest characters are found at once.
    unchanged = {character: character for character in " " + ALPHABET}
    return sql.SQL("CASE WHEN $1 ~ {} THEN store.normalise_any_script($1) ELSE {} END").format(
        _UNUSUAL_IN_HEBREW, _translated(_ARGUMENT, unchanged | usual)
    )


def _levelled() -> sql.Composable:
    short_forms = json.dumps(SHORT_FORMS, ensure_ascii=False)
    in_full = sql.SQL("coalesce({}::jsonb ->> $1, $1)").format(short_forms)
    by_other_rules = sql.SQL("CASE WHEN $1 ~ '[^א-ת]' THEN {} ELSE $1 END").format(
        _rewritten(_translated(in_full, EXCHANGED_LETTERS), OTHER_LEVELLING)
    )
    return _rewritten(by_other_rules, LEVELLING)


def _translated(expression: sql.Composable, table: Mapping[str, str]) -> sql.Composable:
    for character, letters in table.items():
        if len(letters) > 1:
            expression = sql.SQL("replace({}, {}, {})").format(expression, character, letters)
    replaced = {character: letter for character, letter in table.items() if len(letter) == 1}
    dropped = [character for character, letters in table.items() if not letters]
    # `translate` drops the characters for which its last argument has no counterpart.
    old = "".join([*replaced, *dropped])
    new = "".join(replaced.values())
    return sql.SQL("translate({}, {}, {})").format(expression, old, new)


def _rewritten(expression: sql.Composable, rules: Sequence[Sequence[str]]) -> sql.Composable:
    rewrite = sql.SQL("regexp_replace({}, {}, {}, 'g')")
    for pattern, replacement in rules:
        expression = rewrite.format(expression, pattern, replacement)
    return expression
