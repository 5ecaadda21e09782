"""Settles the brackets of a line that have no partner, or no meaning in its convention.

Whatever such a bracket may hide of an editor's conjecture is kept out of the ink. Otherwise it
costs only itself. Each guess goes into the account. Without an account, what is unclear is refused.
"""

import re

from girsa.errors import InputError
from girsa.text.account import LetterAccount
from girsa.text.brackets import Bracket
from girsa.text.conventions import BRACKETS, Convention
from girsa.text.letters import LETTER
from girsa.text.markup_tokens import MarkupKind, MarkupToken
from girsa.text.word import ASIDE, CONJECTURED, EXPANDED, RESTORED, SUPPLIED, SURPLUS

STRAY_SIGN = "a bracket that has no partner or no meaning"
UNDEFINED_PAIR = "letters in brackets that the convention does not define are not ink"
UNCLEAR_REACH = "letters beside a bracket without a partner are the editor's, and not ink"
REACHES_THE_EDGE = "a scribe's correction whose bracket has no partner reaches the edge of its line"

_CLOSING_OF = dict(zip(BRACKETS[::2], BRACKETS[1::2], strict=True))
_END_OF_WORD = re.compile(r"\s")
_END_OF_SENTENCE = re.compile(r"[.:׃]\s")
_SIGNS_SHOWN = 15
"""How much of the text on each side of a stray the report shows."""


def balanced(
    tokens: list[MarkupToken], convention: Convention, account: LetterAccount | None
) -> list[MarkupToken]:
    """The tokens of a line, so changed that every bracket has a partner and a meaning."""
    if all(token.paired or not _is_bracket(token) for token in tokens):
        return tokens
    tokens = [token for token in tokens if not _is_divider(token, convention)]
    return _StrayBrackets(tokens, convention, account).settled()


def _is_bracket(token: MarkupToken) -> bool:
    return token.bracket is not None or token.kind is MarkupKind.UNDEFINED


def _is_divider(token: MarkupToken, convention: Convention) -> bool:
    return _is_bracket(token) and not token.paired and token.text in convention.dividers


def undefined_pairs(tokens: list[MarkupToken]) -> list[tuple[int, int]]:
    """The indexes of each two brackets that match in shape, and that the convention lacks."""
    pairs = []
    waiting: dict[str, int] = {}
    for index, token in enumerate(tokens):
        if token.kind is not MarkupKind.UNDEFINED:
            continue
        if token.text in _CLOSING_OF:
            waiting.setdefault(_CLOSING_OF[token.text], index)
        elif token.text in waiting:
            pairs.append((waiting.pop(token.text), index))
    return pairs


