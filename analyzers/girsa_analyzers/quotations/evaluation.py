"""Accuracy against a table of citations, or against an edition's markup of quoted words."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from girsa import Context, GirsaError, Report, Selection
from girsa.text.references import title
from girsa_analyzers.quotations.candidates import QuotationCandidates
from girsa_analyzers.quotations.citations import (
    VerseCitation,
    citation_of,
    citation_scores,
    citations_of,
    citing_text,
    read_citations,
)
from girsa_analyzers.quotations.markup import against_markup, marked_witnesses
from girsa_analyzers.quotations.matching import NO_BIBLE, QuotationMatcher
from girsa_analyzers.quotations.tagging import combined, tag
lazy from girsa_analyzers.encoder.inference import Encoder

_WORDS_OF_THE_BASELINE = 4
_CITATION_COLUMNS = [
    "work",
    "gold",
    "recall",
    "share in gold",
    "baseline recall",
    "baseline share",
    "text",
]
_MARKUP_COLUMNS = [
    "work",
    "witness",
    "words",
    "model",
    "precision",
    "recall",
    "precision, with sure matches as right",
]


def evaluate_on_citations(
    context: Context,
    selection: Selection,
    gold: Path,
    matcher: QuotationMatcher,
    tagger: Encoder | None,
    network_fitted_on: Collection[str],
) -> Report:
    """A row for each selected work of the table, which says if the network has seen the work."""
    if matcher.bible is None:
        raise GirsaError(NO_BIBLE)
    selected_works = {title(name).work for name in selection.works}
    rows = []
    for work, cited in read_citations(gold).items():
        if selected_works and work not in selected_works:
            continue
        text = citing_text(context, work, cited)
        if text is None:
            continue
        candidates = QuotationCandidates(matcher.bible, text)
        quotations = matcher.choose(candidates)
        if tagger:
            quotations = combined(text, quotations, tag(tagger, text))
        scores = citation_scores(citations_of(text, quotations), cited)
        baseline_scores = citation_scores(_baseline(candidates), cited)
        familiarity = "fitted on" if work in network_fitted_on else "unseen"
        rows.append((work, len(cited), *scores, *baseline_scores, familiarity))
    heading = "Pairs of passage and verse. The baseline takes any four shared words"
    return Report(heading, _CITATION_COLUMNS, rows)


def _baseline(candidates: QuotationCandidates) -> set[VerseCitation]:
    long_enough = np.flatnonzero(candidates.sizes >= _WORDS_OF_THE_BASELINE)
    return {citation_of(candidates, candidate) for candidate in long_enough.tolist()}


def evaluate_on_markup(
    context: Context,
    selection: Selection,
    matcher: QuotationMatcher,
    tagger: Encoder | None,
    tagger_trained_on: Collection[str],
) -> Report:
    """Rows for each selected witness with markup, unless the tagger was trained on its work."""
    rows = []
    for witness in marked_witnesses(context, selection):
        if witness.work in tagger_trained_on:
            continue
        for scores in against_markup(witness, matcher.matches(witness.text), tagger):
            rows.append((witness.work, witness.siglum, int(witness.judged.sum()), *scores))
    if not rows:
        raise GirsaError(
            "give a table with the columns work, ref and verse as --gold, or select a TEI witness "
            "that has quote elements and that the tagger was not trained on"
        )
    heading = "Quoted words, in the passages that mark any, of works unseen by the tagger"
    return Report(heading, _MARKUP_COLUMNS, rows)
