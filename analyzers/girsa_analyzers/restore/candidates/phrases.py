"""The phrases that could fill a gap: those that the corpus has between the same surroundings."""

from typing import NamedTuple

import numpy as np

from girsa.text.word import GAP, LOST
from girsa_analyzers.networks.features import FeatureRows
from girsa_analyzers.restore.damage.lacuna import LacunaInk
from girsa_analyzers.restore.evidence.indexing import ContextIndexer
from girsa_analyzers.restore.evidence.lookup import CorpusLookup
from girsa_analyzers.restore.evidence.spans import Span, SpanColumns, find_spans
from girsa_analyzers.restore.features.phrases import measure_phrases
from girsa_analyzers.restore.spelling.habits import ScribeHabits

_MOST_SPANS = 400
_MOST_PHRASES = 30
_COST_OF_A_WORD = 0.3
"""In nats. Of two spans that match alike, the shorter one is taken first."""


class PhraseCandidates(NamedTuple):
    phrases: list[list[Span]]
    """For each phrase, the places that have it in any spelling, best first."""
    features: FeatureRows
    """A row for each phrase, and a last one for any other."""
    habits: ScribeHabits


def find_phrases(indexer: ContextIndexer, lacuna: LacunaInk) -> PhraseCandidates:
    """The lacuna's ink is that of the whole gap, and may have spaces."""
    index = indexer.lookup.index
    context, habits = indexer.context_of(lacuna._replace(ink=LOST))
    spans = find_spans(index.arrays, context)
    phrases = _grouped_by_phrase(_best_spans(spans), lacuna.ink, indexer.lookup)
    features = measure_phrases(phrases, spans, index, lacuna, context)
    return PhraseCandidates(phrases, features, habits)


def _best_spans(spans: SpanColumns) -> list[Span]:
    """The weaker side counts twice, since a span must fit at both ends."""
    costs = _COST_OF_A_WORD * (spans.last - spans.first) - (spans.left + spans.right)
    costs -= np.minimum(spans.left, spans.right)
    best = np.argsort(costs, kind="stable")[:_MOST_SPANS]
    columns = [column[best].tolist() for column in spans]
    return list(map(Span, *columns, strict=True))


def _grouped_by_phrase(spans: list[Span], ink: str, lookup: CorpusLookup) -> list[list[Span]]:
    """Leaves out the spans that cannot obey the ink, and those that were found twice."""
    index = lookup.index
    phrases: dict[bytes, dict[int, Span]] = {}
    for span in spans:
        skeletons = index.arrays.skeletons[span.first : span.last + 1].tobytes()
        if skeletons not in phrases and len(phrases) >= _MOST_PHRASES:
            continue
        if ink == GAP or lookup.respelled(index.text(span.first, span.last + 1), ink):
            by_first_token = phrases.setdefault(skeletons, {})
            by_first_token.setdefault(span.first, span)
    return [list(by_first_token.values()) for by_first_token in phrases.values()]
