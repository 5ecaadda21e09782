"""`girsa export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from girsa.cli import options
from girsa.errors import GirsaError
lazy from girsa import plugins
lazy from girsa.api import Girsa, selection
lazy from girsa.cli.display import describe_plugin, tell
lazy from girsa.exports.works import choose_format, export_work


def export(
    what: Annotated[
        str | None, typer.Argument(help="Leave it out to list what can be exported.")
    ] = None,
    collection: options.Collections = None,
    work: options.Works = None,
    witness: options.Witnesses = None,
    ranges: options.Ranges = None,
    settings: options.Settings = None,
    format: Annotated[str | None, typer.Option(help="By default, the output's ending.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="By default, standard output.")
    ] = None,
) -> None:
    """Write a witness, or a synopsis, apparatus or tree of one work."""
    if what is None:
        for name in plugins.installed("export"):
            kind = plugins.load("export", name)
            describe_plugin(f"{name} ({', '.join(kind.formats)})", kind)
        return
    girsa = Girsa()
    parameters = options.parameters(settings)
    selected = options.selected(collection, work, witness, ranges)
    if output:
        girsa.export(what, output, parameters, format, **selected)
        tell(f"Wrote {output}.")
        return
    format = choose_format(what, format, "")
    if format in ("xlsx", "docx") and sys.stdout.isatty():
        raise GirsaError(f"{format} cannot be shown here; name a file with --output")
    export_work(
        girsa.database, what, format, selection(**selected), parameters, sys.stdout.buffer, tell
    )
