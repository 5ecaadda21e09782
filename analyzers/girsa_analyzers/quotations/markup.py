"""Quotations as an edition marks them with TEI quote elements, and accuracy against those."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from girsa import Context, Selection
from girsa.readers.tei import quoted_positions
from girsa_analyzers.quotations.matching import Quotation, WordFlags, covered
from girsa_analyzers.quotations.tagging import SURE, TAGGED, combined, tag
from girsa_analyzers.reuse.query import RunningText
lazy from girsa_analyzers.encoder.inference import Encoder

_PASSAGES_WITH_QUOTES = """
    SELECT work, witness, json_object_agg(passage_id, source) AS sources FROM passages
    WHERE work = ANY(%s) AND source LIKE '<%%<quote%%'
    GROUP BY work, witness ORDER BY work, witness
"""


class MarkedWitness(NamedTuple):
    work: str
    siglum: str
    text: RunningText
    judged: WordFlags
    """The words of passages that mark any quotation. Editions leave whole chapters unmarked."""
    quoted: WordFlags


class MarkupScores(NamedTuple):
    """How well one model finds the quoted words."""

    model: str
    precision: float
    recall: float
    lenient_precision: float
    """With sure matches counted as right where the editor left them unmarked."""


def marked_witnesses(context: Context, selection: Selection) -> Iterator[MarkedWitness]:
    """The selected witnesses whose TEI has quote elements."""
    selected = {(witness["work"], witness["witness"]) for witness in context.selected(selection)}
    works = [work for work, _ in selected]
    for row in context.sql(_PASSAGES_WITH_QUOTES, [works]):
        if (row["work"], row["witness"]) in selected:
            witness = _marked_witness(context, row["work"], row["witness"], row["sources"])
            if witness.quoted.any():
                yield witness


def _marked_witness(
    context: Context, work: str, siglum: str, tei_of_passage: Mapping[str, str]
) -> MarkedWitness:
    positions = {int(passage): quoted_positions(tei) for passage, tei in tei_of_passage.items()}
    text = RunningText(context.segments(Selection(works=[work], witnesses=[siglum])))
    judged = [bool(positions.get(place.passage_id)) for place in text.places]
    quoted = [place.position in positions.get(place.passage_id, ()) for place in text.places]
    return MarkedWitness(work, siglum, text, np.array(judged, np.bool_), np.array(quoted, np.bool_))


def against_markup(
    witness: MarkedWitness, matches: Sequence[Quotation], tagger: Encoder | None
) -> list[MarkupScores]:
    """The scores of the matcher and, if there is a tagger, of that and of the two together."""
    text = witness.text
    answers = {"matcher": covered(text, matches)}
    if tagger:
        chances = tag(tagger, text)
        answers["tagger"] = chances >= TAGGED
        answers["together"] = covered(text, combined(text, matches, chances))
    quoted_or_sure = witness.quoted | covered(text, matches, SURE)

    def share(of: WordFlags, that_are: WordFlags) -> float:
        counted = of & witness.judged
        return round(int((counted & that_are).sum()) / max(int(counted.sum()), 1), 3)

    return [
        MarkupScores(
            model,
            precision=share(of=answer, that_are=witness.quoted),
            recall=share(of=witness.quoted, that_are=answer),
            lenient_precision=share(of=answer, that_are=quoted_or_sure),
        )
        for model, answer in answers.items()
    ]
