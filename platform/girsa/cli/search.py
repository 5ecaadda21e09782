"""`girsa search`."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from girsa.cli import options
lazy from girsa.api import Girsa
lazy from girsa.cli.display import print_records, tell


class Mode(StrEnum):
    words = "words"
    exact = "exact"
    wildcard = "wildcard"
    regex = "regex"
    fuzzy = "fuzzy"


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
    limit: options.Limit = 100,
    json: options.Json = False,
) -> None:
    """Print a concordance of a word or phrase."""
    evidence = "partial"
    if ink:
        evidence = "ink"
    elif restorations:
        evidence = "restored"
    selected = options.selected(collection, work, witness, ranges)
    # One hit more than the limit shows whether there are more.
    hits = Girsa().search(query, mode.value, evidence, limit + 1, context, **selected)
    shown = hits[:limit] if json else [_as_line(hit) for hit in hits[:limit]]
    print_records(shown, json, if_none="Nothing found.")
    if len(hits) > limit:
        tell(f"These are the first {limit}; --limit asks for more.")


def _as_line(hit: dict[str, Any]) -> dict[str, Any]:
    line = {name: hit[name] for name in ("work", "witness", "ref", "position", "state")}
    line["text"] = f"{hit['before']} *{hit['match']}* {hit['after']}".strip()
    return line
