"""Serves the console: for one user by a login link, or for many by accounts."""

import ipaddress
import secrets
import socket
from collections.abc import Callable
from urllib.parse import urlsplit

import uvicorn

from girsa.api import Girsa
from girsa.console.accounts import list_accounts
from girsa.console.application import application
from girsa.console.renewing import keep_workers
from girsa.console.site import Site
from girsa.errors import GirsaError

_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def serve(girsa: Girsa, host: str, port: int, url: str | None, tell: Callable[[str], None]) -> None:
    """With a `url` the site is shared, and has accounts in place of a login link."""
    with girsa.database.connect() as connection:
        has_admin = any(account.may("admin") for account in list_accounts(connection))
    if url:
        url = _as_browsers_send_it(url)
        if not has_admin:
            raise GirsaError(
                "a shared console needs an admin first: girsa user add NAME --role admin"
            )
    listener = _listen(host, port, is_shared=bool(url))
    if url:
        site = Site(girsa, url, link=None)
        tell(f"The console is at {url}")
    else:
        bracketed = f"[{host}]" if ":" in host else host
        _, port, *_ = listener.getsockname()
        site = Site(girsa, f"http://{bracketed}:{port}", link=secrets.token_urlsafe(32))
        link = f"{site.url}/login?token={site.link}"
        tell(f"Open the console with this link, which is its key: {link}")
    keep_workers(site)
    # The access log is off, since it would hold the login link and users' queries.
    config = uvicorn.Config(application(site), log_level="warning", access_log=False)
    uvicorn.Server(config).run([listener])


def _as_browsers_send_it(url: str) -> str:
    address = urlsplit(url.lower())
    if address.scheme not in _DEFAULT_PORTS or not address.hostname or address.path.strip("/"):
        raise GirsaError(
            "--url is the address that users type, such as https://girsa.example.org, "
            "without a path"
        )
    return f"{address.scheme}://{address.netloc.removesuffix(_DEFAULT_PORTS[address.scheme])}"


def _listen(host: str, port: int, is_shared: bool) -> socket.socket:
    family, *_, (ip, *_) = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    if not is_shared and not ipaddress.ip_address(ip).is_loopback:
        raise GirsaError(
            "to share the console, make accounts with `girsa user add`, "
            "and give its address with --url"
        )
    try:
        listener = socket.create_server((ip, port), family=family)
    except OSError as error:
        raise GirsaError(
            f"cannot listen on port {port}: {error.strerror}; choose another with --port"
        ) from None
    # Without this, each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
