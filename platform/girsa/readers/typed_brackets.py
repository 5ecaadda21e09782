"""Brackets that an editor typed into a format which has markup of its own for them."""

import re

from girsa.readers.web_markup import without_tags
from girsa.text.account import LetterAccount
from girsa.text.builder import WordBuilder
from girsa.text.strays import STRAY_SIGN
from girsa.text.word import RESTORED, SUPPLIED

TYPED_BRACKETS = "letters in typed square brackets are an editor's, and not ink"
TYPED_ANGLES = "letters in typed angle brackets are an editor's, and not ink"

_IN_ANGLES = re.compile(r"[<⟨]([^\W\d_][^<>⟨⟩]*)[>⟩]")
_SIGN = re.compile(r"(\[[\s.…-]*\]|[\[\]]|\.{3,}|…|[.:׃])")
ENDS_OF_SENTENCES = (".", ":", "׃")


class TypedBrackets:
    """Writes text to a builder, with what stands in square brackets as a restoration.

    A bracket that is never closed reaches the end of its sentence or line, if `foresee` has told
    that it is not, and otherwise the end of its passage.
    """

    def __init__(self, builder: WordBuilder, account: LetterAccount) -> None:
        self._builder = builder
        self._account = account
        self._is_open = False
        self._closings_to_come: int | None = None
        self._runs_on = False

    def foresee(self, passage: str, next_passage: str) -> None:
        """A bracket runs on into the next passage if the first bracket there is a closing one."""
        self._runs_on = "]" in next_passage.partition("[")[0]
        self._closings_to_come = None if self._runs_on else passage.count("]")

    def write(self, text: str) -> None:
        if "<" not in text and "⟨" not in text:
            self._write_restoring(text)
            return
        for index, piece in enumerate(_IN_ANGLES.split(without_tags(text, self._account))):
            is_in_angles = index % 2 == 1
            if is_in_angles:
                self._supply(piece)
            else:
                self._write_restoring(piece)

    def _supply(self, text: str) -> None:
        self._account.assumed(TYPED_ANGLES, text)
        new_mark = SUPPLIED & ~self._builder.marks
        self._builder.marks |= new_mark
        self._write_restoring(text)
        self._builder.marks &= ~new_mark

    def _write_restoring(self, text: str) -> None:
        if not self._is_open and "[" not in text and "]" not in text:
            self._builder.write(text)
            return
        for piece in filter(None, _SIGN.split(text)):
            if self._closings_to_come and piece.endswith("]"):
                self._closings_to_come -= 1
            if piece == "[":
                self._open(text)
            elif piece == "]":
                if not self._builder.marks & RESTORED:
                    self._account.left_out(piece, STRAY_SIGN)
                self._close()
            elif piece in ENDS_OF_SENTENCES:
                self._builder.split()
                self.end_sentence()
            elif _SIGN.fullmatch(piece) and (self._is_open or piece.startswith("[")):
                self._builder.gap()
            else:
                self._builder.write(piece)

    def end_sentence(self) -> None:
        if self._is_open and self._closings_to_come == 0:
            self._close()

    def end_passage(self) -> None:
        self._closings_to_come = None
        if not self._runs_on:
            self._close()

    def _open(self, text: str) -> None:
        # Within markup that restores, the brackets only repeat it.
        if not self._builder.marks & RESTORED:
            self._account.assumed(TYPED_BRACKETS, text[text.index("[") :])
            self._builder.marks |= RESTORED
            self._is_open = True

    def _close(self) -> None:
        if self._is_open:
            self._builder.marks &= ~RESTORED
            self._is_open = False
