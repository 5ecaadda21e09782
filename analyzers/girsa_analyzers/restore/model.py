"""The two networks that rank candidates: those that ship with Girsa, or a user's own."""

from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from girsa import Context, GirsaError
from girsa_analyzers.networks.dense import Layers, scores
from girsa_analyzers.networks.features import FeatureRows
from girsa_analyzers.networks.weights import (
    FeatureMismatch,
    dump_weights,
    load_weights,
    load_weights_leniently,
)
from girsa_analyzers.restore.features.phrases import PHRASE_FEATURES
from girsa_analyzers.restore.features.words import WORD_FEATURES

Doubles = NDArray[np.float64]

KIND = "restore"
"""The kind that these models have in the model store."""
LATEST = "latest"
BUILT_IN = "builtin"
MODEL_CHOICES = f"A stored model, {LATEST} (the one in use, or else the shipped one) or {BUILT_IN}."

SHIPPED_FOLDER = Path(__file__).parent / "weights"
_WORDS_FILE = "words.json"
_PHRASES_FILE = "phrases.json"


class RestoreModel(NamedTuple):
    words: Layers
    phrases: Layers

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], source: str) -> Self:
        """`source` names the weights in the error that is raised if the features have changed."""
        return cls(
            words=load_weights(files[_WORDS_FILE], WORD_FEATURES, source=source),
            phrases=load_weights(files[_PHRASES_FILE], PHRASE_FEATURES, source=source),
        )

    def to_files(self, about: str) -> dict[str, bytes]:
        return {
            _WORDS_FILE: dump_weights(self.words, WORD_FEATURES, about).encode(),
            _PHRASES_FILE: dump_weights(self.phrases, PHRASE_FEATURES, about).encode(),
        }

    def word_probabilities(self, features: FeatureRows) -> Doubles:
        """One for each row. The last row stands for every word that is not a candidate."""
        return softmax(scores(self.words, WORD_FEATURES.matrix(features)))

    def phrase_probabilities(self, features: FeatureRows) -> Doubles:
        return softmax(scores(self.phrases, PHRASE_FEATURES.matrix(features)))


def softmax(logits: Doubles) -> Doubles:
    odds: Doubles = np.exp(logits - logits.max())
    return odds / float(odds.sum())


def _shipped_files() -> dict[str, bytes]:
    return {name: (SHIPPED_FOLDER / name).read_bytes() for name in (_WORDS_FILE, _PHRASES_FILE)}


@cache
def shipped_model() -> RestoreModel:
    return RestoreModel.from_files(_shipped_files(), "the shipped weights of restore")


def shipped_model_fits_features() -> bool:
    """False once a developer has changed the features, and not yet refitted the shipped weights."""
    try:
        RestoreModel.from_files(_shipped_files(), "the shipped weights of restore")
    except FeatureMismatch:
        return False
    return True


def shipped_model_for_refit() -> RestoreModel:
    """The shipped model even if the features have changed. It gives new ones no weight."""
    files = _shipped_files()
    return RestoreModel(
        words=load_weights_leniently(files[_WORDS_FILE], WORD_FEATURES),
        phrases=load_weights_leniently(files[_PHRASES_FILE], PHRASE_FEATURES),
    )


def choose_model(name: str, context: Context) -> dict[str, Any]:
    """An analyzer's part of `context.resolved`, given its parameter `model`."""
    if name == BUILT_IN:
        return {"trained": None}
    stored = context.trained(KIND, None if name == LATEST else name)
    return {"trained": stored.id if stored else None}


def chosen_model(context: Context) -> RestoreModel:
    """The model that `choose_model` chose for this run."""
    model_id = context.resolved.get("trained")
    if model_id is None:
        return shipped_model()
    source = f"the weights of restore model {model_id}"
    return RestoreModel.from_files(context.files(model_id), source)


def check_not_fitted_on(tested: Collection[Mapping[str, Any]], name: str, context: Context) -> None:
    """Refuses to evaluate a user's model on a witness that it was fitted on.

    `tested` is as `context.selected` gives it.
    """
    model_id = choose_model(name, context)["trained"]
    stored = context.trained(KIND, str(model_id)) if model_id else None
    if not stored:
        return
    for witness in tested:
        if [witness["work"], witness["witness"]] in stored.details["data"]["witnesses"]:
            raise GirsaError(
                f"the model {stored.name!r} was fitted on {witness['witness']}; "
                f"use --set model={BUILT_IN}, or one that held it out"
            )
