"""`girsa train style`. Every start of `girsa` imports this, so what is slow to load waits."""

from enum import StrEnum
from typing import Annotated

import typer

from girsa.cli import options
from girsa_analyzers.train_options import HeadEncoder, HeadName, HeadSteps, report
lazy from girsa import Girsa
lazy from girsa.cli.display import tell
lazy from girsa_analyzers.style.training import train_style


class StyleKind(StrEnum):
    girsa = "girsa"
    paper = "paper"
    morphology = "morphology"


def train(
    collection: options.Collections = None,
    kind: Annotated[
        StyleKind, typer.Option(help="Girsa's model, or one of the style paper's two.")
    ] = StyleKind.girsa,
    name: HeadName = None,
    encoder: HeadEncoder = None,
    max_steps: HeadSteps = None,
) -> None:
    """Train a style model on the texts that were imported with a style class."""
    default_name = "style-head" if encoder else "style"
    model = train_style(
        Girsa(),
        collections=collection or (),
        kind=kind.value,
        name=name or default_name,
        encoder=encoder,
        steps=max_steps,
        tell=tell,
    )
    report(model, "blocks of 50 words", model.details["blocks"])
