import pytest

from girsa.readers import formats
from girsa.readers.document import Options


@pytest.fixture
def read(write):
    return lambda name, text, **options: formats.read(write(name, text), None, Options(**options))[
        1
    ][0]


@pytest.fixture
def lines():
    return lambda document: [
        (p.ref, " ".join(word.text for word in p.words)) for p in document.passages
    ]
