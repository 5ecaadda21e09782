"""The files in which the Peshitta, Swete's Septuagint and Ben Sira are published."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from girsa.errors import InputError
from girsa.readers import ben_sira


def ben_sira_file(content):
    return f"<Root><Article><ms>Manuscript M</ms>{content}</Article></Root>"


def swete_file(verses):
    return "".join(f"{ref} {word}\n" for ref, text in verses.items() for word in text.split())


@pytest.mark.parametrize(
    ("name", "work", "book"),
    [
        ("Kings_2", "Hebrew Bible", "2Kgs "),
        ("Sirach", "Ben Sira", "Sir "),
        ("Judith", "Judith", ""),
    ],
)
def test_a_book_of_the_peshitta_is_known_by_its_name(write, balanced, lines, name, work, book):
    text = "Chapter 1\n\n1 ܐܒܐ ܒܪܐ\nܡܠܟܐ\n2 ܫܠܡܐ\n\nChapter 2\n\n1 ܒܝܬܐ\n"
    [document], notes = balanced(write(f"{name}.txt", text))
    assert (document.work, document.witness, document.language) == (work, "Peshitta", "syc")
    assert lines(document) == [
        (f"{book}1:1", "ܐܒܐ ܒܪܐ ܡܠܟܐ"),
        (f"{book}1:2", "ܫܠܡܐ"),
        (f"{book}2:1", "ܒܝܬܐ"),
    ]
    assert notes == []


def test_swetes_second_esdras_is_ezra_and_nehemiah(write, balanced, lines):
    text = swete_file({"18.10.44": "και (ο λογος) αυτου", "18.11.1a": "λογοι", "18.11.2": "ην"})
    [document], notes = balanced(write("18.Esdras_B.txt", text))
    assert (document.work, document.witness, document.language) == ("Hebrew Bible", "Swete", "grc")
    assert lines(document) == [
        ("Ezra 10:44", "και ο λογος αυτου"),
        ("Neh 1:1a", "λογοι"),
        ("Neh 1:2", "ην"),
    ]
    assert notes == []


def test_a_line_of_swete_without_its_numbers_is_named(read):
    with pytest.raises(InputError, match="line 4: does not begin with a book"):
        read("01.Genesis.txt", swete_file({"1.1.1": "εν αρχη ην"}) + "λογος\n")


def test_ben_sira_keeps_lacunae_corrections_and_lines(write, balanced, lines):
    content = """<chap>Chapter 40</chap><col>Col. II</col>
        <text><verse_nb>3ab<parallel> B</parallel></verse_nb><line>1</line>[ ]ם̊ חכ[מה] ל̶א̶
          <Article><margin><verse_nb>9</verse_nb>בינה</margin></Article></text>
        <text><verse_nb> </verse_nb><line>2</line>ד<superscript>ע</superscript>ת</text>
        <text>גליון<verse_nb>cd</verse_nb>טובה<supralinear>∙</supralinear></text>"""
    [document], [note] = balanced(write("ms.xml", ben_sira_file(content)))
    assert (document.work, document.witness) == ("Ben Sira", "Masada")
    assert lines(document) == [
        ("Sir 40:3ab", "[...]ם̊ חכ[מה] {{לא}} ד^ע^ת"),
        ("Sir 40:3cd", "טובה"),
    ]
    places = [(word.folio, word.line) for word in document.passages[0].words]
    assert places == [("Col. II", "1")] * 3 + [("Col. II", "2")]
    assert (note.reason, note.letters) == (ben_sira.MARGINS, 9)


def test_a_fragment_of_ben_sira_is_not_counted_again_in_each_reconstruction(write, balanced, lines):
    content = """<chap>2Q0 frag. 1</chap><text><line>1</line>[ ]ב[ ]</text>
        <chap>2Q0 frag. 1 – Reconstruction of Sir 2:1</chap>
        <text><verse_nb>2:1</verse_nb>[ל]ב[בך]</text>
        <chap>2Q0 frag. 2</chap><text><verse_nb>3:1</verse_nb><line>1</line>שמעו</text>"""
    [document], [note] = balanced(write("ms.xml", ben_sira_file(content)))
    assert [ref for ref, _ in lines(document)] == ["frag. 1:1", "Sir 3:1"]
    assert note.reason == ben_sira.RIVAL_RECONSTRUCTIONS


PIECES = ["אב", " ", "[", "]", "{", "(", "ג̶", "λογος", "ܐܒܐ", "x", "7", "vacat", "?"]
AWKWARD = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
ELEMENTS = ["margin_car", "superscript", "verse_nb", "line", "folio", "chap", "text", "greek"]


@settings(
    max_examples=25,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.tuples(st.sampled_from(ELEMENTS), AWKWARD, AWKWARD), max_size=5))
def test_every_letter_of_an_edition_is_accounted_for(write, balanced, pieces):
    within = "".join(f"<{name}>{text}</{name}>{tail}" for name, text, tail in pieces)
    first = "<chap>Chapter 1</chap><text><verse_nb>1</verse_nb>אב</text>"
    balanced(write("ms.xml", ben_sira_file(f"{first}<text><verse_nb>2</verse_nb>{within}</text>")))
    wrapped = "".join(f"2 {text}\nܐ{tail}\n" for _, text, tail in pieces)
    balanced(write("Ruth.txt", f"Chapter 1\n\n1 ܐܒܐ\n{wrapped}"))
    verses = {f"1.2.{number}a": text + tail for number, (_, text, tail) in enumerate(pieces)}
    balanced(write("01.Genesis.txt", swete_file({"1.1.1": "εν αρχη ην"} | verses)))
