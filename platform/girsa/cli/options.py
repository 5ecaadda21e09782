"""Options that several commands share."""

from typing import Annotated, Any

import typer

from girsa.errors import GirsaError

Collections = Annotated[
    list[str] | None, typer.Option("--collection", help="A collection. May be repeated.")
]
Works = Annotated[
    list[str] | None,
    typer.Option("--work", help="A work, or one book or tractate. May be repeated."),
]
Witnesses = Annotated[
    list[str] | None, typer.Option("--witness", help="A siglum. May be repeated.")
]
Ranges = Annotated[
    list[str] | None,
    typer.Option("--range", help='Such as "Bava Metzia 2" or "Sir 10:19..11:10". May be repeated.'),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="A parameter. May be repeated."),
]
Detach = Annotated[
    bool, typer.Option("--detach", help="Return at once, and leave the run to the workers.")
]
Json = Annotated[bool, typer.Option("--json", help="Print an array of objects.")]
Limit = Annotated[int, typer.Option(min=1, help="The most rows to print.")]
Convention = Annotated[str, typer.Option(help="djd, leiden, geniza, maagarim or printed.")]
Author = Annotated[str | None, typer.Option(help="By default, your login.")]
Note = Annotated[str | None, typer.Option(help="A note on your decision.")]


def parameters(settings: list[str] | None) -> dict[str, str]:
    values = {}
    for setting in settings or ():
        name, equals, value = setting.partition("=")
        if not equals:
            raise GirsaError(f"--set takes NAME=VALUE, not {setting!r}")
        values[name.strip().replace("-", "_")] = value
    return values


def selected(
    collection: list[str] | None,
    work: list[str] | None,
    witness: list[str] | None,
    ranges: list[str] | None,
) -> dict[str, Any]:
    return {
        "collection": collection or (),
        "work": work or (),
        "witness": witness or (),
        "range": ranges or (),
    }
