import datetime
import json

import docx
import openpyxl
import pytest
from docx.enum.style import WD_STYLE_TYPE
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from girsa import GirsaError
from girsa.readers import formats
from girsa.readers.document import Options

CLEAN = {"A": [("1:1", 'אמר הקב"ה [למשה]'), ("1:2", "שמע ישראל")], "B": [("1:1", "אמר למשה")]}


@pytest.fixture
def witnesses(lines):
    def witnesses(path, convention="djd", **options):
        content = formats.read(path, None, Options(convention, **options))
        return {document.witness: lines(document) for document in content.documents}

    return witnesses


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'ref,A,B\n1:1,"אמר הקב""ה [למשה]",אמר למשה\n1:2,שמע ישראל,\n'),
        (
            "a.csv",
            "\ufeffMy edition;;\r\n\r\nRef;A;B;Notes\r\n"
            '01:01:00;"אמר, הקב""ה [למשה]";אמר למשה;ראה שם'
            "\r\n;;\r\n01:02:00;שמע ישראל\r\n",
        ),
        ("a.tsv", '\tA\tB\n1:1\t\u200fאמר הקב"ה [למשה]\tאמר\u00a0למשה\n1:2\tשמע ישראל\n'),
        (
            "a.tsv",
            'id\tref\tfolio\tA\tB\tEditor notes\n7\t1:1\t3r\tאמר הקב"ה [למשה]\tאמר למשה\n'
            "8\t1:2\t3r\tשמע ישראל\tom.\tראה",
        ),
        ("a.tsv", 'פרק\tסעיף\tA\tB\n1\t1\tאמר הקב"ה [למשה]\tאמר למשה\n\t2\tשמע ישראל\t—\n'),
        (
            "a.tsv",
            'witness\tchapter\tverse\ttext\nA\t1\t1\tאמר הקב"ה [למשה]\n'
            "\t\t2\tשמע ישראל\nB\t1\t1\tאמר למשה\n",
        ),
    ],
)
def test_a_table_gives_the_same_witnesses_however_it_was_saved(write, witnesses, name, content):
    assert witnesses(write(name, content)) == CLEAN


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("ref,text,B\n1,שמע ישראל,שמע נא", "text in the columns text, B"),
        ("ref,text\n1/2/2026,שמע ישראל", "turned the reference"),
        ('ref\ttext\n1\t"שמע ישראל\n2\tיהוה אחד"\n3\tאמן', "line 3: .*quotation mark"),
        ("ref,A,B\n1,שמע,נא\nref,B,C\n2,שמע,נא", "line 3: is a second header"),
        ("", "holds no text"),
    ],
    ids=range(5),
)
def test_an_ambiguous_table_is_refused(write, witnesses, content, cause):
    with pytest.raises(GirsaError, match=cause):
        witnesses(write("a.csv", content))


def test_columns_are_told_by_what_they_hold_as_well_as_by_name(girsa, write, witnesses):
    path = write("a.csv", "פרק,משנה,MS,B,C\nא,יב,שמע ישראל,,\n")
    assert witnesses(path) == {"MS": [("א:יב", "שמע ישראל")]}
    assert "has the witnesses MS" in str(girsa.import_files(path, witness="C").errors[0])


@pytest.mark.parametrize(
    ("table", "refs"),
    [
        (
            "ref,A,B|פרק א,,|1,T,T|פרק יא,,|1,T,T",
            {"A": ["פרק א, 1", "פרק יא, 1"], "B": ["פרק א, 1", "פרק יא, 1"]},
        ),
        ("line,text|Frg. 1,|Col. i,|1,T|Frg. 2,|1,T", {None: ["Frg. 1, Col. i, 1", "Frg. 2, 1"]}),
        ("ref,C,Fragment|1:1,לא,T|2:1,,[ca. 5]", {"C": ["1:1"], "Fragment": ["1:1", "2:1"]}),
        ("Book:,Psalms|text,verse,chapter,book|T,2,1,Ps", {None: ["Ps 1:2"]}),
        ("verse,word,folio,A,Notes:|1,1,3r,T,T|1,2,3v,T,", {"A": ["1"]}),
        ("fragment,column,line,text|1,ii,1,T|2,,1,T", {None: ["1:ii:1", "2:1"]}),
        (",קאופמן,פרמה|ברכות א א,T,", {"קאופמן": ["ברכות א א"]}),
        ("1,vacat|2,T", {None: ["2"]}),
    ],
    ids=range(8),
)
def test_layouts_give_their_witnesses_and_references(write, witnesses, table, refs):
    found = witnesses(write("a.csv", table.replace("|", "\n").replace("T", "שמע ישראל")))
    assert {siglum: [ref for ref, _ in passages] for siglum, passages in found.items()} == refs


