from contextlib import suppress

import docx
import openpyxl
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl.comments import Comment

from girsa.errors import InputError

WORDS = ["הלך", "המלך", "אל", "העיר", "וישב", "שם", "ימים"]
SHORTER = ["הלך", "המלך", "", "העיר", "וישב", "om.", "ימים"]
RUNNING = {
    "A": [("1", "הלך המלך אל העיר וישב שם ימים")],
    "B": [("1", "הלך המלך העיר וישב ימים")],
}
QUICK = {"suppress_health_check": [HealthCheck.function_scoped_fixture]}


@pytest.fixture
def witnesses(balanced, lines):
    def witnesses(path, **options):
        documents, _ = balanced(path, **options)
        return {document.witness: lines(document) for document in documents}

    return witnesses


def csv_of(rows):
    return "\n".join(",".join(map(str, row)) for row in rows)


@pytest.mark.parametrize(
    "rows",
    [
        [("A", "B"), *zip(WORDS, SHORTER, strict=True)],
        [("no.", "A", "B"), *zip(range(1, 8), WORDS, SHORTER, strict=True)],
        [("A", *WORDS), ("B", *SHORTER)],
    ],
)
def test_aligned_words_are_running_texts(write, witnesses, rows):
    assert witnesses(write("a.csv", csv_of(rows))) == RUNNING


@pytest.mark.parametrize("sigla", [("קאופמן", "פרמה"), ("P1", "P2")])
def test_sigla_above_aligned_words_may_look_like_text_or_references(write, witnesses, sigla):
    found = witnesses(write("a.csv", csv_of([sigla, *zip(WORDS, SHORTER, strict=True)])))
    assert found == dict(zip(sigla, RUNNING.values(), strict=True))


def test_a_lacuna_among_aligned_words_is_no_omission(write, witnesses):
    table = "A,B\nrex,rex\nin,#LACUNA#\nurbem,#LACUNA#\niam,\nvenit,uenit"
    assert witnesses(write("a.csv", table))["B"] == [("1", "rex [...] uenit")]


def test_a_long_omission_leaves_no_hole_in_the_references(write, witnesses):
    rows = [("A", "B"), *[("הלך", "הלך")] * 50, *[("שם", "")] * 50, ("אל", "אל")]
    assert [ref for ref, _ in witnesses(write("a.csv", csv_of(rows)))["B"]] == ["1", "2"]


def test_collation_finds_the_empty_cells_as_omissions(girsa, write, run_here, rows):
    girsa.import_files(write("a.csv", csv_of([("A", "B"), *zip(WORDS, SHORTER, strict=True)])))
    run_here("collate")
    assert rows("SELECT word_a FROM word_pairs WHERE word_b IS NULL ORDER BY 1") == [
        ("אל",),
        ("שם",),
    ]


def test_the_report_says_how_columns_were_read(write, balanced):
    _, notes = balanced(write("a.csv", "ref,A,notes\n1:1,הלך המלך,ראה שם"))
    assert [(note.kind, note.reason, note.letters) for note in notes] == [
        ("assumed", "the use of each column. Reference: ref. Text: A. Left out: notes", 0),
        ("left out", "columns that are neither reference nor text", 5),
    ]


@pytest.mark.parametrize(
    ("chapter", "cause"),
    [("#DIV/0!", "line 3: has #DIV/0! in place"), ("=A2+1", "line 3: the formula in A3 has not")],
)
def test_a_formula_without_a_result_is_refused(tmp_path, witnesses, chapter, cause):
    book = openpyxl.Workbook()
    for row in (["chapter", "verse", "text"], [1, 1, "הלך המלך"], [chapter, 1, "אל העיר"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match=cause):
        witnesses(tmp_path / "a.xlsx")


def test_a_sheet_of_notes_is_left_out(tmp_path, witnesses):
    book = openpyxl.Workbook()
    book.active.append(["1:1", "הלך המלך"])
    book.create_sheet("Read me", 0).append(["Typed from photographs"])
    book.save(tmp_path / "a.xlsx")
    assert witnesses(tmp_path / "a.xlsx") == {None: [("1:1", "הלך המלך")]}


def test_words_below_what_looks_like_a_reference_are_no_references(write, witnesses):
    with pytest.raises(InputError, match="needs a header row"):
        witnesses(write("a.csv", "P1,P2\nהמלך,מלך\nהעיר,עיר\nוישב,ישב"))


def test_numbers_that_a_program_has_spoiled_are_read_back_or_refused(write, witnesses):
    table = "chapter,verse,text\n{},2.0,הלך המלך"
    assert witnesses(write("a.csv", table.format("1.0"))) == {None: [("1:2", "הלך המלך")]}
    with pytest.raises(InputError, match="line 2: a spreadsheet has turned the reference into NaN"):
        witnesses(write("a.csv", table.format("NaN")))


@pytest.mark.parametrize("words", [("ὁ ", "λαός"), ("ܐܙܠ ", "ܡܠܟܐ"), ("rex ", "abiit")])
def test_strike_through_is_a_deletion_in_any_script(tmp_path, witnesses, words):
    document = docx.Document()
    document.add_paragraph(words[0]).add_run(words[1]).font.strike = True
    document.save(tmp_path / "a.docx")
    assert witnesses(tmp_path / "a.docx") == {None: [("1", f"{words[0]}{{{{{words[1]}}}}}")]}


def add_footnote(document, text):
    paragraph = f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"
    xml = f"<w:footnotes {nsdecls('w')}><w:footnote>{paragraph}</w:footnote></w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), "text/xml", xml.encode(), document.part.package)
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)


