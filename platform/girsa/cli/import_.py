"""`girsa import`."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from girsa.errors import WouldWithdraw
lazy from girsa.api import Girsa
lazy from girsa.cli.display import progress_bars, tell
lazy from girsa.corpus.importing.entries import ImportReport

_SECONDS_BETWEEN_LINES = 5
DiscardCorrections = Annotated[
    bool,
    typer.Option(
        "--discard-corrections", help="Changed passages replace corrections made in the console."
    ),
]
Yes = Annotated[
    bool, typer.Option("--yes", help="Do not ask before a newer file withdraws many passages.")
]
Progress = Callable[[int, int, Path], None]
Consent = Callable[[WouldWithdraw], bool]


def import_files(
    paths: Annotated[list[Path] | None, typer.Argument(help="Files or folders.")] = None,
    manifest: Annotated[
        Path | None, typer.Option(help="A table that lists files and what each one is.")
    ] = None,
    collection: Annotated[str | None, typer.Option(help="The collection to put them in.")] = None,
    work: Annotated[str | None, typer.Option(help="The work, if the file does not say.")] = None,
    witness: Annotated[
        str | None, typer.Option(help="The siglum. By default, the file's name.")
    ] = None,
    convention: Annotated[
        str | None, typer.Option(help="djd, leiden, geniza, maagarim, printed or a TOML file.")
    ] = None,
    format: Annotated[str | None, typer.Option(help="By default, told from the file.")] = None,
    kind: Annotated[str | None, typer.Option(help="manuscript or edition.")] = None,
    language: Annotated[
        str | None,
        typer.Option(help="he, arc, jrb or another code. By default, told from the text."),
    ] = None,
    style_class: Annotated[
        str | None, typer.Option(help="The class that style models learn it as, or none.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(help="The encoding of text that is not UTF-8.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="The file is a newer version of another.")
    ] = False,
    discard_corrections: DiscardCorrections = False,
    yes: Yes = False,
) -> None:
    """Import transcriptions. Good witnesses go in, and bad files are listed."""
    import_with_progress(
        lambda progress, consent: Girsa().import_files(
            *paths or (),
            manifest=manifest,
            replace=replace,
            discard_corrections=discard_corrections,
            withdraw=yes or consent,
            progress=progress,
            collection=collection,
            work=work,
            witness=witness,
            convention=convention,
            format=format,
            kind=kind,
            language=language,
            style_class=style_class,
            encoding=encoding,
        )
    )


def import_with_progress(work: Callable[[Progress, Consent], ImportReport]) -> None:
    with progress_bars() as bars:
        task = bars.add_task("Importing", total=None)
        last_line = time.monotonic()

        def progress(done: int, total: int, path: Path) -> None:
            nonlocal last_line
            bars.update(task, completed=done, total=total, description=f"{path.name:30.30}")
            if bars.disable and time.monotonic() > last_line + _SECONDS_BETWEEN_LINES:
                last_line = time.monotonic()
                tell(f"{done} of {total} files")

        def consent(question: WouldWithdraw) -> bool:
            bars.stop()
            try:
                return typer.confirm(f"{question}. Go on?", err=True)
            except typer.Abort:  # There is nobody to ask.
                tell("")
                return False
            finally:
                bars.start()

        report = work(progress, consent)
    for line in report.lines():
        print(line)
    if report.reviews.outdated:
        print("The view reviews lists the outdated ones. They stand again if their words return.")
    for error in report.errors:
        advice = (
            ". Nothing of it was imported; --yes allows it"
            if isinstance(error, WouldWithdraw)
            else ""
        )
        tell(f"girsa: {error}{advice}")
    if report.errors:
        raise typer.Exit(1)
