"""A word, in which every letter knows whether it is ink, doubt, conjecture or loss.

A word is a row of *signs*: letters, marks of abbreviation, and stand-ins for what cannot be read.
Each sign has *marks*, which say what the scribe or the editor did to it.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from girsa.text.letters import GERESH, GERSHAYIM

# The marks on one sign. They combine as bits, and are stored as these numbers.
DOUBTFUL = 1  # on the page, but not certainly this letter
RESTORED = 2  # lost from the page, and filled in by the editor
SUPPLIED = 4  # never written, and put in by the editor
SURPLUS = 8  # written in error, in the editor's view
DELETED = 16  # by the scribe
ADDED = 32  # by the scribe
DELETED_LATER = 64  # by another hand
ADDED_LATER = 128  # by another hand

# Marks that exist only while a text is read. No sign of a finished word has them.
EXPANDED = 256  # an editor's filling-out of an abbreviation, which goes to `expansion` alone
ASIDE = 512  # printed in an edition's text without being part of it, such as a citation

DELETIONS = DELETED | DELETED_LATER
ADDITIONS = ADDED | ADDED_LATER
CONJECTURED = RESTORED | SUPPLIED

# The signs for what cannot be read.
ILLEGIBLE = "◦"  # exactly one letter
LOST = "?"  # one or more letters of one word
GAP = "…"  # anything: nothing, part of a word, or many words
UNREAD = ILLEGIBLE + LOST + GAP

_UNREAD_SIGN = re.compile(f"[{UNREAD}]")
_ADJACENT_LOSSES = re.compile(f"[{LOST}{GAP}]{{2,}}")

State = Literal["extant", "uncertain", "partial", "restored", "lost"]
Layer = Literal["main", "uncorrected", "corrected", "qere"]

ABSENT_FROM: dict[Layer, int] = {
    "main": DELETED | ADDED_LATER,
    "qere": DELETED | ADDED_LATER,
    "uncorrected": ADDITIONS,
    "corrected": DELETIONS,
}
"""For each layer, the marks of the signs that it lacks."""

NOT_IN_EDITION = ABSENT_FROM["main"] | SURPLUS
"""The marks of signs that are on the page, but are no part of what the edition reads."""


class Word(NamedTuple):
    """One word or gap. Its position is its place in the passage's list, counted from 1."""

    text: str
    """As written, pointing included, with damage and corrections in the djd notation."""
    letters: str
    """The bare letters that the edition reads, restored ones included."""
    signs: str
    """Every letter (deleted ones too), geresh, gershayim and sign for what is unread."""
    state: State = "extant"
    marks: tuple[int, ...] = ()
    """The marks of each sign, or nothing if no sign has any."""
    deleted: bool = False
    """Whether the whole word was struck out, by any hand."""
    added: bool = False
    """Whether the whole word was added, by any hand."""
    surplus: bool = False
    """Whether the editor removes the whole word."""
    extent: int | None = None
    """About how many letters its gap held, if the editor says."""
    hand: str | None = None
    folio: str | None = None
    line: str | None = None
    language: str | None = None
    """Its language, where the file tags it apart from its witness's."""
    expansion: str | None = None
    """What the editor says that an abbreviation stands for."""
    lemma: str | None = None
    morphology: str | None = None
    qere: str | None = None
    """What is read in its place. It is empty for a word that is written but not read."""

    @property
    def abbreviated(self) -> bool:
        return GERESH in self.signs or GERSHAYIM in self.signs

    @property
    def proposal(self) -> str | None:
        """The word as its editor restores it, or None if the editor restores no letter."""
        if not self.marks:
            return None
        signs = list(self.marked_signs())
        if not any(marks & RESTORED and sign not in UNREAD for sign, marks in signs):
            return None
        return "".join(sign for sign, marks in signs if not marks & NOT_IN_EDITION)

    def marked_signs(self) -> Iterator[tuple[str, int]]:
        """Each sign with its marks."""
        marks = self.marks or (0,) * len(self.signs)
        return zip(self.signs, marks, strict=True)

    def ink(self, layer: Layer = "main") -> str:
        """What the page shows, with `?` for whatever an editor restored.

        It is empty if the layer lacks the word.
        """
        if not self.marks:
            return self.signs
        if self.surplus:
            return ""
        absent = ABSENT_FROM[layer] | SUPPLIED
        ink = ""
        for sign, marks in self.marked_signs():
            if marks & absent:
                continue
            is_restored_letter = marks & RESTORED and sign not in UNREAD
            ink += LOST if is_restored_letter else sign
        ink = _ADJACENT_LOSSES.sub(_as_one_loss, ink)
        return ink if ink.strip(GERESH + GERSHAYIM) else ""


def _as_one_loss(losses: re.Match[str]) -> str:
    """Each sign of loss already stands for any number of letters, so one of each kind is enough."""
    signs = losses.group()
    if GAP not in signs:
        return LOST
    if LOST not in signs:
        return GAP
    return LOST + GAP


def is_damaged(ink: str) -> bool:
    """Whether any of `ink` cannot be read."""
    return _UNREAD_SIGN.search(ink) is not None


def surviving(ink: str) -> str:
    """The letters of `ink` that can be read."""
    return _UNREAD_SIGN.sub("", ink).replace(GERESH, "").replace(GERSHAYIM, "")


UNKNOWN_STRETCH = Word(text="[...]", letters="", signs=GAP, state="lost", marks=(RESTORED,))
"""A gap that stands by itself, of unknown length."""
