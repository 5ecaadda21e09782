"""Results say what they cover and what they rest on."""

import threading

import pytest

from girsa import GirsaError, Signature, Spot
from girsa.analysis.planning import submit
from girsa.analysis.watching import work_here
from girsa.api import selection
from girsa.corpus.editing.correcting import correct
from girsa.corpus.editing.removing import remove_witnesses
from girsa.db.database import value
from girsa_analyzers.collate.topics import review_alignment, review_pair

ME = Signature("me")
NO_ENCODER = {"encoder": "none"}
ISAIAH = (
    "שמעו שמים והאזיני ארץ כי יהוה דבר בנים גדלתי ורוממתי והם פשעו בי ידע שור קנהו וחמור אבוס בעליו"
)
GENESIS = "והארץ היתה תהו ובהו וחשך על פני תהום ורוח אלהים מרחפת על פני המים ויאמר אלהים יהי אור"
JOURNEY = "וילך האיש מן הכפר הקטן וישב תחת עץ הרמון {} ימים ואחר כן ירד אל העמק הרחב ויחפור שם באר"
OWN_WORDS = {"A": "מלך", "B": "ספר", "C": "גדר", "D": "חצב"}


def book(siglum, verses=(("Isa 1:2", ISAIAH), ("Gen 1:2", GENESIS))):
    """Each witness has one word of its own in each verse."""
    lines = []
    for ref, text in verses:
        words = text.split()
        words["ABCD".index(siglum) * 2 + 6] = OWN_WORDS[siglum]
        lines.append(f"{ref}\t{' '.join(words)}")
    return "\n".join(lines)


@pytest.fixture(scope="module")
def bible_template(new_template):
    with new_template() as draft:
        for siglum in "ABC":
            draft.add(siglum, book(siglum), work="Hebrew Bible", collection=f"box {siglum}")
    return draft.template


@pytest.fixture
def bible(bible_template, girsa):
    """The test's database has three witnesses of two verses."""


@pytest.fixture
def in_isaiah(rows):
    """The spot of a word in a witness's verse of Isaiah."""

    def in_isaiah(siglum, position):
        query = "SELECT passage_id, revision FROM passages WHERE (witness, ref) = (%s, 'Isa 1:2')"
        ((passage_id, revision),) = rows(query, siglum)
        return Spot(passage_id, revision, position)

    return in_isaiah


@pytest.fixture
def witness_id(connection):
    def witness_id(siglum, work=None):
        query = (
            "SELECT witness_id FROM store.place WHERE witness = %s AND work = coalesce(%s, work)"
        )
        return value(connection, query, [siglum, work])

    return witness_id


@pytest.fixture
def slow(monkeypatch):
    """Nothing counts as quick, so that sets stay as a change leaves them."""
    monkeypatch.setattr("girsa_analyzers.collate.analyzer.QUICK_WORDS", 0)


def test_trees_of_two_books_stand_side_by_side_each_under_its_name(bible, run_here, rows):
    for name in ("Isaiah", "Genesis"):
        run_here("stemma", work=name)
    run_here("stemma", witness=["A", "B"])  # which abstains
    assert rows("SELECT scope, result_state FROM stemmata ORDER BY 1") == [
        ("Genesis", "current"),
        ("Isaiah", "current"),
    ]
    summaries = rows("SELECT summary FROM artifacts WHERE analyzer = 'stemma' ORDER BY 1")
    assert [summary.partition(":")[0] for (summary,) in summaries] == [
        "Hebrew Bible, Genesis",
        "Hebrew Bible, Isaiah",
    ]


