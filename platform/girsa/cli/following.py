"""Shows a run's progress until it ends, and then how it went."""

from collections.abc import Sequence
from textwrap import indent

import typer
from rich.progress import Progress, TaskID

from girsa.analysis import runs
from girsa.analysis.runs import Run
from girsa.analysis.watching import watch
from girsa.api import Girsa
from girsa.cli.display import progress_bars, tell
from girsa.db.database import Connection

_MOST_LINES = 8


class _RunBars:
    """A bar for each run. Without a terminal, a line at each fifth of the way."""

    def __init__(self, bars: Progress) -> None:
        self._bars = bars
        self._tasks: dict[int, TaskID] = {}
        self._said: set[str] = set()

    def show(self, lineage: list[Run]) -> None:
        for run in lineage:
            name = f"{run.analyzer} (run {run.id})"
            if run.id not in self._tasks:
                self._tasks[run.id] = self._bars.add_task(name, total=run.chunks)
            self._bars.update(self._tasks[run.id], completed=run.done + run.failed)
            for notice in run.notices:
                self._tell_once(notice)
            if self._bars.disable and run.state == "running":
                fifths = run.done * 5 // run.chunks
                if fifths:
                    self._tell_once(f"{name}: {fifths * 20}%")

    def _tell_once(self, line: str) -> None:
        if line not in self._said:
            self._said.add(line)
            tell(line)


def follow(
    girsa: Girsa, run_ids: Sequence[int], cancel_on_interrupt: bool, here: bool = False
) -> None:
    """Ends the command with status 1 unless every run is done."""
    with progress_bars() as bars:
        try:
            lineage = watch(girsa.workers, run_ids, _RunBars(bars).show, here)
        except KeyboardInterrupt:
            if cancel_on_interrupt:
                _cancel(girsa, run_ids)
            raise
    with girsa.database.connect() as connection:
        for run in lineage:
            _report(connection, run)

    unfinished = [run for run in lineage if run.state != "done"]
    if not unfinished:
        return
    # Going on with a run goes on with those that it waits for too.
    awaited = {earlier for run in unfinished for earlier in run.after}
    verb = "retry" if any(run.failed for run in lineage) else "resume"
    for run in unfinished:
        if run.id not in awaited:
            tell(f"`girsa jobs {verb} {run.id}` does what is left.")
    raise typer.Exit(1)


def _cancel(girsa: Girsa, run_ids: Sequence[int]) -> None:
    for run_id in run_ids:
        girsa.steer(run_id, "cancel")
        tell(f"Cancelled run {run_id}. `girsa jobs resume {run_id}` goes on from here.")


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
            f"{run.failed} of {run.chunks} chunks failed. "
            f"`girsa jobs errors {run.id}` has the details."
        )
        for error in runs.failures(connection, run.id)[:_MOST_LINES]:
            tell(f"  {error.splitlines()[-1] if error else ''}")
