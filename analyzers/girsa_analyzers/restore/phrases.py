"""Gaps that may hold several words: stretches of the corpus that begin and end as the context asks."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa.corpus.index.building import BREAK
from girsa.corpus.index.tokens import Arrays, Integers
from girsa.text.word import GAP, LOST, surviving
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.restore.ink import respelled
from girsa_analyzers.restore.parallels import alignment_rows, find_parallels, similarity, within
from girsa_analyzers.restore.question import Question
from girsa_analyzers.restore.scribe import Habits
from girsa_analyzers.restore.setting import HIDDEN, SKELETON, Setting, Surroundings

LONGEST = 30
FEATURES = 20
_THOROUGH, _MOST_SPANS, _MOST_PHRASES = 8, 400, 30


class Span(NamedTuple):
    first: int
    last: int
    left: float
    right: float
    same_place: bool


class Phrases(NamedTuple):
    spans: list[list[Span]]
    """For each phrase, the places that have it in any spelling, best first."""
    features: Floats
    """A row for each phrase, and a last one for anything else."""
    habits: Habits


def misfit(letters: int, question: Question) -> float:
    """In nats, how badly a length agrees with the editor's estimate."""
    spread = 0.6 + 0.15 * question.lost_letters
    return (
        3 * math.log1p(((letters - question.letters) / spread) ** 2 / 5)
        if question.letters
        else 0.0
    )


@compiled
def _spans(corpus: Arrays, setting: Setting) -> tuple[Integers, NDArray[np.float32]]:
    """From each place that one side of the context leads to, every end at which the other side may take up."""
    ends, scores, rows = [(0, 0, 0)][:0], [(0.0, 0.0)][:0], alignment_rows()
    for step in (1, -1):
        places = find_parallels(corpus, setting, (-step, -step))
        own, next_skeleton = places.left + places.right, setting.words[setting.at + step, SKELETON]
        for rank, at in enumerate(np.argsort(-(own + places.same_place), kind="mergesort")):
            start = int(places.tokens[at])
            for end in range(
                start, start + step * (LONGEST if rank < 4 * _THOROUGH else 5) * (own[at] > 0), step
            ):
                if corpus.skeletons[end] <= BREAK or within(setting, HIDDEN, end):
                    break
                if (
                    rank < _THOROUGH
                    or corpus.skeletons[end + step] == next_skeleton
                    or abs(end - start) < 2 * (rank < 30)
                ):
                    other = similarity(corpus, setting, end, step, rows)
                    if other > 0 or abs(end - start) < 4:
                        ends.append((min(start, end), max(start, end), int(places.same_place[at])))
                        scores.append(
                            (float(own[at]), other) if step == 1 else (other, float(own[at]))
                        )
    bounds, sides = np.empty((len(ends), 3), np.int32), np.empty((len(ends), 2), np.float32)
    for at in range(len(ends)):
        bounds[at], sides[at] = ends[at], scores[at]
    return bounds, sides


def gather_phrases(settings: Surroundings, question: Question) -> Phrases:
    """The question's ink is that of the whole gap, and may have spaces."""
    index, (setting, habits) = settings.index, settings.of(question._replace(ink=LOST))
    bounds, sides = _spans(index.arrays, setting)
    lettered = question.ink != GAP
    order = np.argsort(
        0.3 * (bounds[:, 1] - bounds[:, 0]) - sides.sum(1) - sides.min(1, initial=99), kind="stable"
    )
    groups: dict[bytes, dict[int, Span]] = defaultdict(dict)
    for (first, last, here), (left, right) in zip(
        bounds[order[:_MOST_SPANS]].tolist(), sides[order].tolist(), strict=False
    ):
        key = index.arrays.skeletons[first : last + 1].tobytes()
        if (key in groups or len(groups) < _MOST_PHRASES) and (
            not lettered or respelled(settings, index.text(first, last + 1), question.ink)
        ):
            groups[key].setdefault(first, Span(first, last, left, right, bool(here)))
    spans = [list(group.values()) for group in groups.values()]
    best, (most_left, most_right) = (
        float(sides.sum(1).max(initial=0)),
        sides.max(0, initial=0).tolist(),
    )
    votes = [
        sum(math.exp((span.left + span.right - best) / 2) for span in own) + 1e-30 for own in spans
    ]
    rows, skeletons, near = (
        np.zeros((len(spans) + 1, FEATURES), np.float32),
        index.arrays.skeletons,
        setting.words[:, SKELETON],
    )
    for row, own, vote in zip(rows, spans, votes, strict=False):
        first, last, left, right, _ = own[0]
        deficits = best - left - right, most_left - left, most_right - right
        row[:7] = np.log1p(
            [left + right, min(left, right), len(own), last - first, *np.maximum(deficits, 0)]
        )
        row[7], row[8] = max(math.log(vote / sum(votes)), -16), any(span.same_place for span in own)
        row[9] = int(skeletons[first - 1] == near[setting.at - 1]) + int(
            skeletons[last + 1] == near[setting.at + 1]
        )
        row[10] = math.log1p(misfit(len(index.text(first, last + 1)), question))
        row[11] = (near[setting.at - 1] == skeletons[first]) or (
            near[setting.at + 1] == skeletons[last]
        )
    rows[-1, 12] = 1
    context = [
        best,
        min(most_left, most_right),
        most_left + most_right - best,
        len(surviving(question.ink)),
    ]
    rows[:, 13:] = [
        *np.log1p(np.maximum(context, 0)),
        bool(question.letters),
        math.log(len(skeletons)),
        rows[:, 1].max(),
    ]
    return Phrases(spans, rows, habits)
