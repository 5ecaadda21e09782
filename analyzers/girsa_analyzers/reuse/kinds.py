"""Tells a parallel from what two texts may share without borrowing: a verse or a formula."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.corpus.index.tokens import CorpusIndex
from girsa.corpus.texts import Place
from girsa.text.references import is_catalogued, numbers, reference, title
from girsa_analyzers.reuse.chains import Reach
from girsa_analyzers.reuse.query import RunningText
from girsa_analyzers.reuse.sources import BIBLE
from girsa_analyzers.reuse.spans import Spans

PARALLEL = "parallel"
SCRIPTURE = "scripture"
FORMULA = "formula"
COPY = "copy"

# A quotation is short and close to its verse, so it is sought with narrow gaps and a low score.
_VERSE_REACH = Reach(pairs=8, gap=1, score=14.0)
_FEWEST_QUOTED_WORDS = 3

# A phrase is widespread if twice the square root of all works have it, and at least so many.
_FEWEST_WORKS = 5
_PHRASE_WORDS = 3

# A span needs this share of the least score from words that are not common property.
_OWN_SHARE = 0.5
# Stock words lose this share of their worth when a span is judged.
_STOCK_DISCOUNT = 0.7
# So many words in a row are more than a formula, however widespread each phrase of them is.
_TOO_LONG_FOR_A_FORMULA = 12


class CommonWords(NamedTuple):
    """The words of a text that any other may have too. Each array has an entry for each word."""

    quoted: NDArray[np.bool_]
    """Whether it quotes the Bible."""
    stock: NDArray[np.bool_]
    """Whether formulae.toml lists it, or it is a name after a title."""
    widespread: NDArray[np.bool_]
    """Whether it is in a phrase that many works have."""

    @property
    def formulaic(self) -> NDArray[np.bool_]:
        return self.stock | self.widespread

    @property
    def own(self) -> NDArray[np.bool_]:
        """Whether it is none of these, but the text's own."""
        return ~self.quoted & ~self.formulaic


def common_words(
    text: RunningText, spans: Spans, index: CorpusIndex, bible: CorpusIndex | None
) -> CommonWords:
    """`spans` are those that the text shares with `index`."""
    return CommonWords(
        quoted=_quoted_words(text, bible),
        stock=text.stock_words(),
        widespread=_widespread_words(spans, index),
    )


def _quoted_words(text: RunningText, bible: CorpusIndex | None) -> NDArray[np.bool_]:
    if bible is None:
        return np.zeros(len(text.inks), np.bool_)
    spans = Spans.find(bible, text.against(bible), _VERSE_REACH)
    is_in_a_verse = spans.covered(spans.sizes >= _FEWEST_QUOTED_WORDS)
    # Within the Bible itself, a shared verse is a parallel.
    is_biblical = np.array([segment.place.work == BIBLE for segment in text.segments], np.bool_)
    return is_in_a_verse & ~is_biblical[text.owners]


def _widespread_words(spans: Spans, index: CorpusIndex) -> NDArray[np.bool_]:
    """Works are counted and not witnesses, so that another edition makes no phrase a formula."""
    many_works = max(_FEWEST_WORKS, 2 * len(index.work_starts) ** 0.5)
    begins_phrase = spans.works >= many_works
    phrases_over_word = np.convolve(begins_phrase, np.ones(_PHRASE_WORDS))[: len(begins_phrase)]
    return phrases_over_word > 0


def kinds_by_wording(spans: Spans, common: CommonWords, least_score: float) -> NDArray[np.str_]:
    """SCRIPTURE, FORMULA or PARALLEL for each span, by the words that its score comes from."""
    least_own_score = least_score * _OWN_SHARE

    discounted_scores = spans.scores - _STOCK_DISCOUNT * spans.worth(common.stock)
    rests_on_stock_words = discounted_scores < least_score
    has_little_but_formulae = spans.worth(~common.formulaic) < least_own_score
    is_short = spans.sizes < _TOO_LONG_FOR_A_FORMULA
    is_formula = rests_on_stock_words | (has_little_but_formulae & is_short)

    has_little_of_its_own = spans.worth(common.own) < least_own_score
    is_mostly_quoted = spans.worth(common.quoted) >= spans.scores / 2
    is_scripture = has_little_of_its_own & is_mostly_quoted

    return np.select([is_scripture, is_formula], [SCRIPTURE, FORMULA], default=PARALLEL)


def could_be_copy(ours: Place, theirs: Place) -> bool:
    """Whether two places are in the same chapter of one work, in different witnesses.

    Editions of an uncatalogued work may number as they please, so there any two places will do.
    """
    if ours.work != theirs.work or ours.witness == theirs.witness:
        return False
    work_title = title(ours.work)
    our_ref = reference(work_title, ours.ref)
    their_ref = reference(work_title, theirs.ref)
    if not (is_catalogued(ours.work) and our_ref.division and their_ref.division):
        return True
    our_chapter = numbers(our_ref.locator)[:1]
    their_chapter = numbers(their_ref.locator)[:1]
    return our_ref.division == their_ref.division and our_chapter == their_chapter
