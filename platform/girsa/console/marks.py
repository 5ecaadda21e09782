"""A word as HTML, with ink, doubt, restoration and corrections told apart."""

import re
from functools import lru_cache

from markupsafe import Markup, escape

from girsa.text.writing import DOUBT_MARKS

_SIGNS = re.compile(
    rf"""(?P<bracket> \{{\{{ | \}}\}} | [][{{}}<>^] )
       | (?P<doubtful> [^\W\d] [\u0300-\u036f\u0591-\u05c7]* [{DOUBT_MARKS}] )  # with its points
       | .""",
    re.VERBOSE,
)
_CLASS_OF_OPENING = {
    "[": "restored",
    "{{": "deleted",
    "^": "added",
    "<": "supplied",
    "{": "surplus",
}
_CIRCLETS = "\u05af\u030a"


def _doubtful(letter: str) -> str:
    """The style sheet draws the mark, since a font that lacks it loses the letter too."""
    shape = " circlet" if letter[-1] in _CIRCLETS else ""
    return f'<span class="doubtful{shape}">{escape(letter.rstrip(DOUBT_MARKS))}</span>'


@lru_cache(maxsize=1 << 16)
def marked(text: str) -> Markup:
    """From the notation of `words.text`. The brackets stay, so that colour is not the only sign."""
    parts = []
    open_brackets: list[str] = []
    for sign in _SIGNS.finditer(text):
        bracket = sign["bracket"]
        closes_itself = open_brackets and open_brackets[-1] == bracket  # as ^ does
        if bracket in _CLASS_OF_OPENING and not closes_itself:
            open_brackets.append(bracket)
            parts.append(f'<span class="{_CLASS_OF_OPENING[bracket]}">{escape(bracket)}')
        elif bracket and open_brackets:
            open_brackets.pop()
            parts.append(f"{escape(bracket)}</span>")
        elif sign["doubtful"]:
            parts.append(_doubtful(sign["doubtful"]))
        else:
            parts.append(escape(sign[0]))
    parts.extend("</span>" for _ in open_brackets)
    return Markup("".join(parts))
