"""`girsa review lost`."""

from typing import Annotated

import typer

from girsa.cli import options
from girsa.cli.review import author_or_login
lazy from girsa import Girsa, Signature
lazy from girsa.corpus.reviews.service import spots_at
lazy from girsa_analyzers.lost.topics import CANDIDATES


def review_lost(
    accepted: Annotated[bool, typer.Option("--accept/--reject", help="One of the two is needed.")],
    work: Annotated[str, typer.Option()],
    ref: Annotated[str, typer.Option()],
    position: Annotated[int, typer.Option(help="As in the view lost_candidates.")],
    style_class: Annotated[str, typer.Option()] = "tanhuma",
    author: options.Author = None,
    note: options.Note = None,
) -> None:
    """Accept or reject one candidate for lost material."""
    signature = Signature(author_or_login(author), note)
    with Girsa().database.connect() as connection:
        spots = spots_at(connection, work, None, ref, position)
        reviews = CANDIDATES.judge(connection, spots, style_class, accepted, signature)
    for review in reviews:
        print(f"Recorded. It is review {review.id}.")
