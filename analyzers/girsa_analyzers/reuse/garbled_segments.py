"""Finds the parallels of segments that look like automatic transcriptions, by their letters."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from girsa.corpus.index.building import UNREAD_FORM
from girsa.corpus.index.tokens import CorpusIndex
from girsa.corpus.texts import Place
from girsa_analyzers.reuse.kinds import COPY, PARALLEL, SCRIPTURE, could_be_copy
from girsa_analyzers.reuse.listing import SharedSpan
from girsa_analyzers.reuse.noisy import FEWEST_LETTERS, chance_similarity, placements
from girsa_analyzers.reuse.query import Query, RunningText
from girsa_analyzers.reuse.sources import BIBLE

# A segment looks garbled if at least this share of its words occur nowhere else, and at most this
# share were matched as words. Nobody has asked where it is from, so it takes more letters.
_LEAST_UNKNOWN = 0.15
_MOST_MATCHED = 0.35
_FEWEST_LETTERS = 2 * FEWEST_LETTERS

_MOST_PLACEMENTS = 10
_NO_MATCHES = np.empty(0, np.int32)


def spans_by_letters(
    text: RunningText, query: Query, index: CorpusIndex, is_matched: NDArray[np.bool_]
) -> Iterator[SharedSpan]:
    """Spans that are each a whole segment, in the order of the text and then from the best."""
    occurrences = np.diff(index.arrays.skeleton_starts)[query.skeletons]
    occurrences[query.skeletons == UNREAD_FORM] = 0
    indexed = {(witness.work, witness.siglum) for witness in index.witnesses}

    for number, segment in enumerate(text.segments):
        words = text.words_of(number)
        is_indexed = (segment.place.work, segment.place.witness) in indexed
        own_occurrences = 1 if is_indexed else 0
        unknown_share = (occurrences[words] <= own_occurrences).mean()
        if unknown_share >= _LEAST_UNKNOWN and is_matched[words].mean() <= _MOST_MATCHED:
            yield from _spans_of_segment(text, words, index)


def _spans_of_segment(text: RunningText, words: slice, index: CorpusIndex) -> Iterator[SharedSpan]:
    letters = "".join(text.inks[words])
    if len(letters) < _FEWEST_LETTERS:
        return
    place = text.places[words.start]
    for placement in placements(index, [letters])[:_MOST_PLACEMENTS]:
        source = index.place(placement.first)
        if source.work == place.work and source.witness == place.witness:
            continue
        # The span will claim the whole segment, so every piece of it must be there.
        if placement.weakest < chance_similarity(len(letters)):
            continue
        # A point for each letter that agrees, less one for each that does not.
        score = len(letters) * (2 * placement.similarity - 1)
        yield SharedSpan(
            kind=_kind(place, source),
            score=round(score, 1),
            first=words.start,
            last=words.stop - 1,
            low=placement.first,
            high=placement.last,
            place=place,
            source=source,
            words=_NO_MATCHES,
            tokens=_NO_MATCHES,
        )


def _kind(place: Place, source: Place) -> str:
    if could_be_copy(place, source):
        return COPY
    return SCRIPTURE if source.work == BIBLE else PARALLEL
