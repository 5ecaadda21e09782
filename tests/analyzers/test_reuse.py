import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from girsa import GirsaError
from girsa.text.letter_codes import encode
from girsa_analyzers.reuse.evaluation import garbled
from girsa_analyzers.reuse.matching import distance_row, within

P = "משה קבל תורה מסיני ומסרה ליהושע ויהושע לזקנים וזקנים לנביאים ונביאים מסרוה לאנשי כנסת הגדולה"
Q = "שנים אוחזין בטלית זה אומר אני מצאתיה וזה אומר אני מצאתיה זה ישבע שאין לו בה פחות מחציה"
VERSE = "בראשית ברא אלהים את השמים ואת הארץ והארץ היתה תהו ובהו"
FOUND = """SELECT source_work, kind, text FROM parallels WHERE work = 'W'
           ORDER BY source_work, position, text"""


def test_passages_in_another_order_are_both_found_across_lines(add, rows, run_here):
    add("A", f"{P} {Q}")
    add("B", f"{Q} {P}".replace(" ויהושע", "\nויהושע"), work="X")
    run_here("reuse", work="W")
    assert rows(FOUND) == [("X", "parallel", P), ("X", "parallel", Q)]
    sources = rows(
        "SELECT source_ref, source_position, source_last_ref FROM parallels ORDER BY position"
    )
    assert sources[0] == ("1", 19, "2")
    assert rows("SELECT trigram_share > 0.4, best_source FROM reuse_scores") == [(True, "X, 1 (B)")]


def test_spelling_abbreviations_insertions_and_swaps_do_not_break_a_parallel(add, rows, run_here):
    changed = (
        "משה קיבל תורה מסיני ומסרה ליהוש' ויהושע מסרה אחר כך לזקנים "
        "וזקנים לנביאין ונביאים לאנשי מסרוה כנסת הגדולה"
    )
    add("A", changed)
    add("B", P, work="X")
    run_here("reuse", work="W")
    ((text, matched),) = rows("SELECT text, matched FROM parallels")
    assert (text, len(matched)) == (changed, 15)


def test_each_parallel_has_its_kind_and_an_edition_removes_none(add, rows, run_here):
    add("A", f"1:1\tאמר רבי יוחנן משום רבי\n3:1\t{VERSE}\n5:1\t{P}")
    add("L", f"Gen 1:1\t{VERSE}", work="Hebrew Bible")
    add("B", f"1:1\tשאלה גדולה אמר רבי יוחנן משום רבי שמעון\n3:1\t{P}", work="X")
    run_here("reuse", work="W")
    before = rows(FOUND)
    assert [row[:2] for row in before] == [
        ("Hebrew Bible", "scripture"),
        ("X", "formula"),
        ("X", "parallel"),
    ]
    add("C", f"1:1\tשאלה גדולה אמר רבי יוחנן משום רבי שמעון\n3:1\t{P}", work="X")
    add("D", f"5:1\t{P}")
    run_here("reuse", work="W", witness="A")
    assert set(rows(FOUND)) == {*before, ("W", "copy", P)}


def test_sources_narrow_the_search_and_restorations_are_no_evidence(add, rows, run_here):
    add("A", f"{P} {Q}")
    add("B", P, work="X", collection="early")
    add("C", f"[{Q}]", work="Y", collection="early")
    add("D", Q, work="Z", collection="late")
    run_here("reuse", {"sources": "early"}, work="W")
    assert rows(FOUND) == [("X", "parallel", P)]
    add("B", P.replace("משה", "אהרן"), work="X", collection="early")
    assert rows(FOUND) == []


def test_a_formula_repeated_thousands_of_times_gives_few_rows(add, run_here):
    add("A", "\n".join(f"{n}\tאמר רבי יוחנן משום רבי שמעון" for n in range(1, 4001)))
    assert run_here("reuse").results < 1000


def test_an_automatic_transcription_is_identified_and_given_its_parallel(
    sample, add, rows, cli, write, run_here
):
    random = Random(1)
    letters = garbled((P + " הם אמרו שלשה דברים הוו מתונים בדין").replace(" ", ""), random)
    noisy = " ".join(letters[at : at + 5] for at in range(0, len(letters), 5))
    best = json.loads(cli("identify", write("fragment.txt", noisy), "--json").stdout)[0]
    assert (best["work"], best["ref"]) == ("Mishnah", "Avot 1:1")
    add("HTR", noisy)
    run_here("reuse", work="W")
    assert {row[:2] for row in rows(FOUND)} == {("Mishnah", "parallel")}


def test_a_torn_fragment_is_identified_and_an_unknown_or_tiny_one_is_not(sample):
    fragment = "]ואהבת את יהוה אלהיך[\n]בכל מאדך והיו הדברים[\n]על לבבך ושננתם["
    assert sample.identify(fragment)[0]["ref"] == "Deut 6:5"
    assert sample.identify(Q) == []
    with pytest.raises(GirsaError, match="too few to judge"):
        sample.identify("שמע [ישראל יהוה אלהינו יהוה] אחד")


def test_quotations_need_a_bible(girsa, add):
    add("A", P)
    with pytest.raises(GirsaError, match="needs a witness of the work 'Hebrew Bible'"):
        girsa.analyzer("quotations")


