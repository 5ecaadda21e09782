"""Cuts a line of a transcription into text and editorial signs, and pairs its brackets."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from girsa.errors import InputError
from girsa.text.brackets import Bracket
from girsa.text.conventions import Convention
from girsa.text.letters import INVISIBLE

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
    UNDEFINED = auto()
    """A bracket to which the convention gives no meaning."""


_KIND_OF_GROUP: dict[str | None, MarkupKind] = {
    "lost_word": MarkupKind.LOST_WORD,
    "illegible": MarkupKind.ILLEGIBLE,
    "doubt_after": MarkupKind.DOUBT_AFTER,
    "ignored": MarkupKind.IGNORED,
    "undefined": MarkupKind.UNDEFINED,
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