def test_what_stands_outside_the_text_of_a_word_document_is_reported(tmp_path, balanced, lines):
    document = docx.Document()
    document.styles["Heading 1"].style_id = "1"  # As a Hebrew Word has it.
    document.add_paragraph("שער ראשון", "Heading 1")
    poem = document.styles.add_style("Heading #1", WD_STYLE_TYPE.PARAGRAPH)
    paragraph = document.add_paragraph("הלך ", poem)
    paragraph.add_run("סוד").font.hidden = True
    run = paragraph.add_run("המלך")
    run.italic = True
    box = f"<w:txbxContent {nsdecls('w')}><w:p><w:r><w:t>הגהה</w:t></w:r></w:p></w:txbxContent>"
    run.element.append(parse_xml(box))
    document.add_comment(run, "לבדוק")
    document.sections[0].header.add_paragraph("מהדורה")
    add_footnote(document, "ראה שם")
    document.save(tmp_path / "a.docx")

    (read,), notes = balanced(tmp_path / "a.docx")
    assert lines(read) == [("1", "הלך המלך")]
    assert {note.example: note.kind for note in notes} == {"המלך": "assumed"} | dict.fromkeys(
        ["שער ראשון", "סוד", "הגהה", "לבדוק", "מהדורה", "ראה שם"], "left out"
    )


CELLS = st.sampled_from(
    ["", "", "הלך", "אל [העיר", "λαός", "om.", "1", "2:3", "#LACUNA#", "Frg. 2", "<b>שם</b> x"]
)
TABLES = st.builds(
    lambda above, header, rows: [*above, header, *rows],
    st.sampled_from([[], [["מהדורה", "", ""]], [["Frg. 1", "", ""]]]),
    st.sampled_from([["ref", "A", "B"], ["A", "B", "notes"], ["witness", "ref", "text"]]),
    st.lists(st.lists(CELLS, min_size=3, max_size=3), min_size=1, max_size=4),
)


@settings(max_examples=100, **QUICK)
@given(table=TABLES)
def test_every_letter_of_a_csv_file_is_accounted_for(write, balanced, table):
    with suppress(InputError):
        balanced(write("a.csv", csv_of(table)), convention="djd")


@settings(max_examples=15, **QUICK)
@given(table=TABLES)
def test_every_letter_of_a_workbook_is_accounted_for(tmp_path, balanced, table):
    book = openpyxl.Workbook()
    for row in table:
        book.active.append(row)
    book.active["A1"].comment = Comment("לבדוק", "editor")
    book.save(tmp_path / "a.xlsx")
    with suppress(InputError):
        balanced(tmp_path / "a.xlsx", convention="djd")


RUNS = st.tuples(CELLS, st.sampled_from(["bold", "strike", "superscript", "hidden", "italic"]))


@settings(max_examples=15, **QUICK)
@given(runs=st.lists(RUNS, max_size=5), table=st.none() | TABLES)
def test_every_letter_of_a_word_document_is_accounted_for(tmp_path, balanced, runs, table):
    document = docx.Document()
    paragraph = document.add_paragraph()
    for text, formatting in runs:
        setattr(paragraph.add_run(text).font, formatting, True)
    if table:
        cells = document.add_table(len(table), 3)._cells
        for cell, text in zip(cells, (text for row in table for text in row), strict=True):
            cell.text = text
    document.save(tmp_path / "a.docx")
    with suppress(InputError):
        balanced(tmp_path / "a.docx", convention="djd")
