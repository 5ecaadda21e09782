"""`girsa evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from girsa.cli import options


def evaluate(
    analyzer: Annotated[str, typer.Argument(help="The analyzer to measure.")],
    collection: options.Collections = None,
    work: options.Works = None,
    witness: options.Witnesses = None,
    settings: options.Settings = None,
    gold: Annotated[Path | None, typer.Option(help="A table of right answers.")] = None,
    json: Annotated[bool, typer.Option("--json", help="Print the tables as JSON.")] = False,
) -> None:
    """Measure an analyzer on text that it has not seen, beside a baseline. Stores nothing."""
    from girsa.api import Girsa
    from girsa.cli.display import print_table
    from girsa.exports.tables import to_json

    selected = options.selected(collection, work, witness)
    reports = Girsa().evaluate(analyzer, options.parameters(settings), gold, **selected)
    if json:
        print(to_json([report._asdict() for report in reports]))
        return
    for title, columns, rows in reports:
        print(title)
        print_table(columns, rows)
        print()
