"""A TEI apparatus by parallel segmentation, read as its witnesses.

The text of each witness is copied out of the body, and then read like any transcription. So its
letters are accounted for twice: as the body gives them to witnesses, and as each copy is read.
"""

from dataclasses import replace

from lxml import etree

from girsa.readers import tei_girsa
from girsa.readers.document import Document, Manuscript, Passage
from girsa.readers.tei_body import BodyWalker
from girsa.readers.tei_coverage import Coverage
from girsa.readers.tei_entries import (
    BOUNDARY_TAGS,
    ApparatusUnit,
    Silence,
    interpret_silence,
    is_conjecture,
    is_negative_apparatus,
    is_undecided,
    says_lacuna,
    says_omitted,
)
from girsa.readers.tei_excerpts import mark_unrecorded_text
from girsa.readers.tei_header import manuscript_of
from girsa.readers.tei_meanings import PASSAGE_ELEMENTS, readings_of
from girsa.readers.tei_method import is_collatex
from girsa.readers.tei_references import Numbering, level_of
from girsa.readers.tei_spacing import touches_letters
from girsa.readers.tei_vocabulary import WHY_LEFT_OUT
from girsa.readers.tei_witness_text import SharedApparatus, WitnessText
from girsa.readers.tei_witnesses import WitnessList, cited_names
from girsa.readers.xml import (
    Element,
    all_text,
    line_of,
    name_of,
    outermost,
    text_beside,
)
from girsa.text.account import LetterAccount
from girsa.text.word import GAP

CONJECTURES = "conjectures, which no witness has"
UNATTESTED = "lemmas and readings for which no witness is cited"
SECOND_READINGS = "further readings of one witness, such as those of a second corrector"
UNCLAIMED = "text that lies where no witness is extant"
UNCOLLATED = "a witness lacks the passages in which most entries do not cite it"
WORD_EDGES = "each entry begins and ends with a word, though the file has no spaces around them"
NO_TEXT = "a witness that has no text in the file is not wanted"
UNDECIDED = "a witness has a gap where the editor cannot tell which reading it supports"
_GUESSES = {
    Silence.OMITS: "a witness that an entry without a lemma does not cite omits its words",
    Silence.UNKNOWN: "a witness has a gap where an entry cites those that agree, and not this one",
    Silence.UNDER_CONJECTURE: "a witness has a gap where it is not cited against a conjecture",
}
_NEGATIVE = "a witness that an entry does not cite agrees with its lemma"


def witness_documents(
    root: Element,
    bodies: list[Element],
    entries: list[Element],
    described: Document,
    account: LetterAccount,
) -> list[Document]:
    """A document for each witness. `described` has what the header says of them all."""
    is_girsas = tei_girsa.is_girsas_apparatus(root)
    if is_girsas:
        tei_girsa.report_limits(root, account)
        described.work = tei_girsa.work_of_apparatus(root)
    for body in bodies:
        _take_out_notes(body, account)
        if not is_collatex(root) and not is_girsas:
            mark_unrecorded_text(body, account)
    in_text = set(entries)
    entries = [entry for body in bodies for entry in body.iter("{*}app") if entry in in_text]
    apparatus = _apparatus_of(root, bodies, entries, account)
    units = list(apparatus.units.values())
    interpret_silence(units, is_surely_positive=is_girsas)
    described.referenced = _number_passages(bodies)

    coverage = Coverage(bodies, apparatus.units)
    tells_coverage = not tei_girsa.marks_all_lacunae(root) and not is_negative_apparatus(units)
    documents = []
    for siglum, description in apparatus.witnesses.descriptions.items():
        text = WitnessText(apparatus, siglum)
        if tells_coverage and text.first_boundary(bodies) is None:
            text.uncollated = coverage.passages_without(siglum)
        passages = _passages_of(text.copies(bodies), account)
        _report_guesses(siglum, text, passages, account)
        documents.append(_document(described, siglum, description, passages))

    for body in bodies:
        _account_for(body, apparatus, account)
    for unit in units:
        if unit.default in unit.with_witnesses and len(unit.cited) < len(documents):
            account.assumed(_NEGATIVE, line=line_of(unit.element))
    return documents


def _apparatus_of(
    root: Element, bodies: list[Element], entries: list[Element], account: LetterAccount
) -> SharedApparatus:
    citing = [reading for entry in entries for reading in readings_of(entry)]
    citing += [marker for body in bodies for marker in body.iter("{*}witDetail", *BOUNDARY_TAGS)]
    witnesses = WitnessList(root, (name for part in citing for name in cited_names(part)))
    units = {entry: ApparatusUnit(entry, witnesses) for entry in entries}

    # CollateX drops the spaces around its entries, also in output that is put into a TEI file.
    touching = [entry for entry in entries if touches_letters(entry)]
    has_lemmas = any(unit.lemma is not None for unit in units.values())
    lacks_spaces = bool(touching) and not has_lemmas and not any(map(_has_space_beside, entries))
    if lacks_spaces and not is_collatex(root):
        account.assumed(WORD_EDGES, line=line_of(touching[0]))
    return SharedApparatus(witnesses, units, parts_words=lacks_spaces or is_collatex(root))


