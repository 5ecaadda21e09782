import json
from itertools import product

import pytest

from girsa import Context, GirsaError
from girsa_analyzers.networks.weights import FeatureMismatch
from girsa_analyzers.variants import model as stored_files
from girsa_analyzers.variants import refitting
from girsa_analyzers.variants.features import FEATURES
from girsa_analyzers.variants.model import VariantModel
from girsa_analyzers.variants.train_command import train

ROOTS = ["".join(letters) for letters in product("בגדש", "מרקל", "חטסע")]


@pytest.fixture(autouse=True)
def few_synthetic_pairs(monkeypatch):
    monkeypatch.setattr(refitting, "_SYNTHETIC_MORPHOLOGICAL_PAIRS", 80)
    monkeypatch.setattr(refitting, "_PAIRS_OF_UNRELATED_WORDS", 20)


@pytest.fixture
def table(write):
    """Labels that the shipped network disagrees with: an added ת makes another word."""
    lines = ["word 1,word 2,category"]
    for root in ROOTS:
        lines.append(f"{root},{root}ת,lexical")
        lines.append(f"{root},ו{root},morphological")
    return write("pairs.csv", "\n".join(lines))


def test_a_refitted_network_is_compared_with_the_shipped_one_and_then_used(
    girsa, add, table, run_here, refresh_here, rows, capsys
):
    add("Roots", "1\t" + " ".join(ROOTS), work="X")
    add("A", "1\tוהנה ראה את זרק אשר שמע")
    add("B", "1\tוהנה ראה את זרקת אשר שמע")
    categories = "SELECT category FROM word_pairs WHERE alignment = 'different'"
    run_here("variants", work="W")
    assert rows(categories) == [("morphological",)]

    train([table], refit=True)
    assert "`girsa model use variants-refit --off`" in capsys.readouterr().out
    ((model_id, scores),) = rows("SELECT model_id, details -> 'scores' FROM models WHERE in_use")
    assert scores["lexical F1, refitted"] > 0.9 > 0.5 > scores["lexical F1, shipped"]
    assert rows("SELECT state FROM result_sets WHERE analyzer = 'variants'") == [("improvable",)]
    refresh_here()
    assert rows(categories) == [("lexical",)]

    # No witness had lemmas, so importing one later must not wake weights that were never fitted.
    folder = Context(girsa.database, print).folder(model_id)
    input_weights, _ = VariantModel.load(folder).layers[0]
    assert not input_weights[FEATURES.column("same_lemma")].any()


def test_the_shipped_weights_can_be_refitted_after_a_feature_is_added(
    girsa, table, write, monkeypatch
):
    without_the_last = json.loads(stored_files.SHIPPED_WEIGHTS.read_bytes())
    new_feature = without_the_last["features"].pop()
    input_weights, _ = without_the_last["layers"][0]
    input_weights.pop()
    weights_file = write("weights.json", json.dumps(without_the_last))
    monkeypatch.setattr(stored_files, "SHIPPED_WEIGHTS", weights_file)
    monkeypatch.setattr(refitting, "SHIPPED_WEIGHTS", weights_file)
    with pytest.raises(FeatureMismatch, match=f"new: {new_feature}.*--shipped"):
        VariantModel()

    with pytest.raises(GirsaError, match="import the Leningrad Codex"):
        train([table], refit=True, shipped=True)
    verses = "".join(
        f'<verse osisID="Gen.{chapter}.1"><w lemma="{chapter}" morph="HNcmsa">{root}</w></verse>'
        for chapter, root in enumerate(ROOTS[:40], 1)
    )
    osis = f'<osis><osisText><div type="book" osisID="Gen">{verses}</div></osisText></osis>'
    girsa.import_files(write("Gen.xml", osis), witness="Annotated")
    train([table], refit=True, shipped=True)
    assert VariantModel().layers
    assert not girsa.sql("SELECT * FROM models")


def test_a_refit_says_what_it_lacks(girsa, table, write):
    too_few = write("few.csv", "word 1,word 2,category\nראה,חזה,lexical")
    with pytest.raises(GirsaError, match="give more"):
        train([too_few], refit=True)
    with pytest.raises(GirsaError, match="import a text"):
        train([table], refit=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shipped": True}, "--shipped needs --refit"),
        ({"refit": True, "encoder": "tiny"}, "--encoder cannot be used with --refit"),
        ({"refit": True, "shipped": True, "name": "mine"}, "--name cannot be used with --shipped"),
    ],
)
def test_options_that_would_be_ignored_are_refused(options, message):
    with pytest.raises(GirsaError, match=message):
        train(**options)
