import pytest

from girsa import Witness
from girsa.corpus.texts import StoredPassage
from girsa.text.conventions import convention
from girsa.text.markup import parse


@pytest.fixture(scope="session")
def witness():
    """A witness in memory. Lines are passages, and may begin with a reference and a tab."""

    def make(siglum, text):
        passages = []
        for number, line in enumerate(text.split("\n"), 1):
            ref, _, words = line.rpartition("\t")
            passage = StoredPassage(
                id=number,
                revision=1,
                work="W",
                witness=siglum,
                division="",
                ref=ref or str(number),
                continues=number > 1,
                referenced=bool(ref),
                style_class=None,
                words=parse(words, convention("djd")),
            )
            passages.append(passage)
        return Witness(0, "W", siglum, "manuscript", "he", passages)

    return make
