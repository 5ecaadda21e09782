import pytest

from girsa import GirsaError

TEXT = "1:1\tטוב מאד\n2:1\tרע מאד\n3:1\tיפה מאד"
SEEN = "SELECT ref, label FROM predictions WHERE analyzer = 'faulty' ORDER BY ref, label"


@pytest.fixture(autouse=True)
def _witness(plugins, add):
    add("A", TEXT)


def test_the_documented_plugin_is_short_and_runs_in_bulk(plugins, cli, rows):
    assert len((plugins / "longest_word.py").read_text().splitlines()) < 40
    assert "3 segments" in cli("run", "longest-word", "--set", "at_least=3").stdout
    assert rows("SELECT ref, position, label FROM predictions WHERE rank = 1 ORDER BY ref") == [
        ("1:1", 1, "טוב"), ("2:1", 2, "מאד"), ("3:1", 1, "יפה")
    ]  # fmt: skip


def test_a_rerun_replaces_results_even_with_nothing_and_another_question_stands_beside(girsa, rows):
    girsa.run("faulty")
    girsa.run("faulty", {"label": "again"})
    girsa.run("faulty", {"topic": "b", "label": "other"})
    assert rows(SEEN)[:2] == [("1:1", "again"), ("1:1", "other")]
    girsa.run("faulty", {"label": ""})
    assert {label for _, label in rows(SEEN)} == {"other"}


def test_results_on_a_superseded_revision_are_hidden(girsa, add, rows):
    girsa.run("faulty")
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


def test_an_older_run_that_finishes_late_does_not_overwrite_a_newer_one(girsa, cli, write, rows):
    trap = write("trap", "")
    with pytest.raises(GirsaError, match="a bad row"):
        girsa.run("faulty", {"trap": str(trap), "label": "old"})
    girsa.run("faulty", {"label": "new"})
    trap.unlink()
    cli("jobs", "retry", 1)
    assert [label for _, label in rows(SEEN)] == ["new"] * 3


def test_what_an_analyzer_needs_runs_first_and_only_when_stale(girsa, add, rows):
    girsa.run("dependent")
    girsa.run("dependent")
    add("A", TEXT + "\n4:1\tעוד")
    girsa.run("dependent")
    assert [name for (name,) in rows("SELECT analyzer FROM runs ORDER BY run_id")] == [
        "faulty", "dependent", "dependent", "faulty", "dependent"
    ]  # fmt: skip
    assert rows("SELECT label FROM predictions WHERE analyzer = 'dependent'") == [("4",)]


def test_a_run_is_blocked_when_what_it_needs_fails(girsa, write):
    with pytest.raises(GirsaError, match=r"(?s)is blocked.*a bad row"):
        girsa.run("dependent", {"trap": str(write("trap", ""))})


def test_a_model_is_fitted_once_and_again_when_the_corpus_changes(girsa, add, tmp_path, rows):
    log = {"log": str(tmp_path / "log")}
    add("B", "שמע")
    girsa.run("fitted", log)
    girsa.run("fitted", log)
    assert (tmp_path / "log").read_text() == "fit\n"
    add("C", "שמע")
    girsa.run("fitted", log)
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
