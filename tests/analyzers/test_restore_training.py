"""`girsa train restore`, on a small invented tradition."""

import json
import shutil
from random import Random

import pytest
import typer
from typer.testing import CliRunner

from girsa import GirsaError, Selection
from girsa.analysis.models import use_model
from girsa_analyzers.networks.weights import FeatureMismatch
from girsa_analyzers.restore import model, train_command
from girsa_analyzers.restore.training import fitting
from girsa_analyzers.restore.training.shipped import ShippedRecipe, refit_shipped
from girsa_analyzers.restore.training.texts import word_quotas
from girsa_analyzers.restore.training.user_model import train_restore

NO_ENCODER = {"encoder": "none"}
LETTERS = "אבגדזחטלסעקרשת"
VOCABULARY = ["".join(Random(seed).choices(LETTERS, k=4)) for seed in range(200)]


def invented_verses(seed):
    random = Random(seed)
    return [random.choices(VOCABULARY, k=10) for _ in range(140)]


def as_text(verses):
    return "\n".join(f"1:{number}\t{' '.join(verse)}" for number, verse in enumerate(verses, 1))


def copied(verses, seed):
    """By a scribe with a quirk that the shipped weights do not expect: a vav on half the words."""
    random = Random(seed)
    return [[random.choice(["", "ו"]) + word for word in verse] for verse in verses]


ORIGINAL = invented_verses(1)
DAMAGED = " ".join([*ORIGINAL[3][:4], "[?]", *ORIGINAL[3][5:]])


@pytest.fixture(scope="session")
def tradition_template(new_template):
    with new_template() as draft:
        draft.add("Print", as_text(ORIGINAL), kind="edition")
        draft.add("A", as_text(copied(ORIGINAL, 2)), kind="manuscript")
        draft.add("B", as_text(copied(ORIGINAL, 3)), kind="manuscript", collection="late")
        draft.add("Alone", as_text(invented_verses(4)), work="Other", kind="edition")
        draft.add("Scrap", f"1:4\t{DAMAGED}", kind="manuscript")
    return draft.template


@pytest.fixture
def train(tradition_template, girsa):
    def train(*sigla, tell=lambda line: None, **options):
        return train_restore(girsa, Selection(witnesses=sigla), words=1000, tell=tell, **options)

    return train


@pytest.fixture
def command(tradition_template, girsa):
    app = typer.Typer()
    app.command()(train_command.train)
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def first_probability(girsa, **parameters):
    (lacuna,) = girsa.restore(DAMAGED, **NO_ENCODER, **parameters)
    return lacuna.candidates[0].probability


def test_a_better_model_becomes_the_default_and_results_become_improvable(
    command, girsa, connection, run_here, rows
):
    states = "SELECT DISTINCT analyzer, state FROM result_sets ORDER BY 1"
    shipped = first_probability(girsa)
    run_here("restore", NO_ENCODER, witness="Scrap")
    run_here("proofread", witness="Scrap")

    said = command("--name", "mine", "--words", "1000")
    assert [line.split()[2] for line in said.splitlines()[2:6]] == ["shipped", "fitted"] * 2
    assert "now the default" in said
    ((details,),) = rows("SELECT details FROM models WHERE name = 'mine' AND in_use")
    assert details["data"]["witnesses"] == [["W", "A"], ["W", "B"], ["W", "Scrap"]]
    figures = details["held_out"]["words"]
    assert figures["fitted"]["log_loss"] < figures["shipped"]["log_loss"]

    assert rows(states) == [("proofread", "improvable"), ("restore", "improvable")]
    fitted = first_probability(girsa)
    assert fitted != shipped == first_probability(girsa, model="builtin")
    use_model(connection, "restore", None)
    assert rows(states) == [("proofread", "current"), ("restore", "current")]
    assert [first_probability(girsa), first_probability(girsa, model="mine")] == [shipped, fitted]


