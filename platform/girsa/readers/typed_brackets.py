"""Square brackets that an editor typed into a format which has markup of its own for them."""

import re

from girsa.text.account import Account
from girsa.text.builder import WordBuilder
from girsa.text.word import RESTORED

TYPED_BRACKETS = "letters in typed square brackets are an editor's, and not ink"

_SIGN = re.compile(r"(\[[\s.…-]*\]|[\[\]]|\.{3,}|…)")


class TypedBrackets:
    """Writes text to a builder, with what stands in square brackets as a restoration."""

    def __init__(self, builder: WordBuilder, account: Account) -> None:
        self._builder = builder
        self._account = account
        self._is_open = False

    def write(self, text: str) -> None:
        if not self._is_open and "[" not in text:
            self._builder.write(text)
            return
        for piece in filter(None, _SIGN.split(text)):
            if piece == "[":
                self._open(text)
            elif piece == "]":
                self.close()
            elif _SIGN.fullmatch(piece) and (self._is_open or piece.startswith("[")):
                self._builder.gap()
            else:
                self._builder.write(piece)

    def _open(self, text: str) -> None:
        # Within markup that restores, the brackets only repeat it.
        if not self._builder.marks & RESTORED:
            self._account.assumed(TYPED_BRACKETS, text[text.index("[") :])
            self._builder.marks |= RESTORED
            self._is_open = True

    def close(self) -> None:
        """Call it at the end of a passage too, beyond which no bracket reaches."""
        if self._is_open:
            self._builder.marks &= ~RESTORED
            self._is_open = False
