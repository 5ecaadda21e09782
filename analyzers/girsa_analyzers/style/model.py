"""Style models: linear in their features, so that every score has phrases behind it."""

import io
import json
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from girsa import GirsaError
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.style import features
from girsa_analyzers.style.editions import one_edition
from girsa_analyzers.style.features import WIDTH, Stream
from girsa_analyzers.style.preparation import BLOCK, Block, check_enough
from girsa_analyzers.style.softmax import fit_softmax

Kind = Literal["girsa", "paper", "morphology"]
RUN = 40
"""Blocks that are held out together: 2,000 words."""

_RATE, _DROPOUT, _EPOCHS = 0.03, 0.65, 12
_UNFAMILIAR = 0.005


def run_of(block: Block) -> int:
    return crc32(f"{block.work} {block.witness} {block.number // RUN}".encode())


def calibrates(blocks: Sequence[Block], labels: NDArray[np.int64]) -> NDArray[np.bool_]:
    """A tenth of the runs or, if some class would be missing on either side, a fifth of the blocks."""
    held = np.array([run_of(block) % 10 == 0 for block in blocks])
    if min(len(set(labels[held])), len(set(labels[~held]))) < len(set(labels)):
        places = np.argsort(labels, kind="stable").argsort() - np.sort(labels).searchsorted(labels)
        held = places % 5 == 1
    return held


def _rows(kind: Kind, stream: Stream, lexicon: Lexicon | None) -> Any:
    if kind == "paper":
        return features.of_paper(stream)
    if kind == "girsa":
        return features.of_girsa(stream)
    if not lexicon:
        raise GirsaError(
            "the morphology model needs a witness with lemmas, such as the Leningrad Codex"
        )

    def grammar(word: str) -> list[str]:
        return [f"{name}={value}" for (prefixes, _, tags), _ in lexicon.analyses(word).ranked[:1]
                for name, value in (("prefixes", prefixes), ("tags", tags), *tags._asdict().items())]  # fmt: skip

    return stream.by_word(grammar, stream.spelled_out)


def _fit(kind: Kind, rows: Any, labels: NDArray[np.int64], classes: int) -> Floats:
    """A weight for each column and class. Every class counts the same, however much text it has."""
    if kind == "girsa":
        sizes = np.bincount(labels, minlength=classes)[labels]
        order = np.random.default_rng(0).choice(
            len(labels), max(_EPOCHS * len(labels), 500), p=1 / sizes / (1 / sizes).sum()
        )
        arrays = (rows.data, rows.indices.astype(np.int32), rows.indptr.astype(np.int32))
        return fit_softmax(arrays, labels, order, (WIDTH, classes), _RATE, _DROPOUT) * np.float32(
            1 - _DROPOUT
        )
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    # N-grams that occur once are left out: they are most of the columns, and say nothing of other texts.
    used = np.flatnonzero(np.bincount(rows.indices, minlength=WIDTH) >= 2)
    with warnings.catch_warnings(
        action="ignore", category=ConvergenceWarning
    ):  # It stops at 100 steps.
        fitted = (
            LogisticRegression(fit_intercept=False, class_weight="balanced")
            .fit(rows[:, used], labels)
            .coef_
        )
    weights = np.zeros((WIDTH, classes), np.float32)
    weights[used, classes - len(fitted) :] = fitted.T
    return weights


def _calibration(
    scores: Floats, truth: NDArray[np.int64], freely: bool
) -> tuple[Floats, NDArray[np.float64]]:
    """A matrix and a bias that turn the scores of held-out text into log probabilities.

    Fitted freely, they also undo the pull of the classes with most text. Otherwise they only scale.
    """
    sizes, same = np.bincount(truth), np.eye(scores.shape[1], dtype=np.float32)
    if freely and sizes.min() >= RUN:
        from sklearn.linear_model import LogisticRegression

        fitted = LogisticRegression(class_weight="balanced", max_iter=1000).fit(scores, truth)
        last = same[
            len(sizes) - len(fitted.coef_) :
        ]  # With two classes, only the second has coefficients.
        return (fitted.coef_.T @ last).astype(np.float32), fitted.intercept_ @ last
    # One imagined mistake keeps a small corpus from making the model certain.
    targets = (same[truth] * len(truth) + 1 / len(sizes)) / (len(truth) + 1)
    sharpness = minimize_scalar(
        lambda scale: (
            -((log_softmax(scale * scores, axis=1) * targets).sum(1) / sizes[truth]).sum()
        ),
        bounds=(0.05, 10),
        method="bounded",
    ).x
    return same * np.float32(sharpness), np.zeros(len(sizes))


