import pytest

from girsa.errors import InputError
from girsa.readers.manifest import read_manifest

CLEAN = "Isa 1:1\tחזון יש[עיהו]\nIsa 1:2\tשמעו שמים\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "\n\n" + CLEAN.replace("\n", "\n \t\n"),
        "My scroll\nref\ttext\n" + CLEAN,
        CLEAN.replace("\t", "   "),
        CLEAN.replace("\t", ";"),
        CLEAN.replace("\t", "\t\u200f").replace("ו ש", "ו\u00a0ש"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_words(read, lines, saved):
    document = read("a.txt", saved, convention="djd")
    assert lines(document) == [("Isa 1:1", "חזון יש[עיהו]"), ("Isa 1:2", "שמעו שמים")]
    assert document.work == "Hebrew Bible"


def test_without_references_lines_are_counted_and_a_tab_is_a_space(read, lines):
    document = read("a.txt", "כל חכמה\tמיהוה\n\nועמו היא\tלעולם\n")
    assert lines(document) == [("1", "כל חכמה מיהוה"), ("2", "ועמו היא לעולם")]
    assert not document.referenced


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("שמע\nיש[ר]אל", {}, "a.txt, line 2: .*djd, geniza, leiden, maagarim, printed"),
        ("שמע\nישראל".encode("cp1255"), {}, "line 1: not UTF-8.*--encoding"),
        ("1\tשמע\nישראל\n2\tיהוה", {}, "line 2: has no reference"),
        ("שמע\nאמר (רבי)", {"convention": "djd"}, "line 2: the djd convention"),
        ("\n", {}, "holds no text"),
        ("א" * 1_000_001, {}, "longer than the limit"),
    ],
    ids=range(6),
)
def test_bad_text_is_refused_with_file_line_and_cause(read, text, options, message):
    with pytest.raises(InputError, match=message):
        read("a.txt", text, **options)


def test_another_encoding_is_read_when_named(read, lines):
    assert lines(read("a.txt", "שמע".encode("cp1255"), encoding="cp1255")) == [("1", "שמע")]


@pytest.mark.parametrize(
    "text",
    [
        "path\twitness\twork\nx/a.txt\tA\t\n",
        "\ufeffMy files\r\n\r\nPath;Witness\r\nx\\a.txt; A\r\n;\r\n",
    ],
)
def test_a_manifests_paths_are_relative_to_it(write, text):
    path = write("m.tsv", text)
    (entry,) = read_manifest(path)
    assert (entry.path, entry.witness, entry.work) == (path.parent / "x/a.txt", "A", None)


def test_a_misspelled_column_is_not_ignored(write):
    with pytest.raises(InputError, match="line 2: unknown column 'witnes'"):
        read_manifest(write("m.tsv", "path\twitnes\na.txt\tA\n"))


@pytest.mark.parametrize(
    ("name", "opening", "closing", "shown"),
    [
        ("djd", "<", ">", "<%s>"),
        ("djd", "{{", "}}", "{{%s}}"),
        ("djd", "^", "^", "^%s^"),
        ("printed", "[", "]", "<%s>"),
    ],
)
def test_a_mark_may_run_over_lines(read, lines, name, opening, closing, shown):
    document = read("a.txt", f"אחד {opening}שנים\nשלשה\nארבעה{closing} חמשה", convention=name)
    assert [text for _, text in lines(document)] == [
        f"אחד {shown % 'שנים'}",
        shown % "שלשה",
        f"{shown % 'ארבעה'} חמשה",
    ]


def test_headings_divide_fragments(read, lines):
    document = read("a.txt", "Frg. 1\n1 שמע\n2 ישראל\nFrg. 2\n1 אחד")
    assert lines(document) == [("Frg. 1, 1", "שמע"), ("Frg. 1, 2", "ישראל"), ("Frg. 2, 1", "אחד")]
    assert [passage.after_break for passage in document.passages] == [False, False, True]


def test_hebrew_headings_and_a_spreadsheets_quotes_are_not_ink(read, lines):
    document = read("a.txt", 'קטע 1\n1\t"אמר הקב""ה"\nקטע 2\n1\tאחד')
    assert lines(document) == [("קטע 1, 1", 'אמר הקב"ה'), ("קטע 2, 1", "אחד")]


def test_a_column_of_notes_is_not_read_as_ink(read):
    with pytest.raises(InputError, match="line 2: has a third column"):
        read("a.txt", "1\tשמע\t\n2\tישראל\tהערה שלי")
