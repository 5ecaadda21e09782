"""A word as HTML, with ink, doubt, restoration and corrections told apart."""

import re
from functools import lru_cache

from markupsafe import Markup, escape

from girsa.text.writing import DOUBT_MARKS

_SIGNS = re.compile(
    rf"(\{{\{{|\}}\}}|[][{{}}<>^])|([^\W\d][\u0300-\u036f\u0591-\u05c7]*[{DOUBT_MARKS}])|(.)"
)
_OPENING = {"[": "restored", "{{": "deleted", "^": "added", "<": "supplied", "{": "surplus"}


def _doubtful(letter: str) -> str:
    """The style sheet draws the mark, since a font that lacks it loses the letter too."""
    shape = " circlet" if letter[-1] in "\u05af\u030a" else ""
    return f'<span class="doubtful{shape}">{escape(letter.rstrip(DOUBT_MARKS))}</span>'


@lru_cache(maxsize=1 << 16)
def marked(text: str) -> Markup:
    """From the djd notation of `words.text`. The brackets stay, so that colour is not the only sign."""
    parts, inside = [], list[str]()
    for bracket, doubtful, plain in _SIGNS.findall(text):
        if bracket in _OPENING and inside[-1:] != [bracket]:
            inside.append(bracket)
            parts.append(f'<span class="{_OPENING[bracket]}">{escape(bracket)}')
        elif bracket and inside:
            inside.pop()
            parts.append(f"{escape(bracket)}</span>")
        else:
            parts.append(_doubtful(doubtful) if doubtful else escape(bracket or plain))
    return Markup("".join(parts) + "</span>" * len(inside))
