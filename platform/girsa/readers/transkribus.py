"""The tags that Transkribus keeps in PAGE's attribute `custom`.

custom="readingOrder {index:0;} unclear {offset:4; length:2;}"
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from girsa.readers.layout_parts import TaggedSpan, number_in
from girsa.readers.xml import Element, line_of
from girsa.text.account import LetterAccount
from girsa.text.conventions import MEANINGS
from girsa.text.word import RESTORED, SUPPLIED

OUTSIDE_ITS_LINE = "a tag that lies beyond the end of its line"

_TAG = re.compile(r"(?P<name>[^\s{}]+)\s*\{(?P<properties>[^{}]*)\}")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_STYLES = ("strikethrough", "superscript", "subscript")


class _Tag(NamedTuple):
    name: str
    properties: dict[str, str]


def custom_property(element: Element, tag_name: str, name: str) -> str | None:
    for tag in _tags(element):
        if tag.name == tag_name and name in tag.properties:
            return tag.properties[name]
    return None


def _tags(element: Element) -> Iterator[_Tag]:
    for tag in _TAG.finditer(element.get("custom", "")):
        properties = {}
        for written in tag["properties"].split(";"):
            name, _, value = written.partition(":")
            properties[name.strip()] = _unescaped(value.strip())
        yield _Tag(tag["name"], properties)


def _unescaped(value: str) -> str:
    units = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((files("girsa.text") / "data" / "transkribus.toml").read_text("utf-8"))


def _mark_of(name: str) -> int:
    for meaning, names in _table()["marks"].items():
        if name in names:
            return MEANINGS[meaning]
    return 0


def tagged_spans(element: Element, text: str, account: LetterAccount) -> list[TaggedSpan]:
    """What the tags and the style of a line or word say about its `text`."""
    spans = []
    for style in element.iterfind("{*}TextStyle"):
        spans += _styled(TaggedSpan(0, len(text)), {name: style.get(name, "") for name in _STYLES})
    for tag in _tags(element):
        name = tag.name.lower()
        covered = _covered(tag, text)
        if name == "textstyle":
            spans += _styled(covered, tag.properties)
        elif name in _table()["gap"]:
            spans.append(covered._replace(is_gap=True))
        elif name in _table()["abbreviation"]:
            spans.append(covered._replace(expansion=tag.properties.get("expansion")))
        elif mark := _mark_of(name):
            was_never_written = mark == RESTORED and "omit" in tag.properties.get("reason", "")
            spans.append(covered._replace(mark=SUPPLIED if was_never_written else mark))
            if text.strip() and covered.start == len(text):
                account.left_out("", OUTSIDE_ITS_LINE, line_of(element))
        elif name not in _table()["neutral"] and "offset" in tag.properties:
            reason = f"letters under the tag {tag.name}, which Girsa does not know, are ink"
            account.assumed(reason, text[covered.start : covered.end], line_of(element))
    return spans


def _styled(covered: TaggedSpan, properties: dict[str, str]) -> list[TaggedSpan]:
    styles = [style for style in _STYLES if properties.get(style, "").lower() in ("true", "1")]
    return [covered._replace(mark=_mark_of(style)) for style in styles]


def _covered(tag: _Tag, text: str) -> TaggedSpan:
    """A tag without an offset covers all of the text."""
    offset = number_in(tag.properties.get("offset"))
    if offset is None:
        return TaggedSpan(0, len(text))
    length = number_in(tag.properties.get("length")) or 0
    return TaggedSpan(_characters_in(text, offset), _characters_in(text, offset + max(length, 0)))


def _characters_in(text: str, units: float) -> int:
    """Transkribus counts in UTF-16, in which a letter of Phoenician or Manichaean takes two."""
    beginning = text.encode("utf-16-le")[: 2 * max(int(units), 0)]
    return len(beginning.decode("utf-16-le", "ignore"))
