"""`girsa language`."""

from typing import Annotated

import typer

from girsa.cli import options
lazy from girsa.api import Girsa


def language(
    code: Annotated[
        str, typer.Argument(help="he, arc, jrb or another code; auto tells it from the text again.")
    ],
    collection: options.Collections = None,
    work: options.Works = None,
    witness: options.Witnesses = None,
    ranges: options.Ranges = None,
    original: Annotated[
        bool, typer.Option("--original", help="State the language that the work was written in.")
    ] = False,
) -> None:
    """State the language of witnesses, or of a range of their passages."""
    selected = options.selected(collection, work, witness, ranges)
    passages = Girsa().set_language(code, original=original, **selected)
    counts = ", ".join(f"{language} {count:,}" for language, count in passages.items())
    print(f"The selection now has these passages in each language: {counts}.")
