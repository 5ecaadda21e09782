"""An embedding that needs no download: latent semantic analysis of the corpus's own words."""

import io
from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from girsa import GirsaError
from girsa.corpus.index.building import BREAK, loose_spelling
from girsa.corpus.index.tokens import CorpusIndex
from girsa_analyzers.networks.dense import Floats

DIMENSIONS = 192
_WINDOW, _MOST_WINDOWS, _MOST_WORDS = 50, 80_000, 60_000


def fit_latent(index: CorpusIndex) -> dict[str, bytes]:
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    skeletons = index.arrays.skeletons
    width = min(_WINDOW, max(len(skeletons) // 40, 2))
    windows = skeletons[: len(skeletons) // width * width].reshape(-1, width)
    windows = windows[:: len(windows) // _MOST_WINDOWS + 1]
    counts = sparse.csr_array(
        (
            np.ones(windows.size, np.float32),
            (np.repeat(np.arange(len(windows)), width), windows.ravel()),
        )
    )
    spread = np.bincount(counts.indices, minlength=BREAK + 1)
    spread[: BREAK + 1] = 0
    kept = np.argsort(-spread, kind="stable")[: min(np.count_nonzero(spread), _MOST_WORDS)]
    if len(kept) < 2:
        raise GirsaError("there is too little Hebrew text to learn an embedding from")
    rarity = np.log1p(len(windows) / spread[kept]).astype(np.float32)
    _, _, directions = randomized_svd(
        normalize(counts[:, kept].sign() * rarity), DIMENSIONS, n_iter=3, random_state=0
    )
    names, vectors = list(index.skeleton_ids), io.BytesIO()
    np.save(vectors, (directions.T * rarity[:, None]).astype(np.float16))
    return {
        "words.txt": "\n".join(names[skeleton] for skeleton in kept).encode(),
        "vectors.npy": vectors.getvalue(),
    }


class Latent:
    def __init__(self, stored: Mapping[str, bytes]) -> None:
        self._rows = {
            word: row for row, word in enumerate(stored["words.txt"].decode().split("\n"))
        }
        self._vectors = np.load(io.BytesIO(stored["vectors.npy"]))

    def embed(self, texts: Sequence[Sequence[str]]) -> Floats:
        """Zero for a text that has no known word."""
        known = (
            {row for word in text if (row := self._rows.get(loose_spelling(word))) is not None}
            for text in texts
        )
        return np.array([self._vectors[sorted(rows)].sum(0, dtype=np.float32) for rows in known])
