"""PAGE and ALTO: tags, the order of reading, divided words, folios, and the places of lines."""

from itertools import permutations

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from girsa.readers import formats, hyphenation, layout, reading_order, tag_signs
from girsa.readers.document import LineLayout, PageImage
from girsa.text.folios import folios_of


def line(text, custom="", box=None):
    coords = ""
    if box:
        left, top, right, bottom = box
        coords = f'<Coords points="{left},{top} {right},{top} {right},{bottom} {left},{bottom}"/>'
    reading = f"<TextEquiv><Unicode>{text}</Unicode></TextEquiv>"
    return f'<TextLine custom="{custom}">{coords}{reading}</TextLine>\n'


def region(*lines, attributes=""):
    return f"<TextRegion {attributes}>{''.join(lines)}</TextRegion>"


def page(*parts):
    return f"<PcGts><Page>{''.join(parts)}</Page></PcGts>"


def alto(*lines, head=""):
    within = "".join(f"<TextLine>{words}</TextLine>" for words in lines)
    return f"<alto>{head}<Layout><Page><TextBlock>{within}</TextBlock></Page></Layout></alto>"


@pytest.fixture
def texts(write, balanced, lines):
    """Gives the displayed text of each line of a file, and the reasons in its report."""

    def texts(content, **options):
        documents, notes = balanced(write("MS/1r.xml", content), **options)
        shown = [text for document in documents for _, text in lines(document)]
        return shown, [note.reason for note in notes]

    return texts


@pytest.mark.parametrize(
    ("custom", "shown"),
    [
        ("supplied {offset:2; length:5;}", "ענ[ה] [הזק]ן לבנו"),
        ("supplied {offset:4; length:4; reason:omitted;}", "ענה <הזקן> לבנו"),
        ("unclear {offset:0; length:1; continued:true;}", "ע֯נה הזקן לבנו"),
        ("textStyle {offset:4; length:4;strikethrough:true;}", "ענה {{הזקן}} לבנו"),
        ("textStyle {offset:4; length:4;strikethrough:false; bold:true;}", "ענה הזקן לבנו"),
        ("del {offset:4; length:2;} Add {offset:5; length:3;}", "ענה {{ה^ז^}}^קן^ לבנו"),
        ("gap {offset:13; length:0;}", "ענה הזקן לבנו[...]"),
        ("gap {offset:4; length:4;} supplied {offset:4; length:4;}", "ענה [הזקן] לבנו"),
        ("person {offset:4; length:4;} supplied {offset:9; length:40;}", "ענה הזקן [לבנו]"),
    ],
)
def test_transkribus_tags_mark_the_letters_that_they_cover(texts, custom, shown):
    assert texts(page(region(line("ענה הזקן לבנו", custom)))) == ([shown], [])


def test_tags_are_read_beside_typed_brackets_and_what_they_cost_is_reported(texts):
    custom = "del {offset:0; length:6;} gap {offset:12; length:2;} rubric {offset:7; length:3;}"
    shown, reasons = texts(page(region(line("אב [גד הוז] xx", custom))), convention="djd")
    assert shown == ["{{אב}} {{[גד]}} [הוז] [...]"]
    assert tag_signs.IN_A_GAP in reasons
    assert any("the tag rubric" in reason for reason in reasons)


def test_an_expansion_goes_to_the_word_that_its_tag_covers(read):
    custom = r"abbrev {offset:9; length:2; expansion:רבן\u0020גדול;}"
    words = read("1r.xml", page(region(line("ור' אמר ור' ענה", custom)))).passages[0].words
    assert [word.expansion for word in words] == [None, None, "ורבן גדול", None]


def test_the_tags_of_a_word_count_from_its_beginning(texts):
    words = "".join(
        f'<Word custom="{custom}"><TextEquiv><Unicode>אבג</Unicode></TextEquiv></Word>'
        for custom in ("", "supplied {offset:1; length:1;}")
    )
    assert texts(page(region(f"<TextLine>{words}</TextLine>"))) == (["אבג א[ב]ג"], [])


TWO_COLUMNS = {
    "אחד": (550, 100, 900, 300),
    "שנים": (550, 320, 900, 500),
    "שלשה": (100, 100, 450, 300),
    "ארבעה": (100, 320, 450, 500),
    "חמשה": (100, 520, 900, 560),
    "ששה": (550, 580, 900, 700),
}


def test_columns_are_read_from_the_right_down_to_what_spans_them(write, lines):
    for first in list(permutations(TWO_COLUMNS))[::29]:
        content = page(*(region(line(text, box=TWO_COLUMNS[text])) for text in first))
        [document] = layout.read_page(write("1r.xml", content), formats.Options())
        assert [text for _, text in lines(document)] == list(TWO_COLUMNS)


