"""`girsa review`."""

import getpass
from enum import StrEnum
from typing import Annotated

import typer

app = typer.Typer(help="Record a decision. It outlives reruns.", no_args_is_help=True)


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
    from girsa.corpus.reviews import review_pair
    from girsa.db.database import Database

    with Database().connect() as connection:
        words = review_pair(
            connection, work, witness, ref, position, against, category.value, author or getpass.getuser(), note
        )
    print(f"Recorded as {category.value}: {' / '.join(words)}")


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
    from girsa.corpus.reviews import review_lost
    from girsa.db.database import Database

    with Database().connect() as connection:
        review_lost(connection, work, ref, position, style_class, accepted, author or getpass.getuser(), note)
    print("Recorded.")
