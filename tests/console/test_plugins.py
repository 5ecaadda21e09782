"""What a third party can add, tried with the plugin that docs/plugins.md prints."""

import re
from pathlib import Path

TEXT = "1:1\tויאמר המלך ולאחשדרפניהם לכו\n2:1\tוילכו העבדים ובמלאכותיהם שמחו"
DOCS = Path(__file__).parents[2] / "docs" / "plugins.md"


def test_the_documented_plugin_has_under_a_hundred_lines():
    whole_plugin = DOCS.read_text("utf-8").partition("## A whole plugin")[2].partition("```sh")[0]
    files = re.findall(r"```\w+\n.*?\n(.*?)```", whole_plugin, re.DOTALL)
    assert len(files) == 4
    assert sum(len(file.splitlines()) for file in files) < 100


def test_a_plugin_has_a_view_page_marks_queue_and_export(plugins, visit, add, run_here, rows):
    add("A", TEXT)
    run_here("longest-word")
    assert rows("SELECT ref, position, word FROM long_words ORDER BY ref") == [
        ("1:1", 3, "ולאחשדרפניהם"),
        ("2:1", 3, "ובמלאכותיהם"),
    ]
    editor = visit("editor")
    assert 'href="/long-words"' in editor.get("/").text
    assert 'href="/passages/2?position=3"' in editor.get("/long-words").text
    assert '<span class="marked" title="12 letters">ולאחשדרפניהם' in editor.get("/witnesses/1").text
    assert len(editor.get("/api/results/long_words", params={"ref": "2:1"}).json()) == 1

    queue = editor.submit("/long-word-queue", accepted="false", note="Persian")
    assert "rejected (1)" in queue.text and "ובמלאכותיהם" in queue.text
    assert rows("SELECT topic, quoted, decision, note FROM reviews") == [
        ("long-word", "ולאחשדרפניהם", "rejected it as long", "Persian")
    ]
    assert editor.submit("/export/long-words", work="W").text == "ובמלאכותיהם\n"

    # The review follows its word through a correction, and the page says what is void meanwhile.
    editor.submit("/passages/1/correct", text="ויאמר להם המלך ולאחשדרפניהם לכו")
    assert "Results of longest-word are left out" in editor.get("/long-words").text
    refused = editor.submit("/export/long-words", work="W")
    assert refused.status_code == 400 and "was exported: 1 result set" in refused.text
    assert editor.submit("/export/long-words", work="W", range="2").text == "ובמלאכותיהם\n"
    run_here("longest-word")
    assert rows("SELECT position, verdict FROM long_words WHERE ref = '1:1'") == [(4, "rejected")]
    editor.submit("/reviews", "/reviews/1/withdraw")
    assert "waiting (2)" in editor.get("/long-word-queue").text


def test_a_second_classifier_stands_beside_the_built_in_one(plugins, sample, run_here, rows):
    def classifiers_shown():
        return rows("SELECT DISTINCT classifier FROM word_pairs WHERE alignment = 'different'")

    run_here("variants", work="Mishnah")
    run_here("by-length", work="Mishnah")
    assert classifiers_shown() == [("by-length",)]
    (rival, pairs), (ours, same_pairs) = rows(
        "SELECT analyzer, count(*) FROM pair_classes GROUP BY 1 ORDER BY 1"
    )
    assert (rival, ours) == ("by-length", "variants") and pairs == same_pairs > 0
    assert rows("SELECT DISTINCT state FROM result_sets") == [("current",)]
    run_here("variants", work="Mishnah")
    assert classifiers_shown() == [("variants",)]
