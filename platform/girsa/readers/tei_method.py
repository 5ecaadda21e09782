"""Tells an apparatus of several witnesses from a transcription that only has some `app`s."""

from girsa.errors import InputError
from girsa.readers.tei_meanings import is_paratext, readings_of
from girsa.readers.tei_witnesses import cited_names
from girsa.readers.xml import XML_ID, Element, line_of, name_of

_OTHER_METHODS = ("double-end-point", "location-referenced")


def is_collatex(root: Element) -> bool:
    """CollateX writes its apparatus without the header and the body of a TEI file."""
    return name_of(root) == "apparatus"


def entries_of_witnesses(root: Element, bodies: list[Element]) -> list[Element]:
    """The `app`s from which witnesses are to be put together. A transcription has none.

    Raises an InputError for an apparatus that is not encoded by parallel segmentation.
    """
    entries = list(root.iterfind(".//{*}app"))
    if not entries:
        return []
    _take_hands_for_hands(root, entries)
    in_text = [entry for entry in entries if _is_in_text(entry, bodies)]
    citing = [entry for entry in in_text or entries if _sigla_in(entry)]
    if not citing or _is_transcription(root, citing):
        return []
    if method := _other_method(root, citing, stands_apart=not in_text):
        raise InputError(
            f"its apparatus is encoded by the {method} method, and witnesses can be read only "
            "from parallel segmentation; convert it, or take it out to import the base text",
            line=line_of(citing[0]),
        )
    return in_text


def _sigla_in(entry: Element) -> set[str]:
    return {name for reading in readings_of(entry) for name in cited_names(reading)}


def _take_hands_for_hands(root: Element, entries: list[Element]) -> None:
    """Some transcriptions cite the hands of their one manuscript as if they were witnesses."""
    if root.find(".//{*}listWit") is not None:
        return
    hands = {note.get(XML_ID) for note in root.iter("{*}handNote")}
    for entry in entries:
        for reading in readings_of(entry):
            names = cited_names(reading)
            if names and hands.issuperset(names):
                reading.attrib.pop("wit", "")
                reading.set("hand", names[0])


def _is_in_text(entry: Element, bodies: list[Element]) -> bool:
    """An entry in a title counts, since a witness may begin there."""
    for ancestor in entry.iterancestors():
        if ancestor in bodies:
            return True
        name = name_of(ancestor)
        if name not in ("head", "trailer", "label") and is_paratext(ancestor, name):
            return False
    return False


def _is_transcription(root: Element, citing: list[Element]) -> bool:
    """Whether the lemmas are the text of one manuscript or stone, and `wit` only cites others."""
    if root.find(".//{*}listWit") is not None:
        return False
    for entry in citing:
        lemma = entry.find("{*}lem")
        if lemma is None or cited_names(lemma):
            return False
    sigla = set[str]().union(*map(_sigla_in, citing))
    descriptions = root.findall(".//{*}msDesc")
    if any(description.get(XML_ID) in sigla for description in descriptions):
        return False
    is_epidoc = root.find(".//{*}body/{*}div[@type='edition']") is not None
    has_conjectures = any(
        entry.xpath("*[local-name() = 'lem'][@resp or @source]") for entry in citing
    )
    return is_epidoc or (not has_conjectures and (len(descriptions) == 1 or len(sigla) == 1))


def _other_method(root: Element, citing: list[Element], stands_apart: bool) -> str | None:
    """The entries themselves say it more reliably than the header, which may be copied."""
    ids = {element.get(XML_ID) for element in root.iter()} - {None}
    for entry in citing:
        ends = [entry.get(end, "") for end in ("from", "to")]
        if any(end.startswith("#") or end in ids for end in ends):
            return "double-end-point"
    declaration = root.find(".//{*}variantEncoding")
    declared = None if declaration is None else declaration.get("method")
    if stands_apart:
        return declared if declared in _OTHER_METHODS else "location-referenced"
    is_located = any("loc" in entry.attrib for entry in citing)
    if declared == "location-referenced" or (is_located and declared != "parallel-segmentation"):
        return "location-referenced"
    return None
