"""Style models. They are linear in their features, so that every score has phrases behind it."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.style.editions import one_edition
from girsa_analyzers.style.features import ModelKind, feature_rows
from girsa_analyzers.style.fitting import calibrate, fit_weights
from girsa_analyzers.style.holding_out import chosen_blocks, for_calibration, labels_of
from girsa_analyzers.style.levelled_texts import COLUMNS, LevelledTexts
from girsa_analyzers.style.preparation import BLOCK_WORDS, Block, check_enough, classes_of

# At most this share of held-out text is called unlike every class.
_UNFAMILIAR_SHARE = 0.005

_ARRAYS_FILE = "arrays.npz"
_FACTS_FILE = "model.json"


@dataclass
class StyleModel:
    kind: ModelKind
    classes: list[str]
    weights: Floats
    """For each column of features and each class, calibrated."""
    bias: list[float]
    """For each class."""
    known_pairs: NDArray[np.bool_]
    """For each column, whether a word pair of the training text falls in it."""
    least_familiar: float
    """A block with no greater share of known pairs than this is unlike every class."""
    works: list[str]
    """The works that it was trained on."""

    @classmethod
    def train(
        cls, blocks: Sequence[Block], kind: ModelKind = "girsa", lexicon: Lexicon | None = None
    ) -> Self:
        """A tenth of the text is held out, to calibrate the probabilities."""
        works = sorted({block.work for block in blocks})
        blocks = one_edition(blocks)
        check_enough(blocks)
        classes = classes_of(blocks)
        labels = labels_of(blocks, classes)
        is_held_out = for_calibration(blocks, labels)
        learned = np.flatnonzero(~is_held_out)
        held_out = np.flatnonzero(is_held_out)

        rows = feature_rows(kind, LevelledTexts.of_blocks(blocks), lexicon)
        weights = fit_weights(kind, rows[learned], labels[learned], len(classes))
        calibration = calibrate(kind, rows[held_out] @ weights, labels[held_out])
        known_pairs = _pairs_in(chosen_blocks(blocks, ~is_held_out))
        return cls(
            kind=kind,
            classes=classes,
            weights=weights @ calibration.matrix,
            bias=calibration.bias.tolist(),
            known_pairs=known_pairs,
            least_familiar=_least_familiar(chosen_blocks(blocks, is_held_out), known_pairs),
            works=works,
        )

    def probabilities(
        self, texts: LevelledTexts, lexicon: Lexicon | None = None
    ) -> NDArray[np.float64]:
        """For each text and class."""
        logits = feature_rows(self.kind, texts, lexicon) @ self.weights + np.array(self.bias)
        return np.asarray(softmax(logits, axis=1))

    def is_unlike(self, texts: LevelledTexts) -> NDArray[np.bool_]:
        """Whether each text has fewer familiar word pairs than nearly all held-out text."""
        # The share varies more in a text that is shorter than a block, so less is asked of one.
        allowance = np.minimum(texts.lengths() / BLOCK_WORDS, 1) ** 0.5
        return _familiarity(texts, self.known_pairs) <= self.least_familiar * allowance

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
        return {_ARRAYS_FILE: arrays.getvalue(), _FACTS_FILE: json.dumps(facts).encode()}

    @classmethod
    def from_files(cls, stored: Mapping[str, bytes]) -> Self:
        arrays = np.load(io.BytesIO(stored[_ARRAYS_FILE]))
        facts = json.loads(stored[_FACTS_FILE])
        return cls(
            kind=facts["kind"],
            classes=facts["classes"],
            weights=arrays["weights"].astype(np.float32),
            bias=facts["bias"],
            known_pairs=np.unpackbits(arrays["known_pairs"]).astype(np.bool_),
            least_familiar=facts["least_familiar"],
            works=facts["works"],
        )


def _pairs_in(blocks: Sequence[Block]) -> NDArray[np.bool_]:
    known_pairs = np.zeros(COLUMNS, np.bool_)
    known_pairs[LevelledTexts.of_blocks(blocks).ngrams(2).columns] = True
    return known_pairs


def _familiarity(texts: LevelledTexts, known_pairs: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The share of each text's word pairs that the training text has."""
    pairs = texts.ngrams(2)
    counts = np.bincount(pairs.texts, minlength=texts.count)
    known = np.bincount(pairs.texts, weights=known_pairs[pairs.columns], minlength=texts.count)
    return known / np.maximum(counts, 1)


def _least_familiar(held_out: Sequence[Block], known_pairs: NDArray[np.bool_]) -> float:
    familiarity = _familiarity(LevelledTexts.of_blocks(held_out), known_pairs)
    # With few held-out blocks even the lowest may be an ordinary one, hence the second bound.
    return float(min(np.quantile(familiarity, _UNFAMILIAR_SHARE), np.median(familiarity) / 2))
