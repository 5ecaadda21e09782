"""TEI and EpiDoc files, and CollateX's XML: a transcription of one witness, or an apparatus.

`tei_body` divides a body into passages, and `tei_text` reads the words within each.
`tei_apparatus` first makes a body for each of its witnesses.
"""

from pathlib import Path

from girsa.errors import InputError
from girsa.readers import tei_header
from girsa.readers.document import Document, Options, Reader
from girsa.readers.lines import of_one_work
from girsa.readers.tei_apparatus import witness_documents
from girsa.readers.tei_body import BodyWalker
from girsa.readers.tei_girsa import is_girsas_apparatus, mark_up_readings
from girsa.readers.tei_method import entries_of_witnesses, is_collatex
from girsa.readers.tei_text import ElementReader
from girsa.readers.xml import (
    Element,
    all_text,
    has_root,
    line_of,
    name_of,
    outermost,
    parse_fragment,
    parse_xml,
    text_beside,
    text_of,
)
from girsa.text.account import LetterAccount
from girsa.text.references import work_of

_OUTSIDE_THE_BODY = {
    "front": "what stands before or after the body of the text",
    "back": "what stands before or after the body of the text",
    "sourceDoc": "a second transcription, in sourceDoc",
}


def read(path: Path, options: Options) -> Document | list[Document]:
    root = parse_xml(path)
    bodies = _bodies(root)
    tei_header.restore_names_of_hands(root)
    tei_header.spell_out_glyphs(root)
    if is_girsas_apparatus(root):
        mark_up_readings(root)
    options.account.holds(all_text(root))
    _account_for_part(root, bodies, options.account)

    document = tei_header.described(root, bodies[0])
    if entries := entries_of_witnesses(root, bodies):
        documents = witness_documents(root, bodies, entries, document, options.account)
        for witness in documents:
            if witness.passages:
                witness.work = witness.work or work_of(witness.passages[0].ref)
        return of_one_work(documents, path)

    walker = BodyWalker(options.account)
    for body in bodies:
        walker.walk(body)
    document.passages = walker.finish()
    document.referenced = walker.referenced
    return document


def quoted_positions(source: str) -> set[int]:
    """The words of a stored passage that its edition marks as quoted."""
    reader = ElementReader(LetterAccount())
    reader.read(parse_fragment(source))
    return reader.quoted


def _bodies(root: Element) -> list[Element]:
    if is_collatex(root):
        return [root]
    bodies = [
        body
        for body in root.iterfind(".//{*}text/{*}body")
        if next(body.iterancestors("{*}body", "{*}front", "{*}back"), None) is None
    ]
    if any(map(text_of, root.iterfind("{*}sourceDoc"))) and not any(map(text_of, bodies)):
        raise InputError("its text is in a sourceDoc, and only that of a body can be read")
    if not bodies:
        raise InputError("not a TEI transcription: it has no text with a body")
    return bodies


def _account_for_part(part: Element, bodies: list[Element], account: LetterAccount) -> None:
    """Front and back matter is left out. All else outside the bodies describes the text."""
    if part in bodies:
        return
    if reason := _OUTSIDE_THE_BODY.get(name_of(part)):
        descriptions = outermost(part, "listWit")
        account.markup("".join(map(all_text, descriptions)))
        text = text_beside(part, descriptions)
        if any(map(str.isalpha, text)):
            account.left_out(text, reason, line_of(part))
        return
    account.markup(part.text or "")
    for child in part:
        _account_for_part(child, bodies, account)
        account.markup(child.tail or "")


def _claims(path: Path) -> bool:
    return has_root(path, "TEI", "teiCorpus", "TEI.2", "apparatus")


READER = Reader(claims=_claims, read=read)
