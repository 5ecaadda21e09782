"""The model that weighs a morphological variant against a lexical one, and its stored files."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from girsa.text.letters import normalise
from girsa_analyzers.encoder.heads import JoinedHead, head_in, mixed
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.networks import dense
from girsa_analyzers.networks.weights import dump_weights, load_weights, load_weights_leniently
from girsa_analyzers.variants.features import FEATURES, features
from girsa_analyzers.variants.pairs import LEXICAL, MORPHOLOGICAL, LabelledPair, ReadingPair
lazy from girsa_analyzers.encoder.inference import Encoder

MODEL_KIND = "variants"
CLASSES = (MORPHOLOGICAL, LEXICAL)
"""The order of the columns of probabilities and logits."""

_WEIGHTS_FILE = "weights.json"
_PAIRS_FILE = "labelled.json"
SHIPPED_WEIGHTS = files("girsa_analyzers.variants") / _WEIGHTS_FILE
_UNNAMED_FEATURES = files("girsa_analyzers.variants") / "unnamed_features.txt"


def shipped_layers() -> dense.Layers:
    source = "the shipped weights of variants"
    return load_weights(SHIPPED_WEIGHTS.read_bytes(), FEATURES, source=source)


def _trained_layers(content: bytes) -> dense.Layers:
    """A user's weights give the same results as ever while none of their features is gone."""
    stored = json.loads(content)
    stored.setdefault("features", _unnamed_features())
    with_names = json.dumps(stored)
    if set(stored["features"]) <= set(FEATURES.names):
        return load_weights_leniently(with_names, FEATURES)
    return load_weights(with_names, FEATURES, source="the weights of the trained variants model")


def _unnamed_features() -> list[str]:
    """The features of a stored model that does not name its own."""
    lines = _UNNAMED_FEATURES.read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


@dataclass
class VariantModel:
    """What `girsa train variants` stores. With nothing given, it is the model that Girsa ships."""

    layers: dense.Layers = field(default_factory=shipped_layers)
    labelled: list[LabelledPair] = field(default_factory=list)
    """The pairs that it was taught, which keep their labels whatever the network says."""
    head: JoinedHead | None = None
    """A fine-tuned encoder, whose opinion is mixed with the network's."""

    def to_files(self) -> dict[str, bytes]:
        """All but the head, which stores itself."""
        weights = dump_weights(self.layers, FEATURES, about="Trained by girsa train variants.")
        pairs = json.dumps(self.labelled, ensure_ascii=False)
        return {_WEIGHTS_FILE: weights.encode(), _PAIRS_FILE: pairs.encode()}

    @classmethod
    def load(cls, folder: Path) -> Self:
        layers = _trained_layers((folder / _WEIGHTS_FILE).read_bytes())
        rows = json.loads((folder / _PAIRS_FILE).read_bytes())
        return cls(layers, [LabelledPair(*row) for row in rows], head_in(folder))

    def network_chances(
        self, pairs: Sequence[ReadingPair], lexicon: Lexicon
    ) -> NDArray[np.float64]:
        """The probability of each of CLASSES, by the network alone."""
        lexical = expit(dense.scores(self.layers, features(pairs, lexicon)))
        return np.column_stack([1 - lexical, lexical])

    def lexical_chances(
        self, pairs: Sequence[ReadingPair], lexicon: Lexicon
    ) -> NDArray[np.float64]:
        chances = self.network_chances(pairs, lexicon)
        if self.head:
            chances = mixed(self.head.weights, chances, head_logits(self.head.encoder, pairs))
        return chances[:, CLASSES.index(LEXICAL)]


def head_texts(encoder: Encoder, pair: ReadingPair) -> list[list[str]]:
    """What a head reads of a pair, once in each order.

    That is the two readings and then their letters, which tokens of whole words would hide.
    """
    separator = encoder.vocabulary.roles.get("sep_token", "|")

    def text(first: str, second: str) -> list[str]:
        letters = [*normalise(first), separator, *normalise(second)]
        return [first, separator, second, separator, *letters]

    first, second = pair
    return [text(first, second), text(second, first)]


def head_logits(encoder: Encoder, pairs: Sequence[ReadingPair]) -> dense.Floats:
    """A head's logits for each pair, as the mean over its two orders."""
    logits = encoder.label_texts([text for pair in pairs for text in head_texts(encoder, pair)])
    by_pair_and_order = logits.reshape(len(pairs), 2, len(CLASSES))
    return np.asarray(by_pair_and_order.mean(axis=1))
