"""`girsa refresh`."""

from typing import Annotated

import typer

from girsa.cli import options
lazy from girsa.analysis.refreshing import RefreshRequest
lazy from girsa.api import Girsa, selection
lazy from girsa.cli.display import tell
lazy from girsa.cli.following import follow


def refresh(
    collection: options.Collections = None,
    work: options.Works = None,
    witness: options.Witnesses = None,
    ranges: options.Ranges = None,
    analyzer: Annotated[
        list[str] | None, typer.Option(help="Only this analyzer's results. May be repeated.")
    ] = None,
    only_void: Annotated[
        bool, typer.Option("--only-void", help="Leave improvable results as they are.")
    ] = False,
    detach: options.Detach = False,
) -> None:
    """Renew the results that are void or improvable, each with the parameters that it had."""
    girsa = Girsa()
    chosen = selection(**options.selected(collection, work, witness, ranges))
    planned = girsa.start_refresh(
        RefreshRequest(chosen, analyzer or (), only_void), will_wait=not detach
    )
    for problem in planned.problems:
        tell(f"girsa: {problem}")
    if not (planned.run_ids or planned.problems):
        print("Nothing needs renewing.")
    if detach:
        for run_id in planned.run_ids:
            print(f"Started run {run_id}. Follow it with `girsa jobs watch {run_id}`.")
    elif planned.run_ids:
        follow(girsa, planned.run_ids, cancel_on_interrupt=True, here=planned.here)
    if planned.problems:
        raise typer.Exit(1)
