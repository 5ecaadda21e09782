"""A word, in which every letter knows whether it is ink, doubt, conjecture or loss."""

import re
from typing import Literal, NamedTuple

from girsa.text.letters import GERESH, GERSHAYIM

# Marks on one letter. They combine as bits, and are stored as these numbers.
DOUBTFUL = 1
RESTORED = 2
SUPPLIED = 4
SURPLUS = 8
DELETED = 16
ADDED = 32
DELETED_LATER = 64
ADDED_LATER = 128
DELETIONS = DELETED | DELETED_LATER
ADDITIONS = ADDED | ADDED_LATER

# Signs for what cannot be read.
ILLEGIBLE = "◦"  # exactly one letter
LOST = "?"  # one or more letters of one word
GAP = "…"  # anything: nothing, part of a word, or many words
UNREAD = ILLEGIBLE + LOST + GAP
_UNREAD = re.compile(f"[{UNREAD}]")
_RUN_OF_LOSS = re.compile(f"[{LOST}{GAP}]{{2,}}")

State = Literal["extant", "uncertain", "partial", "restored", "lost"]
Layer = Literal["main", "uncorrected", "corrected", "qere"]

ABSENT_FROM: dict[Layer, int] = {
    "main": DELETED | ADDED_LATER,
    "qere": DELETED | ADDED_LATER,
    "uncorrected": ADDITIONS,
    "corrected": DELETIONS,
}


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
    added: bool = False
    surplus: bool = False
    extent: int | None = None
    hand: str | None = None
    folio: str | None = None
    line: str | None = None
    language: str | None = None
    expansion: str | None = None
    lemma: str | None = None
    morphology: str | None = None
    qere: str | None = None

    @property
    def abbreviated(self) -> bool:
        return GERESH in self.signs or GERSHAYIM in self.signs

    @property
    def proposal(self) -> str | None:
        """The word as its editor restores it, or None if the editor restores no letter."""
        signs = list(zip(self.signs, self.marks, strict=False))
        if not any(marks & RESTORED and sign not in UNREAD for sign, marks in signs):
            return None
        return "".join(sign for sign, marks in signs if not marks & (ABSENT_FROM["main"] | SURPLUS))

    def ink(self, layer: Layer = "main") -> str:
        """What the page shows, with `?` for whatever an editor restored. Empty if the layer lacks the word."""
        if not self.marks:
            return self.signs
        if self.surplus:
            return ""
        absent = ABSENT_FROM[layer] | SUPPLIED
        ink = "".join(
            LOST if marks & RESTORED and sign not in UNREAD else sign
            for sign, marks in zip(self.signs, self.marks, strict=True)
            if not marks & absent
        )
        ink = _RUN_OF_LOSS.sub(lambda run: LOST * (LOST in run[0]) + GAP * (GAP in run[0]), ink)
        return ink if ink.strip(GERESH + GERSHAYIM) else ""


def is_damaged(ink: str) -> bool:
    return _UNREAD.search(ink) is not None


def surviving(ink: str) -> str:
    """The letters of `ink` that can be read."""
    return _UNREAD.sub("", ink).replace(GERESH, "").replace(GERSHAYIM, "")


UNKNOWN_STRETCH = Word("[...]", "", GAP, "lost", (RESTORED,))
