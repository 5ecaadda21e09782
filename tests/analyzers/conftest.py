import pytest

from girsa import Witness
from girsa.corpus.texts import Passage
from girsa.text.conventions import convention
from girsa.text.markup import parse


@pytest.fixture(scope="session")
def witness():
    """A witness in memory. Lines are passages, and may begin with a reference and a tab."""

    def make(siglum, text):
        passages = []
        for number, line in enumerate(text.split("\n"), 1):
            ref, _, words = line.rpartition("\t")
            head = (number, 1, "W", siglum, "", ref or str(number), number > 1, bool(ref), None)
            passages.append(Passage(*head, parse(words, convention("djd"))))
        return Witness(0, "W", siglum, "manuscript", "he", passages)

    return make
