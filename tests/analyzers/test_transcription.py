import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from girsa import GirsaError, Signature, Spot
from girsa.readers import formats
from girsa.readers.document import Options
from girsa.text.conventions import convention
from girsa.text.markup import parse
from girsa.text.writing import signs_and_marks_of_words, write_words
from girsa_analyzers.editions.tei_transcription import write_transcription
from girsa_analyzers.restore.topics import review_reading

LETTERS = st.lists(st.sampled_from(["א", "בָּ", "ג\u05af", "ד", "◦"]), min_size=1, max_size=2).map(
    "".join
)
PIECE = st.builds(
    str.format, st.sampled_from(["{}", "{}", "[{}]", "{{{{{}}}}}", "^{}^", "{{{}}}"]), LETTERS
)
WORD = st.lists(PIECE, min_size=1, max_size=3).map("ר".join) | st.sampled_from(
    ["[...]", "[?]", "יש[?]", "[...]ים", "אמ[ca. 12]", 'הקב"ה', "אומ'", "^[אב]ג^", "שלום◦"]
)
LINE = st.lists(WORD, min_size=1, max_size=6).map(" ".join)
RECORD = dict.fromkeys(["credit", "licence", "library", "shelfmarks", "date"]) | {
    "work": "W",
    "witness": "A",
    "language": "he",
    "kind": "edition",
}


@given(LINE, st.sampled_from(["djd", "leiden", "geniza", "maagarim"]))
def test_text_reads_back_the_same_in_each_convention(line, name):
    words = parse(line, convention("djd"))
    assert signs_and_marks_of_words(
        parse(write_words(words, convention(name), checked=False), convention(name))
    ) == signs_and_marks_of_words(words)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(line=LINE)
def test_tei_reads_back_the_same(witness, write, line):
    passages = witness("A", f"Frg. 2, 1\t{line}").passages
    write_transcription(file := io.BytesIO(), RECORD, passages, {})
    (document,) = formats.read(write("a.xml", file.getvalue()), None, Options())[1]
    assert [(passage.ref, passage.words) for passage in document.passages] == [
        ("Frg. 2, 1", passages[0].words)
    ]
    assert document.kind == "edition"


def test_an_export_keeps_hands_pages_and_reviews_and_on_request_the_accepted_readings(
    girsa, write, rows, tmp_path
):
    body = (
        '<pb n="3r"/><lb n="4"/><choice><abbr>ר׳</abbr><expan>רבי</expan></choice> '
        '<del hand="h2">נא</del> אמ<gap/> לו'
    )
    girsa.import_files(
        write("A.xml", f"<TEI><text><body><ab n='1'>{body}</ab></body></text></TEI>"), work="W"
    )
    with girsa.database.connect() as connection:
        review_reading(connection, Spot(1, 1, 3), "אמר משה", True, Signature("me", "see <B>"))
    girsa.export("transcription", tmp_path / "out.xml")
    assert (
        "gave the reading אמר משה, at word 3, אמ[...]. see &lt;B&gt;"
        in (tmp_path / "out.xml").read_text()
    )
    girsa.export("transcription", tmp_path / "out.txt", {"accepted": True, "convention": "leiden"})
    assert (tmp_path / "out.txt").read_text() == "1\tר׳ ⟦נא⟧ אמ[ר] [משה] לו\n"
    with pytest.raises(
        GirsaError, match="at 1, the printed convention cannot mark letters as deleted"
    ):
        girsa.export("transcription", tmp_path / "out.txt", {"convention": "printed"})
    girsa.import_files(tmp_path / "out.xml", witness="B")
    query = """SELECT work, ref, text, hand, folio, line, expansion
               FROM words WHERE witness = %s ORDER BY position"""
    assert rows(query, "B") == rows(query, "A")


@pytest.mark.parametrize(
    "text", ["ref\ttext\nפתיחה\tשמע\nחתימה\tאמן", "Frg. 1\n1 שמע\nFrg. 2\n1 אמן"], ids=range(2)
)
def test_exported_text_keeps_its_references_and_breaks(girsa, add, rows, tmp_path, text):
    add("A", text)
    girsa.export("transcription", tmp_path / "out.txt")
    girsa.import_files(tmp_path / "out.txt", work="W", witness="B")
    query = """SELECT ref, text, (SELECT count(*) FROM segments s WHERE s.witness = p.witness)
               FROM passages p WHERE witness = %s ORDER BY ref"""
    assert rows(query, "A") == rows(query, "B")
    assert len(rows(query, "A")) == 2
