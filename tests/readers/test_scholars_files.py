import datetime
import json
import logging

import docx
import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from girsa import GirsaError
from girsa.readers import formats
from girsa.readers.document import Options

CLEAN = {"A": [("1:1", 'אמר הקב"ה [למשה]'), ("1:2", "שמע ישראל")], "B": [("1:1", "אמר למשה")]}


@pytest.fixture
def witnesses(lines):
    def witnesses(path, convention="djd", **options):
        return {each.witness: lines(each) for each in formats.read(path, None, Options(convention, **options))[1]}

    return witnesses


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'ref,A,B\n1:1,"אמר הקב""ה [למשה]",אמר למשה\n1:2,שמע ישראל,\n'),
        (
            "a.csv",
            '\ufeffMy edition;;\r\n\r\nRef;A;B;Notes\r\n01:01:00;"אמר, הקב""ה [למשה]";אמר למשה;ראה שם'
            "\r\n;;\r\n01:02:00;שמע ישראל\r\n",
        ),
        ("a.tsv", '\tA\tB\n1:1\t\u200fאמר הקב"ה [למשה]\tאמר\u00a0למשה\n1:2\tשמע ישראל\n'),
        ("a.tsv", 'witness\tchapter\tverse\ttext\nA\t1\t1\tאמר הקב"ה [למשה]\n\t\t2\tשמע ישראל\nB\t1\t1\tאמר למשה\n'),
    ],
)
def test_a_table_gives_the_same_witnesses_however_it_was_saved(write, witnesses, name, content):
    assert witnesses(write(name, content)) == CLEAN


def test_a_table_without_a_header_or_in_another_encoding(write, witnesses):
    path = write("a.csv", "1:1,שמע ישראל\n1:2,יהוה אחד".encode("cp1255"))
    with pytest.raises(GirsaError, match="--encoding"):
        witnesses(path)
    assert witnesses(path, encoding="cp1255") == {None: [("1:1", "שמע ישראל"), ("1:2", "יהוה אחד")]}
    with pytest.raises(GirsaError, match="line 2: has more cells"):
        witnesses(write("b.csv", "ref,text\n1:1,שמע, ישראל\n1:2,יהוה אחד"))


def test_a_workbook_keeps_formatting_and_references_that_excel_took_for_times(tmp_path, witnesses):
    sheet = (book := openpyxl.Workbook()).active
    sheet.append(["ref", "text"])
    sheet.append([datetime.time(1, 2), CellRichText("שמע ", TextBlock(InlineFont(strike=True), "נא"), " ישראל")])
    book.save(tmp_path / "a.xlsx")
    assert witnesses(tmp_path / "a.xlsx") == {None: [("1:2", "שמע {{נא}} ישראל")]}
    sheet.append([1.1, "יהוה אחד"])
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(GirsaError, match=r"line 3: a spreadsheet has turned the reference into 1\.1"):
        witnesses(tmp_path / "a.xlsx")


def test_words_formatting_is_a_scribes_correction_and_not_ink(tmp_path, witnesses):
    (document := docx.Document()).add_heading("מהדורה")
    paragraph = document.add_paragraph("1:1\tלה")
    paragraph.add_run("מ").font.strike = True
    (style := document.styles.add_style("Above", 2)).font.superscript = True
    paragraph.add_run("נ", style)
    paragraph.add_run("ה אמ")
    paragraph.add_run("12", style)
    paragraph.add_run("ר")
    paragraph.add_run(" הערה").font.hidden = True
    paragraph.add_run("\n1:2\tשמע")
    document.save(tmp_path / "a.docx")
    assert witnesses(tmp_path / "a.docx", None) == {None: [("1:1", "לה{{מ}}^נ^ה אמר"), ("1:2", "שמע")]}
    paragraph.runs[1]._r.addprevious(change := docx.oxml.OxmlElement("w:ins"))
    change.append(paragraph.runs[1]._r)
    document.save(tmp_path / "a.docx")
    with pytest.raises(GirsaError, match="tracked changes"):
        witnesses(tmp_path / "a.docx")


