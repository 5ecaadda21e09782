"""Sefaria's JSON exports, whose text is nested lists or, for a complex work, named parts."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from girsa.errors import InputError
from girsa.readers.document import Document, Options, Reader, ReadPassage, check_length, read_json
from girsa.text.conventions import convention
from girsa.text.markup import parse

_FOOTNOTE = re.compile(
    r'<sup\b[^<>]*>[^<]*</sup>|<i class="footnote">(?:[^<]|<(?!/?i\b)|<i\b[^<>]*>[^<]*</i>)*+</i>'
)
_BREAK = re.compile(r"</?(?:br|p|div|li|td)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_SECTION_SIGN = re.compile(r"\{[פסש]\}")


def _plain(source: str) -> str:
    if "<" in source:
        source = _TAG.sub("", _BREAK.sub(" ", _FOOTNOTE.sub(" ", source)))
    return _SECTION_SIGN.sub(" ", html.unescape(source))


def _parts(text: Any, schema: Any, names: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    """Each named part with its nested lists, in the schema's order: the export's own is arbitrary."""
    if not isinstance(text, dict):
        yield ", ".join(filter(None, names)), text
        return
    nodes = schema.get("nodes") if isinstance(schema, dict) else None
    listed = (
        {str(node.get("enTitle")): node for node in nodes if isinstance(node, dict)}
        if isinstance(nodes, list)
        else {}
    )
    for name in listed | text:
        if name in text:
            yield from _parts(text[name], listed.get(name), (*names, name))


def _leaves(text: Any, place: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], str]]:
    if isinstance(text, list):
        for index, item in enumerate(text):
            yield from _leaves(item, (*place, index))
    elif isinstance(text, str):
        yield place or (0,), text
    elif text:
        raise InputError(
            f"section {':'.join(str(i + 1) for i in place)} is neither text nor a list"
        )


def _locator(place: tuple[int, ...], by_folio: bool) -> str:
    first = f"{place[0] // 2 + 1}{'ab'[place[0] % 2]}" if by_folio else str(place[0] + 1)
    return ":".join([first, *(str(index + 1) for index in place[1:])])


def _document(export: dict[str, Any], options: Options) -> Document:
    rules = convention(options.convention or "printed")
    sections = export.get("sectionNames")
    by_folio = isinstance(sections, list) and sections[:1] == ["Daf"]
    passages = []
    for part, text in _parts(export["text"], export.get("schema"), ()):
        for place, source in _leaves(text, ()):
            check_length(source)
            if source.strip():
                ref = f"{part} {_locator(place, by_folio)}".strip()
                try:
                    passages.append(ReadPassage(ref, source, parse(_plain(source), rules)))
                except InputError as error:
                    raise InputError(f"at {ref}, {error.cause}") from None

    def field(name: str) -> str | None:
        return str(export[name]) if export.get(name) else None

    return Document(
        passages,
        work=field("title"),
        witness=field("versionTitle"),
        kind="edition",
        language=field("actualLanguage") or field("language"),
        convention=rules.name,
        licence=field("license"),
        credit="; ".join(filter(None, ["Sefaria", field("versionSource")])),
    )


def read(path: Path, options: Options) -> Document:
    export = read_json(path, options.encoding)
    if not isinstance(export, dict) or "text" not in export:
        raise InputError('not a Sefaria export: it has no "text"')
    return _document(export, options)


READER = Reader(lambda path: path.suffix.lower() == ".json" and path.is_file(), read)
