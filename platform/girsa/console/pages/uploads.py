"""Uploading a transcription: first a preview of how it reads, and then the import."""

import secrets
import shutil
import time
from collections import Counter
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile

from girsa import plugins
from girsa.console.parameters import Posted
from girsa.console.rendering import address, render, see_other
from girsa.console.site import LARGEST_UPLOAD, Db, Editor, Here, Site, names
from girsa.corpus.importing.sources import Allowed, read_entry
from girsa.corpus.importing.witnesses import KINDS, present_identity
from girsa.db.database import value
from girsa.errors import GirsaError, InputError, NeedsConsent
from girsa.readers.manifest import Entry
from girsa.text.conventions import convention_names

router = APIRouter()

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
_SHOWN, _KEPT_SECONDS = 12, 86400


def _page(request: Request, db: Db, status: int = 200, **values: object) -> Response:
    choices = {
        "convention": convention_names(),
        "format": list(plugins.installed("reader")),
        "kind": KINDS,
    }
    blank: dict[str, object] = {
        "fields": dict.fromkeys(_FIELDS, ""),
        "file": None,
        "previews": [],
        "ticked": (),
        "asks": None,
        "report": None,
    }
    return render(
        request,
        "upload",
        status,
        names=names(db),
        choices=choices,
        limit=LARGEST_UPLOAD >> 20,
        **blank | values,
    )


def _folder(site: Site, key: str) -> Path:
    if not key.isalnum():
        raise GirsaError("choose a file")
    return site.girsa.database.settings.home / "uploads" / key


def _keep(site: Site, upload: UploadFile) -> Path:
    """Until it is imported, or for a day."""
    folder = _folder(site, secrets.token_hex(16))
    folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    for old in folder.parent.iterdir():
        if old.stat().st_mtime < time.time() - _KEPT_SECONDS:
            shutil.rmtree(old, ignore_errors=True)
    given = "".join(
        filter(str.isprintable, (upload.filename or "").replace("\\", "/").rpartition("/")[2])
    )
    # A page of ALTO takes its siglum from its folder.
    name = Path(given.lstrip(".~")[-100:] or "upload")
    (folder / name.stem).mkdir(parents=True)
    with (path := folder / name.stem / name).open("wb") as file:
        shutil.copyfileobj(upload.file, file)
    return path


@router.get("/upload")
def upload_page(request: Request, db: Db, _: Editor) -> Response:
    return _page(request, db)


@router.post("/upload")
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
    if fields["convention"] not in ("", *convention_names()):
        raise GirsaError(f"the convention is one of {', '.join(convention_names())}")
    path = (
        _keep(site, file) if file and file.filename else next(_folder(site, key).glob("*/*"), None)
    )
    if path is None:
        raise GirsaError(
            "the upload has been imported already, or has expired; choose the file again"
        )
    entry, previews = Entry(path, **{name: text or None for name, text in fields.items()}), []
    previewed = repr([path.parents[1].name, *fields.values()])
    try:
        for document in read_entry(entry)[1]:
            words = [word for passage in document.passages for word in passage.words]
            counts = Counter[str](word.state for word in words) + Counter(
                deleted=sum(word.deleted for word in words), added=sum(word.added for word in words)
            )
            marked = [
                p
                for p in document.passages[3:]
                if any(word.marks or word.state != "extant" for word in p.words)
            ]
            within, siglum = present_identity(db, entry, document)
            previews.append(
                {
                    "work": within.work,
                    "siglum": siglum,
                    "known": value(
                        db,
                        "SELECT true FROM store.place WHERE (work, witness) = (%s, %s) LIMIT 1",
                        [within.work, siglum],
                    ),
                    "document": document,
                    "counts": counts,
                    "passages": (document.passages[:3] + marked)[:_SHOWN],
                }
            )
        # What is imported is what was previewed: with other settings or another file, the preview comes first.
        if previews and form.get("action") == "import" and form.get("previewed") == previewed:
            allowed = {name: name in form for name in Allowed._fields}
            with site.analysing:
                report = site.girsa.import_files(path, **allowed, **fields)  # type: ignore[arg-type]
            for error in report.errors:
                raise error
            shutil.rmtree(path.parents[1])
            text = address("/go", {"work": previews[0]["work"], "witness": previews[0]["siglum"]})
            if any(preview["known"] for preview in previews) or report.reviews.returned:
                return _page(request, db, report=report.lines(), text=text)
            return see_other(text)
    except InputError as error:
        cause = (
            error.cause.replace("Use --replace", "Tick “newer version”")
            .replace("use --discard-corrections", "tick “discard”")
            .replace("or --witness to import it as", "or name")
            .replace("--", "the field ")
        )
        message = f"in {InputError(cause, error.line, Path(path.name))}"
        return _page(
            request,
            db,
            400,
            fields=fields,
            file=path,
            previews=previews,
            error=message,
            ticked=form,
            asks=error.option if isinstance(error, NeedsConsent) else None,
            previewed=previewed,
        )
    return _page(request, db, fields=fields, file=path, previews=previews, previewed=previewed)