class _StrayBrackets:
    """The tokens of one line, and what is to stand in the place of each."""

    def __init__(
        self, tokens: list[MarkupToken], convention: Convention, account: LetterAccount | None
    ) -> None:
        self._tokens = tokens
        self._convention = convention
        self._account = account
        self._replacements: dict[int, MarkupToken] = {}
        """By index. The tokens themselves stay as they are, since they end each other's reach."""
        self._other_ends: dict[tuple[int, int], list[MarkupToken]] = {}
        """Brackets to put in, by the index of a token and the offset within its text."""

    def settled(self) -> list[MarkupToken]:
        for start, end in undefined_pairs(self._tokens):
            self._settle_undefined_pair(start, end)
        for index, token in enumerate(self._tokens):
            if token.bracket and not token.paired:
                self._settle_stray(index, token.bracket)
            elif token.kind is MarkupKind.UNDEFINED:
                self._refuse_if_typed(index)
                self._drop(index)
        return self._with_other_ends()

    def _settle_undefined_pair(self, start: int, end: int) -> None:
        """As a restoration, the letters are evidence neither for a reading nor for an omission."""
        self._refuse_if_typed(start)
        opening = self._tokens[start].text
        closing = self._tokens[end].text
        bracket = Bracket(RESTORED, opening, closing)
        self._assume(UNDEFINED_PAIR, start)
        self._tokens[start] = MarkupToken(MarkupKind.OPENING, opening, bracket, paired=True)
        self._tokens[end] = MarkupToken(MarkupKind.CLOSING, closing, bracket, paired=True)

    def _settle_stray(self, index: int, bracket: Bracket) -> None:
        reach = self._reach(index)
        faces_edge = reach.stop in (-1, len(self._tokens))
        is_printed = self._convention.stray_brackets_are_punctuation
        if not (faces_edge or is_printed or bracket.mark == RESTORED):
            self._refuse_if_typed(index)

        if self._is_symbol(index):
            self._drop(index)
        elif is_printed and bracket.mark & CONJECTURED:
            self._extend(index, reach, bracket, until=_END_OF_SENTENCE)
        elif is_printed:
            self._drop(index, leaving=" ")
        elif bracket.mark == RESTORED and faces_edge:
            # This is how editors show a torn line, so nothing is guessed.
            self._close_after(index, reach, bracket)
        elif bracket.mark & CONJECTURED:
            self._extend(index, reach, bracket)
        elif bracket.mark == ASIDE and reach.step > 0:
            self._extend(index, reach, bracket._replace(mark=SUPPLIED))
        elif bracket.mark == EXPANDED:
            self._extend(index, reach, bracket._replace(mark=SUPPLIED), until=_END_OF_WORD)
        elif faces_edge and bracket.mark not in (SURPLUS, ASIDE):
            self._assume(REACHES_THE_EDGE, index)
            self._close_after(index, reach, bracket)
        else:
            self._refuse_if_typed(index)
            self._drop(index)

    def _is_symbol(self, index: int) -> bool:
        """A symbol does not open a word, as a bracket does."""
        stray = self._tokens[index]
        following = self._tokens[index + 1].text if index + 1 < len(self._tokens) else ""
        opens_a_word = stray.kind is MarkupKind.OPENING and LETTER.match(following)
        return stray.text in self._convention.symbols and not opens_a_word

    def _reach(self, index: int) -> range:
        """The tokens that a stray faces, nearest first, up to the next bracket of its kind."""
        stray = self._tokens[index]
        step = 1 if stray.kind is MarkupKind.OPENING else -1
        end = index + step
        while 0 <= end < len(self._tokens) and not self._ends_reach(self._tokens[end], stray):
            end += step
        return range(index + step, end, step)

    def _ends_reach(self, token: MarkupToken, stray: MarkupToken) -> bool:
        """Where no line is torn, a stray of another kind that faces this one is its misprint."""
        if token.bracket == stray.bracket:
            return True
        is_facing_stray = bool(token.bracket) and not token.paired and token.kind != stray.kind
        return is_facing_stray and self._convention.stray_brackets_are_punctuation

    def _extend(
        self, index: int, reach: range, bracket: Bracket, until: re.Pattern[str] | None = None
    ) -> None:
        """Gives a stray a partner at the end of its reach, or at the first match of `until`."""
        covered = ""
        for other in reach:
            token = self._tokens[other]
            if token.kind is not MarkupKind.TEXT:
                continue
            stops = [stop.start() for stop in until.finditer(token.text)] if until else []
            if stops:
                offset = stops[0] if reach.step > 0 else stops[-1]
                covered += token.text[:offset] if reach.step > 0 else token.text[offset:]
                self._pair(index, bracket, other, offset)
                break
            covered += token.text
        else:
            self._close_after(index, reach, bracket)

        if LETTER.search(covered):
            self._assume(UNCLEAR_REACH, index)
        elif bracket.mark != RESTORED and self._account:
            self._account.left_out(self._tokens[index].text, STRAY_SIGN)

    def _close_after(self, index: int, reach: range, bracket: Bracket) -> None:
        place = reach.stop if reach.step > 0 else reach.stop + 1
        self._pair(index, bracket, place, offset=0)

    def _pair(self, index: int, bracket: Bracket, place: int, offset: int) -> None:
        stray = self._tokens[index]
        kind = MarkupKind.CLOSING if stray.kind is MarkupKind.OPENING else MarkupKind.OPENING
        other_end = MarkupToken(kind, "", bracket, paired=True)
        self._other_ends.setdefault((place, offset), []).append(other_end)
        self._replacements[index] = MarkupToken(stray.kind, stray.text, bracket, paired=True)

    def _with_other_ends(self) -> list[MarkupToken]:
        offsets: dict[int, list[int]] = {}
        for index, offset in sorted(self._other_ends):
            offsets.setdefault(index, []).append(offset)

        settled = []
        for index, token in enumerate(self._tokens):
            start = 0
            for offset in offsets.get(index, []):
                if offset:
                    settled.append(MarkupToken(MarkupKind.TEXT, token.text[start:offset]))
                settled += self._other_ends[index, offset]
                start = offset
            if start:
                settled.append(MarkupToken(MarkupKind.TEXT, token.text[start:]))
            else:
                settled.append(self._replacements.get(index, token))
        return settled + self._other_ends.get((len(self._tokens), 0), [])

    def _drop(self, index: int, leaving: str = "") -> None:
        self._replacements[index] = MarkupToken(MarkupKind.TEXT, leaving)
        if self._account:
            self._account.left_out(self._tokens[index].text, STRAY_SIGN)

    def _assume(self, reason: str, index: int) -> None:
        if not self._account:
            return
        nearby = slice(max(index - 2, 0), index)
        before = "".join(token.text for token in self._tokens[nearby])
        after = "".join(token.text for token in self._tokens[index : index + 3])
        self._account.assumed(reason, before[-_SIGNS_SHOWN:] + after[:_SIGNS_SHOWN])

    def _refuse_if_typed(self, index: int) -> None:
        if self._account:
            return
        token = self._tokens[index]
        if token.kind is MarkupKind.UNDEFINED:
            name = self._convention.name
            raise InputError(f"the {name} convention gives no meaning to {token.text!r}")
        raise InputError(f"{token.text!r} has no partner, and its reach cannot be told")
