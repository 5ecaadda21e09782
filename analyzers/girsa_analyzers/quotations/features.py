"""What speaks for and against a candidate's being a quotation.

To add a feature, declare it in FEATURES, give its value in one of the functions below, and refit
the shipped weights as docs/training.md describes. Values are shifted and divided so that most lie
near 0 or 1, which is where the network learns best.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.networks.features import Feature, FeatureSet
from girsa_analyzers.quotations.candidates import QuotationCandidates
from girsa_analyzers.reuse.query import AFTER_A_VERSE, BEFORE_A_VERSE

FEATURES = FeatureSet(
    Feature("words", "The logarithm of the number of matched words."),
    Feature("few_words", "Whether exactly this many words match.", parts=("1", "2", "3")),
    Feature("score", "How surprising the match is within this verse."),
    Feature("span_score", "The same for its whole span, which may run over several verses."),
    Feature("span_words", "The logarithm of the number of matched words in the whole span."),
    Feature("behind_best_rival", "How much better other spans explain the same words."),
    Feature("rivals", "How many spans explain these words about as well as the best does."),
    Feature("same_letters", "The share of its words that are written exactly as in the verse."),
    Feature("same_skeletons", "The share that differ from the verse at most in spelling."),
    Feature("stock_words", "The share that are stock words of rabbinic discourse."),
    Feature("rarest_word", "How rare its rarest word is in the Bible."),
    Feature("commonest_word", "How rare its commonest word is in the Bible."),
    Feature("density_in_text", "The share of words that match, between its ends in the text."),
    Feature("density_in_verse", "The share of words that match, between its ends in the verse."),
    Feature("share_of_verse", "The share of the verse's words that match."),
    Feature("opens_verse", "Whether it has the verse's first word."),
    Feature("closes_verse", "Whether it has the verse's last word."),
    Feature("opens_span", "Whether this is the first verse of its span."),
    Feature("formula_just_before", "Whether a word such as שנאמר stands right before the span."),
    Feature("formula_earlier", "Whether such a word stands two or three words before the span."),
    Feature("formula_after", "Whether a word such as וגו' stands right after the span."),
    Feature("rabbinic_before", "Whether the word before the span is a stock or unbiblical one."),
    Feature("rabbinic_after", "Whether the word after the span is a stock or unbiblical one."),
    Feature("same_verse_nearby", "How many strong matches of this verse stand nearby."),
    Feature("near_verses_nearby", "How many strong matches of verses near it stand nearby."),
    refit="`girsa train quotations --refit TABLE`, adding --shipped for the shipped weights",
)

_RIVAL_MARGIN = 1
"""A span whose score is within this much of the best one is as good an explanation."""
_STRONG_SCORE = 30.0
_NEARBY_WORDS = 400
_NEAR_VERSES = 40
_MOST_NEIGHBOURS = 200
_FARTHEST_FORMULA = 3

FeatureColumns = dict[str, NDArray[Any]]


def features(candidates: QuotationCandidates) -> Floats:
    """A row for each candidate."""
    span_scores = np.maximum(candidates.spans.scores[candidates.span_numbers], 0)
    is_stock_word = candidates.text.stock_words()
    return FEATURES.from_columns(
        {
            **_size_features(candidates, span_scores),
            **_wording_features(candidates, is_stock_word),
            **_coverage_features(candidates),
            **_neighbouring_word_features(candidates, is_stock_word),
            **_other_match_features(candidates, span_scores),
        }
    )


def _size_features(candidates: QuotationCandidates, span_scores: Floats) -> FeatureColumns:
    sizes = candidates.sizes
    scores = np.maximum(candidates.total(candidates.spans.matches.worth), 0)
    return {
        "words": np.log(sizes),
        "few_words": np.column_stack([sizes == 1, sizes == 2, sizes == 3]),
        "score": np.log1p(scores) - 2,
        "span_score": np.log1p(span_scores) - 2,
        "span_words": np.log(candidates.spans.sizes[candidates.span_numbers]),
    }


def _wording_features(
    candidates: QuotationCandidates, is_stock_word: NDArray[np.bool_]
) -> FeatureColumns:
    query = candidates.query
    bible = candidates.bible.arrays
    words = candidates.matched_words
    tokens = candidates.matched_tokens
    letters_in_text = query.codes[query.forms[words]]
    letters_in_bible = bible.form_codes[bible.tokens[tokens]]
    rarities = query.weights[words]
    return {
        "same_letters": candidates.mean((letters_in_text == letters_in_bible).all(axis=1)),
        "same_skeletons": candidates.mean(query.skeletons[words] == bible.skeletons[tokens]),
        "stock_words": candidates.mean(is_stock_word[words]),
        "rarest_word": candidates.maximum(rarities) / 5,
        "commonest_word": candidates.minimum(rarities) / 5,
    }


def _coverage_features(candidates: QuotationCandidates) -> FeatureColumns:
    passage_starts = candidates.bible.arrays.passage_starts
    verse_starts = passage_starts[candidates.verses]
    verse_ends = passage_starts[candidates.verses + 1]
    length_in_text = candidates.last_words - candidates.first_words + 1
    length_in_verse = candidates.last_tokens - candidates.first_tokens + 1
    return {
        "density_in_text": candidates.sizes / length_in_text,
        "density_in_verse": candidates.sizes / length_in_verse,
        "share_of_verse": candidates.sizes / (verse_ends - verse_starts),
        "opens_verse": candidates.first_tokens == verse_starts,
        "closes_verse": candidates.last_tokens + 1 == verse_ends,
        "opens_span": candidates.first_words == candidates.spans.firsts[candidates.span_numbers],
    }


def _neighbouring_word_features(
    candidates: QuotationCandidates, is_stock_word: NDArray[np.bool_]
) -> FeatureColumns:
    firsts = candidates.spans.firsts[candidates.span_numbers]
    lasts = candidates.spans.lasts[candidates.span_numbers]
    introduces_a_verse = _padded(candidates.text.among(BEFORE_A_VERSE))
    follows_a_verse = _padded(candidates.text.among(AFTER_A_VERSE))
    is_not_in_bible = candidates.query.skeletons == 0
    is_rabbinic = _padded(is_not_in_bible | is_stock_word)
    return {
        "formula_just_before": introduces_a_verse[firsts - 1],
        "formula_earlier": introduces_a_verse[firsts - 2] | introduces_a_verse[firsts - 3],
        "formula_after": follows_a_verse[lasts + 1],
        "rabbinic_before": is_rabbinic[firsts - 1],
        "rabbinic_after": is_rabbinic[lasts + 1],
    }


def _padded(flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Makes the words beyond both ends of the text false: negative positions reach the padding."""
    return np.pad(flags, (0, _FARTHEST_FORMULA))


