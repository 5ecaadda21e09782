"""Every run of words that a text shares with a verse, with what speaks for its being a quotation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.corpus.index.tokens import CorpusIndex, Integers
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.reuse.chains import Reach
from girsa_analyzers.reuse.query import AFTER_A_VERSE, BEFORE_A_VERSE, RunningText
from girsa_analyzers.reuse.spans import Spans

_REACH = Reach(pairs=30, gap=3, score=9.0)
_STRONG, _NEARBY_WORDS, _NEARBY_VERSES = 30.0, 400, 40


class Candidates(NamedTuple):
    """A span that runs over several verses is one candidate for each."""

    firsts: Integers
    lasts: Integers
    lows: Integers
    highs: Integers
    verses: Integers
    features: Floats


def _best_over(size: int, words: Integers, values: Floats, starts: Integers) -> Floats:
    """For each candidate, the mean over its words of the highest value that any candidate gives the word."""
    lengths = np.diff(starts, append=len(words))
    best = np.zeros(size, np.float32)
    np.maximum.at(best, words, np.repeat(values, lengths))
    return (np.add.reduceat(best[words], starts) / lengths).astype(np.float32)


def _supported(firsts: Integers, verses: Integers, strong: NDArray[np.bool_], reach: int) -> Floats:
    """How many strong matches stand close by in the text, from within `reach` verses."""
    anchors = np.flatnonzero(strong)[np.argsort(firsts[strong])]
    low, high = (
        firsts[anchors].searchsorted(firsts + shift) for shift in (-_NEARBY_WORDS, _NEARBY_WORDS)
    )
    counts = np.zeros(len(firsts), np.float32)
    for step in range(min(int((high - low).max(initial=0)), 200)):
        other = anchors[np.minimum(low + step, len(anchors) - 1)]
        counts += (
            (low + step < high) & (abs(verses[other] - verses) <= reach) & (firsts[other] != firsts)
        )
    return np.log1p(counts)


def gather(bible: CorpusIndex, text: RunningText) -> Candidates:
    query, corpus = text.against(bible), bible.arrays
    spans = Spans.find(bible, query, _REACH)
    words, tokens, worth, _ = spans.matches
    owners, in_verse = (
        np.repeat(np.arange(len(spans.sizes)), spans.sizes),
        corpus.passage_starts.searchsorted(tokens, "right") - 1,
    )
    starts = np.flatnonzero(
        (np.diff(owners, prepend=-1) != 0) | (np.diff(in_verse, prepend=-1) != 0)
    ).astype(np.int32)
    ends = np.append(starts[1:], len(words))[: len(starts)] - 1
    span, verses, firsts, lasts = (
        owners[starts],
        in_verse[starts].astype(np.int32),
        words[starts],
        words[ends],
    )
    lows, highs = np.minimum.reduceat(tokens, starts), np.maximum.reduceat(tokens, starts)
    sizes, scores, whole = (
        ends - starts + 1,
        np.maximum(np.add.reduceat(worth, starts), 0),
        np.maximum(spans.scores[span], 0),
    )
    same_letters = (
        query.codes[query.forms[words]] == corpus.form_codes[corpus.tokens[tokens]]
    ).all(1)
    best = _best_over(len(text.inks), words, whole, starts)
    rivals = np.bincount(words, np.repeat(whole >= best - 1, sizes), len(text.inks))
    before, after = (
        np.append(text.among(BEFORE_A_VERSE), [False] * 3),
        np.append(text.among(AFTER_A_VERSE), [False] * 3),
    )
    rabbinic = np.append(query.skeletons == 0, False) | np.append(text.stock_words(), False)
    verse_length = corpus.passage_starts[verses + 1] - corpus.passage_starts[verses]
    strong = (whole >= _STRONG) & (whole >= best - 1)

    def mean(values: NDArray[np.generic]) -> NDArray[np.float64]:
        return np.add.reduceat(values.astype(float), starts) / sizes  # type: ignore[no-any-return]

    columns = [
        np.log(sizes),
        sizes == 1,
        sizes == 2,
        sizes == 3,
        np.log1p(scores) - 2,
        np.log1p(whole) - 2,
        np.log(spans.sizes[span]),
        np.log1p(np.maximum(best - whole, 0)),
        np.log1p(mean(rivals[words])),
        mean(same_letters),
        mean(query.skeletons[words] == corpus.skeletons[tokens]),
        mean(text.stock_words()[words]),
        np.maximum.reduceat(query.weights[words], starts) / 5,
        np.minimum.reduceat(query.weights[words], starts) / 5,
        sizes / (lasts - firsts + 1),
        sizes / (highs - lows + 1),
        sizes / verse_length,
        lows == corpus.passage_starts[verses],
        highs + 1 == corpus.passage_starts[verses + 1],
        firsts == spans.firsts[span],
        before[spans.firsts[span] - 1],
        before[spans.firsts[span] - 2] | before[spans.firsts[span] - 3],
        after[spans.lasts[span] + 1],
        rabbinic[spans.firsts[span] - 1],
        rabbinic[spans.lasts[span] + 1],
        _supported(firsts, verses, strong, 0),
        _supported(firsts, verses, strong, _NEARBY_VERSES),
    ]
    return Candidates(
        firsts, lasts, lows, highs, verses, np.column_stack(columns).astype(np.float32)
    )
