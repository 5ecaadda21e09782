"""What is particular to the apparatus that Girsa itself exports."""

from lxml import etree

from girsa.readers.xml import Element, text_of
from girsa.text.account import LetterAccount
from girsa.text.conventions import convention
from girsa.text.markup import parse
from girsa.text.references import known_title
from girsa.text.word import (
    ADDITIONS,
    DELETIONS,
    DOUBTFUL,
    GAP,
    ILLEGIBLE,
    LOST,
    RESTORED,
    SUPPLIED,
    SURPLUS,
    UNREAD,
)

COLLATED = "Collated by Girsa"
WITHOUT_SPELLING = "Differences of spelling are left out."
WITH_LACUNAE = (
    "Between entries, a witDetail of the type lacunaStart or lacunaEnd says where a witness "
    "ceases or begins to attest the text."
)
"""The header of an apparatus has these words, where they are true of it."""

_ELEMENT_OF_MARK: list[tuple[int, str, dict[str, str]]] = [
    (DELETIONS, "del", {}),
    (ADDITIONS, "add", {}),
    (SURPLUS, "surplus", {}),
    (SUPPLIED, "supplied", {"reason": "omitted"}),
    (RESTORED, "supplied", {}),
    (DOUBTFUL, "unclear", {}),
]
_SIZE_OF_LOSS = {
    ILLEGIBLE: {"quantity": "1", "reason": "illegible"},
    LOST: {"atLeast": "1", "unit": "character"},
    GAP: {},
}


def _method(root: Element) -> str:
    return text_of(root.find("{*}teiHeader//{*}publicationStmt")) or ""


def is_girsas_apparatus(root: Element) -> bool:
    return _method(root).startswith(COLLATED)


def marks_all_lacunae(root: Element) -> bool:
    return WITH_LACUNAE in (text_of(root.find("{*}teiHeader//{*}editorialDecl")) or "")


def work_of_apparatus(root: Element) -> str | None:
    """The title may go on with the book or range that was collated."""
    title = text_of(root.find(".//{*}titleStmt/{*}title")) or ""
    work, _, _ = title.partition(", ")
    return work if known_title(work) else title or None


def report_limits(root: Element, account: LetterAccount) -> None:
    if WITHOUT_SPELLING in _method(root):
        account.assumed(
            "each witness is spelled as the base is, since the apparatus leaves out "
            "differences of spelling"
        )
    account.assumed(
        "the witnesses are as far as Girsa's apparatus holds them: only in the passages of its "
        "base, without pointing or folios, and with a gap for a damaged word that it does not cite"
    )


def mark_up_readings(root: Element) -> None:
    """A damaged reading is written in the djd notation. This puts TEI's elements in its place."""
    rules = convention("djd")
    for reading in list(root.iter("{*}lem", "{*}rdg")):
        words = parse(reading.text or "", rules, LetterAccount())
        if len(reading) or not any(word.marks or word.state != "extant" for word in words):
            continue
        reading.text = None
        for word in words:
            element = etree.SubElement(reading, "w")
            for sign, marks in word.marked_signs():
                _add_sign(element, sign, marks)


def _add_sign(parent: Element, sign: str, marks: int) -> None:
    for mark, name, attributes in _ELEMENT_OF_MARK:
        if marks & mark:
            parent = etree.SubElement(parent, name, attributes)
    if sign in UNREAD:
        etree.SubElement(parent, "gap", _SIZE_OF_LOSS[sign])
    else:
        etree.SubElement(parent, "c").text = sign
