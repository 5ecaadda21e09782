"""`girsa train variants`."""

from pathlib import Path
from typing import Annotated

import typer

from girsa.errors import GirsaError
from girsa_analyzers.train_options import (
    HeadEncoder,
    HeadSteps,
    Shipped,
    refuse_with,
    report,
    report_refit,
    report_shipped,
)
lazy from girsa import Girsa
lazy from girsa.cli.display import tell
lazy from girsa_analyzers.variants.model import SHIPPED_WEIGHTS
lazy from girsa_analyzers.variants.refitting import refit_shipped_weights, refit_variants
lazy from girsa_analyzers.variants.training import train_variants


def train(
    tables: Annotated[
        list[Path] | None,
        typer.Argument(help="Tables with the columns word 1, word 2 and category."),
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="By default variants, variants-head or variants-refit.")
    ] = None,
    encoder: HeadEncoder = None,
    max_steps: HeadSteps = None,
    refit: Annotated[
        bool,
        typer.Option("--refit", help="Fit a new network, instead of adjusting the shipped one."),
    ] = False,
    shipped: Shipped = False,
) -> None:
    """Retrain the variant classifier from labelled pairs and from reviews."""
    if shipped and not refit:
        raise GirsaError("--shipped needs --refit")
    if refit:
        refuse_with("--refit", {"--encoder": encoder, "--max-steps": max_steps})
    if shipped:
        refuse_with("--shipped", {"--name": name})
        _refit_shipped(tables or [])
    elif refit:
        _refit(tables or [], name or "variants-refit")
    else:
        default_name = "variants-head" if encoder else "variants"
        _adjust(tables or [], name or default_name, encoder, max_steps)


def _adjust(tables: list[Path], name: str, encoder: str | None, steps: int | None) -> None:
    model = train_variants(Girsa(), tables, name, encoder, steps, tell)
    report(model, "distinct pairs", model.details["pairs"])


def _refit(tables: list[Path], name: str) -> None:
    model = refit_variants(Girsa(), tables, name, tell)
    report_refit(model, "distinct pairs", model.details["pairs"])


def _refit_shipped(tables: list[Path]) -> None:
    report_shipped(refit_shipped_weights(Girsa(), tables, tell), SHIPPED_WEIGHTS)
