"""Each passage has a language, and each language is evidence for itself."""

import pytest

from girsa import Girsa
from girsa.corpus.editing.correcting import correct
from girsa.db.database import connect
from girsa.db.schema import upgrade

BLESSING = "שלום רב לאוהבי תורתך ואין למו מכשול וברכות יעטה מורה"
OPENING = "וצל כתאבך יא מולאי אטאל אללה בקאך ואדאם עזך ותאיידך וסעאדתך"
BUSINESS = "וקד אנפדת לך אלכתאן מע אלשיך אבו עלי פי אלמרכב אלי אלאסכנדריה"
LETTER = f"{BLESSING}\n{OPENING}\n{BUSINESS}"
TORN = f"{OPENING.replace('בקאך', '[?]')}\n{BUSINESS}"
NO_ENCODER = {"encoder": "none"}


@pytest.fixture
def languages(rows):
    query = "SELECT language FROM passages WHERE witness = %s ORDER BY sequence"
    return lambda siglum: [language for (language,) in rows(query, siglum)]


def test_an_import_gives_and_reports_languages_and_no_segment_mixes_them(add, languages, rows):
    report = add("A", LETTER)
    assert "Words of these witnesses by language: Judaeo-Arabic 23, Hebrew 10." in report.lines()
    assert languages("A") == ["he", "jrb", "jrb"]
    assert rows("SELECT language, languages FROM witnesses") == [("jrb", {"he": 10, "jrb": 23})]
    assert rows("SELECT language, words FROM segments ORDER BY 1") == [("he", 10), ("jrb", 23)]


def test_what_a_user_states_outlives_corrections_and_imports(girsa, add, languages, connection):
    add("A", LETTER)
    assert girsa.set_language("Aramaic", witness="A", range="2") == {"arc": 1}
    correct(connection, 1, 1, OPENING, "me", None)
    assert languages("A") == ["jrb", "arc", "jrb"]
    add("A", f"{LETTER}\n{BUSINESS} ואלסלאם")
    assert languages("A") == ["jrb", "arc", "jrb", "jrb"]

    assert girsa.set_language("he", witness="A") == {"he": 3, "arc": 1}
    add("A", LETTER)
    assert languages("A") == ["he", "arc", "he"]
    add("A", LETTER, language="auto")
    assert languages("A") == ["jrb", "arc", "jrb"]
    assert girsa.set_language("auto", witness="A") == {"jrb": 3}


def test_a_mixed_letter_keeps_its_languages_through_tei(girsa, add, languages, tmp_path):
    add("A", LETTER)
    girsa.export("transcription", tmp_path / "B.xml", witness="A")
    girsa.import_files(tmp_path / "B.xml", witness="B")
    assert languages("B") == ["he", "jrb", "jrb"]


def test_hebrew_that_a_line_of_arabic_quotes_is_found(add, run_here, rows):
    add("Source", BLESSING, work="First")
    add("Letter", f"{OPENING} {BLESSING} {BUSINESS}", work="Second")
    run_here("reuse", witness="Letter")
    assert rows("SELECT source_witness FROM parallels") == [("Source",)]


def test_a_record_states_a_language_only_if_that_field_is_changed(add, edit, languages):
    add("A", LETTER)
    edit(1, library="Cambridge")
    assert languages("A") == ["he", "jrb", "jrb"]
    edit(1, language="lad")
    assert languages("A") == ["lad"] * 3
    edit(1, language="auto")
    assert languages("A") == ["he", "jrb", "jrb"]


def test_judaeo_arabic_is_evidence_for_itself(girsa, add, run_here, rows):
    add("A", LETTER, work="First")
    add("B", TORN, work="Second")
    run_here("restore", NO_ENCODER)
    assert rows("SELECT candidate FROM restorations WHERE rank = 1") == [("בקאך",)]
    assert not rows("SELECT FROM restorations WHERE candidate = ANY(%s)", BLESSING.split())
    run_here("reuse")
    assert set(rows("SELECT witness, source_witness FROM parallels")) == {("A", "B"), ("B", "A")}
    assert {place["witness"] for place in girsa.identify(BUSINESS)} == {"A", "B"}
    run_here("embed")
    assert {row["witness"] for row in girsa.similar(BUSINESS)} == {"A", "B"}
    assert [row["text"] for row in girsa.similar(BLESSING)] == [BLESSING]

    girsa.set_language("he", witness="B")
    assert rows("SELECT state, reason FROM result_sets WHERE analyzer = 'restore'") == [
        ("void", "the language of its text has changed: B, 1")
    ]


def test_hebrew_analyzers_abstain_from_other_languages(girsa, add, run_here, rows):
    add("A", LETTER)
    add("G", "ἐν ἀρχῇ [?] ὁ θεὸς", work="Greek")
    run_here("restore", NO_ENCODER)
    run_here("proofread", witness="A")
    assert set(rows("SELECT analyzer, abstention FROM result_sets")) == {
        ("restore", "only text in Hebrew letters is restored"),
        ("proofread", "only Hebrew and Aramaic are proofread"),
        ("proofread", None),
    }


def test_an_upgrade_puts_guessed_languages_right_and_keeps_stated_ones(empty_database):
    upgrade(empty_database, "0008")
    stored = {"A": ("he", OPENING), "B": ("arc", BLESSING), "C": ("jrb", BLESSING)}
    stored["D"] = ("und", "ܒܪܫܝܬ ܒܪܐ")
    with connect(empty_database) as connection:
        connection.execute("INSERT INTO store.work (name) VALUES ('W')")
        for number, (siglum, (language, ink)) in enumerate(stored.items(), 1):
            terms = {"id": number, "siglum": siglum, "language": language, "ink": ink}
            for statement in (
                """INSERT INTO store.witness (work_id, siglum, kind, language)
                   VALUES (1, %(siglum)s, 'edition', %(language)s)""",
                """INSERT INTO store.source (witness_id, path, digest, request, format, referenced)
                   VALUES (%(id)s, %(siglum)s, 'a', 'a', 'text', true)""",
                """INSERT INTO store.passage (witness_id, source_id, ordinal, division, ref,
                                              continues, revision, word_count, ink)
                   VALUES (%(id)s, %(id)s, 1, '', %(siglum)s, false, 1, 2, %(ink)s)""",
            ):
                connection.execute(statement, terms)
    upgraded = Girsa().sql("SELECT language FROM witnesses ORDER BY witness")
    assert [row["language"] for row in upgraded] == ["jrb", "arc", "jrb", "syc"]
