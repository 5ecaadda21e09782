"""Tables that restoration derives from the corpus index, and keeps beside it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled, compiled_inner
from girsa.corpus.index.building import BREAK
from girsa.corpus.index.tokens import Arrays, CorpusIndex, Integers
from girsa.text.abbreviations import PREFIX_LETTERS
from girsa.text.letter_codes import LAST_LETTER, Codes, code
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.restore.spelling.letter_model import letter_table

STEPS_IN_A_NAT = 16.0
"""The scale of `Statistics.regions`, which lets a byte hold an entry."""

VAVS, YODS = range(2)
"""The columns of `Statistics.fullness` and `Statistics.fullness_variance`."""

_TOPICAL_SKELETONS = 40_000
_MOST_REGIONS = 1500
_SMALLEST_REGION_BITS = 11

_VAV = code("ו")
_YOD = code("י")
_PREFIX_BITS = sum(1 << code(letter) for letter in PREFIX_LETTERS)
_MOST_PREFIXES = 2
_CORE_LETTERS = 3


class Statistics(NamedTuple):
    regions: NDArray[np.int8]
    """For each frequent skeleton, how much likelier it is in each region than in the whole corpus.

    A region is a stretch of a few thousand tokens.
    """
    fullness: Floats
    """For each form, how many more medial vavs and yods it has than its skeleton has on average."""
    fullness_variance: Floats
    """For each form, the variance of those two numbers among the spellings of its skeleton."""
    cores: Integers
    """For each form, its first consonants after any prefixes, as a number: a rough root."""
    letters: Floats
    """The table of `spelling.letter_model`."""


def statistics_of(index: CorpusIndex) -> Statistics:
    """Builds each table once for an index. Raise the number in its name if its meaning changes."""
    return Statistics(
        regions=index.derived("restore_regions_1", _regions),
        fullness=index.derived("restore_fullness_2", _fullness),
        fullness_variance=index.derived("restore_fullness_variance_1", _fullness_variance),
        cores=index.derived("restore_cores_1", lambda corpus: cores_of(corpus.form_codes)),
        letters=index.derived("restore_letters_1", letter_table),
    )


@compiled_inner
def region_bits(token_count: int) -> int:
    """A token's number, shifted right by this many bits, is its region."""
    bits = _SMALLEST_REGION_BITS
    while token_count >> bits > _MOST_REGIONS:
        bits += 1
    return bits


@compiled
def cores_of(words: Codes) -> Integers:
    """For each word, its core: see `Statistics.cores`."""
    cores = np.zeros(len(words), np.int32)
    consonants = np.zeros(words.shape[1], np.int32)
    for word in range(len(words)):
        size = 0
        for letter in words[word]:
            if 0 < letter <= LAST_LETTER and letter != _VAV and letter != _YOD:
                consonants[size] = letter
                size += 1
        start = 0
        while (
            start < _MOST_PREFIXES
            and size - start > _CORE_LETTERS
            and _PREFIX_BITS >> consonants[start] & 1
        ):
            start += 1
        for position in range(start, min(start + _CORE_LETTERS, size)):
            cores[word] = cores[word] * 32 + consonants[position]
    return cores


def _regions(corpus: Arrays) -> NDArray[np.int8]:
    token_count = len(corpus.skeletons)
    size = 1 << region_bits(token_count)
    totals = np.diff(corpus.skeleton_starts)[:_TOPICAL_SKELETONS]
    expected = np.maximum(totals, 1) * (size / token_count)
    regions = np.zeros((len(totals), token_count // size + 1), np.int8)
    for region in range(regions.shape[1]):
        skeletons = corpus.skeletons[region * size : (region + 1) * size]
        counts = np.bincount(skeletons, minlength=len(totals))[: len(totals)]
        # The counts are drawn towards what is expected, so that an absence is not infinite.
        ratios = (counts + 0.3 * expected + 0.05) / (1.3 * expected + 0.05)
        steps = (STEPS_IN_A_NAT * np.log(ratios)).round()
        regions[BREAK + 1 :, region] = steps[BREAK + 1 :]
    return regions


def _fullness(corpus: Arrays) -> Floats:
    return np.column_stack(_extra_letters(corpus)).astype(np.float32)


def _fullness_variance(corpus: Arrays) -> Floats:
    variances = [_mean_of_skeleton(corpus, extra**2) for extra in _extra_letters(corpus)]
    return np.column_stack(variances).astype(np.float32)


def _extra_letters(corpus: Arrays) -> list[NDArray[np.float64]]:
    """Each form's medial vavs above the mean of its skeleton, and then the same for yods."""
    after_first = corpus.form_codes[:, 1:-1]
    is_not_last = corpus.form_codes[:, 2:] > 0
    counts = [((after_first == letter) & is_not_last).sum(axis=1) for letter in (_VAV, _YOD)]
    return [count - _mean_of_skeleton(corpus, count) for count in counts]


def _mean_of_skeleton(corpus: Arrays, values: NDArray[Any]) -> NDArray[np.float64]:
    """Given a value for each form, gives each the mean over all occurrences of its skeleton."""
    occurrences = np.maximum(np.bincount(corpus.form_skeletons, corpus.form_counts), 1)
    sums = np.bincount(corpus.form_skeletons, values * corpus.form_counts)
    return np.asarray(sums / occurrences)[corpus.form_skeletons]
