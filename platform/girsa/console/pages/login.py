"""Logging in and out, one's own account, and the administration of accounts."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from girsa.console import accounts
from girsa.console.guard import is_link
from girsa.console.lockout import try_password
from girsa.console.rendering import render, see_other
from girsa.console.site import Admin, Db, Here, Reader, Site
from girsa.errors import GirsaError

router = APIRouter()
Text = Annotated[str, Form()]

_SECONDS_IN_A_DAY = 24 * 60 * 60


def _entering(site: Site, token: str, path: str) -> Response:
    response = see_other(path)
    response.set_cookie(
        site.cookie,
        token,
        max_age=accounts.SESSION_DAYS * _SECONDS_IN_A_DAY,
        secure=site.url.startswith("https:"),
        httponly=True,
        samesite="lax",
    )
    return response


@router.get("/login")
def login_page(request: Request, site: Here, token: str = "") -> Response:
    if is_link(site, token):
        return _entering(site, token, "/")
    error = "that link is from an earlier start of the console" if token else None
    return render(request, "login", 403 if token else 200, by_link=bool(site.link), error=error)


@router.post("/login")
def login(
    request: Request, site: Here, db: Db, name: Text, password: Text, next: str = "/"
) -> Response:
    name = name.strip()
    if not try_password(db, name, password):
        return render(
            request,
            "login",
            403,
            by_link=bool(site.link),
            error="the name or the password is wrong",
        )
    return _entering(site, accounts.open_session(db, name), next)


@router.post("/logout")
def logout(request: Request, site: Here, db: Db) -> Response:
    accounts.close_session(db, request.state.session)
    response = see_other("/login")
    response.delete_cookie(site.cookie)
    return response


@router.get("/account")
def own_account(request: Request, site: Here, db: Db, account: Reader) -> Response:
    others = accounts.list_accounts(db) if account.may("admin") else []
    return _account_page(request, site, others, None)


def _account_page(
    request: Request, site: Site, others: list[accounts.Account], token: str | None
) -> Response:
    by_link = is_link(site, request.state.session)
    paths = request.app.openapi()["paths"]
    return render(
        request,
        "account",
        others=others,
        roles=accounts.ROLES,
        token=token,
        by_link=by_link,
        paths=paths,
    )


@router.post("/account/token")
def new_token(request: Request, site: Here, db: Db, account: Reader) -> Response:
    token = site.link
    if not is_link(site, request.state.session):
        token = accounts.open_session(db, account.name, for_api=True)
    return _account_page(request, site, [], token)


@router.post("/account/password")
def change_password(site: Here, db: Db, account: Reader, old: Text, new: Text) -> Response:
    if not try_password(db, account.name, old):
        raise GirsaError("the present password is wrong")
    accounts.change_account(db, account.name, password=new)
    return _entering(site, accounts.open_session(db, account.name), "/account")


@router.post("/accounts")
def administer(
    db: Db, admin: Admin, action: Text, name: Text, role: Text, password: Text = ""
) -> Response:
    if action == "add":
        accounts.add_account(db, name, role, password)
    elif name == admin.name and (action == "remove" or role != "admin"):
        raise GirsaError("an admin cannot remove or demote their own account; another admin can")
    elif action == "remove":
        accounts.remove_account(db, name)
    else:
        accounts.change_account(db, name, role, password or None)
    return see_other("/account")
