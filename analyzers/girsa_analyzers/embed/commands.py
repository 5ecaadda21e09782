"""`girsa similar`."""

from typing import Annotated

import typer

from girsa.cli import options
lazy from girsa import Girsa
lazy from girsa.cli.display import print_records
lazy from girsa_analyzers.embed import calls


def similar(
    text: Annotated[str, typer.Argument(help="A passage.")],
    encoder: Annotated[
        str | None, typer.Option(help="As given to embed. By default, that of its last run.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(help="That of the passage. By default, told from it.")
    ] = None,
    collection: options.Collections = None,
    work: options.Works = None,
    witness: options.Witnesses = None,
    ranges: options.Ranges = None,
    limit: options.Limit = 10,
    json: options.Json = False,
) -> None:
    """Print the segments whose vectors are nearest to a passage's."""
    selected = options.selected(collection, work, witness, ranges)
    segments = calls.similar(Girsa(), text, limit, encoder, language, **selected)
    if_none = "The selection has no vectors; `girsa run embed` makes them."
    print_records(segments, json, if_none)
