"""Named features: what a network reads, declared once and filled in by name.

    FEATURES = FeatureSet(
        Feature("length", "The number of letters in the word."),
        Feature("has_letter", "Whether the word has this letter.", parts=("vav", "yod")),
        refit="girsa train example",
    )

There are three ways to make the matrix that a network reads, with a row for each example:

    FEATURES.from_columns({"length": lengths, "has_letter": two_columns})     # NumPy code
    FEATURES.from_rows([{"length": 4, "has_letter": [True, False]}, ...])     # plain Python

    rows = FEATURES.blank(count)    # for a compiled function, which takes `rows` as an argument
    fill(rows)                      # and writes `rows[n].length = 4`, `rows[n].has_letter[0] = 1`
    FEATURES.matrix(rows)           # the same memory, not a copy

Numba turns a field's name into a fixed offset, so a name costs nothing. The fields are part of
the argument's type, so Numba also compiles the function anew whenever the declaration changes.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from girsa_analyzers.networks.dense import Floats

FeatureRows = NDArray[Any]
"""A structured array with a record for each example, and in it a field for each feature."""

FeatureRow = Any
"""One record of `FeatureRows`. Compiled code reads and writes its fields as attributes."""


class Feature(NamedTuple):
    """One measurement, or a family of like measurements."""

    name: str
    """A Python identifier."""
    measures: str
    """A line on what it measures."""
    parts: tuple[str, ...] = ()
    """For a family, the name of each member. The feature's value is then a sequence."""

    def column_names(self) -> list[str]:
        if not self.parts:
            return [self.name]
        return [f"{self.name}.{part}" for part in self.parts]


class FeatureSet:
    """The features that one network reads, in the order of its inputs."""

    def __init__(self, *features: Feature, refit: str) -> None:
        """`refit` says how to fit new weights. It ends the error about weights that do not fit."""
        self.features = features
        self.refit = refit
        self.names = tuple(name for feature in features for name in feature.column_names())
        """The name of each column of the matrix. These are stored with the weights."""
        repeated = [name for name, count in Counter(self.names).items() if count > 1]
        if repeated:
            raise ValueError(f"features are declared twice: {', '.join(repeated)}")
        self.dtype = np.dtype([_field(feature) for feature in features])
        self._fields = dict.fromkeys(feature.name for feature in features)

    def __len__(self) -> int:
        """The number of columns."""
        return len(self.names)

    def column(self, name: str) -> int:
        """Where a feature stands in the matrix. A member of a family is named `family.part`."""
        return self.names.index(name)

    def blank(self, count: int) -> FeatureRows:
        """Rows of zeros, to be filled in by name."""
        return np.zeros(count, self.dtype)

    def matrix(self, rows: FeatureRows) -> Floats:
        """The rows as a plain matrix that shares their memory."""
        return rows.view(np.float32).reshape(len(rows), len(self))

    def from_columns(self, columns: Mapping[str, ArrayLike]) -> Floats:
        """The matrix, from every feature's values for all the examples."""
        self._check_complete(columns)
        return np.column_stack([columns[name] for name in self._fields]).astype(np.float32)

    def from_rows(self, rows: Iterable[Mapping[str, Any]]) -> Floats:
        """The matrix, from every example's values for all the features."""
        records = []
        for row in rows:
            self._check_complete(row)
            records.append(tuple([row[name] for name in self._fields]))
        return self.matrix(np.array(records, self.dtype))

    def _check_complete(self, values: Mapping[str, Any]) -> None:
        if values.keys() == self._fields.keys():
            return
        not_computed = [name for name in self._fields if name not in values]
        not_declared = [name for name in values if name not in self._fields]
        raise ValueError(
            f"features declared but not computed: {not_computed}; "
            f"computed but not declared: {not_declared}"
        )


def _field(feature: Feature) -> tuple[str, type[np.float32], tuple[int, ...]]:
    shape = (len(feature.parts),) if feature.parts else ()
    return feature.name, np.float32, shape
