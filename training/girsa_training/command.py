"""`girsa train`."""

from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from girsa.cli import options

app = typer.Typer(help="Train a model and store it in the database.", no_args_is_help=True)


@app.command()
def variants(
    tables: Annotated[
        list[Path] | None, typer.Argument(help="Tables with the columns word 1, word 2 and category.")
    ] = None,
    name: Annotated[str, typer.Option(help="The model's name.")] = "trained",
) -> None:
    """Retrain the variant classifier from labelled pairs and from reviews."""
    from girsa import Girsa
    from girsa_training.variants import train_variants

    counts = Counter(row.category for row in train_variants(Girsa(), tables or [], name))
    learned = ", ".join(f"{count:,} {category}" for category, count in counts.most_common())
    print(f"Stored the model {name!r}, from these distinct pairs: {learned}. `girsa run variants` now uses it.")


class StyleKind(StrEnum):
    girsa = "girsa"
    paper = "paper"
    morphology = "morphology"


@app.command()
def style(
    collection: options.Collections = None,
    kind: Annotated[StyleKind, typer.Option(help="Girsa's model, or one of the style paper's two.")] = StyleKind.girsa,
    name: Annotated[str, typer.Option(help="The model's name.")] = "trained",
) -> None:
    """Train a style model on the texts that were imported with a style class."""
    from girsa import Girsa
    from girsa_training.style import train_style

    sizes = train_style(Girsa(), collection or (), kind.value, name)
    learned = ", ".join(f"{count:,} {label}" for label, count in sizes.most_common())
    print(f"Stored the model {name!r}, from blocks of 50 words: {learned}. `girsa run style` now uses it.")