def test_a_table_without_a_header_or_in_another_encoding(write, witnesses):
    path = write("a.csv", "1:1,שמע ישראל\n1:2,יהוה אחד".encode("cp1255"))
    with pytest.raises(GirsaError, match="--encoding"):
        witnesses(path)
    assert witnesses(path, encoding="cp1255") == {None: [("1:1", "שמע ישראל"), ("1:2", "יהוה אחד")]}
    with pytest.raises(GirsaError, match="line 2: has more cells"):
        witnesses(write("b.csv", "ref,text\n1:1,שמע, ישראל\n1:2,יהוה אחד"))


def test_a_workbook_keeps_formatting_and_references_that_excel_took_for_times(tmp_path, witnesses):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["ref", "text"])
    sheet.append(
        [
            datetime.time(1, 2),
            CellRichText("שמע ", TextBlock(InlineFont(strike=True), "נא"), " ישראל"),
        ]
    )
    book.save(tmp_path / "a.xlsx")
    assert witnesses(tmp_path / "a.xlsx") == {None: [("1:2", "שמע {{נא}} ישראל")]}
    sheet.append([1.1, "יהוה אחד"])
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(
        GirsaError, match=r"line 3: a spreadsheet has turned the reference into 1\.1"
    ):
        witnesses(tmp_path / "a.xlsx")


def test_words_formatting_is_a_scribes_correction_and_not_ink(tmp_path, witnesses):
    document = docx.Document()
    document.add_heading("מהדורה")
    paragraph = document.add_paragraph("1:1\tלה")
    paragraph.add_run("מ").font.strike = True
    style = document.styles.add_style("Above", WD_STYLE_TYPE.CHARACTER)
    style.font.superscript = True
    paragraph.add_run("נ", style)
    paragraph.add_run("ה")
    paragraph.add_run("12", style)
    paragraph.add_run("אמר")
    paragraph.add_run(" הערה").font.hidden = True
    paragraph.add_run("\n1:2\tשמע")
    document.save(tmp_path / "a.docx")
    assert witnesses(tmp_path / "a.docx", None) == {
        None: [("1:1", "לה{{מ}}^נ^ה אמר"), ("1:2", "שמע")]
    }
    run = paragraph.runs[1].element
    change = docx.oxml.OxmlElement("w:ins")
    run.addprevious(change)
    change.append(run)
    document.save(tmp_path / "a.docx")
    with pytest.raises(GirsaError, match="tracked changes"):
        witnesses(tmp_path / "a.docx")


def test_a_table_in_word_is_read_as_a_table(tmp_path, witnesses):
    document = docx.Document()
    table = document.add_table(0, 3)
    for row in (["ref", "A", "B"], ["1:1", CLEAN["A"][0][1], "אמר למשה"], ["1:2", "שמע ישראל", ""]):
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(tmp_path / "a.docx")
    assert witnesses(tmp_path / "a.docx") == CLEAN
    for cell, text in zip(
        document.add_table(1, 3).rows[0].cells, ["", "קאופמן", "פרמה"], strict=True
    ):
        cell.text = text
    document.save(tmp_path / "a.docx")
    with pytest.raises(GirsaError, match="tables with different columns"):
        witnesses(tmp_path / "a.docx")
    table.cell(2, 1).merge(table.cell(2, 2))
    document.save(tmp_path / "a.docx")
    with pytest.raises(GirsaError, match="line 3: a cell spreads"):
        witnesses(tmp_path / "a.docx")


