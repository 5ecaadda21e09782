"""A third party's classifier of variants runs beside the built-in one."""

import pytest

from girsa import Analyzer, Artifact, Need, PairClass, Selection, Texts
from girsa.analysis.refreshing import RefreshRequest, plan_refresh
from girsa.analysis.watching import work_here

JOURNEY = "וילך האיש מן הכפר הקטן וישב תחת עץ הרמון {} ימים ואחר כן ירד אל העמק הרחב ויחפור שם באר"
DAYS = {"A": "שלשה", "B": "ארבעה", "C": "חמשה"}


class AllLexical(Analyzer):
    """Its verdicts are false once the collection `rules` changes."""

    name = "rival"
    version = "1"
    unit = "work"

    def needs(self):
        return [Need("collate")]

    def prepare(self, context):
        self.context = context
        context.rests_on(Texts(Selection(collections=["rules"])), voids=True)

    def analyze(self, batch):
        for work in batch:
            for word_a, word_b in self.context.differing_pairs(work):
                yield PairClass(work, word_a, word_b, "lexical", None, 0.5, "they differ")


class PairCounter(AllLexical):
    name = "pair-counter"

    def analyze(self, batch):
        for work in batch:
            yield Artifact(work, str(len(self.context.differing_pairs(work))), {})


class CategoryCounter(AllLexical):
    name = "category-counter"

    def analyze(self, batch):
        for work in batch:
            lexical = self.context.sql("SELECT FROM word_pairs WHERE category = 'lexical'")
            yield Artifact(work, str(len(lexical)), {})


@pytest.fixture(autouse=True)
def _installed(install, add):
    install(AllLexical, PairCounter, CategoryCounter)
    for siglum, days in DAYS.items():
        add(siglum, "1:1\t" + JOURNEY.format(days))


@pytest.fixture
def shown(rows):
    """The analyzers whose categories the differing pairs show. None stands for no category."""

    def shown():
        query = """SELECT DISTINCT r.analyzer FROM word_pairs p
                   LEFT JOIN runs r ON r.run_id = p.variants_run_id WHERE alignment = 'different'"""
        return {analyzer for (analyzer,) in rows(query)}

    return shown


def test_both_are_kept_and_the_last_asked_for_is_shown(run_here, shown, states):
    run_here("variants")
    run_here("rival")
    assert shown() == {"rival"}
    for analyzer in ("variants", "rival"):
        assert run_here(analyzer).units == 0
        assert shown() == {analyzer}
    for analyzer in ("variants", "rival"):
        assert run_here(analyzer, force=True).after == []
        assert shown() == {analyzer}
        assert states("variants") == states("rival") == states("collate") == ["current"]


def test_the_last_asked_for_is_shown_against_every_base(run_here, shown):
    run_here("variants", {"base": "A"})
    run_here("rival")
    assert shown() == {"rival"}


def test_a_classifier_that_is_asked_for_again_covers_pairs_that_came_meanwhile(run_here, shown):
    run_here("variants")
    run_here("collate", {"base": "A"})
    run_here("collate", {"base": "C"})
    run_here("rival")
    run_here("variants")
    assert shown() == {"variants"}
    assert run_here("variants").units == 0


def test_each_is_refreshed_on_its_own_and_keeps_its_turn(
    girsa, add, connection, run_here, shown, states, monkeypatch
):
    def refresh(analyzer):
        planned = plan_refresh(connection, RefreshRequest(analyzers=[analyzer]))
        return [run.analyzer for run in work_here(girsa.workers, planned.run_ids)]

    monkeypatch.setattr("girsa_analyzers.collate.analyzer.QUICK_WORDS", 0)
    run_here("variants")
    run_here("rival")
    add("C", "1:1\t" + JOURNEY.format("ששה"))
    assert refresh("rival") == ["collate", "rival"]
    assert (states("variants"), states("rival")) == (["void"], ["current"])
    assert refresh("variants") == ["variants"]
    assert states("variants") == states("rival") == ["current"]
    assert shown() == {"rival"}


def test_a_void_classifier_uncovers_the_other(add, run_here, shown, settle):
    run_here("variants", work="W")
    run_here("rival", work="W")
    add("Rules", "כלל חדש", work="Rules", collection="rules")
    assert shown() == {"variants"}
    settle()
    assert shown() == {"rival"}


def test_an_analyzer_that_only_reads_the_pairs_takes_no_category_away(run_here, shown):
    run_here("variants")
    run_here("pair-counter")
    assert shown() == {"variants"}


def test_a_reader_of_word_pairs_rests_on_whichever_classifier_is_shown(run_here, states):
    run_here("variants")
    run_here("category-counter")
    run_here("pair-counter")
    run_here("variants")
    assert states("category-counter") == ["current"]

    run_here("rival")
    assert states("category-counter") == ["improvable"]

    run_here("category-counter")
    assert run_here("variants").units == 0
    assert states("category-counter") == ["improvable"]


def test_sql_says_when_the_categories_of_another_classifier_are_void(girsa, write, run_here, cli):
    run_here("rival")
    girsa.import_files(write("rules.txt", "כלל חדש"), collection="rules")
    notice = cli("sql", "SELECT count(category) FROM word_pairs").stderr
    assert "1 result set of rival is void, and left out of word_pairs" in notice
