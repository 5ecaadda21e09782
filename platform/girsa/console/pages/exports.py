"""Downloads through the export plugins."""

import io
from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, Request, Response

from girsa import plugins
from girsa.api import selection
from girsa.console import parameters
from girsa.console.parameters import Posted
from girsa.console.rendering import download, render
from girsa.console.site import Db, Here, Reader
from girsa.corpus.browsing.witnesses import selectable_names
from girsa.errors import GirsaError
from girsa.exports.works import choose_format, export_work

router = APIRouter(prefix="/export/{what}")


def _form(
    request: Request,
    db: Db,
    what: str,
    values: Mapping[str, Any],
    status: int = 200,
    error: str | None = None,
) -> Response:
    export_class = plugins.load("export", what)
    return render(
        request,
        "export",
        status,
        what=what,
        exports=list(plugins.installed("export")),
        summary=plugins.summary(export_class),
        fields=parameters.fields(export_class.Parameters),
        formats=export_class.formats,
        kept=dict(request.query_params),
        names=selectable_names(db),
        values=values,
        error=error,
    )


@router.get("")
def export_form(request: Request, db: Db, what: str) -> Response:
    return _form(request, db, what, values=request.query_params)


@router.post("")
def export(
    request: Request, site: Here, db: Db, account: Reader, what: str, form: Posted
) -> Response:
    selected = parameters.selected(form)
    given = parameters.given(plugins.load("export", what).Parameters, form)
    parameters.check_encoder(given, account)
    file = io.BytesIO()
    try:
        if "convention" in given:
            parameters.check_convention(given["convention"])
        format = choose_format(what, str(form.get("format", "")), "")
        texts = selection(**selected)
        export_work(site.girsa.database, what, format, texts, given, file, lambda notice: None)
    except GirsaError as error:
        return _form(request, db, what, form, 400, str(error))
    name = " ".join([*selected["work"][:1], *selected["witness"][:1], what])
    return download(file.getvalue(), f"{name}.{format}")
