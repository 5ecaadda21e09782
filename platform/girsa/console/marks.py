"""A word as HTML, with ink, doubt, restoration and corrections told apart, in its own direction."""

import re
from collections.abc import Iterable
from functools import lru_cache

from markupsafe import Markup, escape

from girsa.text.letters import MARKS
from girsa.text.scripts import HEBREW_SCRIPT, Direction, Script, script_of
from girsa.text.word import Word
from girsa.text.writing import marks_of_doubt, without_doubt_marks

_SIGNS = re.compile(
    rf"""(?P<bracket> \{{\{{ | \}}\}} | [][{{}}<>^] )
       | (?P<pointed> [^\W\d] [{MARKS}]+ )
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


def _pointed(letter: str) -> str:
    """The style sheet draws a mark of doubt, since a font that lacks it loses the letter too."""
    doubt = set(letter).intersection(marks_of_doubt(letter[0]))
    if not doubt:
        return escape(letter)
    shape = " circlet" if doubt.intersection(_CIRCLETS) else ""
    return f'<span class="doubtful{shape}">{escape(without_doubt_marks(letter))}</span>'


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
        elif sign["pointed"]:
            parts.append(_pointed(sign["pointed"]))
        else:
            parts.append(escape(sign[0]))
    parts.extend("</span>" for _ in open_brackets)
    return Markup("".join(parts))


def _script_to_show(text: str | Iterable[Word]) -> Script:
    """A text without letters, such as a gap, is laid out as Hebrew is."""
    if not isinstance(text, str):
        text = " ".join(word.signs for word in text)
    return script_of(text) or HEBREW_SCRIPT


def direction(text: str | Iterable[Word]) -> Direction:
    return _script_to_show(text).direction


def script_attributes(text: str | Iterable[Word]) -> Markup:
    """`dir` and `lang` for the element that holds a text. Its font follows from `lang`."""
    script = _script_to_show(text)
    return Markup('dir="{}" lang="{}"').format(script.direction, script.language)
