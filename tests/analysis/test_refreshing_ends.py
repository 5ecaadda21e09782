"""After any change, one refresh leaves every result current, and a second finds nothing to do."""

import pytest

from girsa import Analyzer, Artifact, Prediction
from girsa.analysis.planning import submit
from girsa.analysis.watching import work_here
from girsa.api import selection
from girsa.corpus.editing.correcting import correct
from girsa.corpus.editing.records import rename_work
from girsa.corpus.editing.removing import remove_witnesses

JOURNEY = "וילך האיש מן הכפר הקטן וישב תחת עץ הרמון {} ימים ואחר כן ירד אל העמק הרחב ויחפור שם באר"
DIFFERENT = (
    "SELECT witness_a, word_a, witness_b, word_b FROM word_pairs WHERE alignment = 'different'"
)


class Labeller(Analyzer):
    name = "labeller"
    version = "1"
    unit = "segment"

    def analyze(self, batch):
        for segment in batch:
            yield Prediction(segment, f"{segment.place.witness} is {segment.style_class}", 1)


class PredictionCounter(Analyzer):
    name = "counter"
    version = "1"
    unit = "witness"
    query = "SELECT count(*) FROM predictions"

    def prepare(self, context):
        self.context = context

    def analyze(self, batch):
        for witness in batch:
            yield Artifact(witness, str(self.context.sql(self.query)), {})


class SecondCounter(PredictionCounter):
    name = "second_counter"


class Dater(PredictionCounter):
    name = "dater"
    query = "SELECT date FROM witnesses"


@pytest.fixture(autouse=True)
def _installed(install):
    install(Labeller, PredictionCounter, SecondCounter, Dater)


@pytest.fixture
def journeys(add):
    for siglum, days in zip("ABC", ("שלשה", "ארבעה", "חמשה"), strict=True):
        add(siglum, "1:1\t" + JOURNEY.format(days))


def test_two_selections_that_come_to_the_same_witnesses(journeys, run_here, connection, settle):
    run_here("collate", {"base": "A"})
    run_here("collate", {"base": "A", "layer": "uncorrected"}, witness=["A", "B"])
    remove_witnesses(connection, [3])
    settle()


def test_a_void_collation_uncovers_the_one_beneath_it(journeys, run_here, connection, rows):
    run_here("collate", {"base": "A"}, witness=["A", "B"])
    run_here("collate", {"base": "A"})
    correct(connection, 3, 1, JOURNEY.format("ששה"), "me", None)
    assert rows(DIFFERENT) == [("A", "שלשה", "B", "ארבעה")]


def test_a_base_is_followed_when_another_witness_takes_its_siglum(
    journeys, run_here, girsa, edit, rows
):
    run_here("collate", {"base": "A"}, witness=["A", "B"])
    edit(1, siglum="X")
    edit(3, siglum="A")
    girsa.renew_quick([1])
    assert rows(DIFFERENT) == [("X", "שלשה", "B", "ארבעה")]


def test_word_pairs_have_the_present_name_of_their_work(
    journeys, run_here, connection, settle, rows
):
    run_here("collate")
    rename_work(connection, "W", "Journey")
    assert rows("SELECT count(*) FROM word_pairs WHERE work <> 'Journey'") == [(0,)]
    settle()
    assert rows("SELECT DISTINCT work FROM word_pairs") == [("Journey",)]


def test_the_loss_of_a_base_is_reported(journeys, run_here, girsa, connection, caplog):
    run_here("collate", {"base": "A"})
    remove_witnesses(connection, [1])
    girsa.renew_quick([1])
    assert "collate now has no result for W" in caplog.text


def test_lines_that_are_renumbered_out_of_their_range(add, run_here, settle):
    lines = "ויקם האיש בבקר [וירכב] על חמורו\nויבא אל העיר [הגדולה] בערב"
    add("B", "1:1\t" + JOURNEY.format("ששה"), work="Other")
    add("A", lines)
    run_here("restore", {"encoder": "none"}, witness="A", range="1..2")
    add("A", f"אלה דברי המעשה\n{lines}")
    settle()


def test_a_comparison_whose_sources_are_all_gone(add, run_here, connection, settle, rows):
    add("A", "1:1\t" + JOURNEY.format("ששה"))
    add("B", "1:1\t" + JOURNEY.format("שבעה"), work="Other", collection="sources")
    run_here("reuse", {"sources": "sources"}, witness="A")
    remove_witnesses(connection, [2])
    settle()
    assert rows("SELECT count(*) FROM parallels") == [(0,)]


def test_two_analyzers_that_read_all_results(journeys, run_here, settle):
    for analyzer in ("labeller", "counter", "second_counter"):
        run_here(analyzer)
    settle()


def test_what_a_plugin_is_told_of_a_witness_is_among_its_grounds(add, run_here, edit, settle, rows):
    add("A", "1:1\t" + JOURNEY.format("ששה"), style_class="early")
    run_here("labeller")
    run_here("dater")
    add("A", "1:1\t" + JOURNEY.format("ששה"), style_class="late")
    edit(1, siglum="X", date="1200")
    settle()
    assert rows("SELECT label FROM predictions") == [("X is late",)]
    assert rows("SELECT summary FROM artifacts") == [("[{'date': '1200'}]",)]


def test_the_later_request_stands_even_if_it_had_nothing_to_compute(
    add, run_here, girsa, connection, rows
):
    add("A", "1:1\t" + JOURNEY.format("ששה"))
    add("B", "1:1\t" + JOURNEY.format("שבעה"), work="Other")
    run_here("reuse")
    strict = submit(connection, "reuse", selection(), {"least_score": 900})
    run_here("reuse")
    work_here(girsa.workers, [strict])
    assert rows("SELECT count(*) FROM parallels") == [(2,)]
