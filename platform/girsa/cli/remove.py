"""`girsa remove`."""

from typing import Annotated

import typer

from girsa.cli import options
from girsa.errors import GirsaError


def remove(
    collection: options.Collections = None,
    work: options.Works = None,
    witness: options.Witnesses = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask, unless reviews would be lost.")] = False,
) -> None:
    """Remove whole witnesses, with their revisions and results. Asks first."""
    from girsa.api import selection
    from girsa.corpus.removing import count_reviews, remove_witnesses
    from girsa.db.database import Database

    if not (collection or work or witness):
        raise GirsaError("say what to remove with --collection, --work or --witness")
    with Database().connect() as connection:
        scope = selection(collection or (), work or (), witness or ()).scope(connection)
        if any(scope.values()):
            raise GirsaError("only whole witnesses can be removed, not one book or tractate")
        names = connection.execute(
            """SELECT siglum || ' of ' || work.name FROM store.witness w JOIN store.work ON work.id = w.work_id
               WHERE w.id = ANY(%s) ORDER BY 1""",
            [list(scope)],
        ).fetchall()
        listed = ", ".join(name for (name,) in names[:10]) + (f" and {len(names) - 10} more" * (len(names) > 10))
        reviews = count_reviews(connection, scope)
        if reviews or not yes:
            typer.confirm(
                f"Remove {listed}" + f", and {reviews} reviews and corrections" * bool(reviews) + "?", abort=True
            )
        remove_witnesses(connection, scope, with_reviews=bool(reviews))
    print(f"Removed {listed}.")
