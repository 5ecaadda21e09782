"""`girsa fetch`."""

from typing import Annotated

import typer

from girsa.cli.import_ import DiscardCorrections, Yes, import_with_progress
lazy from girsa.api import Girsa
lazy from girsa.cli.display import tell
lazy from girsa.corpus.importing import fetching, public_collections
lazy from girsa.corpus.importing.sources import Allowed


def fetch(
    name: Annotated[
        str | None, typer.Argument(help="Leave it out to list the collections.")
    ] = None,
    title: Annotated[
        list[str] | None, typer.Option(help="A title in Sefaria. May be repeated.")
    ] = None,
    category: Annotated[
        list[str] | None, typer.Option(help="A category in Sefaria, such as Talmud/Bavli.")
    ] = None,
    version: Annotated[
        str | None, typer.Option(help="Sefaria's title of a version. By default, the merged one.")
    ] = None,
    collection: Annotated[
        str | None, typer.Option(help="The collection to put it in. By default, its name.")
    ] = None,
    mirror: Annotated[
        str | None, typer.Option(help="A server with GitHub's paths, to use in its place.")
    ] = None,
    latest: Annotated[
        bool, typer.Option("--latest", help="Take the newest commit in place of the pinned one.")
    ] = False,
    discard_corrections: DiscardCorrections = False,
    yes: Yes = False,
) -> None:
    """Download a public collection, show its licence, and import it."""
    if name is None:
        print("\n".join(public_collections.listing()))
        return
    girsa = Girsa()
    wanted = fetching.Wanted(title or (), category or (), version, latest)
    entries = fetching.fetch(name, girsa.database.settings.home, wanted, collection, mirror, tell)
    allowed = Allowed(discard_corrections=discard_corrections, withdraw=yes)
    import_with_progress(
        lambda progress, consent: girsa.import_entries(entries, allowed, progress, consent)
    )
