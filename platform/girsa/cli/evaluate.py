"""`girsa evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from girsa.cli import options
lazy from girsa.api import Girsa
lazy from girsa.cli.display import print_table, tell
lazy from girsa.exports.figures import draw
lazy from girsa.exports.tables import to_json


def evaluate(
    analyzer: Annotated[str, typer.Argument(help="The analyzer to measure.")],
    collection: options.Collections = None,
    work: options.Works = None,
    witness: options.Witnesses = None,
    ranges: options.Ranges = None,
    settings: options.Settings = None,
    gold: Annotated[Path | None, typer.Option(help="A table of right answers.")] = None,
    figures: Annotated[
        Path | None, typer.Option(help="A folder for pictures of the tables that have one.")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print the tables as JSON.")] = False,
) -> None:
    """Measure an analyzer on text that it has not seen, beside a baseline. Stores nothing."""
    selected = options.selected(collection, work, witness, ranges)
    reports = Girsa().evaluate(analyzer, options.parameters(settings), gold, **selected)
    if figures:
        for report in reports:
            if report.chart and report.rows:
                tell(f"Wrote {draw(report, figures)}.")
    if json:
        print(to_json([report._asdict() for report in reports]))
        return
    for report in reports:
        print(report.title)
        print_table(report.columns, report.rows)
        print()
