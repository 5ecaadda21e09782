"""`girsa restore`."""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from girsa.cli import options
from girsa.errors import InputError

if TYPE_CHECKING:
    from girsa.analysis.restoring import Restoration

_LINES_AT_ONCE = 64


def restore(
    text: Annotated[
        str, typer.Argument(help="Damaged text, such as 'שמע [?] יהוה'; or - for one text a line.")
    ],
    convention: Annotated[
        str, typer.Option(help="djd, leiden, geniza, maagarim or printed.")
    ] = "djd",
    encoder: Annotated[
        str | None, typer.Option(help="A model on the Hub, a folder, or none.")
    ] = None,
    settings: options.Settings = None,
    json: Annotated[
        bool, typer.Option("--json", help="Print one line of JSON for each text.")
    ] = False,
) -> None:
    """Propose readings for the lacunae of a text."""
    from girsa.analysis.restoring import restore_texts, typed_words
    from girsa.api import Girsa
    from girsa.exports.tables import to_json
    from girsa.text import conventions

    rules = conventions.convention(convention)
    texts = []
    for number, line in enumerate(sys.stdin if text == "-" else [text], 1):
        try:
            texts.append(typed_words(line, rules))
        except InputError as error:
            raise InputError(error.cause, number if text == "-" else None) from None
    analyzer = Girsa().analyzer(
        "restore", options.parameters(settings) | ({"encoder": encoder} if encoder else {})
    )
    for start in range(0, len(texts), _LINES_AT_ONCE):
        for lacunae in restore_texts(analyzer, texts[start : start + _LINES_AT_ONCE]):
            if json:
                print(to_json({"lacunae": [asdict(lacuna) for lacuna in lacunae]}))
            else:
                print_restorations(lacunae)


def print_restorations(lacunae: "list[Restoration]") -> None:
    from girsa.cli.display import print_table

    if not lacunae:
        print("The text has no lacuna. Write [?] for a lost word, or for the lost part of one.")
    for lacuna in lacunae:
        editor = f" (the editor reads {lacuna.editor})" if lacuna.editor else ""
        print(f"Word {lacuna.position}: {lacuna.text}{editor}")
        if lacuna.candidates:
            rows = [
                (each.text, f"{each.probability:.3f}", each.evidence) for each in lacuna.candidates
            ]
            print_table(["candidate", "probability", "evidence"], rows)
        if lacuna.abstention:
            print(f"{lacuna.abstention[0].upper()}{lacuna.abstention[1:]}.")
        print()
