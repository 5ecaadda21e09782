"""`girsa train`."""

from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from girsa.cli import options

if TYPE_CHECKING:
    from girsa.analysis.models import Model

app = typer.Typer(help="Train a model and store it in the database.", no_args_is_help=True)

Name = Annotated[str, typer.Option(help="The name to store it under.")]
HoldOut = Annotated[
    list[str] | None,
    typer.Option(help="A siglum, work or collection to test on, or none. May be repeated."),
]
HeadEncoder = Annotated[
    str | None, typer.Option(help="An encoder to fine-tune beside it: a name, a folder or default.")
]
HeadName = Annotated[
    str | None, typer.Option(help="By default the analyzer's, with -head if it has one.")
]
HeadSteps = Annotated[
    int | None, typer.Option(min=1, help="Steps of fine-tuning. By default, by the amount of text.")
]


def report(model: "Model", unit: str = "", counts: dict[str, int] | None = None) -> None:
    from girsa.cli.display import print_table

    if scores := model.details.get("scores"):
        print_table(
            ["held out", ""], sorted(scores.items(), key=lambda score: (len(score[0]), score[0]))
        )
    learned = ", ".join(f"{count:,} {label}" for label, count in Counter(counts).most_common())
    then = (
        "It is now the default"
        if model.in_use
        else f"`girsa model use {model.name}` makes it the default"
    )
    print(
        f"Stored the {model.kind} model {model.name!r}{f', from {unit}: {learned}' * bool(unit)}. {then}."
    )


@app.command()
def tokenizer(
    collection: options.Collections = None,
    hold_out: HoldOut = None,
    size: Annotated[int, typer.Option(min=100, help="The most tokens.")] = 128_000,
    name: Name = "tokenizer",
) -> None:
    """Train a WordPiece tokenizer that keeps abbreviations whole and has tokens for gaps."""
    from girsa import Girsa
    from girsa_training.encoder import train_and_store_tokenizer

    size = train_and_store_tokenizer(Girsa(), name, size, collection or (), hold_out or ())
    print(
        f"Stored the tokenizer {name!r}, of {size:,} tokens. `girsa train encoder --tokenizer {name}` uses it."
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
    from girsa import Girsa
    from girsa.cli.display import tell
    from girsa_analyzers.encoder.locating import absolute_if_folder
    from girsa_training.encoder import prepare_folder, train_encoder
    from girsa_training.pretraining.folder import Plan
    from girsa_training.pretraining.recipe import read_recipe

    whole = read_recipe(recipe, options.parameters(settings), continued=bool(start))
    plan = Plan(
        recipe=whole.shortened(max_steps or whole.steps),
        collections=sorted(collection or ()),
        late=sorted(late or ()),
        hold_out=sorted(hold_out or ()),
        start=start and absolute_if_folder(start),
        tokenizer=tokenizer,
    )
    if max_steps and max_steps > whole.steps:
        tell(
            f"The recipe has {whole.steps:,} steps. For more, raise those of its phases in a copy of it."
        )
    if prepare:
        prepare_folder(Girsa(), plan, prepare, tell)
        print(
            f"Run `python -m girsa_training.pretraining {prepare}`, then `girsa model add {name} {prepare}/model`."
        )
        return
    model = train_encoder(Girsa(), plan, name, processes, restart, tell)
    report(model)


@app.command()
def variants(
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
    from girsa_training.variants import train_variants

    model = train_variants(
        Girsa(),
        tables or [],
        name or ("variants-head" if encoder else "variants"),
        encoder,
        max_steps,
        tell,
    )
    report(model, "distinct pairs", model.details["pairs"])


class StyleKind(StrEnum):
    girsa = "girsa"
    paper = "paper"
    morphology = "morphology"


@app.command()
def style(
    collection: options.Collections = None,
    kind: Annotated[
        StyleKind, typer.Option(help="Girsa's model, or one of the style paper's two.")
    ] = StyleKind.girsa,
    name: HeadName = None,
    encoder: HeadEncoder = None,
    max_steps: HeadSteps = None,
) -> None:
    """Train a style model on the texts that were imported with a style class."""
    from girsa import Girsa
    from girsa.cli.display import tell
    from girsa_training.style import train_style

    model = train_style(
        Girsa(),
        collection or (),
        kind.value,
        name or ("style-head" if encoder else "style"),
        encoder,
        max_steps,
        tell,
    )
    report(model, "blocks of 50 words", model.details["blocks"])


@app.command()
def quotations(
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
    from girsa_training.quotations import train_quotations

    model = train_quotations(
        Girsa(), encoder, collection or (), hold_out or (), name, max_steps, tell
    )
    report(model, "windows of text", model.details["windows"])
