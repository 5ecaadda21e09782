"""`Girsa.identify`: where a typed fragment comes from."""

from collections.abc import Sequence
from typing import Any

from girsa import Girsa, Row, Word
from girsa.api import Names, listed
from girsa.readers.typed import typed_words
from girsa.text import conventions


def identify(girsa: Girsa, text: str, convention: str = "djd", sources: Names = ()) -> list[Row]:
    """The places that a fragment may come from, best first."""
    return identify_words(girsa, typed_words(text, conventions.convention(convention)), sources)


def identify_words(girsa: Girsa, words: Sequence[Word], sources: Names = ()) -> list[Row]:
    reuse: Any = girsa.analyzer("reuse", {"sources": ",".join(listed(sources))})
    return list(reuse.identify(words))