def test_runs_on_two_books_both_keep_their_results_whichever_ends_first(
    bible, girsa, connection, rows
):
    first, second = (
        submit(connection, "collate", selection(work=name), {}) for name in ("Isaiah", "Genesis")
    )
    work_here(girsa.workers, [second])
    work_here(girsa.workers, [first])
    assert rows("SELECT DISTINCT ref_a, run_id FROM word_pairs ORDER BY 2") == [
        ("Isa 1:2", first),
        ("Gen 1:2", second),
    ]

    together = [
        submit(connection, "variants", selection(work=name), {}, True)
        for name in ("Isaiah", "Genesis")
    ]
    threads = [
        threading.Thread(target=work_here, args=(girsa.workers, [run_id])) for run_id in together
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    query = (
        "SELECT DISTINCT variants_run_id FROM word_pairs WHERE alignment = 'different' ORDER BY 1"
    )
    assert rows(query) == [(run_id,) for run_id in together]


def test_a_chapter_lies_over_its_book_and_each_pair_shows_once(bible, run_here, rows, states):
    whole = run_here("variants")
    pairs = "SELECT ref_a, witness_b, position_a, category FROM word_pairs ORDER BY 1, 2, 3"
    before = rows(pairs)
    ((base,),) = rows("SELECT DISTINCT witness_a FROM word_pairs")
    chapter = run_here("collate", {"base": base}, range="Isa 1")
    assert rows(pairs) == before
    by_run = "SELECT DISTINCT ref_a, run_id FROM word_pairs ORDER BY 1"
    assert rows(by_run) == [("Gen 1:2", whole.after[0]), ("Isa 1:2", chapter.id)]
    assert run_here("collate").units == 0
    assert rows(by_run) == [("Gen 1:2", whole.after[0]), ("Isa 1:2", whole.after[0])]
    assert states("collate") == states("variants") == ["current"]


def test_a_change_to_one_book_or_work_leaves_the_others_current(
    bible, slow, add, run_here, connection, witness_id, rows
):
    for siglum in "ABCD":
        add(siglum, book(siglum, [("1:1", JOURNEY)]), work="Tale")
    for name in ("Isaiah", "Genesis"):
        run_here("stemma", work=[name, "Tale"])
    remove_witnesses(connection, [witness_id("D")])
    add("A", book("A").replace("ובהו", "ושממה"), work="Hebrew Bible", replace=True)
    query = "SELECT scope, state, reason FROM result_sets WHERE analyzer = 'stemma' ORDER BY 1"
    assert rows(query) == [
        ("Genesis", "void", "its text has changed: A, Gen 1:2"),
        ("Isaiah", "current", None),
        ("Tale", "void", "its text has changed: D, 1:1"),
    ]
    assert rows("SELECT scope FROM stemmata") == [("Isaiah",)]


def test_a_candidate_never_cites_a_text_that_has_changed_or_gone(
    add, run_here, refresh_here, connection, witness_id, rows
):
    add("Scrap", "1:1\t" + JOURNEY.format("[?]"))
    add("Copy", "1:1\t" + JOURNEY.format("שבעה"))
    run_here("restore", NO_ENCODER)
    best = (
        "SELECT candidate, evidence LIKE '%(Copy)%', result_state FROM restorations WHERE rank = 1"
    )
    assert rows(best) == [("שבעה", True, "current")]

    add("Other", "1:1\tדברים אחרים לגמרי", work="X")
    assert rows(best) == [("שבעה", True, "improvable")]
    add("Copy", "1:1\t" + JOURNEY.format("שלשה"))
    assert rows(best) == []
    assert rows("SELECT state, reason FROM result_sets") == [
        ("void", "a text that it cites has changed: Copy, 1:1")
    ]
    refresh_here()
    assert rows(best) == [("שלשה", True, "current")]
    remove_witnesses(connection, [witness_id("Copy")])
    assert rows("SELECT * FROM restorations") == []


def test_what_changes_while_a_chunk_is_computed_makes_its_results_void(
    girsa, add, run_here, rows, monkeypatch, states
):
    from girsa_analyzers.restore.analyzer import Restore

    add("Scrap", "1:1\t" + JOURNEY.format("[?]"))
    add("Copy", "1:1\t" + JOURNEY.format("שבעה"))
    analyze = Restore.analyze

    def overtaken(self, batch):
        yield from analyze(self, batch)
        add("Copy", "1:1\t" + JOURNEY.format("שלשה"))

    monkeypatch.setattr(Restore, "analyze", overtaken)
    run_here("restore", NO_ENCODER)
    assert rows("SELECT * FROM restorations") == []
    assert states("restore") == ["void"]


def test_collations_and_trees_follow_reviews_and_new_witnesses_unasked(
    bible, girsa, add, cli, run_here, connection, rows, in_isaiah
):
    for base in "AB":
        run_here("stemma", {"base": base}, work="Isaiah")
    distances = rows("SELECT distances FROM stemmata")
    word = ["--work=Isaiah", "--witness=B", "--ref=1:2", "--position=7"]
    cli("review", "variant", "same", *word, "--against=A")
    assert rows("SELECT distances FROM stemmata") not in ([], distances)

    review = review_alignment(connection, in_isaiah("C", 5), None, ME)
    girsa.renew_quick([review.work_id])
    query = """SELECT witness_a, alignment FROM word_pairs WHERE (witness_b, position_b) = ('C', 5)
               ORDER BY witness_a"""
    assert rows(query) == [("A", "plus_minus"), ("B", "plus_minus")]

    add("D", book("D"), work="Hebrew Bible")
    query = "SELECT DISTINCT witness_a FROM word_pairs WHERE witness_b = 'D' ORDER BY 1"
    assert rows(query) == [("A",), ("B",)]
    ((newick, witnesses),) = rows("SELECT newick, witnesses FROM stemmata")
    assert witnesses == ["A", "B", "C", "D"]
    assert cli("export", "newick", "--work=Isaiah").stdout.strip() == newick
    query = "SELECT DISTINCT state FROM result_sets WHERE state <> 'superseded'"
    assert rows(query) == [("current",)]


def test_a_review_voids_only_the_sets_that_it_contradicts(
    bible, slow, run_here, connection, rows, in_isaiah
):
    for name in ("Isaiah", "Genesis"):
        run_here("stemma", {"base": "A"}, work=name)
    review_pair(connection, [in_isaiah("B", 7)], "A", "same", ME)
    assert rows("SELECT analyzer, scope FROM result_sets WHERE state <> 'current'") == [
        ("stemma", "Isaiah")
    ]


def test_variants_are_of_the_layer_that_their_run_records(add, run_here, refresh_here, rows):
    add("A", "1:1\tויקרא {{יעקב}} ^יוסף^ אל בניו ויאמר האספו ואגידה לכם")
    add("B", "1:1\tויקרא יוסף אל בניו ויאמר האספו ואגידה לכם היום")
    second_word = "SELECT alignment FROM word_pairs WHERE number = 2"
    run_here("collate", {"layer": "uncorrected"})
    assert rows(second_word) == [("different",)]
    assert run_here("variants").parameters["layer"] == "main"
    assert rows(second_word) == [("same",)]

    run_here("collate", {"layer": "uncorrected"})
    add("B", "1:1\tויקרא יוסף אל בניו ויאמר האספו ואגידה לכם עתה")
    refresh_here()
    assert rows(second_word) == [("different",)]


def test_a_collation_outlives_a_collection_that_it_named(
    bible, girsa, run_here, connection, witness_id, rows, in_isaiah
):
    run_here("variants", {"base": "A"}, collection=["box A", "box B", "box C"])
    remove_witnesses(connection, [witness_id("C")])
    review = review_alignment(connection, in_isaiah("B", 7), None, ME)
    girsa.renew_quick([review.work_id])
    assert rows("SELECT alignment FROM word_pairs WHERE (ref_b, position_b) = ('Isa 1:2', 7)") == [
        ("plus_minus",)
    ]


def test_a_renewal_follows_a_new_siglum(
    bible, slow, run_here, refresh_here, edit, witness_id, rows
):
    run_here("stemma", {"base": "A"}, witness=["A", "B", "C"])
    edit(witness_id("A"), siglum="K")
    assert rows("SELECT DISTINCT witness_a FROM word_pairs") == [("K",)]
    assert rows("SELECT * FROM stemmata") == []
    refresh_here()
    assert rows("SELECT witnesses FROM stemmata") == [(["B", "C", "K"],)]
    query = """SELECT question, state FROM result_sets
               WHERE analyzer = 'collate' AND state <> 'superseded'"""
    assert rows(query) == [("base=K", "current")]


def test_a_run_computes_only_what_is_not_current(plugins, add, cli, run_here, connection, rows):
    add("A", "1:1\tטוב מאד\n2:1\tנאה מאד\n3:1\tיפה מאד")
    assert run_here("faulty").units == 3
    assert "Nothing to compute: 3 segments had current results" in cli("run", "faulty").stdout
    correct(connection, 2, 1, "נעים מאד", "me", None)
    again = run_here("faulty")
    assert (again.units, again.current_units) == (1, 2)
    assert run_here("faulty", force=True).units == run_here("faulty", {"label": "other"}).units == 3
    assert rows("SELECT count(*) FROM result_sets WHERE state = 'current'") == [(3,)]


def test_refresh_renews_the_stale_sets_of_its_selection_each_with_its_own_parameters(
    add, cli, run_here, refresh_here, rows
):
    for siglum in "ABC":
        add(siglum, "1:1\t" + JOURNEY.format("[?]"))
    run_here("restore", NO_ENCODER | {"candidates": 1}, witness="A")
    run_here("restore", NO_ENCODER | {"candidates": 2}, witness="B")
    assert cli("refresh").stdout == "Nothing needs renewing.\n"
    add("B", "1:1\t[?] " + JOURNEY.format("[?]"))
    told = cli("sql", "SELECT * FROM (SELECT count(*) FROM restorations) q").stderr
    assert told.count("\n") == 1 and "void" in told and "girsa refresh" in told
    assert cli("sql", "SELECT count(*) FROM words").stderr == ""

    cli("refresh", "--witness=B")
    query = """SELECT witness, position, max(rank), min(result_state) FROM restorations
               GROUP BY witness, position ORDER BY witness, position"""
    assert rows(query)[-2:] == [("B", 1, 2, "current"), ("B", 11, 2, "current")]
    stale = "SELECT DISTINCT witness FROM result_sets WHERE state IN ('void', 'improvable')"
    assert rows(stale) == [("A",)]
    refresh_here()
    assert rows(query)[0] == ("A", 10, 1, "current")
    assert rows("SELECT count(*) FROM restorations WHERE witness = 'C'") == [(0,)]


def test_another_version_of_an_analyzer_renews_its_results(
    plugins, add, run_here, refresh_here, rows, monkeypatch, states
):
    add("A", "טוב מאד")
    run_here("faulty")
    monkeypatch.setattr("faulty.Faulty.version", "2")
    assert [run.version for run in refresh_here()] == ["2"]
    assert states("faulty") == ["current"]


def test_a_plugins_own_sql_makes_it_rest_on_what_that_may_have_read(
    plugins, add, run_here, rows, states
):
    add("A", "טוב מאד")
    run_here("dependent")
    assert run_here("dependent").units == 0
    run_here("faulty", {"topic": "b"})
    assert states("dependent") == ["improvable"]
    run_here("dependent")
    assert rows("SELECT label FROM predictions WHERE analyzer = 'dependent'") == [("2",)]


def test_a_range_narrows_runs_exports_and_searches(bible, girsa, add, cli, run_here, rows):
    add(
        "S",
        "Sir 10:18\tאחד [?]\nSir 10:19\tשנים [?]\nSir 11:10\tשלשה [?]\nSir 11:11\tשנים [?]",
        work="Ben Sira",
    )
    run_here("restore", NO_ENCODER, range="Sir 10:19..11:10")
    assert rows("SELECT ref FROM lacunae WHERE run_id > 0 ORDER BY 1") == [
        ("Sir 10:19",),
        ("Sir 11:10",),
    ]
    assert [hit["ref"] for hit in girsa.search("שנים", range="Ben Sira 11")] == ["Sir 11:11"]
    assert (
        cli("export", "transcription", "--range=Sir 10:19", "--format=txt").stdout
        == "Sir 10:19\tשנים [?]\n"
    )
    with pytest.raises(GirsaError, match="no selected witness has any text in Sir 12"):
        run_here("restore", NO_ENCODER, range="Sir 12")


def test_similar_takes_in_text_that_came_after_embed_and_names_what_it_lacks(
    sample, add, run_here, caplog
):
    run_here("embed", work="Mishnah")
    saying = "על שלשה דברים העולם עומד על התורה ועל העבודה ועל גמילות חסדים"
    add("New", f"Avot 1:2\t{saying}", work="Mishnah")
    assert sample.similar(saying, 1, work="Mishnah")[0]["witness"] == "New"
    assert "no vector" not in caplog.text
    sample.similar(saying, 1)
    assert "have no vector and were not searched" in caplog.text
