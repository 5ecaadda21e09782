"""One layer of one witness as a row of tokens: what the aligner sees of it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from girsa import Witness, Word
from girsa.corpus.texts import Passage, Place
from girsa.text.references import division_order
from girsa.text.word import ADDED_LATER, ADDITIONS, DELETED_LATER, DELETIONS, Layer

_SUFFIXES: dict[Layer, tuple[str, int]] = {
    "uncorrected": ("*", ADDITIONS & ~ADDED_LATER | DELETIONS & ~DELETED_LATER),
    "corrected": ("ᶜ", ADDED_LATER | DELETED_LATER),
}


@dataclass
class Row:
    siglum: str
    witness: Witness
    layer: Layer
    inks: list[str] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    """The passage of each token."""
    starts: list[int] = field(default_factory=list)
    """The tokens that begin a passage."""

    @property
    def is_extra_layer(self) -> bool:
        return self.siglum != self.witness.siglum

    def place(self, token: int) -> Place:
        return self.passages[token].place(self.positions[token])

    def shown(self, token: int) -> str:
        """The word without pointing or corrections, with the edition's brackets if it is damaged."""
        word = self.words[token]
        return self.inks[token] if word.state in ("extant", "uncertain") else word.text


def row_of(witness: Witness, layer: Layer = "main", suffix: str = "") -> Row:
    row = Row(witness.siglum + suffix, witness, layer)
    for passage in sorted(
        witness.passages, key=lambda passage: division_order(witness.work, passage.division)
    ):
        words = passage.words
        inks = [word.ink(layer) if word.marks else word.signs for word in words]
        positions: range | list[int] = range(1, len(words) + 1)
        if layer == "qere" or "" in inks:
            positions, inks, words = _present(words, inks, layer)
        if inks:
            row.starts.append(len(row.inks))
            row.inks += inks
            row.words += words
            row.positions += positions
            row.passages += [passage] * len(inks)
    return row


def _present(
    words: list[Word], inks: list[str], layer: Layer
) -> tuple[list[int], list[str], list[Word]]:
    tokens = [
        (position, token, word)
        for position, (word, ink) in enumerate(zip(words, inks, strict=True), 1)
        for token in (word.qere if layer == "qere" and word.qere is not None else ink).split()
    ]
    return (
        [token[0] for token in tokens],
        [token[1] for token in tokens],
        [token[2] for token in tokens],
    )


def rows_of(witness: Witness, layer: Layer, hands_apart: bool) -> Iterator[Row]:
    """With `hands_apart`, also A* for the text before its scribe's corrections and Aᶜ for later hands' text."""
    yield row_of(witness, layer)
    if hands_apart:
        marks = {
            mark for passage in witness.passages for word in passage.words for mark in word.marks
        }
        for extra, (suffix, telling) in _SUFFIXES.items():
            if extra != layer and any(mark & telling for mark in marks):
                yield row_of(witness, extra, suffix)
