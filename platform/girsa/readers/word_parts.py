"""The writing of a Word document that stands outside its body: notes, headers and text boxes."""

from typing import Any

lazy from docx.oxml import parse_xml

from girsa.text.account import LetterAccount

TEXT_BOXES = "text boxes, drawings and equations"
_REASON_BY_PART = {
    "footnotes": "footnotes",
    "endnotes": "endnotes",
    "comments": "comments",
    "header": "headers and footers of pages",
    "footer": "headers and footers of pages",
}
"""By the last word of the type of a part's relationship to the document."""

# Word keeps a copy of each text box for its older versions, as a Fallback.
_WRITING = ".//*[local-name() = 't'][not(ancestor::*[local-name() = 'Fallback'])]"
_IN_BOXES = f"{_WRITING}[ancestor::w:txbxContent or not(self::w:t)]"


def writing_in(element: Any) -> str:
    return "".join(piece.text or "" for piece in element.xpath(_WRITING))


def account_for_parts(document: Any, account: LetterAccount) -> None:
    """Says what the whole file holds, and leaves out all that is not in the body's paragraphs."""
    body = document.element.body
    account.holds(writing_in(body))
    if in_boxes := "".join(piece.text or "" for piece in body.xpath(_IN_BOXES)):
        account.left_out(in_boxes, TEXT_BOXES)

    for relationship in document.part.rels.values():
        reason = _REASON_BY_PART.get(relationship.reltype.rpartition("/")[-1])
        if reason is None or relationship.is_external:
            continue
        for note in parse_xml(relationship.target_part.blob).iterchildren("{*}*"):
            writing = writing_in(note)
            account.holds(writing)
            if any(map(str.isalpha, writing)):
                account.left_out(writing, reason)