def test_a_script_that_runs_from_the_left_has_its_columns_so(texts):
    right = region(line("secunda", box=(550, 100, 900, 300)))
    left = region(line("prima", box=(100, 100, 450, 300)))
    assert texts(page(right, left)) == (["prima", "secunda"], [layout.ORDER_FROM_COORDINATES])
    assert texts(page(left, right)) == (["prima", "secunda"], [])


def test_half_lines_of_verse_stay_in_their_rows_and_stray_lines_find_theirs(texts):
    order = ["אחד", "שלשה", "שנים", "ארבעה"]
    lines = [line(text, box=TWO_COLUMNS[text]) for text in order]
    assert texts(page(region(*lines))) == (order, [])
    last = line("חמשה", box=TWO_COLUMNS["חמשה"])
    assert texts(page(region(last, *lines)))[0] == [*order, "חמשה"]


def test_a_stated_order_overrules_the_coordinates_and_may_have_groups(texts):
    order = """<ReadingOrder><OrderedGroup>
        <RegionRefIndexed index="1" regionRef="אחד"/>
        <OrderedGroupIndexed index="0">
          <RegionRefIndexed index="10" regionRef="שלשה"/>
          <RegionRefIndexed index="9" regionRef="שנים"/>
        </OrderedGroupIndexed></OrderedGroup></ReadingOrder>"""
    regions = [
        region(line(text, box=TWO_COLUMNS[text]), attributes=f'id="{text}"')
        for text in ("אחד", "שלשה", "שנים")
    ]
    assert texts(page(order, *regions)) == (["שנים", "שלשה", "אחד"], [])


def test_alto_words_are_turned_only_if_they_run_against_their_script(texts):
    def words(*placed):
        return "".join(f'<String CONTENT="{text}" HPOS="{left}"/>' for text, left in placed)

    from_the_left = [("לבנו", 10), ("pater", 20), ("noster", 30), ("הזקן", 40), ("ענה", 50)]
    expected = ["ענה הזקן pater noster לבנו"]
    assert texts(alto(words(*from_the_left))) == (expected, [reading_order.WORDS_FROM_THE_LEFT])
    estimating = "<Description><softwareName>Transkribus</softwareName></Description>"
    estimated = words(("ענה", 10), ("הזקן", 50))
    assert texts(alto(estimated, head=estimating)) == (["ענה הזקן"], [])
    as_read = [from_the_left[index] for index in (4, 3, 1, 2, 0)]
    assert texts(alto(words(*as_read))) == (expected, [])
    assert texts(alto(words(("ענה", 10), ("הזקן", 10)))) == (["ענה הזקן"], [])


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (["ענה הז-", "קן לבנו"], ["ענה הזקן", "לבנו"]),
        (["ענה הז¬\u200f", "קן"], ["ענה", "הזקן"]),
        (["ענה ה[ז-]", "[ק]ן לבנו"], ["ענה ה[זק]ן", "לבנו"]),
        (["ענה בן-", "אדם לבנו"], ["ענה בן", "אדם לבנו"]),
        (["ענה כל־", "איש לבנו"], ["ענה כל", "איש לבנו"]),
        (["ענה -", "איש לבנו"], ["ענה", "איש לבנו"]),
    ],
)
def test_a_word_that_a_hyphen_divides_is_one_word(texts, typed, shown):
    assert texts(page(region(*map(line, typed))), convention="djd")[0] == shown


def test_a_word_goes_on_past_an_addition_but_not_into_another_file(texts):
    addition = line("נא", "structure {type:Correction;}")
    shown, reasons = texts(page(region(line("ענה הז-"), addition, line("קן לב-"))))
    assert shown == ["ענה הזקן", "^נא^", "לב"]
    assert hyphenation.HYPHEN_JOINS_NOTHING in reasons


def test_alto_has_its_own_hyphens_and_styles(texts):
    first = '<String CONTENT="לא" STYLE="bold strikethrough"/><String CONTENT="הז"/><HYP/>'
    second = '<String CONTENT="קן" SUBS_CONTENT="הזקן"/><String CONTENT="ענה"/>'
    assert texts(alto(first, second)) == (["{{לא}} הזקן", "ענה"], [])


def test_a_stray_sign_costs_only_itself_and_its_line_of_the_file_is_named(write, balanced, lines):
    content = page("\n\n", region(line("ענה הזקן"), line("כל ישר) שמעו")))
    [document], [note] = balanced(write("MS/1r.xml", content))
    assert lines(document)[1] == ("1r:2", "כל ישר שמעו")
    assert (note.kind, note.line) == ("left out", 4)


def test_text_is_found_in_a_region_without_lines_and_in_a_table(texts):
    whole = region("<TextEquiv><Unicode>ענה הזקן\nלבנו</Unicode></TextEquiv>")
    table = f"<TableRegion><TableCell>{line('קום')}</TableCell></TableRegion>"
    assert texts(page(whole, table)) == (["ענה הזקן", "לבנו", "קום"], [])


def test_a_page_without_a_transcription_is_reported(texts):
    assert texts(page(region(line("")))) == ([], [layout.NO_TEXT])


