"""Runs: what they store, and how they fail, stop and go on."""

import pytest

from girsa import Abstention, Analyzer, GirsaError, Need, Prediction, Selection
from girsa.analysis import runs
from girsa.analysis.planning import submit
from girsa.analysis.watching import work_here

TEXT = "1:1\tטוב מאד\n2:1\tרע מאד\n3:1\tיפה מאד"
SEEN = "SELECT ref, label FROM predictions WHERE analyzer = 'faulty' ORDER BY ref, label"


@pytest.fixture(autouse=True)
def _witness(plugins, add):
    add("A", TEXT)


def test_the_documented_plugin_is_short_and_runs_in_bulk(plugins, cli, rows):
    assert len((plugins / "longest_word" / "__init__.py").read_text().splitlines()) < 40
    assert "3 segments" in cli("run", "longest-word", "--set", "at_least=3").stdout
    assert rows("SELECT ref, position, label FROM predictions WHERE rank = 1 ORDER BY ref") == [
        ("1:1", 1, "טוב"), ("2:1", 2, "מאד"), ("3:1", 1, "יפה")
    ]  # fmt: skip


def test_a_rerun_replaces_results_even_with_nothing_and_another_question_stands_beside(
    run_here, rows
):
    run_here("faulty")
    run_here("faulty", {"label": "again"})
    run_here("faulty", {"topic": "b", "label": "other"})
    assert rows(SEEN)[:2] == [("1:1", "again"), ("1:1", "other")]
    run_here("faulty", {"label": ""})
    assert {label for _, label in rows(SEEN)} == {"other"}


def test_results_on_a_superseded_revision_are_hidden(run_here, add, rows):
    run_here("faulty")
    add("A", TEXT.replace("יפה", "נאה"))
    assert rows(SEEN) == [("1:1", "seen"), ("2:1", "seen")]


def test_a_failed_chunk_stores_nothing_and_can_be_retried(cli, write, rows):
    trap = write("trap", "")
    assert "ValueError: a bad row" in cli("run", "faulty", "--set", f"trap={trap}", status=1).stderr
    assert rows(SEEN) == [("1:1", "seen"), ("3:1", "seen")]
    assert "faulty.py" in cli("jobs", "errors", 1).stdout
    assert "failed" in cli("jobs").stdout
    trap.unlink()
    cli("jobs", "retry", 1)
    assert len(rows(SEEN)) == 3


def test_a_cancelled_run_stops_and_resumes(cli, write, rows, eventually):
    trap = write("trap", "")
    cli("run", "faulty", "--set", f"trap={trap}", "--set", "fault=wait", "--detach")
    eventually(trap.with_suffix(".pid").exists)
    cli("jobs", "cancel", 1)
    trap.unlink()
    eventually(lambda: len(rows(SEEN)) == 2)
    assert "cancelled" in cli("jobs", "watch", 1, status=1).stdout
    cli("jobs", "resume", 1)
    assert rows("SELECT state, results FROM runs") == [("done", 3)]


def test_an_older_run_that_finishes_late_does_not_overwrite_a_newer_one(
    girsa, connection, run_here, write, rows
):
    trap = write("trap", "")
    with pytest.raises(GirsaError, match="a bad row"):
        girsa.run("faulty", {"trap": str(trap), "label": "old"})
    run_here("faulty", {"label": "new"})
    trap.unlink()
    runs.resume(connection, 1, retry_failed=True)
    work_here(girsa.workers, [1])
    assert [label for _, label in rows(SEEN)] == ["new"] * 3


def test_what_an_analyzer_needs_runs_first_and_only_when_stale(run_here, add, rows):
    run_here("dependent")
    run_here("dependent")
    add("A", TEXT + "\n4:1\tעוד")
    run_here("dependent")
    assert [name for (name,) in rows("SELECT analyzer FROM runs ORDER BY run_id")] == [
        "faulty", "dependent", "dependent", "faulty", "dependent"
    ]  # fmt: skip
    assert rows("SELECT label FROM predictions WHERE analyzer = 'dependent'") == [("4",)]


def test_a_run_is_blocked_when_what_it_needs_fails(girsa, write):
    with pytest.raises(GirsaError, match=r"(?s)is blocked.*a bad row"):
        girsa.run("dependent", {"trap": str(write("trap", ""))})


def test_a_model_is_fitted_once_and_again_when_the_corpus_changes(run_here, add, tmp_path, rows):
    log = {"log": str(tmp_path / "log")}
    add("B", "שמע")
    run_here("fitted", log)
    run_here("fitted", log)
    assert (tmp_path / "log").read_text() == "fit\n"
    add("C", "שמע")
    run_here("fitted", log)
    assert rows("SELECT label FROM predictions") == [("8",)] * 3


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("nothing", {}, "no analyzer named"),
        ("faulty", {"x": 1}, "no parameter 'x'"),
        ("fitted", {}, "log: Field required"),
    ],
)
def test_a_wrong_request_is_refused_before_anything_is_queued(
    girsa, rows, name, parameters, message
):
    with pytest.raises(GirsaError, match=message):
        girsa.run(name, parameters)
    assert rows("SELECT * FROM runs") == []


class Abstainer(Analyzer):
    name = "abstainer"
    version = "1"
    unit = "witness"

    def analyze(self, batch):
        return [Abstention(witness, f"{witness.siglum} is too short") for witness in batch]


def test_runs_say_where_they_abstained(install, add, run_here, connection):
    install(Abstainer)
    add("B", "שמע", work="Other")
    run_here("abstainer", witness="A")
    run = run_here("abstainer", witness="B")
    assert runs.unanswered(connection, [run.id]) == [("abstainer", "Other", "B is too short")]


def test_unfinished_runs_are_found_by_analyzer_and_witness(install, add, run_here, connection):
    install(Abstainer)
    add("B", "שמע")
    run_here("faulty", witness="B")
    on_a = submit(connection, "faulty", Selection(witnesses=["A"]), {})
    on_both = submit(connection, "abstainer", Selection(), {})
    assert runs.unfinished_run_ids(connection) == [on_a, on_both]
    assert runs.unfinished_run_ids(connection, ["faulty"]) == [on_a]
    assert runs.unfinished_run_ids(connection, witness_ids=[2]) == [on_both]
    assert runs.unfinished_run_ids(connection, witness_ids=[]) == []
    runs.cancel(connection, on_a)
    assert runs.unfinished_run_ids(connection) == [on_both]


class NeighbourCounter(Analyzer):
    name = "neighbour-counter"
    version = "1"
    unit = "segment"
    reads_neighbours = True

    def needs(self):
        return [Need("faulty")]

    def prepare(self, context):
        self.context = context

    def analyze(self, batch):
        for segment in batch:
            yield Prediction(segment, str(len(self.context.needed("faulty", segment))), 1)


def test_an_analyzer_may_ask_what_it_needs_about_a_neighbour(install, run_here):
    install(NeighbourCounter)
    assert run_here("neighbour-counter", range="2").results == 1
