"""One layer of one witness as a row of tokens: what the aligner sees of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from girsa import Witness, Word
from girsa.corpus.texts import Place, StoredPassage
from girsa.text.language import UNDETERMINED
from girsa.text.references import division_order
from girsa.text.scripts import HEBREW_SCRIPT, Script, script_of, script_of_letter
from girsa.text.word import ABSENT_FROM, ADDED, ADDED_LATER, DELETED, DELETED_LATER, SUPPLIED, Layer
from girsa.text.writing import shown_signs

_UNDAMAGED = ("extant", "uncertain")


class _ExtraLayer(NamedTuple):
    """A layer that gets a row of its own when hands are collated apart."""

    layer: Layer
    suffix: str
    """What follows the witness's siglum."""
    corrections: int
    """The marks of which the witness must have one for the row to be worth adding."""


_EXTRA_LAYERS = (
    _ExtraLayer("uncorrected", "*", ADDED | DELETED),
    _ExtraLayer("corrected", "ᶜ", ADDED_LATER | DELETED_LATER),
)


@dataclass
class Row:
    """A token is a word that the layer has, and is known by its index in the four lists."""

    siglum: str
    witness: Witness
    layer: Layer
    inks: list[str] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    """The position of each token in its passage, from 1."""
    passages: list[StoredPassage] = field(default_factory=list)
    """The passage of each token."""
    passage_starts: list[int] = field(default_factory=list)
    """The tokens that begin a passage."""

    @property
    def is_extra_layer(self) -> bool:
        return self.siglum != self.witness.siglum

    def place(self, token: int) -> Place:
        return self.passages[token].place(self.positions[token])

    @cached_property
    def script(self) -> Script:
        return script_of(" ".join(self.inks)) or HEBREW_SCRIPT

    @property
    def language(self) -> str:
        """That of its witness or, if that is not known, the usual one of its script."""
        if self.witness.language == UNDETERMINED:
            return self.script.language
        return self.witness.language

    def unpointed(self, token: int) -> str:
        """The word without pointing or corrections or, if it is damaged, as the edition has it."""
        word = self.words[token]
        if word.state in _UNDAMAGED:
            return self.inks[token]
        return word.text

    def shown(self, token: int) -> str:
        """The word as it is printed or, if it is damaged, as the edition has it."""
        word = self.words[token]
        if word.state in _UNDAMAGED:
            return self.printed_ink(token)
        return word.text

    def printed_ink(self, token: int) -> str:
        """Hebrew is printed unpointed. Other scripts keep their accents, dots and capitals."""
        ink = self.inks[token]
        word = self.words[token]
        if script_of_letter(ink[0]) is HEBREW_SCRIPT or ink != word.ink(self.layer):
            return ink
        absent = ABSENT_FROM[self.layer] | SUPPLIED
        return "".join(sign.shown for sign in shown_signs(word) if not sign.marks & absent)

    def passage_bounds(self) -> Iterator[tuple[int, int]]:
        """The first token of each passage, and the one after its last."""
        return pairwise([*self.passage_starts, len(self.inks)])


def row_of(witness: Witness, layer: Layer = "main", suffix: str = "") -> Row:
    """The witness's words in that layer, with its books in their canonical order."""
    row = Row(witness.siglum + suffix, witness, layer)
    passages = sorted(
        witness.passages, key=lambda passage: division_order(witness.work, passage.division)
    )
    for passage in passages:
        _append_passage(row, passage)
    return row


def _append_passage(row: Row, passage: StoredPassage) -> None:
    start = len(row.inks)
    # Most words have no marks, and their signs are their ink.
    inks = [word.ink(row.layer) if word.marks else word.signs for word in passage.words]
    if row.layer == "qere" or "" in inks:
        _append_word_by_word(row, passage.words, inks)
    else:
        row.inks += inks
        row.words += passage.words
        row.positions += range(1, len(inks) + 1)
    token_count = len(row.inks) - start
    if token_count:
        row.passage_starts.append(start)
        row.passages += [passage] * token_count


def _append_word_by_word(row: Row, words: Sequence[Word], inks: Sequence[str]) -> None:
    """A word that the layer lacks gives no token, and a qere may give several."""
    for position, (word, ink) in enumerate(zip(words, inks, strict=True), 1):
        if row.layer == "qere" and word.qere is not None:
            ink = word.qere
        for part in ink.split():
            row.inks.append(part)
            row.words.append(word)
            row.positions.append(position)


def rows_of(witness: Witness, layer: Layer, hands_apart: bool) -> Iterator[Row]:
    """The witness's row and, with `hands_apart`, those of its corrections.

    A* is the text before its scribe's corrections, and Aᶜ is the text after later hands.
    """
    yield row_of(witness, layer)
    if not hands_apart:
        return
    marks = _all_marks(witness)
    for extra in _EXTRA_LAYERS:
        if extra.layer != layer and marks & extra.corrections:
            yield row_of(witness, extra.layer, extra.suffix)


def _all_marks(witness: Witness) -> int:
    marks = 0
    for passage in witness.passages:
        for word in passage.words:
            for mark in word.marks:
                marks |= mark
    return marks
