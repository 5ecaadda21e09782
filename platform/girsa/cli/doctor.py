"""`girsa doctor`."""

import typer

lazy from girsa.diagnosis import diagnose
lazy from girsa.settings import Settings


def doctor() -> None:
    """Check this machine, the database, the broker and the workers, and name what is wrong."""
    is_well = True
    for subject, good, detail in diagnose(Settings()):
        print(f"{'ok' if good else 'WRONG':5}  {subject}: {detail}", flush=True)
        is_well = is_well and good
    if not is_well:
        raise typer.Exit(1)
