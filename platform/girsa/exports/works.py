"""Writes one work to a file, through an export plugin."""

from collections.abc import Callable, Mapping, Sequence
from typing import IO, Any, cast

from girsa import plugins
from girsa.allocation import many_objects
from girsa.analysis.analyzer import Analyzer, with_parameters
from girsa.analysis.context import ready
from girsa.analysis.units import UNITS, Work
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.selection import Selection
from girsa.db.database import Database, snapshot
from girsa.errors import GirsaError
from girsa.exports.context import ExportContext
from girsa.exports.export import Export


def choose_format(what: str, format: str | None, ending: str) -> str:
    """The format that was asked for, or else that of the file's ending, or else the default."""
    formats: Sequence[str] = plugins.load("export", what).formats
    chosen = (format or ending or formats[0]).lower()
    if chosen in formats:
        return chosen
    # An export with one format takes any file ending, and its own name for that of the format.
    names_another_format = bool(format) and format != what
    if len(formats) == 1 and not names_another_format:
        return formats[0]
    raise GirsaError(
        f"{what} is written as {', '.join(formats)}, not {chosen}; choose with --format"
    )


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
    """Has the export named `what` write the one work of the selection."""
    export = _configured_export(what, parameters)
    work = _load_work(database, selection, export.also_selected())
    context = ExportContext(database, notice, work)
    # A plugin that has an attribute of this name for a purpose of its own keeps it.
    vars(export).setdefault("context", context)
    if isinstance(export, Analyzer):
        ready(export, context)
    else:
        export.prepare(context)
    export.write(work, format, file)


def _configured_export(name: str, parameters: Mapping[str, Any]) -> Export:
    export_class = plugins.load("export", name)
    if hasattr(export_class, "analyze") and not issubclass(export_class, Analyzer):
        # An export with `analyze` is written as an analyzer, and may count on `resolve` and `fit`.
        export_class = type(export_class.__name__, (export_class, Analyzer), {})
    return cast(Export, with_parameters(export_class, name, parameters))


def _load_work(database: Database, selection: Selection, also_selected: Sequence[str]) -> Work:
    with database.connect() as connection, snapshot(connection):
        scopes = selection.scopes(Catalogue(connection), also_selected)
        if len(scopes) != 1:
            raise GirsaError(
                f"an export is of one work, and the selection has {len(scopes)}; "
                "choose one with --work"
            )
        ((portion, scope),) = scopes.items()
        works = UNITS["work"].load(connection, [portion.work_id], scope)
    if not works:
        raise GirsaError("a newer file has withdrawn all the text of the selection")
    work: Work = works[0]
    work.extent = portion.extent
    return work
