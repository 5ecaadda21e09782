"""Tables that restoration derives from the corpus index, and keeps beside it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled, compiled_inner
from girsa.corpus.index.tokens import Arrays, CorpusIndex, Integers
from girsa.text.abbreviations import PREFIX_LETTERS
from girsa.text.letter_codes import LAST_LETTER, Codes, code

STEPS = 16.0
"""Entries of `regions` are in these fractions of a nat."""
SIGNS = LAST_LETTER + 1

_TOPICAL_SKELETONS, _REGIONS = 40_000, 1500
_VAV, _YOD = code("ו"), code("י")
_PREFIXES = sum(1 << code(letter) for letter in PREFIX_LETTERS)


class Statistics(NamedTuple):
    regions: NDArray[np.int8]
    """For each frequent skeleton, how much likelier it is in each region of the corpus than in the whole."""
    fullness: NDArray[np.float32]
    """For each form, its medial vavs and yods above the mean of its skeleton, and then their variances there."""
    cores: Integers
    """For each form, its first consonants after any prefixes: a rough root."""
    letters: NDArray[np.float32]
    """The log probability of a letter, or of 0 for the word's end, after three others."""


@compiled_inner
def region_bits(tokens: int) -> int:
    bits = 11
    while tokens >> bits > _REGIONS:
        bits += 1
    return bits


@compiled
def cores_of(codes: Codes) -> Integers:
    cores, kept = np.zeros(len(codes), np.int32), np.zeros(codes.shape[1], np.int32)
    for form in range(len(codes)):
        size = start = 0
        for letter in codes[form]:
            if 0 < letter <= LAST_LETTER and letter != _VAV and letter != _YOD:
                kept[size] = letter
                size += 1
        while start < 2 and size - start > 3 and _PREFIXES >> kept[start] & 1:
            start += 1
        for at in range(start, min(start + 3, size)):
            cores[form] = cores[form] * 32 + kept[at]
    return cores


def _regions(corpus: Arrays) -> NDArray[np.int8]:
    size, totals = (
        1 << region_bits(len(corpus.skeletons)),
        np.diff(corpus.skeleton_starts)[:_TOPICAL_SKELETONS],
    )
    regions = np.zeros((len(totals), len(corpus.skeletons) // size + 1), np.int8)
    expected = np.maximum(totals, 1) * (size / len(corpus.skeletons))
    for region in range(regions.shape[1]):
        counts = np.bincount(
            corpus.skeletons[region * size : (region + 1) * size], minlength=len(totals)
        )[: len(totals)]
        regions[2:, region] = (
            STEPS * np.log((counts + 0.3 * expected + 0.05) / (1.3 * expected + 0.05))
        )[2:].round()
    return regions


def _fullness(corpus: Arrays) -> NDArray[np.float32]:
    medial, columns = corpus.form_codes[:, 1:-1] * (corpus.form_codes[:, 2:] > 0), []
    totals = np.maximum(np.bincount(corpus.form_skeletons, corpus.form_counts), 1)

    def mean(values: NDArray[Any]) -> NDArray[np.float64]:
        return np.asarray(np.bincount(corpus.form_skeletons, values * corpus.form_counts) / totals)[
            corpus.form_skeletons
        ]

    for letter in (_VAV, _YOD):
        columns.append((counts := (medial == letter).sum(1)) - mean(counts))
    return np.column_stack([*columns, *(mean(column**2) for column in columns)]).astype(np.float32)


def _letters(corpus: Arrays) -> NDArray[np.float32]:
    """From distinct words, since a word that the corpus lacks is like its rare ones."""
    words = np.pad(corpus.form_codes[corpus.form_letters < 1 << SIGNS], ((0, 0), (3, 0))).astype(
        np.int32
    )
    within = (words[:, 3:] > 0) | (words[:, 2:-1] > 0)
    grams = np.zeros(np.count_nonzero(within), np.int32)
    for shift in range(4):
        grams = grams * SIGNS + words[:, shift : words.shape[1] - 3 + shift][within]
    counts, chances = (
        np.bincount(grams, minlength=SIGNS**4).reshape((SIGNS,) * 4),
        np.full(SIGNS, 1 / SIGNS),
    )
    for forgotten in (3, 2, 1, 0):
        own = counts.sum(tuple(range(forgotten)))
        chances = (own + 10 * chances) / (own.sum(-1, keepdims=True) + 10)
    return np.asarray(np.log(chances).reshape(-1, SIGNS), np.float32)


def statistics_of(index: CorpusIndex) -> Statistics:
    builders: list[Any] = [
        _regions,
        _fullness,
        lambda corpus: cores_of(corpus.form_codes),
        _letters,
    ]
    return Statistics(
        *(
            index.derived(f"restore_{name}_1", build)
            for name, build in zip(Statistics._fields, builders, strict=True)
        )
    )
