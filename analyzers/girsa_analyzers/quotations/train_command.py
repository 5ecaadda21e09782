"""`girsa train quotations`."""

from pathlib import Path
from typing import Annotated

import typer

from girsa.cli import options
from girsa.errors import GirsaError
from girsa_analyzers.train_options import (
    HeadSteps,
    Shipped,
    refuse_with,
    report,
    report_refit,
    report_shipped,
)
lazy from girsa import Girsa
lazy from girsa.cli.display import tell
lazy from girsa_analyzers.quotations.network import SHIPPED_WEIGHTS
lazy from girsa_analyzers.quotations.refitting import refit_quotations, refit_shipped_weights
lazy from girsa_analyzers.quotations.training import train_quotations


def train(
    collection: options.Collections = None,
    hold_out: Annotated[
        list[str] | None, typer.Option(help="A work to test on. May be repeated.")
    ] = None,
    name: Annotated[
        str | None,
        typer.Option(help="The name to store it under. By default tagger or quotations-refit."),
    ] = None,
    encoder: Annotated[
        str | None,
        typer.Option(help="The encoder to fine-tune. By default the one in use, or else MsBERT."),
    ] = None,
    max_steps: HeadSteps = None,
    refit: Annotated[
        Path | None,
        typer.Option(
            metavar="TABLE",
            help="Instead, fit the network that scores matches, on a table of work, ref and verse.",
        ),
    ] = None,
    shipped: Shipped = False,
) -> None:
    """Fine-tune a tagger of citations, which finds those whose source is not in the database."""
    if refit is None:
        if shipped:
            raise GirsaError("--shipped needs --refit")
        _train_tagger(
            encoder or "default", collection or [], hold_out or [], name or "tagger", max_steps
        )
        return
    refuse_with(
        "--refit", {"--collection": collection, "--encoder": encoder, "--max-steps": max_steps}
    )
    if shipped:
        refuse_with("--shipped", {"--name": name, "--hold-out": hold_out})
        _refit_shipped(refit)
    else:
        _refit(refit, hold_out or [], name or "quotations-refit")


def _train_tagger(
    encoder: str, collections: list[str], hold_out: list[str], name: str, steps: int | None
) -> None:
    model = train_quotations(Girsa(), encoder, collections, hold_out, name, steps, tell)
    report(model, "windows of text", model.details["windows"])


def _refit(table: Path, hold_out: list[str], name: str) -> None:
    model = refit_quotations(Girsa(), table, hold_out, name, tell)
    report_refit(model, "pairs of passage and verse", model.details["pairs"])


def _refit_shipped(table: Path) -> None:
    report_shipped(refit_shipped_weights(Girsa(), table, tell), SHIPPED_WEIGHTS)
