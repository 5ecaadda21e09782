"""Writes one work to a file, through an export plugin."""

from collections.abc import Callable, Mapping
from typing import IO, Any

from girsa import plugins
from girsa.allocation import many_objects
from girsa.analysis.analyzer import Export, with_parameters
from girsa.analysis.context import Context, ready
from girsa.analysis.units import UNITS
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.selection import Selection
from girsa.db.database import Database, snapshot
from girsa.errors import GirsaError


def choose_format(what: str, format: str | None, ending: str) -> str:
    formats = plugins.load("export", what).formats
    chosen = (format or ending or formats[0]).lower()
    if chosen in formats:
        return str(chosen)
    if len(formats) > 1 or (format and format != what):
        raise GirsaError(
            f"{what} is written as {', '.join(formats)}, not {chosen}; choose with --format"
        )
    return str(formats[0])


@many_objects()
def export_work(
    database: Database,
    what: str,
    format: str,
    selection: Selection,
    parameters: Mapping[str, Any],
    file: IO[bytes],
    notice: Callable[[str], None],
) -> None:
    export: Export = with_parameters(plugins.load("export", what), what, parameters)
    with database.connect() as connection, snapshot(connection):
        scopes = selection.scopes(Catalogue(connection), export.also_selected())
        if len(scopes) != 1:
            raise GirsaError(
                f"an export is of one work, and the selection has {len(scopes)}; choose one with --work"
            )
        ((portion, scope),) = scopes.items()
        if not (works := UNITS["work"].load(connection, [portion.work_id], scope)):
            raise GirsaError("a newer file has withdrawn all the text of the selection")
    work = works[0]
    work.extent = portion.extent
    ready(export, Context(database, notice))
    export.write(work, format, file)
