"""`girsa restore` and `girsa review reading`."""

import sys
from dataclasses import asdict
from typing import Annotated

import typer

from girsa.cli import options
from girsa.cli.review import author_or_login
from girsa.errors import GirsaError, InputError
lazy from girsa import Girsa, Signature, Word
lazy from girsa.cli.display import print_table
lazy from girsa.corpus.reviews.service import spots_at
lazy from girsa.exports.tables import to_json
lazy from girsa.readers.typed import typed_words
lazy from girsa.text import conventions
lazy from girsa_analyzers.restore import topics
lazy from girsa_analyzers.restore.typed import Restoration, restore_texts

_LINES_AT_ONCE = 64


def restore(
    text: Annotated[
        str, typer.Argument(help="Damaged text, such as 'שמע [?] יהוה'; or - for one text a line.")
    ],
    convention: options.Convention = "djd",
    encoder: Annotated[
        str | None, typer.Option(help="A model on the Hub, a folder, or none.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(help="he, arc or jrb. By default, told from the text.")
    ] = None,
    settings: options.Settings = None,
    json: Annotated[
        bool, typer.Option("--json", help="Print one line of JSON for each text.")
    ] = False,
) -> None:
    """Propose readings for the lacunae of a text."""
    texts = _read_texts(text, convention)
    parameters = options.parameters(settings)
    if encoder:
        parameters["encoder"] = encoder
    analyzer = Girsa().analyzer("restore", parameters)
    for start in range(0, len(texts), _LINES_AT_ONCE):
        for lacunae in restore_texts(analyzer, texts[start : start + _LINES_AT_ONCE], language):
            if json:
                print(to_json({"lacunae": [asdict(lacuna) for lacuna in lacunae]}))
            else:
                _print_restorations(lacunae)


def _read_texts(text: str, convention_name: str) -> list[list[Word]]:
    convention = conventions.convention(convention_name)
    from_input = text == "-"
    texts = []
    for number, line in enumerate(sys.stdin if from_input else [text], 1):
        try:
            texts.append(typed_words(line, convention))
        except InputError as error:
            raise InputError(error.cause, number if from_input else None) from None
    return texts


def _print_restorations(lacunae: list[Restoration]) -> None:
    if not lacunae:
        print("The text has no lacuna. Write [?] for a lost word, or for the lost part of one.")
    for lacuna in lacunae:
        editor = f" (the editor reads {lacuna.editor})" if lacuna.editor else ""
        print(f"Word {lacuna.position}: {lacuna.text}{editor}")
        if lacuna.candidates:
            rows = [
                (candidate.text, f"{candidate.probability:.3f}", candidate.evidence)
                for candidate in lacuna.candidates
            ]
            print_table(["candidate", "probability", "evidence"], rows)
        if lacuna.abstention:
            print(f"{lacuna.abstention[0].upper()}{lacuna.abstention[1:]}.")
        print()


def review_reading(
    text: Annotated[str, typer.Argument(help="A candidate, or a reading of your own.")],
    work: Annotated[str, typer.Option()],
    witness: Annotated[str, typer.Option()],
    ref: Annotated[str, typer.Option()],
    position: Annotated[int, typer.Option(help="As in the view lacunae.")],
    accepted: Annotated[bool, typer.Option("--accept/--reject")] = True,
    author: options.Author = None,
    note: options.Note = None,
) -> None:
    """Accept or reject a reading for one lacuna."""
    signature = Signature(author_or_login(author), note)
    with Girsa().database.connect() as connection:
        spots = spots_at(connection, work, witness, ref, position)
        if len(spots) != 1:
            raise GirsaError(
                f"{witness} has {len(spots)} passages at {ref}; choose the word in the console"
            )
        review = topics.review_reading(connection, spots[0], text, accepted, signature)
    print(f"Recorded. It is review {review.id}.")
