"""Parallels of a run of segments, each with its kind, and how much of each segment has a source."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from girsa import Parallel, Prediction
from girsa.corpus.index.tokens import CorpusIndex, Integers
from girsa.corpus.texts import Place
from girsa.text.references import is_catalogued, numbers, reference, title
from girsa_analyzers.reuse import noisy
from girsa_analyzers.reuse.chains import Reach
from girsa_analyzers.reuse.matching import trigram_share
from girsa_analyzers.reuse.query import Query, RunningText
from girsa_analyzers.reuse.sources import BIBLE
from girsa_analyzers.reuse.spans import Spans

PARALLEL, SCRIPTURE, FORMULA, COPY = "parallel", "scripture", "formula", "copy"
LEAST_SCORE = 38.0

_PAIRS, _GAP = 40, 22
_OF_A_VERSE = Reach(pairs=8, gap=1, score=14.0)
_FEWEST_WORDS, _LONGEST_FORMULA, _ITS_OWN = 4, 12, 0.5
_STOCK_DISCOUNT = 0.7
_NOISY_SHARE, _BEST_SOURCES, _MARGIN = 0.15, 2, 12

Source = tuple[int, int, int]
"""The tokens to compare a segment with, from and up to, and the token to cite."""


def _same_place(ours: Place, theirs: Place) -> bool:
    """Editions of an uncatalogued work may number as they please, so there any shared text is a copy."""
    if ours.work != theirs.work or ours.witness == theirs.witness:
        return False
    one, two = (reference(title(place.work), place.ref) for place in (ours, theirs))
    if not is_catalogued(ours.work) or not (one.division and two.division):
        return True
    return one.division == two.division and numbers(one.locator)[:1] == numbers(two.locator)[:1]


@dataclass
class Finder:
    index: CorpusIndex
    bible: CorpusIndex | None
    least_score: float = LEAST_SCORE

    def find(self, text: RunningText) -> Iterator[Parallel | Prediction]:
        query = text.against(self.index)
        spans = Spans.find(self.index, query, Reach(_PAIRS, _GAP, self.least_score * 0.6))
        strong = (
            (spans.scores >= self.least_score)
            & (spans.sizes >= _FEWEST_WORDS)
            & ~spans.inside_another()
        )
        quoted, common = self._scripture(text), text.stock_words() | self._widespread(spans)
        least = self.least_score * _ITS_OWN
        beyond_scripture, beyond_formulae = spans.worth(~quoted & ~common), spans.worth(~common)
        mostly_stock = (
            spans.scores - _STOCK_DISCOUNT * spans.worth(text.stock_words()) < self.least_score
        )
        is_formula = mostly_stock | ((beyond_formulae < least) & (spans.sizes < _LONGEST_FORMULA))
        is_scripture = (beyond_scripture < least) & (spans.worth(quoted) >= spans.scores / 2)
        kinds = np.where(is_scripture, SCRIPTURE, np.where(is_formula, FORMULA, PARALLEL))

        listed, sourced = np.zeros(len(text.inks), np.bool_), np.zeros(len(spans.sizes), np.bool_)
        copied: dict[int, Integers] = defaultdict(lambda: np.full(len(text.inks), -1, np.int32))
        for span in np.flatnonzero(strong)[
            np.lexsort((spans.lows[strong], -spans.scores[strong]))
        ].tolist():
            first, last, kind = int(spans.firsts[span]), int(spans.lasts[span]), str(kinds[span])
            low, high = int(spans.lows[span]), int(spans.highs[span])
            ours, witness = text.places[first], self.index.witness_at(low)
            # A verse or formula is shared with many places, so only the best is listed.
            if (
                kind != PARALLEL
                and witness[1] != ours.work
                and listed[first : last + 1].mean() > 0.8
            ):
                continue
            theirs = self.index.place(low)
            words, tokens = spans.matched(span)
            if _same_place(ours, theirs):
                partners = copied[witness[0]][words]
                if (partners == tokens).mean() > 0.5:
                    continue
                # Where a stronger copy has these words already, this is a repeat elsewhere in the chapter.
                if (partners < 0).mean() >= 0.5:
                    kind, copied[witness[0]][words] = COPY, tokens
            elif kind == PARALLEL and (ours.work == BIBLE) != (theirs.work == BIBLE):
                kind = SCRIPTURE
            listed[first : last + 1] |= kind in (SCRIPTURE, FORMULA)
            sourced[span] = kind == PARALLEL and theirs.work != ours.work
            matched = np.column_stack([words - first + 1, tokens - low + 1]).tolist()
            yield self._parallel(
                text, kind, float(spans.scores[span]), (first, last), (low, high), matched
            )
        explained = spans.covered(sourced)
        placed: dict[int, Source] = {}
        for number, parallel, low, high in self._by_letters(text, query, spans.covered(strong)):
            yield parallel
            placed.setdefault(number, (low, high + 1, low))
            if parallel.kind == PARALLEL and parallel.source[0].work != parallel.span[0].work:
                explained[text.starts[number] : text.starts[number + 1]] = True
        yield from self._shares(text, query, spans, explained, quoted | common, placed)

    def _parallel(
        self,
        text: RunningText,
        kind: str,
        score: float,
        ours: tuple[int, int],
        theirs: tuple[int, int],
        matched: list[list[int]],
    ) -> Parallel:
        return Parallel(
            text.segments[text.owners[ours[0]]],
            kind,
            round(score, 1),
            (
                text.places[ours[0]],
                text.places[ours[1]],
                " ".join(text.inks[ours[0] : ours[1] + 1]),
            ),
            (
                self.index.place(theirs[0]),
                self.index.place(theirs[1]),
                self.index.text(theirs[0], theirs[1] + 1),
            ),
            matched,
        )

    def _scripture(self, text: RunningText) -> NDArray[np.bool_]:
        """The words that quote the Bible. Within the Bible itself, a shared verse is a parallel."""
        if self.bible is None:
            return np.zeros(len(text.inks), np.bool_)
        spans = Spans.find(self.bible, text.against(self.bible), _OF_A_VERSE)
        outside = np.array([segment.place.work != BIBLE for segment in text.segments])[text.owners]
        quoted: NDArray[np.bool_] = spans.covered(spans.sizes >= 3) & outside
        return quoted

    def _widespread(self, spans: Spans) -> NDArray[np.bool_]:
        """The words of phrases that many works have, however many editions of each there are."""
        starts = spans.works >= max(5, 2 * len(self.index.work_starts) ** 0.5)
        return np.convolve(starts, np.ones(3))[: len(starts)] > 0

    def _by_letters(
        self, text: RunningText, query: Query, covered: NDArray[np.bool_]
    ) -> Iterator[tuple[int, Parallel, int, int]]:
        """A segment with many unknown words and little matched may be an automatic transcription."""
        counts = np.diff(self.index.arrays.skeleton_starts)[query.skeletons] * (query.skeletons > 0)
        own = {segment.place[:2] for segment in text.segments} & {
            (w[1], w[2]) for w in self.index.witnesses
        }
        for number, segment in enumerate(text.segments):
            start, end = text.starts[number : number + 2].tolist()
            unknown = (counts[start:end] <= (segment.place[:2] in own)).mean()
            letters = "".join(text.inks[start:end])
            if (
                unknown < _NOISY_SHARE
                or covered[start:end].mean() > 0.35
                or len(letters) < 2 * noisy.FEWEST_LETTERS
            ):
                continue
            for similarity, low, high, weakest in noisy.place(self.index, [letters])[:10]:
                theirs = self.index.place(low)
                if theirs[:2] != segment.place[:2] and weakest >= noisy.chance_similarity(
                    len(letters)
                ):
                    kind = (
                        COPY
                        if _same_place(segment.place, theirs)
                        else SCRIPTURE
                        if theirs.work == BIBLE
                        else PARALLEL
                    )
                    score = len(letters) * (2 * similarity - 1)
                    yield (
                        number,
                        self._parallel(text, kind, score, (start, end - 1), (low, high), []),
                        low,
                        high,
                    )

    def _shares(
        self,
        text: RunningText,
        query: Query,
        spans: Spans,
        explained: NDArray[np.bool_],
        set_aside: NDArray[np.bool_],
        placed: dict[int, Source],
    ) -> Iterator[Prediction]:
        words, tokens, worth, _ = spans.matches
        keys = text.owners[words].astype(np.int64) * len(spans.sizes) + np.repeat(
            np.arange(len(spans.sizes)), spans.sizes
        )
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        owners, totals = text.owners[words[starts]], np.add.reduceat(worth, starts)
        order = np.lexsort((tokens[starts], -totals, owners))
        bounds = owners[order].searchsorted(np.arange(len(text.segments) + 1))
        ends = np.append(starts[1:], len(words))
        for number, segment in enumerate(text.segments):
            first, end = text.starts[number : number + 2].tolist()
            sources = [placed[number]] if number in placed else []
            pieces = order[bounds[number] : bounds[number + 1]][:_BEST_SOURCES]
            for piece in pieces[totals[pieces] >= 0.75 * totals[pieces[:1]]].tolist():
                start, stop = starts[piece], ends[piece] - 1
                low = max(int(tokens[start] - (words[start] - first)) - _MARGIN, 0)
                high = min(
                    int(tokens[stop] + end - words[stop]) + _MARGIN,
                    len(self.index.arrays.skeletons),
                )
                sources.append((low, max(high, low), int(tokens[start])))
            best, source = 0.0, None
            for low, high, token in sources:
                if (
                    best < 1
                    and (share := trigram_share(self.index.arrays, query, first, end, low, high))
                    > best
                ):
                    best, source = share, self.index.place(token)
            own = ~set_aside[first:end]
            details = {
                "own_words": int(own.sum()),
                "in_parallels": int((explained[first:end] & own).sum()),
            }
            if source is None:
                yield Prediction(segment, "", 0.0, details=details)
                continue
            details |= {"source_passage": source.passage_id, "source_revision": source.revision}
            label = f"{source.work}, {source.ref} ({source.witness})"
            yield Prediction(segment, label, round(best, 3), details=details, cites=[source])