def _other_match_features(candidates: QuotationCandidates, span_scores: Floats) -> FeatureColumns:
    """Other spans compete for a candidate's words, and strong ones nearby support it."""
    words = candidates.matched_words
    word_count = len(candidates.text.inks)
    best_for_word = np.zeros(word_count, np.float32)
    np.maximum.at(best_for_word, words, candidates.for_each_match(span_scores))
    best_scores = (candidates.total(best_for_word[words]) / candidates.sizes).astype(np.float32)

    is_among_best = span_scores >= best_scores - _RIVAL_MARGIN
    rivals_for_word = np.bincount(
        words, weights=candidates.for_each_match(is_among_best), minlength=word_count
    )
    is_strong = is_among_best & (span_scores >= _STRONG_SCORE)
    return {
        "behind_best_rival": np.log1p(np.maximum(best_scores - span_scores, 0)),
        "rivals": np.log1p(candidates.mean(rivals_for_word[words])),
        "same_verse_nearby": np.log1p(_strong_neighbours(candidates, is_strong, verses_apart=0)),
        "near_verses_nearby": np.log1p(_strong_neighbours(candidates, is_strong, _NEAR_VERSES)),
    }


def _strong_neighbours(
    candidates: QuotationCandidates, is_strong: NDArray[np.bool_], verses_apart: int
) -> Floats:
    """How many strong candidates stand near each one in the text, and as near as this in the Bible.

    With the strong ones in the order of the text, each candidate's neighbours are a range of them.
    A step looks at the next neighbour of all candidates at once.
    """
    positions = candidates.first_words
    verses = candidates.verses
    strong = np.flatnonzero(is_strong)[np.argsort(positions[is_strong])]
    range_starts = positions[strong].searchsorted(positions - _NEARBY_WORDS)
    range_ends = positions[strong].searchsorted(positions + _NEARBY_WORDS)
    longest_range = int((range_ends - range_starts).max(initial=0))

    counts = np.zeros(len(candidates), np.float32)
    for step in range(min(longest_range, _MOST_NEIGHBOURS)):
        is_in_range = range_starts + step < range_ends
        neighbours = strong[np.minimum(range_starts + step, len(strong) - 1)]
        is_near_in_bible = abs(verses[neighbours] - verses) <= verses_apart
        is_elsewhere = positions[neighbours] != positions
        counts += is_in_range & is_near_in_bible & is_elsewhere
    return counts
