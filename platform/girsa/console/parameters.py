"""Forms made from a plugin's parameters, and what comes back from them."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from fastapi import Depends, Request
from pydantic import BaseModel
from starlette.datastructures import FormData

from girsa.analysis.stored_results import WorkSet
from girsa.console.accounts import Account
from girsa.corpus.catalogue import Catalogue
from girsa.errors import Forbidden, GirsaError
from girsa.exports.tables import as_text
from girsa.text.conventions import convention_names

PARAMETER_PREFIX = "set."


class ParameterField(NamedTuple):
    name: str
    key: str
    """Its name in the form."""
    description: str
    default: str
    choices: list[str]
    required: bool
    is_json: bool


def fields(parameters: type[BaseModel]) -> list[ParameterField]:
    schema = parameters.model_json_schema()
    form_fields = []
    for name, described in schema["properties"].items():
        shape = described.get("anyOf", [described])[0]  # An optional one has null as its second.
        if "$ref" in shape:
            shape = schema["$defs"][shape["$ref"].rpartition("/")[2]]
        choices = [as_text(choice) for choice in shape.get("enum", ())]
        if shape.get("type") == "boolean":
            choices = ["true", "false"]
        field = ParameterField(
            name=name,
            key=PARAMETER_PREFIX + name,
            description=described.get("description", ""),
            default=as_text(described.get("default")),
            choices=choices,
            required=name in schema.get("required", ()),
            is_json=shape.get("type") in ("array", "object"),
        )
        form_fields.append(field)
    return form_fields


async def _form(request: Request) -> FormData:
    return await request.form()


Posted = Annotated[FormData, Depends(_form)]


def given(parameters: type[BaseModel], form: FormData) -> dict[str, Any]:
    """A field that is left empty, or at its default, is not set."""
    values: dict[str, Any] = {}
    for field in fields(parameters):
        text = str(form.get(field.key, "")).strip()
        if text in ("", field.default):
            continue
        try:
            values[field.name] = json.loads(text) if field.is_json else text
        except ValueError:
            raise GirsaError(f'{field.name} is written in JSON, such as ["a", "b"]') from None
    return values


def selected(form: FormData | Mapping[str, str]) -> dict[str, list[str]]:
    """Names are separated by semicolons, since they may have commas."""
    selection = {}
    for kind in ("collection", "work", "witness", "range"):
        names = [name.strip() for name in str(form.get(kind, "")).split(";")]
        selection[kind] = [name for name in names if name]
    return selection


def fields_of_set(
    catalogue: Catalogue, work_set: WorkSet, parameters: Mapping[str, Any]
) -> dict[str, str]:
    """Fills a form with a set's texts and these parameters, so that an export is of that set."""
    portion = work_set.portion
    books = [f"{work_set.work} {division}" for division in portion.extent.divisions]
    were_chosen = portion.collections or portion.sigla
    witnesses = portion.witnesses(catalogue) if were_chosen else []
    form = {
        "work": "; ".join(books) or work_set.work,
        "witness": "; ".join(witness.siglum for witness in witnesses),
        "range": "; ".join(portion.extent.ranges),
    }
    for name, parameter in parameters.items():
        if parameter is not None:
            form[PARAMETER_PREFIX + name] = as_text(parameter)
    return form


def check_encoder(parameters: Mapping[str, Any], account: Account) -> None:
    """A folder is on the server's disk, and a model on the Hub would be downloaded to it."""
    name = str(parameters.get("encoder", ""))
    if not account.may("admin") and ("/" in name or name.startswith((".", "~"))):
        raise Forbidden("only an admin may name an encoder that is not stored in the database")


def check_convention(name: str) -> None:
    """Any other name would be taken for a file on the server's disk."""
    if name not in convention_names():
        raise GirsaError(f"the convention is one of {', '.join(convention_names())}")