def _has_space_beside(entry: Element) -> bool:
    before = entry.xpath("string(preceding-sibling::node()[1][self::text()])")
    return str(before)[-1:].isspace() or (entry.tail or "")[:1].isspace()


def _take_out_notes(body: Element, account: LetterAccount) -> None:
    """Notes are the same for all witnesses, so they are left out once and not for each."""
    for note in outermost(body, "note"):
        if any(map(str.isalpha, all_text(note))):
            account.left_out(all_text(note), WHY_LEFT_OUT["note"], line_of(note))
    etree.strip_elements(body, "{*}note", with_tail=False)


def _number_passages(bodies: list[Element]) -> bool:
    """Whether the file has references. If not, its passages are counted here, for all alike."""
    passages = [passage for body in bodies for passage in outermost(body, *PASSAGE_ELEMENTS)]
    divisions = [division for body in bodies for division in body.iter("{*}div")]
    milestones = [milestone for body in bodies for milestone in body.iter("{*}milestone")]
    if any(map(Numbering().reference, passages + divisions)) or any(map(level_of, milestones)):
        return True
    for number, passage in enumerate(passages, start=1):
        passage.set("n", str(number))
    return False


def _passages_of(copies: list[Element], account: LetterAccount) -> list[Passage]:
    """A passage of which nothing at all is left is not one that the witness has."""
    walker = BodyWalker(account)
    for copy in copies:
        account.holds(all_text(copy))
        walker.walk(copy)
    passages: list[Passage] = []
    after_break = False
    for passage in walker.finish():
        if all(word.signs == GAP for word in passage.words):
            after_break = bool(passages)
        else:
            passages.append(passage._replace(after_break=after_break))
            after_break = False
    return passages


def _report_guesses(
    siglum: str, text: WitnessText, passages: list[Passage], account: LetterAccount
) -> None:
    if not passages:
        account.assumed(NO_TEXT, siglum)
    elif text.uncollated:
        account.assumed(UNCOLLATED, siglum, min(line_of(part) or 0 for part in text.uncollated))
    for unit in text.guesses:
        is_open = any(is_undecided(cited.element) for cited in unit.cited.get(siglum, ()))
        reason = UNDECIDED if is_open else _GUESSES[unit.silence]
        account.assumed(reason, siglum, line_of(unit.element))


def _document(
    described: Document, siglum: str, description: Element | None, passages: list[Passage]
) -> Document:
    document = replace(described, passages=passages, witness=siglum, manuscript=Manuscript())
    if description is None:
        return document
    document.manuscript = manuscript_of(description)
    if description.get("type") == "edition" or description.find("{*}bibl") is not None:
        document.kind = "edition"
    languages = [element.get("mainLang") for element in description.iter("{*}textLang")]
    document.language = next(filter(None, languages), document.language)
    return document


def _account_for(element: Element, apparatus: SharedApparatus, account: LetterAccount) -> None:
    """Says of each stretch of the body whether it went to a witness, and if not, why."""
    if element in apparatus.units:
        _account_for_entry(apparatus.units[element], apparatus, account)
        return
    stretches = [(element, False), *((child, True) for child in element)]
    for owner, is_tail in stretches:
        text = (owner.tail if is_tail else owner.text) or ""
        if (owner, is_tail) in apparatus.given or name_of(element) == "witDetail":
            account.markup(text)
        elif any(map(str.isalpha, text)):
            account.left_out(text, UNCLAIMED, line_of(owner))
    for child in element:
        _account_for(child, apparatus, account)


def _account_for_entry(
    unit: ApparatusUnit, apparatus: SharedApparatus, account: LetterAccount
) -> None:
    """Beside its readings, an entry has only sigla and remarks on them."""
    account.markup(text_beside(unit.element, unit.readings))
    taken = [all_text(reading).split() for reading in unit.readings if reading in apparatus.used]
    for reading in unit.readings:
        text = all_text(reading)
        if reading in apparatus.used:
            _account_for(reading, apparatus, account)
        elif says_omitted(reading) or says_lacuna(reading) or text.split() in taken:
            account.markup(text)
        elif any(map(str.isalpha, text)):
            account.left_out(text, _why_unused(unit, reading), line_of(reading))


def _why_unused(unit: ApparatusUnit, reading: Element) -> str:
    if reading in unit.with_witnesses:
        return SECOND_READINGS
    return CONJECTURES if is_conjecture(reading) else UNATTESTED
