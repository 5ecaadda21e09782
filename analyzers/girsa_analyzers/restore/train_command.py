"""`girsa train restore`."""

from typing import Annotated

import typer

from girsa.cli import options
from girsa.errors import GirsaError
from girsa_analyzers.train_options import HoldOut, report_stored
lazy from girsa import Girsa, Selection
lazy from girsa.cli.display import print_table, tell
lazy from girsa_analyzers.restore.model import SHIPPED_FOLDER
lazy from girsa_analyzers.restore.training.comparison import COMPARISON_COLUMNS, RefitComparison
lazy from girsa_analyzers.restore.training.shipped import ShippedRecipe, refit_shipped
lazy from girsa_analyzers.restore.training.user_model import DEFAULT_WORDS, train_restore


def train(
    collection: options.Collections = None,
    work: options.Works = None,
    witness: options.Witnesses = None,
    ranges: options.Ranges = None,
    hold_out: HoldOut = None,
    name: Annotated[
        str | None, typer.Option(help="The name to store it under. By default, restore.")
    ] = None,
    words: Annotated[
        int | None, typer.Option(min=1000, help="The most words to fit on. By default, 10,000.")
    ] = None,
    shipped: Annotated[
        bool,
        typer.Option("--shipped", help="For developers: overwrite the weights in the package."),
    ] = False,
) -> None:
    """Fit the ranking of restorations to your own witnesses. By default, to every manuscript."""
    if shipped:
        if any([collection, work, witness, ranges, hold_out, name, words]):
            raise GirsaError("--shipped takes no other option: shipped.toml lists its texts")
        _refit_shipped()
        return

    selection = Selection(collection or (), work or (), witness or (), ranges or ())
    training = train_restore(
        Girsa(),
        selection,
        hold_out=hold_out or (),
        name="restore" if name is None else name,
        words=words or DEFAULT_WORDS,
        tell=tell,
    )
    _print_comparisons(training.comparisons)
    if training.objection:
        print(f"It is not made the default: {training.objection}.")
    report_stored(training.model, "masked text", training.model.details["examples"])


def _refit_shipped() -> None:
    _print_comparisons(refit_shipped(Girsa(), ShippedRecipe.read(), SHIPPED_FOLDER, tell))
    print(f"Wrote the fitted weights to {SHIPPED_FOLDER}.")


def _print_comparisons(comparisons: list[RefitComparison]) -> None:
    rows = [row for comparison in comparisons for row in comparison.rows()]
    if rows:
        print_table(COMPARISON_COLUMNS, rows)
