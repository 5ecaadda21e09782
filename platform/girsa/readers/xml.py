"""XML parsing for the readers. No external entity, DTD or address is ever opened.

Readers ask for elements by their local names, as in `{*}body`, since files differ in namespace.
"""

import re
from functools import lru_cache
from pathlib import Path
from typing import cast

from lxml import etree

from girsa.errors import InputError
from girsa.readers.document import has_suffix

# In spite of its underscore, this is the name under which lxml documents and types its elements.
Element = etree._Element

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

_PLACE_OF_ERROR = re.compile(r", line \d+, column \d+$")
_DEFAULT_NAMESPACE = re.compile(r' xmlns="[^"]*"')


def parse_xml(path: Path) -> Element:
    """A file's root element, without comments or processing instructions."""
    return _parse(path.read_bytes())


def parse_fragment(source: str) -> Element:
    """A passage as `source_of` gave it, within an element that adds nothing."""
    return _parse(f"<ab>{source}</ab>".encode())


def _parse(content: bytes) -> Element:
    parser = etree.XMLParser(
        resolve_entities="internal",  # type: ignore[arg-type]
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        return etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        cause = _PLACE_OF_ERROR.sub("", error.msg)
        if "not defined" in cause:
            cause += " (external entities are not read)"
        raise InputError(f"not well-formed XML: {cause}", line=error.lineno) from None


def has_root(path: Path, *names: str) -> bool:
    """Whether a file is XML whose root has one of these names. Only its beginning is read."""
    if not has_suffix(path, ".xml", ".tei", ".osis"):
        return False
    with path.open("rb") as file:
        try:
            start_tags = etree.iterparse(file, events=("start",), resolve_entities=False)
            _, root = next(iter(start_tags))
        except etree.XMLSyntaxError:
            # Whichever reader takes it will say where it is broken.
            return True
    return name_of(root) in names


def name_of(element: Element) -> str:
    """An element's name without its namespace."""
    return _local_name(element.tag)


@lru_cache(maxsize=1024)
def _local_name(tag: str) -> str:
    _, _, name = str(tag).rpartition("}")
    return name


def line_of(element: Element) -> int | None:
    """The line of the file on which an element begins."""
    return cast("int | None", element.sourceline)


def outermost(element: Element, *names: str) -> list[Element]:
    """The elements of these names within one, without those that lie within another of them."""
    found = []
    for child in element:
        if name_of(child) in names:
            found.append(child)
        else:
            found += outermost(child, *names)
    return found


def all_text(element: Element) -> str:
    """All the text within an element, as it stands."""
    if len(element) == 0:
        return element.text or ""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def text_beside(element: Element, parts: list[Element]) -> str:
    """The text of an element that is in none of these, which lie within it."""
    if element in parts:
        return ""
    texts = [element.text or ""]
    for child in element:
        texts += [text_beside(child, parts), child.tail or ""]
    return " ".join(texts)


def text_of(element: Element | None) -> str | None:
    """All the text within an element, with white space collapsed. None if there is none."""
    if element is None:
        return None
    return " ".join(all_text(element).split()) or None


def source_of(element: Element) -> str:
    """An element as the file has it, without the namespace that lxml would declare on it."""
    markup = etree.tostring(element, encoding="unicode", with_tail=False)
    return _DEFAULT_NAMESPACE.sub("", markup, count=1)


def take_out_content(element: Element) -> None:
    """Empties an element of text, children and attributes. The text after it stays."""
    tail = element.tail
    element.clear()
    element.tail = tail


def append_text(parent: Element, text: str) -> None:
    """Appends text after whatever the element has so far."""
    last_child = next(parent.iterchildren(reversed=True), None)
    if last_child is None:
        parent.text = (parent.text or "") + text
    else:
        last_child.tail = (last_child.tail or "") + text
