"""`girsa serve`."""

from contextlib import suppress
from typing import Annotated

import typer

lazy from girsa.api import Girsa
lazy from girsa.console import serving


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = 8750,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    url: Annotated[
        str | None, typer.Option(help="Share it, with accounts, at this address.")
    ] = None,
) -> None:
    """Open the web console."""
    with suppress(KeyboardInterrupt):
        serving.serve(Girsa(), host, port, url, lambda line: print(line, flush=True))
