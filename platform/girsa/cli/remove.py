"""`girsa remove`."""

from typing import Annotated

import typer

from girsa.cli import options
lazy from girsa.api import Girsa, selection
lazy from girsa.corpus.editing import removing

_MOST_NAMED = 10


def remove(
    collection: options.Collections = None,
    work: options.Works = None,
    witness: options.Witnesses = None,
    ranges: options.Ranges = None,
    yes: Annotated[
        bool, typer.Option("--yes", help="Do not ask, unless corrections would be lost.")
    ] = False,
) -> None:
    """Remove whole witnesses, with their revisions and results, after asking.

    Their reviews are kept.
    """
    girsa = Girsa()
    chosen = selection(**options.selected(collection, work, witness, ranges))
    with girsa.database.connect() as connection:
        witnesses = removing.witnesses_to_remove(connection, chosen)
        ids = [listed.id for listed in witnesses]
        named = _in_brief([f"{listed.siglum} of {listed.work}" for listed in witnesses])
        corrections = removing.count_corrections(connection, ids)
        if corrections:
            typer.confirm(f"Remove {named}, and {corrections} corrections of the text?", abort=True)
        elif not yes:
            typer.confirm(f"Remove {named}?", abort=True)
        reviews = removing.count_reviews(connection, ids)
        removing.remove_witnesses(connection, ids, with_corrections=bool(corrections))
    print(f"Removed {named}.")
    if reviews:
        print(
            f"Reviews kept as outdated: {reviews:,}. "
            "They stand again if their words are imported again."
        )
    girsa.renew_quick({listed.work_id for listed in witnesses})


def _in_brief(names: list[str]) -> str:
    first = ", ".join(sorted(names)[:_MOST_NAMED])
    if len(names) > _MOST_NAMED:
        return f"{first} and {len(names) - _MOST_NAMED} more"
    return first
