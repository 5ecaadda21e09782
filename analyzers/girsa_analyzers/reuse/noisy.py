"""Places text by its letters alone, for transcriptions whose letters and spaces cannot be trusted."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from girsa.compiled import compiled
from girsa.corpus.index.openings import LENGTH, TOKEN_BITS, consonants
from girsa.corpus.index.tokens import CorpusIndex
from girsa.text.letter_codes import LAST_LETTER, encode
from girsa.text.letters import normalise

FEWEST_LETTERS = 14

_MOST_PLACES, _CANDIDATES, _BIN, _CONSONANTS_A_WORD, _PIECE = 150, 40, 16, 3.1, 60


class Placement(NamedTuple):
    similarity: float
    first: int
    last: int
    weakest: float
    """The similarity of its worst piece."""


@compiled
def _votes(
    openings: NDArray[np.int64], letters: NDArray[np.uint8]
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Where the text would begin, by each run of its consonants that opens a word of the corpus, give or take one."""
    starts, weights = [0][:0], [0.0][:0]
    for at in range(len(letters) - LENGTH + 1):
        key = 0
        for letter in letters[at : at + LENGTH]:
            key = key << 5 | letter
        for shift in range(0, 5 * LENGTH, 5):
            for letter in range(1, LAST_LETTER + 1):
                probe = key & ~(31 << shift) | letter << shift
                if probe == key and shift:
                    continue
                low = np.searchsorted(openings, probe << TOKEN_BITS)
                count = np.searchsorted(
                    openings[low : low + _MOST_PLACES + 1], (probe + 1) << TOKEN_BITS
                )
                # Of a very common run only the first places vote, so that a stock phrase is still placed.
                if count <= _MOST_PLACES or probe == key:
                    for entry in openings[low : low + count]:
                        starts.append(
                            max((entry & (1 << TOKEN_BITS) - 1) - int(at / _CONSONANTS_A_WORD), 0)
                        )
                        weights.append(np.log(2 * _MOST_PLACES / count) + 3.0 * (probe == key))
    return np.array(starts), np.array(weights)


def chance_similarity(letters: int) -> float:
    """What the best of many unrelated places reaches, with a margin. Measured on shuffled text."""
    return float(0.56 + 1.55 / letters**0.6)


def place(index: CorpusIndex, pieces: Sequence[str]) -> list[Placement]:
    """The places most like a text, best first. `pieces` are its stretches between gaps, without spaces."""
    pieces = [
        key[at : at + _PIECE] for key in map(normalise, pieces) for at in range(0, len(key), _PIECE)
    ]
    letters = consonants(encode(list("".join(pieces))))
    starts, weights = _votes(index.openings, letters)
    bins, own = np.unique(np.concatenate([starts // _BIN, starts // _BIN + 1]), return_inverse=True)
    totals = np.bincount(own, np.tile(weights, 2), len(bins))
    placements: list[Placement] = []
    for centre in (bins[np.argsort(-totals, kind="stable")[:_CANDIDATES]] * _BIN).tolist():
        if not any(found.first - _BIN <= centre <= found.last for found in placements):
            # Text lost between the pieces makes the passage longer than the fragment.
            width = int(len(letters) / _CONSONANTS_A_WORD * 1.3) + 8 * len(pieces)
            found = _aligned(
                index, pieces, max(centre - 2 * _BIN - 4 * len(pieces), 0), centre + _BIN + width
            )
            if not any(
                found.first <= other.last and other.first <= found.last for other in placements
            ):
                placements.append(found)
    threshold = chance_similarity(
        min(sum(map(len, pieces)), 3 * max(map(len, pieces), default=1)) or 1
    )
    return sorted(
        (found for found in placements if found.similarity >= threshold),
        key=lambda f: (-f.similarity, f.first),
    )


def _aligned(index: CorpusIndex, pieces: Sequence[str], low: int, high: int) -> Placement:
    keys = [normalise(index.forms[form]) for form in index.arrays.tokens[low:high].tolist()]
    stream, ends = "".join(keys), np.cumsum([*map(len, keys)])
    found = [
        (len(piece), fuzz.partial_ratio_alignment(piece, stream.ljust(len(piece))))
        for piece in pieces
    ]
    similarity = (
        sum(size * best.score for size, best in found if best)
        / sum(size for size, _ in found)
        / 100
    )
    telling = min(max(size for size, _ in found), 10)
    spans = [
        (best.dest_start, best.dest_end)
        for size, best in found
        if best and size >= telling and best.score >= 85 * similarity
    ]
    first, last = ends.searchsorted(
        [min(spans, default=(0,))[0] + 1, max((end for _, end in spans), default=1) - 1]
    ).tolist()
    last = min(max(first, last), len(keys) - 1)
    weakest = min(best.score for _, best in found if best) / 100
    return Placement(round(similarity, 3), low + min(first, last), low + last, weakest)
