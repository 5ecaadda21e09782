"""`girsa train`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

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
