"""Shows a run's progress until it ends, and then how it went."""

from collections.abc import Sequence
from textwrap import indent

import typer

from girsa.analysis import runs
from girsa.analysis.runs import Run
from girsa.analysis.watching import watch
from girsa.api import Girsa
from girsa.cli.display import progress_bars, tell
from girsa.db.database import Connection

_MOST_LINES = 8


def follow(
    girsa: Girsa, run_ids: Sequence[int], cancel_on_interrupt: bool, here: bool = False
) -> None:
    said: set[str] = set()
    with progress_bars() as bars:
        tasks = {}

        def show(lineage: list[Run]) -> None:
            for run in lineage:
                if run.id not in tasks:
                    tasks[run.id] = bars.add_task(
                        f"{run.analyzer} (run {run.id})", total=run.chunks
                    )
                bars.update(tasks[run.id], completed=run.done + run.failed)
                lines = list(run.notices)
                if (
                    bars.disable
                    and run.state == "running"
                    and (fifths := run.done * 5 // run.chunks)
                ):
                    lines.append(f"{run.analyzer} (run {run.id}): {fifths * 20}%")
                for line in lines:
                    if line not in said:
                        said.add(line)
                        tell(line)

        try:
            lineage = watch(girsa.workers, run_ids, show, here)
        except KeyboardInterrupt:
            if cancel_on_interrupt:
                with girsa.database.connect() as connection:
                    for run_id in run_ids:
                        runs.cancel(connection, run_id)
                for run_id in run_ids:
                    tell(f"Cancelled run {run_id}. `girsa jobs resume {run_id}` goes on from here.")
            raise
    with girsa.database.connect() as connection:
        for run in lineage:
            _report(connection, run)
    awaited = {earlier for run in lineage if run.state != "done" for earlier in run.after}
    if unfinished := [run for run in lineage if run.state != "done" and run.id not in awaited]:
        verb = "retry" if any(run.failed for run in lineage) else "resume"
        for run in unfinished:
            tell(f"`girsa jobs {verb} {run.id}` does what is left.")
        raise typer.Exit(1)


def _report(connection: Connection, run: Run) -> None:
    print(f"Run {run.id} of {run.analyzer}: {run.state}. {run.outcome}")
    for summary in runs.summaries(connection, run.id)[:_MOST_LINES]:
        print(indent(summary, "  "))
    reasons = list(runs.abstentions(connection, run.id).items())
    for reason, count in reasons[:_MOST_LINES]:
        print(f"  {count:,} unanswered: {reason}")
    if rest := sum(count for _, count in reasons[_MOST_LINES:]):
        print(f"  {rest:,} more, for other reasons.")
    if run.failed:
        tell(
            f"{run.failed} of {run.chunks} chunks failed. `girsa jobs errors {run.id}` has the details."
        )
        for error in runs.failures(connection, run.id)[:_MOST_LINES]:
            tell(f"  {error.splitlines()[-1] if error else ''}")