def test_short_abbreviated_and_interrupted_quotations_are_found_without_their_citations(
    girsa, corpus, write, rows, run_here
):
    girsa.import_files(
        *(corpus / "leningrad" / f"{book}.xml" for book in ("Gen", "Prov", "Ps", "Isa"))
    )
    text = """1\tרבי הושעיה פתח ואהיה אצלו אמון וגו' אמון זה פדגוג
    3\tומנין שהכל נברא בדיבור שנ' בדבר יי שמים נעש' ואין צריך לומר
    5\tהיו מברכין על הפירות (ישעיה ב ד) ואחר כך על הירקות
    7\tדכתיב וכתתו חרבותם כלומר לאתים וחניתותיהם למזמרות"""
    girsa.import_files(write("m.txt", text), convention="printed")
    run_here("quotations", witness="m")
    assert rows("SELECT DISTINCT ref, verse FROM quotations ORDER BY 1") == [
        ("1", "Prov 8:30"),
        ("3", "Ps 33:6"),
        ("7", "Isa 2:4"),
    ]


def test_similar_finds_a_passage_within_filters_and_forgets_changed_text(
    sample, add, rows, run_here
):
    with pytest.raises(GirsaError, match="girsa run embed"):
        sample.similar(P)
    add("A", P)
    run_here("embed")
    assert sample.similar(P, 1)[0]["work"] == "W"
    filtered = sample.similar(P, 1, work="Mishnah", witness="C")
    assert [(row["witness"], row["ref"]) for row in filtered] == [("C", "Avot 1:1")]
    assert rows(
        "SELECT near.ref FROM segments s, similar_segments(s.segment_id, 1) near WHERE s.work = 'W'"
    ) == [("Avot 1:1",)]
    add("A", Q)
    assert sample.similar(P, 1)[0]["work"] == "Mishnah"


def test_real_shuffled_text_has_almost_no_parallels_and_noisy_fragments_are_placed(girsa, corpus):
    girsa.import_files(corpus / "leningrad" / "2Kgs.xml", corpus / "leningrad" / "Isa.xml")
    coverage, fragments = girsa.evaluate("reuse", work="2 Kings")
    assert coverage.rows[0][2] > 0.1 > 0.002 > coverage.rows[1][2]
    assert dict(fragments.rows)["it or a near copy"] > 0.95


def test_a_parallel_never_joins_two_sources(add, rows, run_here):
    first, second = "אבנר הלך לשוק וקנה תפוחים אדומים", "ואחר כך ישב בצל התאנה ונרדם"
    add("A", f"{first} {second}")
    add("B", f"פתיחה ראשונה {first}", work="X")
    add("C", f"{second} חתימה", work="Y")
    run_here("reuse", work="W")
    assert rows(FOUND) == [("X", "parallel", first), ("Y", "parallel", second)]


def test_neighbouring_fragments_find_each_other(add, rows, run_here):
    text = "אורג זריז טווה צמר צבוע ומכר אדרת חמה לסוחר הנודד בכפרים"
    add("A", text)
    add("B", text, work="X")
    run_here("reuse")
    assert rows("SELECT work, source_work, text FROM parallels ORDER BY 1") == [
        ("W", "X", text),
        ("X", "W", text),
    ]
    add("B", Q, work="X")
    assert rows("SELECT * FROM reuse_scores") == []


def test_a_repeat_within_a_passage_is_found_but_not_the_words_themselves(add, rows, run_here):
    add("A", f"[אבד הכל] {VERSE} {{{{מחוק}}}} {P} דבר אחר {P}")
    run_here("reuse")
    assert rows("SELECT position, source_position, text FROM parallels ORDER BY 1") == [
        (15, 32, P),
        (32, 15, P),
    ]


def test_a_garbled_copy_counts_as_sourced(add, rows, run_here):
    random = Random(1)
    wrong_letters = " ".join(garbled(word, random) for word in f"{P} {Q}".split())
    wrong_spaces_too = wrong_letters.replace(" ז", "ז").replace(" ו", "ו")
    add("A", wrong_spaces_too)
    add("B", f"{P} {Q}", work="X")
    run_here("reuse", work="W")
    assert rows("SELECT in_parallels > own_words / 3 FROM reuse_scores") == [(True,)]


def test_short_texts_that_lie_side_by_side_in_the_index_each_have_their_parallels(
    add, run_here, rows
):
    saying = "עשה לך רב וקנה לך חבר והוי דן את כל האדם לכף זכות"
    for work, text in {
        "X": f"יהושע בן פרחיה אומר {saying} וכן שנינו",
        "Y": saying,
        "Z": f"כתוב {saying} עד כאן",
    }.items():
        add("A", text, work=work)
    run_here("reuse")
    pairs = rows("SELECT work || source_work FROM parallels ORDER BY 1")
    assert pairs == [("XY",), ("XZ",), ("YX",), ("YZ",), ("ZX",), ("ZY",)]


def test_links_are_read_in_either_order_and_a_range_is_satisfied_by_any_passage(girsa, add, write):
    add("A", f"Avot 1:1\t{P}\nAvot 2:1\t{VERSE}", work="Mishnah")
    add("B", f"Peah 1:2\t{P}\nPeah 3:1\t{Q}", work="Tosefta")
    links = [
        "Citation 1,Citation 2",
        "Tosefta Peah 1:1-3,Mishnah Avot 1:1",
        "Mishnah Avot 2:1,Tosefta Peah 3:1",
        "Mishnah Avot,Tosefta Peah 3:1",
    ]
    [report] = girsa.evaluate("reuse", gold=write("links.csv", "\n".join(links)))
    assert report.title == "Recall of 2 links between Mishnah and Tosefta"
    strictest = dict(zip(report.columns, report.rows[-1], strict=True))
    assert (strictest["pairs of passages"], strictest["recall"]) == (1, 0.5)


WORDS = st.text("אבגד", max_size=8)


@given(WORDS, WORDS, st.integers(0, 3))
def test_the_compiled_edit_distance_agrees_with_rapidfuzz(first, second, limit):
    first_codes, second_codes = encode([first, second])
    expected = Levenshtein.distance(first, second) <= limit
    assert within(first_codes, second_codes, limit, distance_row()) == expected
