"""`girsa remove`."""

from typing import Annotated

import typer

from girsa.cli import options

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
    """Remove whole witnesses, with their revisions and results. Their reviews are kept. Asks first."""
    from girsa.api import Girsa, selection
    from girsa.corpus.editing.removing import (
        count_corrections,
        count_reviews,
        remove_witnesses,
        witnesses_to_remove,
    )

    girsa = Girsa()
    with girsa.database.connect() as connection:
        witnesses = witnesses_to_remove(
            connection, selection(**options.selected(collection, work, witness, ranges))
        )
        ids = [each.id for each in witnesses]
        listed = ", ".join(
            sorted(f"{each.siglum} of {each.work}" for each in witnesses)[:_MOST_NAMED]
        )
        if len(witnesses) > _MOST_NAMED:
            listed += f" and {len(witnesses) - _MOST_NAMED} more"
        corrections = count_corrections(connection, ids)
        if corrections:
            typer.confirm(
                f"Remove {listed}, and {corrections} corrections of the text?", abort=True
            )
        elif not yes:
            typer.confirm(f"Remove {listed}?", abort=True)
        reviews = count_reviews(connection, ids)
        remove_witnesses(connection, ids, with_corrections=bool(corrections))
    print(f"Removed {listed}.")
    if reviews:
        print(
            f"Reviews kept as outdated: {reviews:,}. They stand again if their words are imported again."
        )
    girsa.renew_quick({each.work_id for each in witnesses})
