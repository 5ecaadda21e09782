"""What a TEI file says about itself: its work, language, makers, manuscript and hands."""

from girsa.readers.document import Document, Manuscript
from girsa.readers.xml import XML_ID, XML_LANG, Element, name_of, text_of
from girsa.text.letters import unpointed
from girsa.text.references import known_title

EXPORTED = "Exported from Girsa"
"""The authority of a file whose title and siglum can be taken as they are."""


def is_exported(root: Element) -> bool:
    return text_of(root.find(".//{*}publicationStmt/{*}authority")) == EXPORTED


def described(root: Element, body: Element) -> Document:
    """A document that has all that the file says of any text in it, and no passages yet."""
    document = Document(
        passages=[],
        language=_language(root, body),
        licence=text_of(root.find(".//{*}availability")),
        credit=_credit(root),
        manuscript=manuscript_of(root),
    )
    _identify(document, root)
    return document


def restore_names_of_hands(root: Element) -> None:
    """In Girsa's exports a hand's name is the `n` of its note, since not every name is an id."""
    if not is_exported(root):
        return
    names = {f"#{note.get(XML_ID)}": note.get("n") for note in root.iter("{*}handNote")}
    for element in root.iter("{*}add", "{*}del", "{*}handShift"):
        for attribute in ("hand", "new"):
            if name := names.get(element.get(attribute, "")):
                element.set(attribute, name)


def spell_out_glyphs(root: Element) -> None:
    """Gives each empty `g` the letters that the header maps it to."""
    letters = {}
    for glyph in root.iterfind(".//{*}charDecl/*"):
        mappings = _texts(glyph.findall("{*}mapping"))
        letters[f"#{glyph.get(XML_ID)}"] = next(filter(_is_letters, mappings), None)
    for glyph in root.iter("{*}g"):
        if len(glyph) == 0 and not glyph.text:
            glyph.text = letters.get(glyph.get("ref", ""))


def _is_letters(mapping: str) -> bool:
    return unpointed(mapping).isalpha()


def _identify(document: Document, root: Element) -> None:
    """Sets the work, siglum and kind, as far as the header can be trusted to give them.

    Other people's titles mostly describe the manuscript or the project, so one counts only if the
    catalogue knows it.
    """
    titles = _texts(root.findall("{*}teiHeader//{*}title"))
    if not is_exported(root):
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


def manuscript_of(root: Element) -> Manuscript:
    """What a whole file, or one `witness` in a list, says of its manuscript."""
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
