"""`girsa train variants`."""

from pathlib import Path
from typing import Annotated

import typer

from girsa_analyzers.train_options import HeadEncoder, HeadName, HeadSteps, report


def train(
    tables: Annotated[
        list[Path] | None,
        typer.Argument(help="Tables with the columns word 1, word 2 and category."),
    ] = None,
    name: HeadName = None,
    encoder: HeadEncoder = None,
    max_steps: HeadSteps = None,
) -> None:
    """Retrain the variant classifier from labelled pairs and from reviews."""
    from girsa import Girsa
    from girsa.cli.display import tell
    from girsa_analyzers.variants.training import train_variants

    model = train_variants(
        Girsa(),
        tables or [],
        name or ("variants-head" if encoder else "variants"),
        encoder,
        max_steps,
        tell,
    )
    report(model, "distinct pairs", model.details["pairs"])
