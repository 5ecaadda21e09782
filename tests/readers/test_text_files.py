"""Text files as people copy them from elsewhere, and in other scripts than Hebrew."""

from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from girsa.errors import InputError
from girsa.text.conventions import convention_names


@pytest.fixture
def text(write, balanced, lines):
    """Gives the passages of a file that have words, once its account has balanced."""

    def text(content, **options):
        (document,), _ = balanced(write("a.txt", content), **options)
        return [line for line in lines(document) if line[1]]

    return text


@pytest.mark.parametrize(
    "content",
    [
        '<h2 class="t">שער ראשון</h2>\n<p dir="rtl"><b>ה</b>ולך&nbsp;אל<br>העיר</p>',
        'הולך<sup>3</sup> אל <i class="footnote">הערה <i>קצרה</i></i> העיר<!-- נבדק -->',
        "ספר שמות\nפרק א\nהו$12לך אל הע@3יר",
        "שער ראשון\nפרק א\nהולך אל העיר",
        "// נסרק\n$ ספר המסע\n# שער ראשון\nהולך אל העיר",
        "שער ראשון\n1\tהולך אל העיר",
        "My edition\nהולך אל (3) העיר see below\nThe scribe wrote הלך here",
    ],
)
def test_tags_codes_titles_and_notes_are_not_ink(text, content):
    assert text(content) == [("1", "הולך אל העיר")]


def test_a_first_line_that_lacks_its_number_is_no_title(text):
    with pytest.raises(InputError, match="line 1: has no reference"):
        text("הולך אל העיר\n2\tוישב שם")


def test_html_keeps_its_source_and_the_meaning_of_its_formatting(write, balanced, lines):
    typed = "הולך <s>אל</s> <sup>ל</sup>עיר {פ}"
    (document,), _ = balanced(write("a.txt", f"1\t{typed}"), convention="printed")
    assert lines(document) == [("1", "הולך {{אל}} ^ל^עיר")]
    assert document.passages[0].source == typed


@pytest.mark.parametrize(
    ("content", "passage"),
    [
        ("Title\n1:1\tܡܠܟ\u0307ܐ ܐ\u0323ܙܠ\n1:2\tom.", "ܡܠܟ\u0307ܐ ܐ\u0323ܙܠ"),
        ("1:1\tκαὶ (13) ὁ Bασιλεύς XIV ἦλθεν\n1:2\tXV", "καὶ ὁ Bασιλεύς ἦλθεν"),
        ("Ge'ez\n1:1\tንጉሥ፡ሖረ።", "ንጉሥ ሖረ"),
        ("1:1 ⲡⲣⲣⲟ ⲁϥⲃⲱⲕ", "ⲡⲣⲣⲟ ⲁϥⲃⲱⲕ"),
        ("ref\ttext\nCaput 1\n1:1\trex abiit\n1:2\tom.", "rex abiit"),
        ("1:1 rex anno 3 abiit", "rex anno abiit"),
    ],
)
def test_any_script_is_text_and_needs_no_convention_for_its_spelling(text, content, passage):
    assert text(content) == [("1:1", passage)]


def test_a_latin_witness_keeps_the_letters_that_look_like_tags(text):
    assert text("anno 3 rex <a>biit", convention="leiden") == [("1", "anno rex <a>biit")]


def test_a_punctuated_greek_text_has_no_unread_letters_for_its_full_stops(text):
    found = text("ἦλθεν ὁ λαός. Καὶ εἶπεν. Ἐγὼ λ.γω. Ναί", convention="leiden")
    assert found == [("1", "ἦλθεν ὁ λαός Καὶ εἶπεν Ἐγὼ λ◦γω Ναί")]


PIECES = [
    *"[]()<>{}^/\\|.?!=:\t\n\n\n   ",
    *["אב", "גדם", "ﬡ", "كتب", "λόγος", "ܐ\u0307", "Recto", "om.", "v", "12", "1\t", "\u05b4"],
    *["vacat", "[ca. 5]", "<b>", "</b>", "<sup>", "<h1>", "</h1>", "&lt;", "&eacute;", "$2"],
    *["\nהערות\n", "\nפרק א\n", "\nFrg. 2\n", "\n# ", "שוליים:", "ספר שמות", "\u0665", "{פ}"],
]


@settings(max_examples=250, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    pieces=st.lists(st.sampled_from(PIECES), max_size=25),
    name=st.sampled_from(["geniza", *convention_names()]),
)
def test_every_letter_of_a_text_file_is_accounted_for(write, balanced, pieces, name):
    with suppress(InputError):
        balanced(write("a.txt", "".join(pieces)), convention=name)
