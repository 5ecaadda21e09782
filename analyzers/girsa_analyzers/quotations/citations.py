"""Tables that say which passage cites which verse, and accuracy against them."""

from collections import defaultdict
from collections.abc import Iterable, Set
from pathlib import Path
from typing import NamedTuple

from girsa import Context, Selection
from girsa.readers.manifest import table_rows
from girsa.text.references import reference, title
from girsa_analyzers.quotations.candidates import QuotationCandidates
from girsa_analyzers.quotations.matching import Quotation
from girsa_analyzers.reuse.query import RunningText
from girsa_analyzers.reuse.sources import BIBLE

_WITNESSES_WITH_REFS = """
    SELECT witness FROM passages WHERE work = %s AND ref = ANY(%s)
    GROUP BY witness ORDER BY count(*) DESC, witness
"""


class VerseCitation(NamedTuple):
    """That a passage quotes a verse, without saying in which of its words."""

    ref: str
    verse: str


class CitationScores(NamedTuple):
    recall: float
    share_in_gold: float
    """A lower bound on precision, since editions leave some quotations uncited."""


def read_citations(path: Path) -> dict[str, set[VerseCitation]]:
    """The citations of each work, from a table with the columns work, ref and verse."""
    citations = defaultdict(set)
    for _, cells in table_rows(path, "verse"):
        if {"work", "ref", "verse"} <= cells.keys():
            verse = reference(title(BIBLE), cells["verse"])
            citations[title(cells["work"]).work].add(VerseCitation(cells["ref"], str(verse)))
    return dict(citations)


def citing_text(context: Context, work: str, citations: Set[VerseCitation]) -> RunningText | None:
    """The text of that witness of a work which has most of the citing passages, if any has one."""
    refs = list({citation.ref for citation in citations})
    rows = context.sql(_WITNESSES_WITH_REFS, [work, refs])
    if not rows:
        return None
    segments = context.segments(Selection(works=[work], witnesses=[rows[0]["witness"]]))
    return RunningText(segments) if segments else None


def citation_of(candidates: QuotationCandidates, candidate: int) -> VerseCitation:
    return VerseCitation(candidates.passage_ref(candidate), candidates.verse_ref(candidate))


def citations_of(text: RunningText, quotations: Iterable[Quotation]) -> set[VerseCitation]:
    return {
        VerseCitation(text.places[quotation.first].ref, quotation.verse)
        for quotation in quotations
        if quotation.verse
    }


def citation_scores(answers: Set[VerseCitation], gold: Set[VerseCitation]) -> CitationScores:
    right = len(answers & gold)
    return CitationScores(
        recall=round(right / max(len(gold), 1), 3),
        share_in_gold=round(right / max(len(answers), 1), 3),
    )
