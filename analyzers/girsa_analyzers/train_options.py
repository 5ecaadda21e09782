"""What the subcommands of `girsa train` share."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from girsa.analysis.models import Model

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
