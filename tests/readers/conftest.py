import pytest

from girsa.readers import formats
from girsa.readers.document import Options


@pytest.fixture
def read(write):
    """Writes a file, and gives the first document that is read from it."""

    def read(name, text, **options):
        return formats.read(write(name, text), None, Options(**options)).documents[0]

    return read


@pytest.fixture
def lines():
    """Gives the reference and the displayed text of each passage of a document."""

    def lines(document):
        return [
            (passage.ref, " ".join(word.text for word in passage.words))
            for passage in document.passages
        ]

    return lines
