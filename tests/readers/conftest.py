import pytest

from girsa.readers import formats
from girsa.readers.balance import notes_on, remainder
from girsa.readers.document import Options


@pytest.fixture
def balanced():
    """Reads a file, checks that its account balances exactly, and gives its documents and notes."""

    def balanced(path, format=None, **options):
        options = Options(**options)
        documents = formats.read(path, format, options).documents
        assert options.account.content, "the reader has not said what the file holds"
        difference = remainder(options.account, documents)
        assert {letter: count for letter, count in difference.items() if count} == {}
        return documents, notes_on(path, options.account, documents)

    return balanced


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
