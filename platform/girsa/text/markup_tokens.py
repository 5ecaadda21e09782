"""Cuts a line of a transcription into text and editorial signs, and pairs its brackets."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from girsa.errors import InputError
from girsa.text.brackets import Bracket
from girsa.text.conventions import Convention
from girsa.text.letters import INVISIBLE
from girsa.text.word import RESTORED

_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_DEEPEST_NESTING = 9
"""How many brackets of one kind may wait for a partner. Any before those are strays."""


class MarkupKind(Enum):
    """What a piece of a line is."""

    TEXT = auto()
    OPENING = auto()
    CLOSING = auto()
    LOST_WORD = auto()
    GAP = auto()
    ILLEGIBLE = auto()
    DOUBT_AFTER = auto()
    IGNORED = auto()


_KIND_OF_GROUP: dict[str | None, MarkupKind] = {
    "lost_word": MarkupKind.LOST_WORD,
    "illegible": MarkupKind.ILLEGIBLE,
    "doubt_after": MarkupKind.DOUBT_AFTER,
    "ignored": MarkupKind.IGNORED,
}
"""By the groups of `Convention.signs`. Any other sign that is no bracket is a gap."""


@dataclass(slots=True)
class MarkupToken:
    """A stretch of text, or one editorial sign."""

    kind: MarkupKind
    text: str
    bracket: Bracket | None = None
    """The bracket that it opens or closes."""
    paired: bool = False
    """Whether that bracket's other end is on the same line."""


def tokenise(line: str, convention: Convention) -> list[MarkupToken]:
    """The line as text and signs, with each bracket known as opening or closing, paired or not."""
    line = _INVISIBLE.sub("", line)
    pairing = _BracketPairing(convention)
    tokens = []
    position = 0
    while match := convention.signs.search(line, position):
        sign = match.group()
        if not sign:
            raise InputError(f"a sign of the {convention.name} convention matches nothing at all")
        if match.lastgroup == "undefined":
            raise InputError(f"the {convention.name} convention gives no meaning to {sign!r}")
        if match.start() > position:
            tokens.append(MarkupToken(MarkupKind.TEXT, line[position : match.start()]))
        if match.lastgroup == "bracket":
            token = pairing.token_for(sign)
        else:
            token = MarkupToken(_KIND_OF_GROUP.get(match.lastgroup, MarkupKind.GAP), sign)
        tokens.append(token)
        # A closing bracket may take only the beginning of what matched.
        position = match.start() + len(token.text)
    if position < len(line):
        tokens.append(MarkupToken(MarkupKind.TEXT, line[position:]))
    return tokens


class _BracketPairing:
    """Finds the partners of one line's brackets. Brackets of different kinds may overlap."""

    def __init__(self, convention: Convention) -> None:
        self._brackets = convention.brackets
        self._waiting: dict[Bracket, list[MarkupToken]] = {}
        """The openings that have no partner yet. The kind that was opened last comes last."""

    def token_for(self, sign: str) -> MarkupToken:
        # The innermost bracket closes first, so that [[x[y]]] ends in ] and ]].
        for bracket, openings in reversed(self._waiting.items()):
            if openings and sign.startswith(bracket.closing):
                openings.pop().paired = True
                return MarkupToken(MarkupKind.CLOSING, bracket.closing, bracket, paired=True)

        bracket = self._bracket_with(sign)
        if sign != bracket.opening:
            return MarkupToken(MarkupKind.CLOSING, sign, bracket)
        token = MarkupToken(MarkupKind.OPENING, sign, bracket)
        openings = self._waiting.pop(bracket, [])
        openings.append(token)
        self._waiting[bracket] = openings[-_DEEPEST_NESTING:]
        return token

    def _bracket_with(self, sign: str) -> Bracket:
        for bracket in self._brackets:
            if sign in (bracket.opening, bracket.closing):
                return bracket
        raise AssertionError(f"{sign!r} was matched as a bracket")


def balanced(tokens: list[MarkupToken], convention: Convention) -> list[MarkupToken]:
    """The tokens of a line, so changed that every bracket has a partner.

    A stray bracket that faces the edge of its line reaches to that edge, as in `]אמר[`. Any other
    stray bracket of a restoration is the edge of a tear, and becomes a gap.
    """
    if convention.stray_brackets_are_punctuation:
        space = MarkupToken(MarkupKind.TEXT, " ")
        return [space if token.bracket and not token.paired else token for token in tokens]

    if convention.dividers:
        tokens = [token for token in tokens if not _is_divider(token, convention)]
    first_of_bracket = {token.bracket: token for token in reversed(tokens) if token.bracket}
    last_of_bracket = {token.bracket: token for token in tokens if token.bracket}

    at_start = []
    for bracket, token in first_of_bracket.items():
        if token.kind is MarkupKind.CLOSING:
            token.paired = True
            at_start.append(MarkupToken(MarkupKind.OPENING, "", bracket, paired=True))
    at_end = []
    for bracket, token in last_of_bracket.items():
        if token.kind is MarkupKind.OPENING:
            token.paired = True
            at_end.append(MarkupToken(MarkupKind.CLOSING, "", bracket, paired=True))
    return [*at_start, *map(_gap_if_stray, tokens), *at_end]


def _is_divider(token: MarkupToken, convention: Convention) -> bool:
    if token.text not in convention.dividers:
        return False
    return not token.paired and token.kind is not MarkupKind.TEXT


def _gap_if_stray(token: MarkupToken) -> MarkupToken:
    if not token.bracket or token.paired:
        return token
    if token.bracket.mark != RESTORED:
        raise InputError(f"{token.text!r} has no partner, and its reach cannot be told")
    return MarkupToken(MarkupKind.GAP, "")
