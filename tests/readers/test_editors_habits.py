"""What editors type among the scribe's letters stays out of the ink."""

import pytest

from girsa.readers import formats
from girsa.text.markup import ANGLES_HOLD_TEXT


@pytest.fixture
def shown(write, balanced, lines):
    def shown(content, name="copy.txt", **options):
        (document,), _ = balanced(write(name, content), **options)
        return lines(document)

    return shown


@pytest.mark.parametrize(
    ("convention", "typed", "expected"),
    [
        ("djd", "ירד (hard to read in the photo) גשם", "ירד גשם"),
        ("djd", "ירד [sic] גשם (!) רב", "ירד גשם רב"),
        ("djd", "ירד illegible גשם", "ירד [...] גשם"),
        ("djd", "ירד [two words] גשם", "ירד [...] גשם"),
        ("djd", "ירד גשם or perhaps שלג בלילה", "ירד גשם בלילה"),
        ("djd", "ירד גשם hard to read בלילה ההוא", "ירד גשם בלילה ההוא"),
        ("djd", "ירד ［גשם］ ∘ב \u2329מאד\u232a", "ירד [גשם] ◦ב <מאד>"),
        ("djd", "ירד ⸢גשם⸣ רב", "ירד [גשם] רב"),
        ("printed", "ירד ［גשם］ רב ⟨מאד⟩", "ירד <גשם> רב <מאד>"),
        ("djd", "ירד xxx גשם XX", "ירד [...] גשם"),
        ("leiden", "ὕδ[ . . ]ς ἦλ[. .] ἐκεῖ", "ὕδ[◦◦]ς ἦλ[◦◦] ἐκεῖ"),
        ("geniza", "ـ]عه كتب", "[...]عه كتب"),
    ],
)
def test_notes_and_rare_signs_make_neither_ink_nor_false_gaps(shown, convention, typed, expected):
    content = f"{typed}\n" + "והשדה מלא\n" * 4
    assert shown(content, convention=convention)[0] == ("1", expected)


def test_the_report_says_that_angle_brackets_in_an_edition_hold_text(write, balanced):
    _, notes = balanced(write("edition.txt", "ירד <גשם> רב"), convention="printed")
    assert [note.reason for note in notes] == [ANGLES_HOLD_TEXT]


def test_numbers_in_hebrew_letters_are_references(shown):
    content = "דברי הגשם\nא,א ירד גשם\nא,ב עלה אד\nא,ג נשבה רוח\nב,א זרחה שמש\n"
    assert shown(content) == [
        ("1:1", "ירד גשם"),
        ("1:2", "עלה אד"),
        ("1:3", "נשבה רוח"),
        ("2:1", "זרחה שמש"),
    ]


def test_only_letters_that_count_on_are_numbers(shown):
    numbered = shown("א. ירד גשם\nב. עלה אד\nג. נשבה רוח\nד. ושמש\nלא זרחה\n")
    assert [text for _, text in numbered] == ["ירד גשם", "עלה אד", "נשבה רוח", "ושמש", "לא זרחה"]
    assert shown("לא ירד\nלב נשבר\nלא עלה\n")[1] == ("2", "לב נשבר")


def test_a_hyphen_joins_only_what_cannot_be_a_whole_word(shown):
    assert shown("ἦλθεν ὁ ἄνε-\nμος ἐκεῖ\n") == [("1", "ἦλθεν ὁ ἄνεμος"), ("2", "ἐκεῖ")]
    assert shown("ירדו גשמ-\nים על-\nהשדה\n") == [("1", "ירדו גשמים"), ("2", "על"), ("3", "השדה")]


def test_a_folder_is_read_without_the_files_that_describe_it(write):
    for name in ("README.txt", "LICENSE", "readme.md", "Readings.txt"):
        folder = write(f"copies/{name}", "Words").parent
    assert [path.name for path in formats.documents_in(folder)] == ["Readings.txt"]


def tei(body):
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{body}</body></text></TEI>'


def test_tei_keeps_typed_signs_struck_letters_and_notes_apart_from_the_ink(shown):
    body = """<p n="1">&lt;b&gt;ירד&lt;/b&gt; &lt;גשם&gt; <hi rend="strikethrough">רב</hi></p>
        <div type="notes"><p>הערת המהדיר</p></div>"""
    assert shown(tei(body), "copy.xml") == [("1", "ירד <גשם> {{רב}}")]


def test_an_unnumbered_paragraph_goes_on_from_the_one_before_in_its_division(shown):
    body = '<div n="1"><p n="1">ירד</p><p>גשם</p><p n="2">רב</p></div><div n="2"><p>מאד</p></div>'
    assert [ref for ref, _ in shown(tei(body), "copy.xml")] == ["1:1", "1:1", "1:2", "2"]