def _familiarity(stream: Stream, known: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The share of each text's word pairs that the training texts have."""
    starts, columns = stream.ngrams(2)
    pairs = np.bincount(stream.texts[starts], minlength=stream.count)
    return np.bincount(stream.texts[starts], known[columns], stream.count) / np.maximum(pairs, 1)


def _pairs_of(blocks: Sequence[Block]) -> NDArray[np.bool_]:
    return (
        np.bincount(Stream.of([block.words for block in blocks]).ngrams(2)[1], minlength=WIDTH) > 0
    )


@dataclass
class StyleModel:
    kind: Kind
    classes: list[str]
    weights: Floats
    bias: list[float]
    known_pairs: NDArray[np.bool_]
    least_familiar: float
    works: list[str]

    @classmethod
    def train(
        cls, blocks: Sequence[Block], kind: Kind = "girsa", lexicon: Lexicon | None = None
    ) -> Self:
        """A tenth of the text is held out, in runs, to calibrate the probabilities."""
        works, blocks = sorted({block.work for block in blocks}), one_edition(blocks)
        check_enough(blocks)
        classes = sorted({block.style_class for block in blocks})
        labels = np.array([classes.index(block.style_class) for block in blocks])
        held = calibrates(blocks, labels)
        rows = _rows(kind, Stream.of([block.words for block in blocks]), lexicon)
        weights = _fit(kind, rows[np.flatnonzero(~held)], labels[~held], len(classes))
        mixing, bias = _calibration(
            rows[np.flatnonzero(held)] @ weights, labels[held], kind == "girsa"
        )
        known = _pairs_of([block for block, out in zip(blocks, held, strict=True) if not out])
        familiar = _familiarity(
            Stream.of([block.words for block, out in zip(blocks, held, strict=True) if out]), known
        )
        least = float(min(np.quantile(familiar, _UNFAMILIAR), np.median(familiar) / 2))
        return cls(kind, classes, weights @ mixing, bias.tolist(), known, least, works)

    def probabilities(self, stream: Stream, lexicon: Lexicon | None = None) -> NDArray[np.float64]:
        scores = _rows(self.kind, stream, lexicon) @ self.weights + np.array(self.bias)
        return np.asarray(softmax(scores, axis=1))

    def is_unlike(self, stream: Stream) -> NDArray[np.bool_]:
        """Whether each text has fewer familiar word pairs than nearly all held-out text, allowing for its length."""
        shortfall = np.minimum(np.bincount(stream.texts, minlength=stream.count) / BLOCK, 1) ** 0.5
        return _familiarity(stream, self.known_pairs) <= self.least_familiar * shortfall

    def to_files(self) -> dict[str, bytes]:
        arrays = io.BytesIO()
        np.savez(
            arrays,
            weights=self.weights.astype(np.float16),
            known_pairs=np.packbits(self.known_pairs),
        )
        facts = {
            "kind": self.kind,
            "classes": self.classes,
            "bias": self.bias,
            "least_familiar": self.least_familiar,
            "works": self.works,
        }
        return {"arrays.npz": arrays.getvalue(), "model.json": json.dumps(facts).encode()}

    @classmethod
    def from_files(cls, stored: Mapping[str, bytes]) -> Self:
        arrays = np.load(io.BytesIO(stored["arrays.npz"]))
        known = np.unpackbits(arrays["known_pairs"]).astype(np.bool_)
        return cls(
            weights=arrays["weights"].astype(np.float32),
            known_pairs=known,
            **json.loads(stored["model.json"]),
        )
