"""`girsa search`, `girsa identify` and `girsa similar`: three ways to ask where else a text occurs."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from girsa.cli import options

Json = Annotated[bool, typer.Option("--json", help="Print an array of objects.")]
Limit = Annotated[int, typer.Option(min=1, help="The most rows to print.")]


class Mode(StrEnum):
    words = "words"
    exact = "exact"
    wildcard = "wildcard"
    regex = "regex"
    fuzzy = "fuzzy"


def _print(rows: list[dict[str, Any]], json: bool, if_none: str) -> None:
    from girsa.cli.display import print_table, tell
    from girsa.exports.tables import to_json

    if json:
        print(to_json(rows))
    elif rows:
        print_table(list(rows[0]), (list(row.values()) for row in rows))
    if not rows:
        tell(if_none)


def search(
    query: Annotated[
        str, typer.Argument(help="A word or phrase. * stands for any letters, and ? for one.")
    ],
    mode: Annotated[
        Mode, typer.Option(help="words ignores spelling; fuzzy also allows one wrong letter.")
    ] = Mode.words,
    ink: Annotated[
        bool, typer.Option("--ink", help="Only words that are wholly on the page.")
    ] = False,
    restorations: Annotated[
        bool, typer.Option("--restorations", help="Wholly restored words too.")
    ] = False,
    collection: options.Collections = None,
    work: options.Works = None,
    witness: options.Witnesses = None,
    ranges: options.Ranges = None,
    context: Annotated[int, typer.Option(min=0, max=50, help="Words to show on each side.")] = 5,
    limit: Limit = 100,
    json: Json = False,
) -> None:
    """Print a concordance of a word or phrase."""
    from girsa.api import Girsa
    from girsa.cli.display import tell

    evidence = "ink" if ink else "restored" if restorations else "partial"
    found = Girsa().search(
        query,
        mode.value,
        evidence,
        limit + 1,
        context,
        **options.selected(collection, work, witness, ranges),
    )
    lines = [
        {name: row[name] for name in ("work", "witness", "ref", "position", "state")}
        | {"text": f"{row['before']} *{row['match']}* {row['after']}".strip()}
        for row in found
    ]
    _print((found if json else lines)[:limit], json, "Nothing found.")
    if len(found) > limit:
        tell(f"These are the first {limit}; --limit asks for more.")


def identify(
    text: Annotated[
        str, typer.Argument(help="A fragment, a file that has one, or - for standard input.")
    ],
    convention: Annotated[
        str, typer.Option(help="djd, leiden, geniza, maagarim or printed.")
    ] = "djd",
    collection: options.Collections = None,
    limit: Limit = 10,
    json: Json = False,
) -> None:
    """Say what work and place a fragment comes from, even where many of its letters are wrong."""
    from girsa.api import Girsa
    from girsa.readers import formats
    from girsa.readers.document import Options

    if os.path.isfile(text) or (text.isascii() and text.strip() not in ("", "-")):  # noqa: PTH113 - a long text is no valid path
        passages = formats.read(
            Path(text), formats.format_of(Path(text)) or "text", Options(convention)
        )[1][0].passages
        found = Girsa().identify_words(
            [word for passage in passages for word in passage.words], collection or ()
        )
    else:
        found = Girsa().identify(
            sys.stdin.read() if text == "-" else text, convention, collection or ()
        )
    _print(found[:limit], json, "No place in the corpus is more like it than chance would allow.")


def similar(
    text: Annotated[str, typer.Argument(help="A passage.")],
    encoder: Annotated[
        str | None, typer.Option(help="As given to embed. By default, that of its last run.")
    ] = None,
    collection: options.Collections = None,
    work: options.Works = None,
    witness: options.Witnesses = None,
    ranges: options.Ranges = None,
    limit: Limit = 10,
    json: Json = False,
) -> None:
    """Print the segments whose vectors are nearest to a passage's."""
    from girsa.api import Girsa

    found = Girsa().similar(
        text, limit, encoder, **options.selected(collection, work, witness, ranges)
    )
    _print(found, json, "The selection has no vectors; `girsa run embed` makes them.")
