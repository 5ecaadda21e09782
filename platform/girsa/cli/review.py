"""`girsa review`. Analyzers add a subcommand for each of their topics."""

import getpass
from typing import Annotated

import typer

from girsa.cli import options
from girsa.errors import Conflict
lazy from girsa.api import Girsa
lazy from girsa.corpus.reviews import service

app = typer.Typer(
    help="Record or withdraw a decision. It follows its words, and outlives reruns.",
    no_args_is_help=True,
)


def author_or_login(author: str | None) -> str:
    return author or getpass.getuser()


@app.command()
def withdraw(
    review_id: Annotated[
        int, typer.Argument(metavar="REVIEW", help="Its review_id in the view reviews.")
    ],
    author: options.Author = None,
) -> None:
    """Withdraw any review. It stays on record, and one that it superseded stands again."""
    girsa = Girsa()
    with girsa.database.connect() as connection:
        withdrawal = service.withdraw(connection, review_id, author_or_login(author))
    if withdrawal.was_withdrawn_already:
        raise Conflict(f"review {review_id} has been withdrawn already")
    described = "review {review_id}, in which {author} {decision}"
    print(f"Withdrawn: {described} at {{witness}}, {{ref}}.".format_map(withdrawal.review))
    for review in withdrawal.revived:
        print(f"Standing again: {described}.".format_map(review))
    girsa.renew_quick([withdrawal.work_id])
