"""Downloads through the export plugins."""

import io

from fastapi import APIRouter, Request, Response

from girsa import plugins
from girsa.api import selection
from girsa.console import parameters
from girsa.console.parameters import Posted
from girsa.console.rendering import download, render
from girsa.console.site import Db, Here, Reader, names
from girsa.errors import GirsaError
from girsa.exports.works import choose_format, export_work
from girsa.text.conventions import convention_names

router = APIRouter(prefix="/export/{what}")


def _form(request: Request, db: Db, what: str, status: int = 200, **values: object) -> Response:
    kind = plugins.load("export", what)
    described = {
        "what": what,
        "summary": parameters.summary(kind),
        "fields": parameters.fields(kind),
        "formats": kind.formats,
        "kept": dict(request.query_params),
    }
    return render(
        request,
        "export",
        status,
        exports=list(plugins.installed("export")),
        names=names(db),
        **described | values,
    )


@router.get("")
def export_form(request: Request, db: Db, what: str) -> Response:
    return _form(request, db, what, values=request.query_params)


@router.post("")
def export(
    request: Request, site: Here, db: Db, account: Reader, what: str, form: Posted
) -> Response:
    chosen, given, file = (
        parameters.selected(form),
        parameters.given(plugins.load("export", what), form),
        io.BytesIO(),
    )
    parameters.check_encoder(given, account)
    try:
        if given.get("convention", "djd") not in convention_names():
            raise GirsaError(f"the convention is one of {', '.join(convention_names())}")
        format = choose_format(what, str(form.get("format", "")), "")
        export_work(
            site.girsa.database, what, format, selection(**chosen), given, file, lambda notice: None
        )
    except GirsaError as error:
        return _form(request, db, what, 400, values=form, error=str(error))
    return download(
        file.getvalue(), f"{' '.join([*chosen['work'][:1], *chosen['witness'][:1], what])}.{format}"
    )
