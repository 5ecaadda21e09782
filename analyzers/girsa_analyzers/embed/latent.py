"""An embedding that needs no download: latent semantic analysis of the corpus's own words.

The corpus is cut into windows, and the table of which windows have which skeletons is reduced to
its main directions. That gives each skeleton a vector, and a text's vector is the sum of those.
"""

import io
from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse
lazy from sklearn.preprocessing import normalize
lazy from sklearn.utils.extmath import randomized_svd

from girsa.corpus.index.building import BREAK, UNREAD_FORM, loose_spelling
from girsa.corpus.index.tokens import CorpusIndex, Integers
from girsa_analyzers.networks.dense import Floats

DIMENSIONS = 192

# A window is as long as a segment, but shorter if the corpus would then have too few.
_WINDOW_WORDS = 50
_FEWEST_WINDOWS = 40
# These keep the time and memory of fitting the same however large the corpus is.
_MOST_WINDOWS = 80_000
_MOST_SKELETONS = 60_000

_SKELETONS_FILE = "words.txt"
_VECTORS_FILE = "vectors.npy"


def fit_latent(index: CorpusIndex) -> dict[str, bytes]:
    """The files of a `LatentModel`, or none if there is too little text."""
    windows = _windows(index.arrays.skeletons)
    counts = _skeleton_counts(windows)
    windows_with_skeleton = np.bincount(counts.indices, minlength=BREAK + 1)
    windows_with_skeleton[[UNREAD_FORM, BREAK]] = 0
    kept_count = min(int(np.count_nonzero(windows_with_skeleton)), _MOST_SKELETONS)
    if kept_count < 2:
        return {}
    kept = np.argsort(-windows_with_skeleton, kind="stable")[:kept_count]

    rarity = np.log1p(len(windows) / windows_with_skeleton[kept]).astype(np.float32)
    is_present = counts[:, kept].sign()
    table = normalize(is_present * rarity)
    _, _, directions = randomized_svd(table, DIMENSIONS, n_iter=3, random_state=0)

    vectors = io.BytesIO()
    np.save(vectors, (directions.T * rarity[:, None]).astype(np.float16))
    names = list(index.skeleton_ids)
    return {
        _SKELETONS_FILE: "\n".join(names[skeleton] for skeleton in kept).encode(),
        _VECTORS_FILE: vectors.getvalue(),
    }


def _windows(skeletons: Integers) -> Integers:
    """A row of skeletons for each window. Of a large corpus, it takes windows at even steps."""
    width = min(_WINDOW_WORDS, max(len(skeletons) // _FEWEST_WINDOWS, 2))
    count = len(skeletons) // width
    windows = skeletons[: count * width].reshape(count, width)
    step = count // _MOST_WINDOWS + 1
    return windows[::step]


def _skeleton_counts(windows: Integers) -> sparse.csr_array:
    """How often each window has each skeleton."""
    count, width = windows.shape
    rows = np.repeat(np.arange(count), width)
    return sparse.csr_array((np.ones(windows.size, np.float32), (rows, windows.ravel())))


class LatentModel:
    def __init__(self, stored: Mapping[str, bytes]) -> None:
        skeletons = stored[_SKELETONS_FILE].decode().split("\n")
        self._rows = {skeleton: row for row, skeleton in enumerate(skeletons)}
        self._vectors: Floats = np.load(io.BytesIO(stored[_VECTORS_FILE]))

    def embed(self, texts: Sequence[Sequence[str]]) -> Floats:
        """A vector for each text, which is zero if the model knows none of its words."""
        return np.array([self._vector(text) for text in texts])

    def _vector(self, words: Sequence[str]) -> Floats:
        skeletons = {loose_spelling(word) for word in words}
        rows = sorted(self._rows[skeleton] for skeleton in skeletons if skeleton in self._rows)
        return np.asarray(self._vectors[rows].sum(axis=0, dtype=np.float32))
