"""XML parsing for the readers. No external entity, DTD or address is ever opened."""

import re
from pathlib import Path

from lxml import etree

from girsa.errors import InputError

Element = etree._Element
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def parse_xml(path: Path) -> Element:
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
        cause = re.sub(r", line \d+, column \d+$", "", error.msg)
        hint = " (external entities are not read)" if "not defined" in cause else ""
        raise InputError(f"not well-formed XML: {cause}{hint}", line=error.lineno) from None


def has_root(path: Path, *names: str) -> bool:
    if path.suffix.lower() not in (".xml", ".tei", ".osis") or not path.is_file():
        return False
    with path.open("rb") as file:
        try:
            _, root = next(iter(etree.iterparse(file, events=("start",), resolve_entities=False)))
        except etree.XMLSyntaxError:
            return True  # whichever reader takes it will say where it is broken
    return name_of(root) in names


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def text_of(element: Element | None) -> str | None:
    """All the text within, with white space collapsed."""
    if element is None:
        return None
    return (
        " ".join(
            etree.tostring(element, method="text", encoding="unicode", with_tail=False).split()
        )
        or None
    )


def source_of(element: Element) -> str:
    markup = etree.tostring(element, encoding="unicode", with_tail=False)
    return re.sub(r' xmlns="[^"]*"', "", markup, count=1)
