"""`girsa jobs`."""

from typing import Annotated

import typer

from girsa.cli import options
lazy from girsa.analysis import runs
lazy from girsa.analysis.local_workers import LocalWorkers
lazy from girsa.analysis.runs import Run, failures, lineage, recent_runs
lazy from girsa.api import Girsa, RunAction
lazy from girsa.cli.display import print_table
lazy from girsa.cli.following import follow
lazy from girsa.db.database import Database

app = typer.Typer(help="List, watch, cancel, resume and retry runs.", invoke_without_command=True)

_COLUMNS = [
    "run",
    "analyzer",
    "state",
    "chunks",
    "failed",
    "results",
    "started",
    "selection",
    "note",
]

RunId = Annotated[int, typer.Argument(metavar="RUN", help="The run's number.")]


@app.callback()
def _list_by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_runs()


@app.command("list")
def list_runs(
    limit: Annotated[int, typer.Option(min=1, help="How many runs to list.")] = 20,
) -> None:
    """List the latest runs."""
    database = Database()
    with database.connect() as connection:
        LocalWorkers(database).ensure(connection)
        latest = recent_runs(connection, limit)
    print_table(_COLUMNS, map(_as_row, latest))


def _as_row(run: Run) -> list[object]:
    selected = [name for names in run.selection.values() for name in names]
    return [
        run.id,
        run.analyzer,
        run.state,
        f"{run.done}/{run.chunks}",
        run.failed,
        run.results,
        f"{run.created_at.astimezone():%Y-%m-%d %H:%M}",
        ", ".join(selected) or "everything",
        f"renews run {run.renewal_of}" if run.renewal_of else "",
    ]


@app.command()
def watch(run: RunId) -> None:
    """Follow a run until it ends. Ctrl-C leaves it running."""
    follow(Girsa(), [run], cancel_on_interrupt=False)


@app.command()
def errors(run: RunId) -> None:
    """Print the errors of a run's failed chunks in full."""
    with Database().connect() as connection:
        found = [
            error for each in lineage(connection, run) for error in failures(connection, each.id)
        ]
    print("\n\n".join(found) or f"No chunk of run {run} has failed.")


@app.command()
def cancel(run: RunId) -> None:
    """Start no more of a run's chunks. Results so far are kept."""
    with Database().connect() as connection:
        runs.cancel(connection, run)
        print(f"Run {run}: {runs.get_run(connection, run).state}.")


@app.command()
def resume(run: RunId, detach: options.Detach = False) -> None:
    """Go on with a run that was cancelled or lost its workers."""
    _go_on(run, detach, "resume")


@app.command()
def retry(run: RunId, detach: options.Detach = False) -> None:
    """Try a run's failed chunks again."""
    _go_on(run, detach, "retry")


def _go_on(run: int, detach: bool, action: RunAction) -> None:
    girsa = Girsa()
    girsa.steer(run, action)
    if not detach:
        follow(girsa, [run], cancel_on_interrupt=True)
