"""TEI and EpiDoc files: what a file says about itself, and the document that it makes.

`tei_body` divides the body into passages, and `tei_text` reads the words within each.
"""

from pathlib import Path

from girsa.errors import InputError
from girsa.readers.document import Document, Manuscript, Options, Reader
from girsa.readers.tei_body import BodyWalker
from girsa.readers.tei_text import ElementReader
from girsa.readers.xml import (
    XML_LANG,
    Element,
    has_root,
    name_of,
    parse_fragment,
    parse_xml,
    text_of,
)
from girsa.text.references import known_title

EXPORTED = "Exported from Girsa"
"""The authority of a file whose title and siglum can be taken as they are."""


def read(path: Path, options: Options) -> Document:
    root = parse_xml(path)
    bodies = root.findall(".//{*}text/{*}body")
    if not bodies:
        raise InputError("not a TEI transcription: it has no text with a body")
    walker = BodyWalker()
    for body in bodies:
        walker.walk(body)
    passages = walker.finish()

    document = Document(
        passages,
        referenced=walker.referenced,
        language=_language(root, bodies[0]),
        licence=text_of(root.find(".//{*}availability")),
        credit=_credit(root),
        manuscript=_manuscript(root),
    )
    _identify(document, root)
    return document


def quoted_positions(source: str) -> set[int]:
    """The words of a stored passage that its edition marks as quoted."""
    reader = ElementReader()
    reader.read(parse_fragment(source))
    return reader.quoted


def _identify(document: Document, root: Element) -> None:
    """Sets the work, siglum and kind, as far as the header can be trusted to give them.

    Other people's titles mostly describe the manuscript or the project, so one counts only if the
    catalogue knows it.
    """
    titles = _texts(root.findall("{*}teiHeader//{*}title"))
    is_exported = text_of(root.find(".//{*}publicationStmt/{*}authority")) == EXPORTED
    if not is_exported:
        document.work = next(filter(known_title, titles), None)
        return
    if titles:
        document.work = titles[0]
    description = root.find(".//{*}msDesc")
    if description is not None:
        document.witness = description.get("n")
    if root.find("{*}text[@type='edition']") is not None:
        document.kind = "edition"


def _language(root: Element, body: Element) -> str | None:
    """The language of the manuscript's description, or else of the body, its text or edition."""
    for description in root.iter("{*}textLang"):
        if language := description.get("mainLang"):
            return language
    texts = body.iterancestors("{*}text")
    editions = body.iterfind("{*}div[@type='edition']")
    for element in (body, *texts, *editions):
        if language := element.get(XML_LANG):
            return language
    return None


def _credit(root: Element) -> str | None:
    """Everyone whom the title statement holds responsible, once each."""
    people = root.findall(".//{*}titleStmt/{*}principal")
    people += root.findall(".//{*}titleStmt/{*}editor")
    for statement in root.iterfind(".//{*}titleStmt/{*}respStmt"):
        people += [part for part in statement if name_of(part) != "resp"]
    names = dict.fromkeys(_texts(people))
    return "; ".join(names) or None


def _manuscript(root: Element) -> Manuscript:
    town = text_of(root.find(".//{*}msIdentifier/{*}settlement"))
    library = text_of(root.find(".//{*}msIdentifier/{*}repository"))
    images = (page.get("facs", "") for page in root.iter("{*}pb"))
    return Manuscript(
        library=", ".join(part for part in (town, library) if part) or None,
        shelfmarks=tuple(_texts(root.findall(".//{*}msIdentifier/{*}idno"))),
        date=text_of(root.find(".//{*}origDate")) or text_of(root.find(".//{*}origin/{*}date")),
        image=next((image for image in images if image.startswith("http")), None),
    )


def _texts(elements: list[Element]) -> list[str]:
    """The text of each element that has any."""
    return [text for text in map(text_of, elements) if text]


READER = Reader(claims=lambda path: has_root(path, "TEI", "teiCorpus", "TEI.2"), read=read)
