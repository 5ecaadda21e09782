"""`girsa train`, with its subcommands for tokenizers and encoders.

An analyzer adds a subcommand of its own through an entry point.
"""

from pathlib import Path
from typing import Annotated

import typer

from girsa.cli import options
from girsa_analyzers.train_options import HoldOut, Name, report
lazy from girsa import Girsa
lazy from girsa.cli.display import tell
lazy from girsa_analyzers.encoder.locating import absolute_if_folder
lazy from girsa_training.encoder import prepare_folder, train_and_store_tokenizer, train_encoder
lazy from girsa_training.pretraining.folder import PretrainingPlan
lazy from girsa_training.pretraining.recipe import read_recipe

app = typer.Typer(help="Train a model and store it in the database.", no_args_is_help=True)


@app.command()
def tokenizer(
    collection: options.Collections = None,
    hold_out: HoldOut = None,
    size: Annotated[int, typer.Option(min=100, help="The most tokens.")] = 128_000,
    name: Name = "tokenizer",
) -> None:
    """Train a WordPiece tokenizer that keeps abbreviations whole and has tokens for gaps."""
    token_count = train_and_store_tokenizer(Girsa(), name, size, collection or (), hold_out or ())
    print(
        f"Stored the tokenizer {name!r}, of {token_count:,} tokens. "
        f"`girsa train encoder --tokenizer {name}` uses it."
    )


@app.command()
def encoder(
    collection: options.Collections = None,
    recipe: Annotated[str, typer.Option(help="small, paper, or a TOML file.")] = "small",
    name: Name = "encoder",
    start: Annotated[
        str | None, typer.Option("--from", help="An encoder to continue from.")
    ] = None,
    tokenizer: Annotated[
        str | None, typer.Option(help="A stored tokenizer. By default, one is trained.")
    ] = None,
    late: Annotated[
        list[str] | None, typer.Option(help="A collection of later texts, for phase 2 alone.")
    ] = None,
    hold_out: HoldOut = None,
    max_steps: Annotated[
        int | None, typer.Option(min=1, help="Shorten all phases to this many steps in all.")
    ] = None,
    settings: options.Settings = None,
    processes: Annotated[
        int | None, typer.Option(min=1, help="By default, one for each GPU.")
    ] = None,
    restart: Annotated[
        bool, typer.Option("--restart", help="Discard an unfinished run of this name.")
    ] = False,
    prepare: Annotated[
        Path | None, typer.Option(help="Only write a folder that another machine can train from.")
    ] = None,
) -> None:
    """Pretrain a masked language model. The same command resumes it after an interruption."""
    full_recipe = read_recipe(recipe, options.parameters(settings), continued=bool(start))
    plan = PretrainingPlan(
        recipe=full_recipe.shortened(max_steps or full_recipe.steps),
        collections=sorted(collection or ()),
        late=sorted(late or ()),
        hold_out=sorted(hold_out or ()),
        start=absolute_if_folder(start) if start else None,
        tokenizer=tokenizer,
    )
    if max_steps and max_steps > full_recipe.steps:
        tell(
            f"The recipe has {full_recipe.steps:,} steps. "
            "For more, raise those of its phases in a copy of it."
        )
    if prepare:
        prepare_folder(Girsa(), plan, prepare, tell)
        print(
            f"Run `python -m girsa_training.pretraining {prepare}`, "
            f"then `girsa model add {name} {prepare}/model`."
        )
    else:
        report(train_encoder(Girsa(), plan, name, processes, restart, tell))
