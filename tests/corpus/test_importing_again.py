"""An import never loses anything silently."""

from itertools import permutations

import pytest

from girsa.corpus.editing.correcting import correct
from girsa.corpus.editing.records import rename_work
from girsa.corpus.editing.removing import remove_witnesses
from girsa.errors import WouldDiscardCorrections

TABLE = "ref,A,B,C\n1:1,עשה לך רב,עשה לך רבי,עשו לכם רב\n1:2,וקנה לך חבר,וקנה חבר,וקנו לכם חבר\n"
VERSES = ["1:1\tאלף בית", "1:2\tגימל דלת", "1:3\tהא ויו", "1:4\tזין חית"]


def test_remove_refuses_a_witness_that_is_not_in_the_collection_named(add, cli, rows):
    for siglum, collection in (("S1", "scrolls"), ("S2", "scrolls"), ("X", "other")):
        add(siglum, "שמע", collection=collection)
    refusal = cli("remove", "--collection=scrolls", "--witness=X", "--yes", status=1).stderr
    assert "X is not in the collection scrolls" in refusal
    refusal = cli("remove", "--witness=X", "--range=1", "--yes", status=1).stderr
    assert "only whole witnesses" in refusal
    assert rows("SELECT count(*) FROM witnesses") == [(3,)]


def test_a_style_class_stays_until_another_is_given(add, rows):
    classes = "SELECT style_class FROM passages ORDER BY sequence"
    add("A", "1:1\tאלף\n2:1\tבית", style_class="tanhuma", style_refs="2-3")
    add("A", "1:1\tאלף\n2:1\tביתא\n3:1\tגימל")
    assert rows(classes) == [(None,), ("tanhuma",), ("tanhuma",)]
    add("A", "1:1\tאלף\n2:1\tביתא\n3:1\tגימל", style_class="none")
    assert rows(classes) == [(None,)] * 3


def test_an_edited_record_outlives_the_same_options_and_further_files(
    girsa, add, edit, write, rows
):
    fields = {"licence": "CC BY", "credit": "The file", "kind": "edition", "collection": "first"}
    add("A", "1:1\tאלף", **fields)
    edit(1, licence="", credit="Edited", kind="manuscript", collections="second")
    add("A", "1:1\tאלף בית", **fields)
    girsa.import_files(write("more.txt", "1:2\tגימל"), work="W", witness="A", **fields)
    record = "SELECT licence, credit, kind, collections FROM witnesses"
    assert rows(record) == [(None, "Edited", "manuscript", ["second"])]

    add("B", "1:1\tאלף", credit="The file")
    add("B", "1:1\tאלף", credit="A better one")
    assert rows("SELECT credit FROM witnesses WHERE witness = 'B'") == [("A better one",)]


@pytest.mark.parametrize(
    "corrected", ["ויאמר [ca. 9] אל העם", "וַיאמר [ca. 5] אל העם", "ויאמר [ca. 5] אל העם."]
)
def test_a_newer_file_asks_before_it_undoes_any_correction(
    girsa, add, write, connection, corrected
):
    add("A", "1:1\tויאמר [ca. 5] אל העם")
    correct(connection, 1, 1, corrected, "me", None)
    newer = write("W/A.txt", "1:1\tויאמר [ca. 5], אל העם")
    (refusal,) = girsa.import_files(newer, work="W").errors
    assert isinstance(refusal, WouldDiscardCorrections)
    add("A", f"1:1\t{corrected}")


def test_a_file_that_lacks_most_passages_is_asked_about(girsa, cli, write, rows):
    path = write("A.txt", "\n".join(VERSES))
    assert not girsa.import_files(path).errors
    path.write_text(VERSES[0])
    for answer in ("n\n", ""):
        assert "lacks 3 of the 4 passages" in cli("import", path, input=answer, status=1).stderr
    other = ["import", write("short.txt", VERSES[0]), "--work=A", "--witness=A", "--replace"]
    assert "lacks 3 of the 4 passages" in cli(*other, input="", status=1).stderr
    assert rows("SELECT count(*) FROM passages") == [(4,)]
    assert "Passages added: 0. Changed: 0. Withdrawn: 3." in cli("import", path, input="y\n").stdout