def test_a_table_in_word_is_read_as_a_table(tmp_path, witnesses):
    table = (document := docx.Document()).add_table(0, 3)
    for row in (["ref", "A", "B"], ["1:1", CLEAN["A"][0][1], "אמר למשה"], ["1:2", "שמע ישראל", ""]):
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(tmp_path / "a.docx")
    assert witnesses(tmp_path / "a.docx") == CLEAN


def test_pages_from_escriptorium_make_one_witness_without_their_margins(girsa, write, rows, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("girsa"), "propagate", True)
    tags = '<Tags><OtherTag ID="M" LABEL="Margin"/><OtherTag ID="C" LABEL="Correction"/></Tags>'
    main = '<TextLine><String CONTENT="שמע"/><SP/><String CONTENT="ישרﭏ"/></TextLine>'
    main += '<TextLine TAGREFS="C"><String CONTENT="נא"/></TextLine>'
    margin = '<TextBlock TAGREFS="M"><TextLine><String CONTENT="הגהה"/></TextLine></TextBlock>'
    write("MS/f_002r.xml", f"<alto>{tags}<Layout><Page>{margin}<TextBlock>{main}</TextBlock></Page></Layout></alto>")
    write("MS/f_003r.xml", "<alto><Layout><Page/></Layout></alto>")
    regions = "".join(
        f'<TextRegion id="{id}"><TextLine><TextEquiv><Unicode>{text}</Unicode></TextEquiv></TextLine></TextRegion>'
        for id, text in (("b", "שני"), ("a", "ראשון"))
    )
    order = '<RegionRefIndexed index="0" regionRef="a"/><RegionRefIndexed index="1" regionRef="b"/>'
    write("MS/f_010v.xml", f"<PcGts><Page><ReadingOrder>{order}</ReadingOrder>{regions}</Page></PcGts>")
    assert not girsa.import_files(write("MS/METS.xml", "<mets/>").parent).errors
    assert rows("SELECT witness, ref, letters, added FROM words ORDER BY passage_id, position") == [
        ("MS", "2r:1", "שמע", False), ("MS", "2r:1", "ישראל", False), ("MS", "2r:2", "נא", True),
        ("MS", "10v:1", "ראשון", False), ("MS", "10v:2", "שני", False),
    ]  # fmt: skip
    assert "not the main text: Margin" in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        {"witnesses": [{"id": "A", "content": "שמע נא ישראל"}, {"id": "B", "tokens": [{"t": "שמע "}, {"t": "ישראל"}]}]},
        {"witnesses": ["A", "B"], "table": [[["שמע"], ["שמע"]], [["נא"], []], [["ישראל"], ["ישראל"]]]},
        {"table": [[[{"t": "שמע נא"}], [{"t": "ישראל"}]], [None, [{"t": "שמע ישראל"}]]], "witnesses": ["A", "B"]},
    ],
)
def test_collatex_input_and_both_kinds_of_table(write, witnesses, content):
    assert witnesses(write("a.json", json.dumps(content))) == {"A": [("1", "שמע נא ישראל")], "B": [("1", "שמע ישראל")]}


def test_a_users_own_convention_is_read_and_checked(girsa, write, rows):
    rules = write("mine.toml", 'illegible = "_+"\n[brackets]\nrestored = [["«", "»"]]\n')
    girsa.import_files(text := write("a.txt", "ש_ע יש«ראל»"), convention=str(rules))
    assert rows("SELECT text FROM passages") == [("ש◦ע יש[ראל]",)]
    girsa.import_files(text, convention=str(write("mine.toml", rules.read_text().replace("restored", "added"))))
    assert rows("SELECT text FROM passages") == [("ש◦ע יש^ראל^",)]
    for content, message in (
        ('gap = "x*"', "nothing at all"),
        ('[brackets]\nlost = [["(", ")"]]', "cannot mean 'lost'"),
    ):
        with pytest.raises(GirsaError, match=message):
            girsa.import_files(text, convention=str(write("bad.toml", content)))
