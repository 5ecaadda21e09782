import json
from itertools import product
from random import Random

import pytest

from girsa import GirsaError
from girsa_analyzers.networks.weights import FeatureMismatch
from girsa_analyzers.quotations import network, refitting
from girsa_analyzers.quotations.train_command import train

VERSES = 40
WORKS = ("First", "Second")
QUOTED_VERSES = "SELECT count(DISTINCT verse) FROM quotations WHERE work = 'Second'"


def invented_verses():
    words = ["".join(letters) for letters in product("בגדזשפ", "מרקלצג", "חטסעדז", "בקר")]
    Random(0).shuffle(words)
    return {number: words[10 * number : 10 * number + 10] for number in range(1, VERSES + 1)}


@pytest.fixture(scope="session")
def midrashim_template(new_template):
    """Two works whose chapter N quotes verse N: from its start if N is even, and else its end."""
    verses = invented_verses()
    bible = [f"Gen 1:{number}\t{' '.join(words)}" for number, words in verses.items()]
    midrash = []
    for number, words in verses.items():
        quoted = words[-5:] if number % 2 else words[:5]
        midrash.append(f"{number}:1\tאמר רבי שנאמר {' '.join(quoted)} מכאן אמרו חכמים")
    with new_template() as draft:
        draft.add("L", "\n".join(bible), work="Hebrew Bible")
        for work in WORKS:
            draft.add("A", "\n".join(midrash), work=work)
    return draft.template


@pytest.fixture
def table(write):
    """It cites only quotations that open a verse, and one wrong verse in each other chapter."""
    lines = ["work,ref,verse"]
    for work, number in product(WORKS, range(1, VERSES + 1)):
        verse = "Exod 1:1" if number % 2 else f"Gen 1:{number}"
        lines.append(f"{work},{number}:1,{verse}")
    return write("citations.csv", "\n".join(lines))


def test_a_refitted_network_is_compared_with_the_shipped_one_and_then_used(
    midrashim_template, girsa, table, run_here, refresh_here, rows
):
    run_here("quotations", work="Second")
    assert rows(QUOTED_VERSES) == [(VERSES,)]

    train(refit=table, hold_out=["Second"])
    assert rows("SELECT kind, details -> 'scores' FROM models WHERE in_use") == [
        (
            "quotation-network",
            {
                "Second, shipped": "recall 0.5, share in gold 0.5",
                "Second, refitted": "recall 0.5, share in gold 1.0",
            },
        )
    ]
    assert rows("SELECT DISTINCT state FROM result_sets") == [("improvable",)]
    refresh_here()
    assert rows(QUOTED_VERSES) == [(VERSES // 2,)]

    (report,) = girsa.evaluate("quotations", gold=table)
    assert {row[0]: row[-1] for row in report.rows} == {"First": "fitted on", "Second": "unseen"}
    run_here("quotations", {"network": "builtin"}, work="Second")
    assert rows(QUOTED_VERSES) == [(VERSES,)]


def test_by_default_some_chapters_of_every_work_are_held_out(midrashim_template, table, rows):
    train(refit=table)
    ((details,),) = rows("SELECT details FROM models")
    assert details["works"] == list(WORKS)
    assert sum(details["pairs"].values()) < len(WORKS) * VERSES
    assert {"First, refitted", "Second, refitted"} <= details["scores"].keys()


def test_the_shipped_weights_can_be_refitted_after_a_feature_is_added(
    midrashim_template, girsa, table, write, monkeypatch
):
    without_the_last = json.loads(network.SHIPPED_WEIGHTS.read_bytes())
    new_feature = without_the_last["features"].pop()
    input_weights, _ = without_the_last["layers"][0]
    input_weights.pop()
    weights_file = write("weights.json", json.dumps(without_the_last))
    monkeypatch.setattr(network, "SHIPPED_WEIGHTS", weights_file)
    monkeypatch.setattr(refitting, "SHIPPED_WEIGHTS", weights_file)
    with pytest.raises(FeatureMismatch, match=f"new: {new_feature}.*--shipped"):
        girsa.evaluate("quotations", gold=table)

    with pytest.raises(GirsaError, match="no citations from Bemidbar Rabbah"):
        train(refit=table, shipped=True)
    monkeypatch.setattr(refitting, "SHIPPED_FITTED_ON", ("First",))
    train(refit=table, shipped=True)
    assert girsa.evaluate("quotations", gold=table)
    assert not girsa.sql("SELECT * FROM models")


def test_a_refit_says_what_it_lacks(midrashim_template, girsa, table, write):
    with pytest.raises(GirsaError, match="no citations from Third"):
        train(refit=table, hold_out=["Third"])
    with pytest.raises(GirsaError, match="both to learn from and to test on"):
        train(refit=table, hold_out=list(WORKS))
    with pytest.raises(GirsaError, match="passages that are in the database"):
        train(refit=write("other.csv", "work,ref,verse\nFirst,99:1,Gen 1:1"))
    with pytest.raises(GirsaError, match="--encoder cannot be used with --refit"):
        train(refit=table, encoder="tiny")
