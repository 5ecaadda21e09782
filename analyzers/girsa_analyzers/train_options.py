"""The options and the closing report that the subcommands of `girsa train` share.

This module is imported whenever `girsa` starts, so it imports nothing heavy.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated

import typer

from girsa.errors import GirsaError
lazy from girsa.analysis.models import Model
lazy from girsa.cli.display import print_table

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
Shipped = Annotated[
    bool,
    typer.Option(
        "--shipped", help="For developers: with --refit, overwrite the weights in the package."
    ),
]


def refuse_with(option: str, others: Mapping[str, object]) -> None:
    """Refuses those of the other options that were given, which would be silently ignored."""
    given = [name for name, value in others.items() if value]
    if given:
        raise GirsaError(f"{' and '.join(given)} cannot be used with {option}")


def report(model: Model, unit: str = "", counts: dict[str, int] | None = None) -> None:
    print_scores(model.details.get("scores", {}))
    report_stored(model, unit, counts)


def report_stored(model: Model, unit: str, counts: dict[str, int] | None) -> None:
    """`counts` are its examples by kind, and `unit` says what they are."""
    stored = f"Stored the {model.kind} model {model.name!r}"
    if unit:
        examples = [f"{count:,} {kind}" for kind, count in Counter(counts).most_common()]
        stored += f", from {unit}: {', '.join(examples)}"
    if model.in_use:
        print(f"{stored}. It is now the default.")
    else:
        print(f"{stored}. `girsa model use {model.name}` makes it the default.")


def report_refit(model: Model, unit: str, counts: dict[str, int]) -> None:
    """A refitted network may be worse than the shipped one, so this also shows the way back."""
    report(model, unit, counts)
    print(f"`girsa model use {model.name} --off` returns to the shipped weights.")


def report_shipped(scores: Mapping[str, object], weights_file: object) -> None:
    print_scores(scores)
    print(f"Wrote {weights_file}. Raise the analyzer's version, so that results are renewed.")


def print_scores(scores: Mapping[str, object]) -> None:
    """In the order in which PostgreSQL keeps them: short names first."""
    if scores:
        names = sorted(scores, key=lambda name: (len(name), name))
        print_table(["held out", ""], [(name, scores[name]) for name in names])
