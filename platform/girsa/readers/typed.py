"""Reads a text that a user has typed or pasted, and that is not to be stored."""

from girsa.errors import InputError
from girsa.readers.document import check_length
from girsa.text.conventions import Convention
from girsa.text.markup import parse
from girsa.text.word import Word


def typed_words(text: str, convention: Convention) -> list[Word]:
    check_length(text)
    try:
        text.encode()
    except UnicodeError:
        raise InputError("the text is not UTF-8") from None
    return [word for line in text.splitlines() for word in parse(line, convention)]
