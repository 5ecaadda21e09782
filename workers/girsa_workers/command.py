"""`girsa worker`, which runs a supervisor and its worker processes."""

from typing import Annotated

import typer

lazy from girsa.db.database import Database
lazy from girsa_workers.supervisor import InheritedLock, Supervisor


def worker(
    processes: Annotated[
        int | None, typer.Option(min=1, help="By default, one for each core, up to 8.")
    ] = None,
    until_idle: Annotated[
        bool, typer.Option("--until-idle", help="End when no run has work left.")
    ] = False,
    lock: Annotated[
        tuple[int, str] | None, typer.Option(hidden=True, help="A locked file: descriptor, name.")
    ] = None,
) -> None:
    """Work on runs, with one process for each core or GPU, until stopped."""
    inherited_lock = InheritedLock(*lock) if lock else None
    Supervisor(Database(), processes, until_idle, inherited_lock).run()
