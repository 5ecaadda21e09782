"""`girsa identify`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from girsa.cli import options
lazy from girsa import Girsa, Word
lazy from girsa.cli.display import print_records
lazy from girsa.readers import formats
lazy from girsa.readers.document import Options
lazy from girsa_analyzers.reuse import calls


def identify(
    text: Annotated[
        str, typer.Argument(help="A fragment, a file that has one, or - for standard input.")
    ],
    convention: options.Convention = "djd",
    collection: options.Collections = None,
    limit: options.Limit = 10,
    json: options.Json = False,
) -> None:
    """Say what work and place a fragment comes from, even where many of its letters are wrong."""
    sources = collection or ()
    if _names_a_file(text):
        places = calls.identify_words(Girsa(), _words_of_file(Path(text), convention), sources)
    else:
        fragment = sys.stdin.read() if text == "-" else text
        places = calls.identify(Girsa(), fragment, convention, sources)
    if_none = "No place in the corpus is more like it than chance would allow."
    print_records(places[:limit], json, if_none)


def _names_a_file(text: str) -> bool:
    """What has no Hebrew is taken for a mistyped name, so that the message is about the file."""
    if os.path.isfile(text):  # noqa: PTH113 - Path would fail on a text too long to be a name.
        return True
    return text.isascii() and text.strip() not in ("", "-")


def _words_of_file(path: Path, convention: str) -> list[Word]:
    _, documents = formats.read(path, formats.format_of(path) or "text", Options(convention))
    return [word for passage in documents[0].passages for word in passage.words]
