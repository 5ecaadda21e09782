"""Uploading a transcription: first a preview of how it reads, and then the import."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response, UploadFile

from girsa import plugins
from girsa.console import parameters
from girsa.console.parameters import Posted
from girsa.console.rendering import address, render, see_other
from girsa.console.site import LARGEST_UPLOAD, MEGABYTE, Db, Editor, Here
from girsa.console.uploaded import UploadedFiles
from girsa.corpus.browsing.previews import WitnessPreview, preview_entry
from girsa.corpus.browsing.witnesses import selectable_names
from girsa.corpus.importing import refusals
from girsa.corpus.importing.entries import ImportReport
from girsa.corpus.importing.refusals import RefusedFile
from girsa.corpus.importing.sources import Allowed
from girsa.corpus.importing.witnesses import KINDS
from girsa.errors import InputError, NeedsConsent
from girsa.readers.manifest import Entry
from girsa.text.conventions import convention_names

router = APIRouter(prefix="/upload")

_FIELDS = (
    "collection",
    "work",
    "witness",
    "convention",
    "format",
    "kind",
    "encoding",
    "style_class",
    "licence",
    "credit",
)
_ADVICE = {
    refusals.WouldReplace: ". Tick “newer version” if it is one of that file, "
    "or name another witness",
    refusals.LacksCorrections: ". Put the corrections into it, or tick “discard”",
    refusals.NoSuchWitnessInFile: "; name one of them, or none",
    refusals.SecondFolderOfPages: "; name this one's witness",
}


def _page(request: Request, db: Db, status: int = 200, **values: Any) -> Response:
    blank: dict[str, Any] = {
        "fields": dict.fromkeys(_FIELDS, ""),
        "file": None,
        "previews": [],
        "notes": [],
        "ticked": (),
        "asks": None,
        "report": None,
    }
    choices = {
        "convention": convention_names(),
        "format": list(plugins.installed("reader")),
        "kind": KINDS,
    }
    return render(
        request,
        "upload",
        status,
        names=selectable_names(db),
        choices=choices,
        limit=LARGEST_UPLOAD // MEGABYTE,
        **blank | values,
    )


@router.get("")
def upload_page(request: Request, db: Db, _: Editor) -> Response:
    return _page(request, db)


@router.post("")
def upload(
    request: Request,
    site: Here,
    db: Db,
    _: Editor,
    form: Posted,
    file: UploadFile | None = None,
    key: Annotated[str, Form()] = "",
) -> Response:
    fields = {name: str(form.get(name, "")).strip() for name in _FIELDS}
    if fields["convention"]:
        parameters.check_convention(fields["convention"])
    uploads = UploadedFiles(site.girsa.database.settings.home)
    if file and file.filename:
        key = uploads.keep(file.filename, file.file)
    path = uploads.path_of(key)

    # What is imported is what was previewed. With other settings, a new preview comes first.
    previewed = repr([key, *fields.values()])
    is_confirmed = form.get("action") == "import" and form.get("previewed") == previewed
    shown: dict[str, Any] = {"fields": fields, "file": path, "key": key, "previewed": previewed}
    try:
        entry = Entry(path, **{name: text or None for name, text in fields.items()})
        shown["previews"], shown["notes"] = preview_entry(db, entry)
        if not (is_confirmed and shown["previews"]):
            return _page(request, db, **shown)
        report = _import(site, path, fields, form)
    except InputError as error:
        asks = error.option if isinstance(error, NeedsConsent) else None
        message = _in_the_forms_words(error, path)
        return _page(request, db, 400, error=message, ticked=form, asks=asks, **shown)
    uploads.discard(key)
    return _outcome(request, db, shown["previews"], report)


def _import(site: Here, path: Path, fields: dict[str, str], form: Posted) -> ImportReport:
    arguments: dict[str, Any] = {name: name in form for name in Allowed._fields}
    arguments.update(fields)
    with site.analysing:
        report = site.girsa.import_files(path, **arguments)
    if report.errors:
        raise report.errors[0]
    return report


def _outcome(
    request: Request, db: Db, previews: Sequence[WitnessPreview], report: ImportReport
) -> Response:
    """A new witness that was read whole opens at once. Otherwise the report comes first."""
    text = address("/go", {"work": previews[0].work, "witness": previews[0].siglum})
    if any(preview.known for preview in previews) or report.reviews.returned or report.notes:
        return _page(request, db, report=report.lines(), text=text)
    return see_other(text)


def _in_the_forms_words(error: InputError, path: Path) -> str:
    """The importer's advice names options of the command, which here are fields and boxes."""
    if isinstance(error, RefusedFile):
        cause = error.problem + _ADVICE.get(type(error), "")
    else:
        cause = error.cause.replace("--", "the field ")
    return f"in {InputError(cause, error.line, Path(path.name))}"
