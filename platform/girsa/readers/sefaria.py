"""Sefaria's JSON exports, whose text is nested lists or, for a complex work, named parts."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from girsa.errors import InputError
from girsa.readers.document import (
    Document,
    Options,
    Passage,
    Reader,
    check_length,
    has_suffix,
    read_json,
)
from girsa.text.conventions import Convention, convention
from girsa.text.markup import parse

_FOOTNOTE = re.compile(
    r"""
      <sup\b [^<>]* > [^<]* </sup>          # its marker;
    | <i[ ]class="footnote">                # or its text, which may hold
      (?: [^<]
        | < (?! /? i\b )                    # tags of other kinds
        | <i\b [^<>]* > [^<]* </i>          # and italics of its own
      )*+
      </i>
    """,
    re.VERBOSE,
)
_TAG_BETWEEN_WORDS = re.compile(r"</?(?:br|p|div|li|td)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_PARAGRAPH_SIGN = re.compile(r"\{[פסש]\}")
"""Shows where a section of the Bible ends."""
_SIDES = "ab"


class _NamedPart(NamedTuple):
    name: str
    """Its titles from the outermost in, with commas between. A simple work has one, unnamed."""
    text: Any
    """Nested lists of strings."""


class _Paragraph(NamedTuple):
    indexes: tuple[int, ...]
    """Its place in each of the nested lists, counted from 0."""
    source: str


def read(path: Path, options: Options) -> Document:
    export = read_json(path, options.encoding)
    if not isinstance(export, dict) or "text" not in export:
        raise InputError('not a Sefaria export: it has no "text"')
    rules = convention(options.convention or "printed")
    source = _field(export, "versionSource")
    return Document(
        list(_passages(export, rules)),
        work=_field(export, "title"),
        witness=_field(export, "versionTitle"),
        kind="edition",
        language=_field(export, "actualLanguage") or _field(export, "language"),
        convention=rules.name,
        licence=_field(export, "license"),
        credit=f"Sefaria; {source}" if source else "Sefaria",
    )


def _field(export: dict[str, Any], name: str) -> str | None:
    value = export.get(name)
    return str(value) if value else None


def _passages(export: dict[str, Any], rules: Convention) -> Iterator[Passage]:
    section_names = export.get("sectionNames")
    by_folio = isinstance(section_names, list) and section_names[:1] == ["Daf"]
    for part in _named_parts(export["text"], export.get("schema"), titles=()):
        for indexes, source in _paragraphs(part.text, indexes=()):
            check_length(source)
            if not source.strip():
                continue
            ref = f"{part.name} {_locator(indexes, by_folio)}".strip()
            try:
                words = parse(_without_html(source), rules)
            except InputError as error:
                raise InputError(f"at {ref}, {error.cause}") from None
            yield Passage(ref, source, words)


def _named_parts(text: Any, schema: Any, titles: tuple[str, ...]) -> Iterator[_NamedPart]:
    """The parts come in the schema's order, since the export's own is arbitrary."""
    if not isinstance(text, dict):
        yield _NamedPart(", ".join(title for title in titles if title), text)
        return
    nodes = _nodes_by_title(schema)
    listed = [title for title in nodes if title in text]
    unlisted = [title for title in text if title not in nodes]
    for title in listed + unlisted:
        yield from _named_parts(text[title], nodes.get(title), (*titles, title))


def _nodes_by_title(schema: Any) -> dict[str, Any]:
    if not isinstance(schema, dict) or not isinstance(schema.get("nodes"), list):
        return {}
    return {str(node.get("enTitle")): node for node in schema["nodes"] if isinstance(node, dict)}


def _paragraphs(text: Any, indexes: tuple[int, ...]) -> Iterator[_Paragraph]:
    """The strings of nested lists. Exports pad their lists with zeros and nulls."""
    if isinstance(text, list):
        for index, item in enumerate(text):
            yield from _paragraphs(item, (*indexes, index))
    elif isinstance(text, str):
        # A part that is a single string is its own first paragraph.
        yield _Paragraph(indexes or (0,), text)
    elif text:
        section = _locator(indexes, by_folio=False)
        raise InputError(f"section {section} is neither text nor a list")


def _locator(indexes: tuple[int, ...], by_folio: bool) -> str:
    """In the Talmud the outermost list has the sides of the leaves, from a 1a that is empty."""
    levels = [str(index + 1) for index in indexes]
    if by_folio:
        leaf, side = divmod(indexes[0], len(_SIDES))
        levels[0] = f"{leaf + 1}{_SIDES[side]}"
    return ":".join(levels)


def _without_html(source: str) -> str:
    text = source
    if "<" in text:
        text = _FOOTNOTE.sub(" ", text)
        text = _TAG_BETWEEN_WORDS.sub(" ", text)
        text = _TAG.sub("", text)
    return _PARAGRAPH_SIGN.sub(" ", html.unescape(text))


READER = Reader(claims=lambda path: has_suffix(path, ".json"), read=read)
