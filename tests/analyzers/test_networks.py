import json
import pickle

import numba
import numpy as np
import pytest

from girsa import GirsaError
from girsa_analyzers.networks.dense import scores
from girsa_analyzers.networks.features import Feature, FeatureSet
from girsa_analyzers.networks.weights import (
    FeatureMismatch,
    dump_weights,
    load_weights,
    load_weights_leniently,
)

LENGTH = Feature("length", "The number of letters.")
HAS_LETTER = Feature("has_letter", "Whether it has this letter.", parts=("vav", "yod"))
RARITY = Feature("rarity", "How rare it is.")
ECHO = Feature("echo", "Whether the context repeats it.")
FEATURES = FeatureSet(LENGTH, HAS_LETTER, RARITY, refit="girsa train example")
MATRIX = [[4, 1, 0, 0.5], [2, 0, 1, 3]]
LAYERS = [(np.array([[1], [2], [3], [4]], np.float32), np.array([0.5], np.float32))]
WEIGHTS = dump_weights(LAYERS, FEATURES, "An example.")


def test_a_family_has_a_column_for_each_part():
    assert FEATURES.names == ("length", "has_letter.vav", "has_letter.yod", "rarity")
    assert FEATURES.column("rarity") == 3


def test_columns_and_rows_are_put_in_the_declared_order():
    columns = {"rarity": [0.5, 3], "length": [4, 2], "has_letter": np.eye(2, dtype=bool)}
    rows = [
        {"rarity": 0.5, "length": 4, "has_letter": [True, False]},
        {"length": 2, "has_letter": [False, True], "rarity": 3},
    ]
    assert FEATURES.from_columns(columns).tolist() == MATRIX
    assert FEATURES.from_rows(rows).tolist() == MATRIX
    assert FEATURES.from_rows([]).shape == (0, 4)


def test_compiled_code_fills_features_by_name():
    @numba.njit
    def fill(row):
        row.rarity = 3
        row.has_letter[1] = 1

    rows = FEATURES.blank(2)
    fill(rows[1])
    assert FEATURES.matrix(rows).tolist() == [[0, 0, 0, 0], [0, 0, 1, 3]]


def test_a_feature_is_declared_once_and_computed():
    with pytest.raises(ValueError, match="declared twice: length"):
        FeatureSet(LENGTH, LENGTH, refit="")
    with pytest.raises(ValueError, match=r"not computed: \['rarity'\].*not declared: \['rare'\]"):
        FEATURES.from_rows([{"length": 4, "has_letter": [0, 0], "rare": 1}])


def test_weights_are_read_back():
    assert scores(load_weights(WEIGHTS, FEATURES), np.float32(MATRIX)).tolist() == [8.5, 17.5]


@pytest.mark.parametrize(
    ("declared", "change"),
    [
        ([ECHO, LENGTH, HAS_LETTER, RARITY], "(new: echo)"),
        ([HAS_LETTER, RARITY], "(gone: length)"),
        ([HAS_LETTER, RARITY, LENGTH], "(moved: length)"),
        ([HAS_LETTER, LENGTH, ECHO], "(new: echo; gone: rarity; moved: length)"),
    ],
)
def test_weights_for_other_features_are_refused_with_what_changed(declared, change):
    with pytest.raises(FeatureMismatch) as refusal:
        load_weights(WEIGHTS, FeatureSet(*declared, refit="girsa train example"))
    error = pickle.loads(pickle.dumps(refusal.value))
    assert isinstance(error, GirsaError)
    assert change in str(error)
    assert str(error).endswith("Refit them with girsa train example")


def test_weights_without_names_are_checked_against_the_names_that_the_caller_gives():
    unnamed = json.dumps({"layers": json.loads(WEIGHTS)["layers"]})
    assert load_weights(unnamed, FEATURES, if_unnamed=FEATURES.names)
    with pytest.raises(FeatureMismatch, match="new: echo"):
        wider = FeatureSet(*FEATURES.features, ECHO, refit="")
        load_weights(unnamed, wider, if_unnamed=FEATURES.names)
    with pytest.raises(FeatureMismatch):
        load_weights(unnamed, FEATURES)


def test_a_refit_can_read_the_weights_that_it_replaces():
    changed = FeatureSet(RARITY, ECHO, HAS_LETTER, refit="")
    [(weight, _)] = load_weights_leniently(WEIGHTS, changed)
    assert weight.ravel().tolist() == [4, 0, 2, 3]
