"""Forms made from a plugin's parameters, and what comes back from them."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from fastapi import Depends, HTTPException, Request
from starlette.datastructures import FormData

from girsa.analysis.analyzer import Analyzer
from girsa.console.accounts import Account
from girsa.exports.tables import as_text

_PREFIX = "set."


class Field(NamedTuple):
    name: str
    key: str
    description: str
    default: str
    choices: list[str]
    required: bool
    structured: bool


def summary(kind: type[Analyzer]) -> str:
    return (kind.__doc__ or "").strip().partition("\n")[0]


def fields(kind: type[Analyzer]) -> list[Field]:
    schema, found = kind.Parameters.model_json_schema(), []
    for name, own in schema["properties"].items():
        shape = own.get("anyOf", [own])[0]
        shape = schema["$defs"][shape["$ref"].rpartition("/")[2]] if "$ref" in shape else shape
        choices = (
            ["true", "false"]
            if shape.get("type") == "boolean"
            else [*map(as_text, shape.get("enum", ()))]
        )
        described = (
            own.get("description", ""),
            as_text(own.get("default")),
            choices,
            name in schema.get("required", ()),
        )
        found.append(
            Field(name, _PREFIX + name, *described, shape.get("type") in ("array", "object"))
        )
    return found


async def _form(request: Request) -> FormData:
    return await request.form()


Posted = Annotated[FormData, Depends(_form)]


def given(kind: type[Analyzer], form: FormData) -> dict[str, Any]:
    """A field that is left empty, or at its default, is not set."""
    values: dict[str, Any] = {}
    for field in fields(kind):
        if (text := str(form.get(field.key, "")).strip()) not in ("", field.default):
            try:
                values[field.name] = json.loads(text) if field.structured else text
            except ValueError:
                raise HTTPException(
                    400, f'{field.name} is written in JSON, such as ["a", "b"]'
                ) from None
    return values


def selected(form: FormData | Mapping[str, str]) -> dict[str, list[str]]:
    """Names are separated by semicolons, since they may have commas."""
    kinds = ("collection", "work", "witness", "range")
    return {
        kind: [name.strip() for name in str(form.get(kind, "")).split(";") if name.strip()]
        for kind in kinds
    }


def check_encoder(parameters: Mapping[str, Any], account: Account) -> None:
    """A folder is on the server's disk, and a model on the Hub would be downloaded to it."""
    name = str(parameters.get("encoder", ""))
    if not account.may("admin") and ("/" in name or name.startswith((".", "~"))):
        raise HTTPException(
            403, "only an admin may name an encoder that is not stored in the database"
        )
