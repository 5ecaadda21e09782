"""`girsa review variant`."""

from enum import StrEnum
from typing import Annotated

import typer

from girsa.cli import options
from girsa.cli.review import author_or_login
lazy from girsa import Girsa, Signature
lazy from girsa.corpus.reviews.service import spots_at
lazy from girsa_analyzers.collate.topics import review_pair


class ReviewedCategory(StrEnum):
    same = "same"
    morphological = "morphological"
    lexical = "lexical"
    unclassifiable = "unclassifiable"


def review_variant(
    category: Annotated[ReviewedCategory, typer.Argument(help="The right category.")],
    work: Annotated[str, typer.Option()],
    witness: Annotated[str, typer.Option(help="witness_b in the view word_pairs.")],
    ref: Annotated[str, typer.Option(help="ref_b.")],
    position: Annotated[int, typer.Option(help="position_b.")],
    against: Annotated[str | None, typer.Option(help="witness_a, if there are several.")] = None,
    author: options.Author = None,
    note: options.Note = None,
) -> None:
    """Accept or correct the category of one pair of differing words."""
    girsa = Girsa()
    signature = Signature(author_or_login(author), note)
    with girsa.database.connect() as connection:
        spots = spots_at(connection, work, witness, ref, position)
        review = review_pair(connection, spots, against, category.value, signature)
    pair = f"{review.counterpart} / {review.quoted}"
    print(f"Recorded as {category.value}: {pair}. It is review {review.id}.")
    girsa.renew_quick([review.work_id])
