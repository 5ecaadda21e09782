"""A network's weights as JSON, with the names of the features that they were fitted on.

The names are checked on loading, because weights that read one feature in another's place give
no sign of it but worse answers.
"""

import json
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

import numpy as np

from girsa.errors import GirsaError
from girsa_analyzers.networks.dense import Layers
from girsa_analyzers.networks.features import FeatureSet

_DECIMALS = 4


class FeatureMismatch(GirsaError):
    """Weights were fitted on other features than the code now computes."""

    def __init__(
        self, source: str, new: list[str], gone: list[str], moved: list[str], refit: str
    ) -> None:
        super().__init__(source, new, gone, moved, refit)
        self.source = source
        self.new = new
        """Features that the code computes and the weights lack."""
        self.gone = gone
        """Features that the weights have and the code does not compute."""
        self.moved = moved
        """Features that both have, in another order."""
        self.refit = refit

    def __str__(self) -> str:
        changes = {"new": self.new, "gone": self.gone, "moved": self.moved}
        listed = [f"{change}: {', '.join(names)}" for change, names in changes.items() if names]
        return (
            f"the features have changed since {self.source} were fitted ({'; '.join(listed)}). "
            f"Refit them with {self.refit}"
        )


def dump_weights(layers: Layers, features: FeatureSet, about: str) -> str:
    """The text of a weights file. `about` says what the weights were fitted on."""
    rounded = [
        [array.astype(float).round(_DECIMALS).tolist() for array in layer] for layer in layers
    ]
    return json.dumps({"about": about, "features": features.names, "layers": rounded}) + "\n"


def load_weights(
    text: str | bytes,
    features: FeatureSet,
    *,
    source: str = "the weights",
    if_unnamed: Sequence[str] = (),
) -> Layers:
    """Reads a weights file, and raises `FeatureMismatch` unless it has exactly these features.

    `source` names the weights in that error, as in "the weights of the model 'mine'".
    `if_unnamed` lists the features of a file that does not name its own. Give a list that is
    written out, and not `features.names`, which would go on agreeing after a change.
    """
    stored = json.loads(text)
    fitted_on = tuple(stored.get("features", if_unnamed))
    if fitted_on != features.names:
        raise _mismatch(source, fitted_on, features)
    return _layers(stored)


def load_weights_leniently(text: str | bytes, features: FeatureSet) -> Layers:
    """Reads a weights file whatever its features, matching them to today's by name.

    A new feature gets no weight, and one that is gone is left out. This lets a refit start from
    the weights that it replaces, and be compared with them. Use `load_weights` to give results.
    """
    stored = json.loads(text)
    (stored_weight, bias), *later_layers = _layers(stored)
    by_name = dict(zip(stored["features"], stored_weight, strict=True))
    no_weight = np.zeros_like(bias)
    weight = np.stack([by_name.get(name, no_weight) for name in features.names])
    return [(weight, bias), *later_layers]


def _layers(stored: dict[str, Any]) -> Layers:
    return [
        (np.array(weight, np.float32), np.array(bias, np.float32))
        for weight, bias in stored["layers"]
    ]


def _mismatch(source: str, fitted_on: Sequence[str], features: FeatureSet) -> FeatureMismatch:
    new = [name for name in features.names if name not in fitted_on]
    gone = [name for name in fitted_on if name not in features.names]
    old_order = [name for name in fitted_on if name not in gone]
    new_order = [name for name in features.names if name not in new]
    in_place: set[str] = set()
    for block in SequenceMatcher(a=old_order, b=new_order, autojunk=False).get_matching_blocks():
        in_place.update(old_order[block.a : block.a + block.size])
    moved = [name for name in new_order if name not in in_place]
    return FeatureMismatch(source, new, gone, moved, features.refit)