def test_files_of_one_name_in_two_boxes_never_replace_each_other(girsa, write, rows):
    first = write("boxes/12/1.txt", "עשה לך רב")
    second = write("boxes/13/1.txt", "והוי דן את כל האדם")
    assert "--witness" in str(girsa.import_files(first.parents[1], replace=True).errors[0])
    assert "lacks 1 of the 1 passages" in str(girsa.import_files(second, replace=True).errors[0])
    assert rows("SELECT text FROM passages") == [("עשה לך רב",)]


@pytest.mark.parametrize(
    "copy",
    ["עשה לך רב.\nוקנה לך חבר.", "עֲשֵׂה לְךָ רַב וקנה לך חבר", "1:1\tעשה לך רב\n1:2\tוקנה לך חבר"],
)
def test_a_copy_under_a_new_name_is_known_by_its_words(girsa, add, write, rows, copy):
    add("A", "עשה לך רב\nוקנה לך חבר")
    report = girsa.import_files(write("copy.txt", copy), work="W", witness="A")
    assert "--replace" in str(report.errors[0])
    assert rows("SELECT count(*) FROM words") == [(6,)]


def test_a_witness_of_a_table_comes_back_and_a_renamed_one_is_not_doubled(
    girsa, write, edit, connection, rows
):
    path = write("table.csv", TABLE)
    girsa.import_files(path, work="W")
    remove_witnesses(connection, [2])
    assert girsa.import_files(path, work="W").added == 2
    edit(1, siglum="K")
    rename_work(connection, "W", "Sayings")
    path.write_text(TABLE.replace("עשה לך רב,", "עשה לך רב גדול,"))
    assert girsa.import_files(path, work="W").changed == 1
    assert rows("SELECT work, witness, words FROM witnesses ORDER BY 2") == [
        ("Sayings", "B", 5),
        ("Sayings", "C", 6),
        ("Sayings", "K", 7),
    ]


@pytest.mark.parametrize(
    "pages",
    [
        {"1.txt": "אלף בית", "2.txt": "גימל [?]", "3.txt": "הא ויו"},
        {"9v.txt": "1 אלף בית", "10r.txt": "1 גימל [?]", "10v.txt": "1 הא ויו"},
        {"c.txt": "Gen 1:1\tאלף בית", "a.txt": "Gen 1:2\tגימל [?]", "b.txt": "Gen 1:3\tהא ויו"},
    ],
)
def test_pages_are_one_running_text_whatever_the_order_in_which_they_came(
    girsa, write, rows, pages
):
    for number, order in enumerate(permutations(pages)):
        for name in order:
            path = write(f"{number}/{name}", pages[name])
            report = girsa.import_files(path, work="W", witness=f"S{number}", convention="djd")
            assert not report.errors
    texts = rows(
        "SELECT DISTINCT string_agg(text, ' ' ORDER BY sequence) FROM passages GROUP BY witness"
    )
    assert texts == [("אלף בית גימל [?] הא ויו",)]
    surroundings = [(hit["before"], hit["after"]) for hit in girsa.search("בית גימל")]
    assert surroundings == [("אלף", "[?] הא ויו")] * 6


def test_the_text_does_not_run_on_over_a_missing_page_or_between_fragments(girsa, write):
    files = {"1r.txt": "אלף", "2r.txt": "בית", "frag 1.txt": "גימל", "frag 2.txt": "דלת"}
    for name, text in files.items():
        girsa.import_files(write(name, text), witness="A")
    assert girsa.search("אלף בית") == girsa.search("גימל דלת") == []


def test_a_lacuna_has_its_context_from_the_next_page(girsa, add, write, run_here, rows):
    add("Copy", "וילך האיש מן הכפר הקטן וישב תחת עץ הרמון שבעה ימים")
    for name, text in {"2.txt": "[?]", "3.txt": "תחת עץ הרמון", "1.txt": "מן הכפר הקטן"}.items():
        girsa.import_files(write(name, text), work="W", witness="A", convention="djd")
    run_here("restore", {"encoder": "none"})
    assert rows("SELECT candidate FROM restorations WHERE rank = 1") == [("וישב",)]
