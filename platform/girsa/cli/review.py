"""`girsa review`."""

import getpass
from enum import StrEnum
from typing import Annotated

import typer

from girsa.errors import GirsaError

app = typer.Typer(
    help="Record or withdraw a decision. It follows its words, and outlives reruns.",
    no_args_is_help=True,
)


class Category(StrEnum):
    same = "same"
    morphological = "morphological"
    lexical = "lexical"
    unclassifiable = "unclassifiable"


@app.command()
def variant(
    category: Annotated[Category, typer.Argument(help="The right category.")],
    work: Annotated[str, typer.Option()],
    witness: Annotated[str, typer.Option(help="witness_b in the view word_pairs.")],
    ref: Annotated[str, typer.Option(help="ref_b.")],
    position: Annotated[int, typer.Option(help="position_b.")],
    against: Annotated[str | None, typer.Option(help="witness_a, if there are several.")] = None,
    author: Annotated[str | None, typer.Option(help="By default, your login.")] = None,
    note: Annotated[str | None, typer.Option()] = None,
) -> None:
    """Accept or correct the category of one pair of differing words."""
    from girsa.api import Girsa
    from girsa.corpus.reviews.service import Signature, review_pair, spots_at

    girsa = Girsa()
    with girsa.database.connect() as connection:
        spots = spots_at(connection, work, witness, ref, position)
        review = review_pair(
            connection, spots, against, category.value, Signature(author or getpass.getuser(), note)
        )
    print(
        f"Recorded as {category.value}: {review.counterpart} / {review.quoted}. It is review {review.id}."
    )
    girsa.renew_quick([review.work_id])


@app.command()
def lost(
    accepted: Annotated[bool, typer.Option("--accept/--reject", help="One of the two is needed.")],
    work: Annotated[str, typer.Option()],
    ref: Annotated[str, typer.Option()],
    position: Annotated[int, typer.Option(help="As in the view lost_candidates.")],
    style_class: Annotated[str, typer.Option()] = "tanhuma",
    author: Annotated[str | None, typer.Option(help="By default, your login.")] = None,
    note: Annotated[str | None, typer.Option()] = None,
) -> None:
    """Accept or reject one candidate for lost material."""
    from girsa.api import Girsa
    from girsa.corpus.reviews.service import Signature, review_lost, spots_at

    girsa = Girsa()
    with girsa.database.connect() as connection:
        spots = spots_at(connection, work, None, ref, position)
        reviews = review_lost(
            connection, spots, style_class, accepted, Signature(author or getpass.getuser(), note)
        )
    for review in reviews:
        print(f"Recorded. It is review {review.id}.")


@app.command()
def reading(
    text: Annotated[str, typer.Argument(help="A candidate, or a reading of your own.")],
    work: Annotated[str, typer.Option()],
    witness: Annotated[str, typer.Option()],
    ref: Annotated[str, typer.Option()],
    position: Annotated[int, typer.Option(help="As in the view lacunae.")],
    accepted: Annotated[bool, typer.Option("--accept/--reject")] = True,
    author: Annotated[str | None, typer.Option(help="By default, your login.")] = None,
    note: Annotated[str | None, typer.Option()] = None,
) -> None:
    """Accept or reject a reading for one lacuna."""
    from girsa.api import Girsa
    from girsa.corpus.reviews.service import Signature, review_reading, spots_at

    girsa = Girsa()
    with girsa.database.connect() as connection:
        if len(spots := spots_at(connection, work, witness, ref, position)) != 1:
            raise GirsaError(
                f"{witness} has {len(spots)} passages at {ref}; choose the word in the console"
            )
        review = review_reading(
            connection, spots[0], text, accepted, Signature(author or getpass.getuser(), note)
        )
    print(f"Recorded. It is review {review.id}.")


@app.command()
def withdraw(
    review_id: Annotated[
        int, typer.Argument(metavar="REVIEW", help="Its review_id in the view reviews.")
    ],
    author: Annotated[str | None, typer.Option(help="By default, your login.")] = None,
) -> None:
    """Withdraw a review of any kind. It stays on record, and one that it superseded stands again."""
    from girsa.api import Girsa
    from girsa.corpus.reviews import service as reviews

    girsa = Girsa()
    if girsa.sql("SELECT 1 FROM reviews WHERE review_id = %s AND state = 'withdrawn'", [review_id]):
        raise GirsaError(f"review {review_id} has been withdrawn already")
    with girsa.database.connect() as connection:
        superseded = girsa.sql("SELECT review_id FROM reviews WHERE state = 'superseded'")
        work_id = reviews.withdraw(connection, review_id, author or getpass.getuser())
    (row,) = girsa.sql("SELECT * FROM reviews WHERE review_id = %s", [review_id])
    print(
        "Withdrawn: review {review_id}, in which {author} {decision} at {witness}, {ref}.".format_map(
            row
        )
    )
    query = "SELECT * FROM reviews WHERE state = 'standing' AND review_id = ANY(%s::int[])"
    for revived in girsa.sql(query, [[each["review_id"] for each in superseded]]):
        print(
            "Standing again: review {review_id}, in which {author} {decision}.".format_map(revived)
        )
    girsa.renew_quick([work_id])
