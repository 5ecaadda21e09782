"""Reads one line of a transcription under a convention."""

import re

from girsa.text.account import LetterAccount
from girsa.text.brackets import Bracket
from girsa.text.builder import WordBuilder
from girsa.text.conventions import Convention
from girsa.text.letters import LETTER, WORD_CHARACTERS, bare
from girsa.text.markup_tokens import MarkupKind, MarkupToken, tokenise
from girsa.text.strays import balanced
from girsa.text.variant_signs import in_standard_signs
from girsa.text.word import ASIDE, EXPANDED, RESTORED, Word

ASIDES = "what an editor put in parentheses, such as citations, glosses and rejected readings"
ANGLES_HOLD_TEXT = "letters between < and > are text, since editions mean many things by those"

_IN_ANGLES = re.compile(r"<[^<>]+>")
_WRITING = re.compile(f"[{WORD_CHARACTERS}]")
_ESTIMATE = re.compile(r"\d{1,3}")
"""The number of letters in a gap such as [ca. 12]."""
_LONGEST_ASIDE_IN_A_WORD = 2
"""An edition rejects a letter or two from within a word. A longer aside stands between words."""


def parse(line: str, convention: Convention, account: LetterAccount | None = None) -> list[Word]:
    """The words of a line.

    The account is told of each letter that is in no word, and of each stray sign. Without one,
    a sign whose meaning cannot be told raises an InputError.
    """
    if convention.variant_signs:
        line = in_standard_signs({0: line}, convention.variant_signs, account or LetterAccount())[0]
    return parse_standard_signs(line, convention, account)


def parse_standard_signs(
    line: str, convention: Convention, account: LetterAccount | None
) -> list[Word]:
    """`parse`, for a line that has none of the convention's variant signs left."""
    if account and "<" in line and convention.name == "printed":
        for enclosed in _IN_ANGLES.findall(line):
            account.assumed(ANGLES_HOLD_TEXT, enclosed)
    builder = WordBuilder(convention.doubt)
    if convention.signs.search(line):
        reader = _MarkupReader(builder, account or LetterAccount())
        for token in balanced(tokenise(line, convention), convention, account):
            reader.read(token)
    else:
        builder.write(line)
    return builder.take()


class _MarkupReader:
    """Writes the tokens of one line to a builder, each under the brackets that are open at it."""

    def __init__(self, builder: WordBuilder, account: LetterAccount) -> None:
        self._builder = builder
        self._account = account
        self._open_brackets: list[Bracket] = []
        self._in_empty_lacuna = False
        """Whether a restoration has opened and holds nothing yet. If it closes so, it is a gap."""

    def read(self, token: MarkupToken) -> None:
        self._account_for(token)
        if token.bracket and token.kind is MarkupKind.OPENING:
            self._open(token.bracket)
        elif token.bracket:
            self._close(token.bracket)
        elif self._builder.marks & ASIDE:
            self._pass_over(token.text)
        elif token.kind is MarkupKind.TEXT:
            self._write(token.text)
        elif token.kind is MarkupKind.DOUBT_AFTER:
            self._builder.doubt_last_word()
        elif token.kind is not MarkupKind.IGNORED:
            self._write_loss(token)

    def _account_for(self, token: MarkupToken) -> None:
        """Signs such as `vacat` and `ca. 5` have letters too. An expansion is kept in a field."""
        marks = self._builder.marks
        if token.kind is MarkupKind.TEXT and marks & ASIDE:
            if LETTER.search(token.text):
                self._account.left_out(token.text, ASIDES)
        elif token.kind is not MarkupKind.TEXT or marks & EXPANDED:
            self._account.markup(token.text)

    def _open(self, bracket: Bracket) -> None:
        if bracket.mark == RESTORED:
            self._in_empty_lacuna = True
        self._open_brackets.append(bracket)
        self._builder.marks |= bracket.mark

    def _close(self, bracket: Bracket) -> None:
        if bracket.mark == RESTORED and self._in_empty_lacuna:
            self._builder.gap()
            self._in_empty_lacuna = False
        self._open_brackets.remove(bracket)
        # A bracket that is still open may give the same mark as the one that closes.
        self._builder.marks = 0
        for still_open in self._open_brackets:
            self._builder.marks |= still_open.mark

    def _pass_over(self, aside: str) -> None:
        if len(bare(aside)) > _LONGEST_ASIDE_IN_A_WORD:
            self._builder.split()

    def _write(self, text: str) -> None:
        if self._in_empty_lacuna and not _WRITING.search(text):
            return
        self._in_empty_lacuna = False
        self._builder.write(text)

    def _write_loss(self, token: MarkupToken) -> None:
        self._in_empty_lacuna = False
        is_full_stop = token.text == "." and self._builder.after_final_letter
        if is_full_stop:
            self._builder.split()
        elif token.kind is MarkupKind.ILLEGIBLE:
            self._builder.illegible(len(token.text))
        elif token.kind is MarkupKind.LOST_WORD:
            self._builder.lost_word()
        elif estimate := _ESTIMATE.search(token.text):
            self._builder.gap(int(estimate.group()))
        else:
            self._builder.gap()
