"""`girsa model`, whose subcommands look after the models that are stored in the database."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from girsa.errors import GirsaError
from girsa_analyzers.train_options import report
lazy from girsa import Girsa
lazy from girsa.analysis import models
lazy from girsa.analysis.models import Model
lazy from girsa.cli.display import print_table
lazy from girsa.db.database import Database
lazy from girsa_training.storing import add_model, export_model

app = typer.Typer(help="List, add, choose, export and remove stored models.", no_args_is_help=True)

ModelName = Annotated[
    str, typer.Argument(help="A model's name, which means the newest of that name, or its number.")
]


@app.command("list")
def list_models() -> None:
    """List the models that were trained or added. The view `models` has their recipes and data."""
    with Database().connect() as connection:
        rows = [_row_of(model) for model in models.list_models(connection)]
    print_table(["number", "name", "kind", "in use", "MB", "stored", "held-out scores"], rows)


def _row_of(model: Model) -> list[object]:
    in_use = "yes" if model.in_use else ""
    megabytes = round(model.size / 1e6, 1)
    stored_at = f"{model.created_at.astimezone():%Y-%m-%d %H:%M}"
    scores = model.details.get("scores", {})
    listed_scores = ", ".join(f"{name}: {score}" for name, score in scores.items())
    return [model.id, model.name, model.kind, in_use, megabytes, stored_at, listed_scores]


@app.command()
def add(
    name: Annotated[str, typer.Argument(help="The name to store it under.")],
    source: Annotated[str, typer.Argument(help="A folder, or an encoder on the Hugging Face Hub.")],
) -> None:
    """Store a model, so that every worker has it."""
    report(add_model(Girsa(), name, source))


@app.command()
def use(
    name: ModelName,
    off: Annotated[bool, typer.Option("--off", help="Return to the built-in default.")] = False,
) -> None:
    """Make a model the default of its kind."""
    with Database().connect() as connection:
        model = models.named_model(connection, name)
        if model.kind == "tokenizer":
            raise GirsaError(
                "a tokenizer has no default; name it in `girsa train encoder --tokenizer`"
            )
        if not off:
            models.use_model(connection, model.kind, model.id)
            print(f"{model.name} is now the default {model.kind} model.")
            return
        if model.in_use:
            models.use_model(connection, model.kind, None)
        print(f"{model.name} is not the default {model.kind} model.")


@app.command()
def export(
    name: ModelName, folder: Annotated[Path, typer.Argument(help="A new or empty folder.")]
) -> None:
    """Write a model's files. An encoder, tokenizer or head becomes a Hugging Face folder."""
    model = export_model(Girsa(), name, folder)
    print(f"Wrote the {model.kind} model {name!r} to {folder}.")


@app.command()
def remove(
    name: ModelName, yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False
) -> None:
    """Delete a model. Results that were made with it stay."""
    with Database().connect() as connection:
        model = models.named_model(connection, name)
        if not yes and sys.stdin.isatty():
            typer.confirm(
                f"Delete the {model.kind} model {model.name!r} (number {model.id})?", abort=True
            )
        models.remove_model(connection, model)
        older = models.find_model(connection, model.name, model.kind)
    if older:
        print(f"Removed number {model.id}. The name {model.name!r} now means number {older.id}.")
        return
    print(f"Removed number {model.id}.")
    if model.in_use:
        print(f"It was the default {model.kind} model, so the built-in default returns.")
