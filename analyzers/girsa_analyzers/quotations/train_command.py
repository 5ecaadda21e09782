"""`girsa train quotations`."""

from typing import Annotated

import typer

from girsa.cli import options
from girsa_analyzers.train_options import HeadSteps, Name, report


def train(
    collection: options.Collections = None,
    hold_out: Annotated[
        list[str] | None, typer.Option(help="A work to test on. May be repeated.")
    ] = None,
    name: Name = "tagger",
    encoder: Annotated[
        str,
        typer.Option(help="The encoder to fine-tune. By default the one in use, or else MsBERT."),
    ] = "default",
    max_steps: HeadSteps = None,
) -> None:
    """Fine-tune a tagger of citations, which finds those whose source is not in the database."""
    from girsa import Girsa
    from girsa.cli.display import tell
    from girsa_analyzers.quotations.training import train_quotations

    model = train_quotations(
        Girsa(), encoder, collection or (), hold_out or (), name, max_steps, tell
    )
    report(model, "windows of text", model.details["windows"])