def test_pages_from_escriptorium_make_one_witness_without_their_margins(girsa, write, rows):
    tags = '<Tags><OtherTag ID="M" LABEL="Margin"/><OtherTag ID="C" LABEL="Correction"/></Tags>'
    main = '<TextLine><String CONTENT="שמע"/><SP/><String CONTENT="ישרﭏ"/></TextLine>'
    main += '<TextLine TAGREFS="C"><String CONTENT="נא"/></TextLine>'
    margin = '<TextBlock TAGREFS="M"><TextLine><String CONTENT="הגהה"/></TextLine></TextBlock>'
    write(
        "MS/f_002r.xml",
        f"<alto>{tags}<Layout><Page>{margin}<TextBlock>{main}</TextBlock></Page></Layout></alto>",
    )
    write("MS/f_003r.xml", "<alto><Layout><Page/></Layout></alto>")
    regions = "".join(
        f'<TextRegion id="{id}"><TextLine>'
        f"<TextEquiv><Unicode>{text}</Unicode></TextEquiv>"
        "</TextLine></TextRegion>"
        for id, text in (("b", "שני"), ("a", "ראשון"))
    )
    order = '<RegionRefIndexed index="0" regionRef="a"/><RegionRefIndexed index="1" regionRef="b"/>'
    write(
        "MS/f_010v.xml",
        f"<PcGts><Page><ReadingOrder>{order}</ReadingOrder>{regions}</Page></PcGts>",
    )
    report = girsa.import_files(write("MS/METS.xml", "<mets/>").parent)
    assert (report.errors, report.files, report.unchanged) == ([], 2, 0)
    assert rows("SELECT witness, ref, letters, added FROM words ORDER BY passage_id, position") == [
        ("MS", "2r:1", "שמע", False), ("MS", "2r:1", "ישראל", False), ("MS", "2r:2", "נא", True),
        ("MS", "10v:1", "ראשון", False), ("MS", "10v:2", "שני", False),
    ]  # fmt: skip
    assert "regions of the type Margin" in report.lines()[2]
    assert "has no transcription of its main text. In f_003r.xml" in report.lines()[3]
    block = '<TextBlock><TextLine><String CONTENT="{}"/></TextLine></TextBlock>'
    page = f"<alto><Layout><Page>{block}</Page></Layout></alto>"
    assert "another folder" in str(
        girsa.import_files(write("b/MS/f_20r.xml", page.format("אמן")).parent).errors[0]
    )
    write("N/1.xml", page.format("אמן"))
    assert "not well-formed" in str(girsa.import_files(write("N/2.xml", "<alto").parent).errors[0])
    assert rows("SELECT witness, words FROM witnesses") == [("MS", 5)]


@pytest.mark.parametrize(
    "content",
    [
        {
            "witnesses": [
                {"id": "A", "content": "שמע נא ישראל"},
                {"id": "B", "tokens": [{"t": "שמע "}, {"t": "ישראל"}]},
            ]
        },
        {
            "witnesses": ["A", "B"],
            "table": [[["שמע"], ["שמע"]], [["נא"], []], [["ישראל"], ["ישראל"]]],
        },
        {
            "table": [[[{"t": "שמע נא"}], [{"t": "ישראל"}]], [None, [{"t": "שמע ישראל"}]]],
            "witnesses": ["A", "B"],
        },
    ],
)
def test_collatex_input_and_both_kinds_of_table(write, witnesses, content):
    assert witnesses(write("a.json", json.dumps(content))) == {
        "A": [("1", "שמע נא ישראל")],
        "B": [("1", "שמע ישראל")],
    }


def test_a_users_own_convention_is_read_and_checked(girsa, write, rows):
    rules = write("mine.toml", 'illegible = "_+"\n[brackets]\nrestored = [["«", "»"]]\n')
    girsa.import_files(text := write("a.txt", "ש_ע יש«ראל»"), convention=str(rules))
    assert rows("SELECT text FROM passages") == [("ש◦ע יש[ראל]",)]
    girsa.import_files(
        text, convention=str(write("mine.toml", rules.read_text().replace("restored", "added")))
    )
    assert rows("SELECT text FROM passages") == [("ש◦ע יש^ראל^",)]
    for content, message in (
        ('gap = "x*"', "nothing at all"),
        ('[brackets]\nlost = [["(", ")"]]', "cannot mean 'lost'"),
    ):
        with pytest.raises(GirsaError, match=message):
            girsa.import_files(text, convention=str(write("bad.toml", content)))