def test_a_worse_model_does_not_become_the_default_even_under_the_name_of_the_one_in_use(
    train, connection, rows, monkeypatch
):
    untested = train("A", hold_out=["none"])
    assert (untested.model.in_use, untested.comparisons) == (False, [])
    assert "nothing was held out" in untested.objection
    use_model(connection, "restore", untested.model.id)

    monkeypatch.setattr(fitting, "_FURTHER_RATE", 1.0)
    ruined = train("A")
    assert "worse than the shipped weights on the held-out words" in ruined.objection
    assert rows("SELECT model_id FROM models WHERE in_use") == [(untested.model.id,)]


def test_a_masked_witness_is_no_evidence_for_itself(train):
    words, phrases = train("Alone").comparisons
    # A quarter of the words keep some letters, which may give them away in so small a vocabulary.
    assert max(words.shipped.top_1, words.fitted.top_1) < 25
    assert phrases.fitted.top_10 < 5


def test_a_model_is_evaluated_only_on_what_it_held_out(train, girsa):
    training = train("A", "B", hold_out=["late"])
    assert training.model.details["data"] == {"witnesses": [["W", "A"]], "tested_on": [["W", "B"]]}
    parameters = NO_ENCODER | {"model": "restore", "words": 10}
    assert girsa.evaluate("restore", parameters, witness="B")
    with pytest.raises(GirsaError, match="was fitted on A"):
        girsa.evaluate("restore", parameters, witness="A")
    with pytest.raises(GirsaError, match="was fitted on A"):
        girsa.evaluate("proofread", {"model": "restore"}, witness="A")


def test_what_cannot_be_fitted_is_refused_with_the_reason(command, girsa, rows):
    refusals = {
        "too little text to fit on: 9 intact": ["--witness", "Scrap"],
        "too little text to fit on: 0 intact": ["--witness", "A", "--hold-out", "A"],
        "too little text to test on": ["--witness", "A", "--hold-out", "Scrap"],
        "too little text to draw on": ["--witness", "Alone", "--hold-out", "W"],
        "no witness, work or collection 'Z'": ["--hold-out", "Z"],
        "'builtin' is taken": ["--name", "builtin"],
        "takes no other option": ["--shipped", "--witness", "A"],
        "fitted on the development corpus": ["--shipped"],
    }
    for reason, arguments in refusals.items():
        with pytest.raises(GirsaError, match=reason):
            command(*arguments)
    with pytest.raises(GirsaError, match="no restore model is named 'mine'"):
        first_probability(girsa, model="mine")
    assert rows("SELECT * FROM models") == []


def test_short_witnesses_get_more_than_their_share_of_the_masked_words():
    assert word_quotas([range(90_000), range(4), range(10_000)], 1004) == [750, 4, 250]


@pytest.fixture
def weights_without_echo(tmp_path, monkeypatch):
    """The shipped weights as they would be if the feature `echo` had just been added."""
    folder = shutil.copytree(model.SHIPPED_FOLDER, tmp_path / "weights")
    stored = json.loads((folder / "words.json").read_text())
    column = stored["features"].index("echo")
    first_weight, _ = stored["layers"][0]
    del stored["features"][column], first_weight[column]
    (folder / "words.json").write_text(json.dumps(stored))
    monkeypatch.setattr(model, "SHIPPED_FOLDER", folder)
    model.shipped_model.cache_clear()
    yield folder
    model.shipped_model.cache_clear()


def test_a_user_can_fit_a_feature_that_the_shipped_weights_lack(train, girsa, weights_without_echo):
    with pytest.raises(FeatureMismatch, match=r"new: echo.*girsa train restore"):
        first_probability(girsa)
    told = []
    train("A", tell=told.append)
    assert any("echo is new" in line for line in told)
    assert first_probability(girsa, model="restore") > 0.2


def test_the_shipped_weights_can_be_refitted_with_a_new_feature(
    tradition_template, girsa, weights_without_echo
):
    recipe = ShippedRecipe.model_validate(
        ShippedRecipe.read().model_dump()
        | {
            "masked": [{"witness": ["W", "A"]}],
            "corpora": [{"name": "editions", "kind": "edition", "words": 600}],
        }
    )
    words, phrases = refit_shipped(girsa, recipe, weights_without_echo, tell=lambda line: None)
    assert (words.cases, phrases.cases) == (50, 13)
    assert words.fitted.top_10 > 40
    assert first_probability(girsa, model="builtin") > 0