@pytest.mark.parametrize(
    "folios",
    [
        {"Fol__001r": "1r", "Fol__001v": "1v", "Fol__010a": "10a", "cover": "cover"},
        {"17_204_b771a_default": "204", "17_205_09329_default": "205"},
        {"T-S_9.14_1r": "T-S_9_14 1r", "T-S_9.15_1r": "T-S_9_15 1r", "T-S_9.15_1v": "T-S_9_15 1v"},
        {"0001_T-S_9.14_1r": "1r", "0002_T-S_9.14_1v": "1v"},
        {"IE5_P000012_FL70001234": "12", "Heb_8_55_FL70001290": "FL70001290"},
        {"f12R.jpg": "12r", "f12 verso": "12v", "f13r_cropped": "13r", "f14ra": "14ra"},
        {"Or_5_1r": "Or_5 1r", "Or_5_1v": "Or_5 1v", "Or_6_2r": "Or_6 2r"},
        {"IMG4432_1r": "1r", "IMG4433_1v": "1v"},
        {"0001_Vat66": "1", "0002_Vat66": "2"},
        {"MS_0007_FL70001234": "FL70001234", "MS_0007_FL70001290": "FL70001290"},
        {"7r": "7r", "7r_copy": "7r_bis", "7v_004711": "7v"},
    ],
)
def test_each_page_of_a_folder_has_a_folio_of_its_own(folios):
    assert folios_of(frozenset(folios)) == folios


def test_an_export_of_transkribus_is_one_witness_named_for_the_folder_above(write, read):
    first = write("Codex/page/0001_1r.xml", page(region(line("ענה"))))
    write("Codex/alto/0001_1r.xml", alto('<String CONTENT="ענה"/>'))
    write("Codex/metadata.xml", "<trpDocMetadata/>")
    assert list(formats.documents_in(first.parents[1])) == [first]
    assert read("Codex/page/0002_1v.xml", page(region(line("קום")))).witness == "Codex"


def test_an_alto_line_keeps_its_place(read):
    content = """<alto><Description><MeasurementUnit>mm10</MeasurementUnit>
        <sourceImageInformation><fileName>1r.tif</fileName>
          <fileIdentifier>https://images.example/1r</fileIdentifier></sourceImageInformation>
        </Description><Layout><Page WIDTH="90" HEIGHT="70"><TextBlock ID="b">
        <TextLine ID="l" HPOS="1" VPOS="2" WIDTH="10" HEIGHT="4.5" BASELINE="6">
          <String CONTENT="ענה" WC="0.5"/><String CONTENT="הזקן" WC="1"/>
        </TextLine></TextBlock></Page></Layout></alto>"""
    assert read("1r.xml", content).passages[0].layout == LineLayout(
        line_id="l",
        region_id="b",
        polygon=((1, 2), (11, 2), (11, 6.5), (1, 6.5)),
        baseline=((1, 6), (11, 6)),
        confidence=0.75,
        image=PageImage("1r.tif", "https://images.example/1r", 90, 70, "mm10"),
    )


PIECES = ["אב", "ם", "שָׁ", " ", " ", "-", "[", "]", ")", "'", "ﭏ", "λο", "x", "7", "vacat", "𐤀"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)
TAG_NAMES = st.sampled_from(["supplied", "gap", "del", "unclear", "abbrev", "ex", "other"])
TAGS = st.builds(
    "{} {{offset:{}; length:{}; expansion:רב;}}".format,
    TAG_NAMES,
    st.integers(-1, 9),
    st.integers(0, 6),
)
TYPES = st.sampled_from(["Main", "Main", "Margin", "Correction"])
LINES = st.tuples(TEXTS, TEXTS, st.lists(TAGS, max_size=3).map(" ".join), TYPES, st.integers(0, 99))


@settings(
    max_examples=40,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(LINES, min_size=1, max_size=4), st.sampled_from([None, "djd", "leiden", "printed"]))
def test_every_letter_of_a_page_is_accounted_for(write, balanced, lines, convention):
    regions = []
    blocks = []
    for text, other, tags, kind, place in lines:
        reading = f"<TextEquiv><Unicode>{other}</Unicode></TextEquiv>"
        own_line = line(text, f"{tags} structure {{type:{kind};}}", (place, place, 100, 100))
        own_line = own_line.replace("</TextLine>", f"<Word>{reading}</Word>{reading}</TextLine>")
        regions.append(region(own_line, reading, attributes=f'type="{kind}"'))
        words = f'<String CONTENT="{text}" HPOS="50"><ALTERNATIVE>{other}</ALTERNATIVE></String>'
        words += f'<String CONTENT="{other}" HPOS="{place}" STYLE="superscript"/>'
        blocks.append(words + "<HYP/>" * (place % 2))
    balanced(write("MS/1r.xml", page(*regions)), convention=convention)
    balanced(write("MS/1v.xml", alto(*blocks)), convention=convention)
