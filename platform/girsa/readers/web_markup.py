"""HTML and typesetters' codes, which come along with text that is copied from the web."""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from girsa.readers.formatting import FormattedText, with_signs
from girsa.readers.headings import TITLES
from girsa.readers.main_script import LATIN, LATIN_LETTER, NOT_LATIN
from girsa.text.account import LetterAccount
from girsa.text.conventions import Convention
from girsa.text.letters import FINALS

NOT_SHOWN = "footnotes, scripts and comments in HTML"
CODES = "codes and numbers within words"

_INLINE = (
    "a abbr b big bdi bdo cite del em font i ins mark q s small span strike strong sub sup tt u"
)
_BETWEEN_WORDS = (
    "blockquote body br center dd div dl dt h[1-6] head hr html img li link meta ol p pre "
    "section table tbody td th thead tr ul erp"
)
"""The last is what an editor that knows no Hebrew makes of `pre`."""
_ATTRIBUTES = r"""(?: \s+ [\w:-]+ \s* = \s* (?: "[^"<>]*" | '[^'<>]*' | [^\s<>]+ ) )*+ \s* /?"""
_TAG = re.compile(
    rf"""
      < (?P<end> / )?
        (?: (?P<inline> {"|".join(_INLINE.split())} ) | {"|".join(_BETWEEN_WORDS.split())} )
      {_ATTRIBUTES} >
    | > erp /? <
    | <!doctype [^<>]* >
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ANY_TAG = re.compile(r"<[^<>!]*>")
_SURELY_HTML = re.compile(r"</[a-z]\w{0,9}>|<[a-z]\w{0,9} [\w:-]+=|<[bh]r ?/?>", re.IGNORECASE)
_TITLE = re.compile(r"<(h[1-6]|title)\b[^<>]*>(?P<text>.{0,1000}?)</\1>", re.IGNORECASE)
_NOT_SHOWN = re.compile(
    r"""
      <!-- .{0,5000}? -->
    | < (script|style) \b .{0,5000}? </\1>
    | <sup [ ] class="footnote-marker"> [^<]* </sup>
    | <i [ ] class="footnote"> (?: [^<] | < (?! /? i\b ) | <i> [^<]* </i> )*+ </i>
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?P<name>[A-Za-z]\w{1,30};)|&#\d{1,7};|&#[xX][0-9A-Fa-f]{1,6};")
_STRUCK_TAGS = {"s", "del", "strike"}
_RAISED_TAGS = {"sup", "sub", "ins"}

_CODE_SIGN = re.compile(r"[$@#%{0-9]")
_SECTION_SIGN = re.compile(r"\{[פס]\}")
"""Shows where a section of the Bible ends."""
_CODE_IN_A_WORD = re.compile(
    rf"""
    (?<= [^\W\d_{FINALS}] | [\u0591-\u05bd\u05c1\u05c2] )
    (?: [$@#%&~*\\] \d{{1,3}} | [$@#%]{{1,3}} | \d{{1,3}} )
    (?= [^\W\d_] )
    """,
    re.VERBOSE,
)


class HtmlLines:
    """Takes the tags from a file's lines, in their order, since an element may span several."""

    def __init__(self, account: LetterAccount) -> None:
        self._account = account
        self._open_tags: set[str] = set()

    def plain(self, line: str, number: int) -> str:
        """What a browser would show, less titles, with signs for struck and raised letters."""
        if "&" in line:
            line = _ENTITY.sub(self._character, line)
        if "<" not in line and not self._open_tags:
            return line
        # In Latin script, <a> may be a letter that the editor supplies.
        is_all_latin = LATIN_LETTER.search(line) and not NOT_LATIN.letter.search(line)
        if is_all_latin and not _SURELY_HTML.search(line) and not _TAG.fullmatch(line.strip()):
            return line
        line = _NOT_SHOWN.sub(lambda hidden: self._leave_out(hidden[0], NOT_SHOWN, number), line)
        line = _TITLE.sub(lambda title: self._leave_out(title[0], TITLES, number), line)
        script = LATIN if is_all_latin else NOT_LATIN
        return with_signs(self._stretches(line), self._account, number, script)

    def _character(self, entity: re.Match[str]) -> str:
        if entity["name"] and entity["name"] not in html5:
            return entity[0]
        character = html.unescape(entity[0])
        self._account.markup(entity[0])
        self._account.holds(character)
        return character

    def _leave_out(self, element: str, reason: str, number: int) -> str:
        self._account.markup("".join(_ANY_TAG.findall(element)))
        self._account.left_out(_ANY_TAG.sub("", element), reason, number)
        return " "

    def _stretches(self, line: str) -> Iterator[FormattedText]:
        position = 0
        for tag in _TAG.finditer(line):
            yield self._formatted(line[position : tag.start()])
            position = tag.end()
            self._account.markup(tag[0])
            name = (tag["inline"] or "").lower()
            if not name:
                yield FormattedText(" ")
            elif tag["end"]:
                self._open_tags.discard(name)
            elif name in _STRUCK_TAGS | _RAISED_TAGS:
                self._open_tags.add(name)
        yield self._formatted(line[position:])

    def _formatted(self, text: str) -> FormattedText:
        return FormattedText(
            text,
            struck=bool(self._open_tags & _STRUCK_TAGS),
            raised=bool(self._open_tags & _RAISED_TAGS),
        )


def without_tags(text: str, account: LetterAccount) -> str:
    """For HTML that was pasted into a format with markup of its own."""
    account.markup("".join(tag[0] for tag in _TAG.finditer(text)))
    return _TAG.sub(lambda tag: "" if tag["inline"] else " ", text)


def without_codes(text: str, rules: Convention, account: LetterAccount, number: int) -> str:
    """Joins the letters on both sides of a code such as `$2`, unless the first is a final one."""
    if not _CODE_SIGN.search(text):
        return text
    if rules.stray_brackets_are_punctuation:
        account.markup("".join(_SECTION_SIGN.findall(text)))
        text = _SECTION_SIGN.sub(" ", text)
    for code in _CODE_IN_A_WORD.findall(text):
        account.left_out(code, CODES, number)
    return _CODE_IN_A_WORD.sub("", text)
