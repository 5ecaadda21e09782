"""Sefaria's JSON exports, whose text is nested lists or, for a complex work, named parts."""

import html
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
from girsa.readers.json_strings import strings_in
from girsa.readers.sefaria_edition import MERGED, edition_of, field_of
from girsa.readers.sefaria_html import words_of
from girsa.text.account import LetterAccount
from girsa.text.conventions import Convention, convention
from girsa.text.references import known_title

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
    account = options.account
    for string in strings_in(export):
        account.holds(html.unescape(string))
    for string in strings_in(export | {"text": None}):
        account.markup(html.unescape(string))

    rules = convention(options.convention or "printed")
    edition = edition_of(export, account)
    return Document(
        list(_passages(export, rules, account)),
        work=field_of(export, "title"),
        witness=edition.siglum,
        former_witness=MERGED if export.get("versionTitle") == MERGED else None,
        kind="edition",
        language=_language(export),
        convention=rules.name,
        licence=edition.licence,
        credit=edition.credit,
    )


def _language(export: dict[str, Any]) -> str | None:
    return field_of(export, "actualLanguage") or field_of(export, "language")


def _is_hebrew_bible(export: dict[str, Any]) -> bool:
    book = known_title(field_of(export, "title") or "")
    return book is not None and book.work == "Hebrew Bible" and _language(export) in (None, "he")


def _passages(
    export: dict[str, Any], rules: Convention, account: LetterAccount
) -> Iterator[Passage]:
    section_names = export.get("sectionNames")
    by_folio = isinstance(section_names, list) and section_names[:1] == ["Daf"]
    is_bible = _is_hebrew_bible(export) and rules.name == "printed"
    for part in _named_parts(export["text"], export.get("schema"), titles=()):
        for indexes, source in _paragraphs(part.text, indexes=()):
            check_length(source)
            if source.strip():
                ref = f"{part.name} {_locator(indexes, by_folio)}".strip()
                yield Passage(ref, source, words_of(source, rules, is_bible, account))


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


READER = Reader(claims=lambda path: has_suffix(path, ".json"), read=read)
