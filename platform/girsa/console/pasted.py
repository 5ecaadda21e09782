"""Reads a text that was pasted into a page or sent to the API, within what a request may cost."""

from girsa.console.parameters import check_convention
from girsa.errors import GirsaError
from girsa.readers.typed import typed_words
from girsa.text import conventions
from girsa.text.word import Word, is_damaged

_MOST_WORDS = 5000
_MOST_LACUNAE = 300


def pasted_words(text: str, convention: str) -> list[Word]:
    check_convention(convention)
    words = typed_words(text, conventions.convention(convention))
    lacunae = sum(is_damaged(word.ink()) for word in words)
    if len(words) > _MOST_WORDS or lacunae > _MOST_LACUNAE:
        raise GirsaError(
            f"the limit here is {_MOST_WORDS:,} words and {_MOST_LACUNAE} lacunae; "
            "upload a longer text"
        )
    return words
