"""Importing files, and selecting and removing witnesses."""

import json

import pytest

from girsa import GirsaError, Selection, Signature, Spot
from girsa.corpus.index.tokens import open_index
from girsa.corpus.revision import corpus_revision
from girsa_analyzers.collate.topics import review_alignment


def test_words_are_there_in_sql_with_their_damage(add, rows):
    add("A", "1:1\tשְׁמַע יש[ר]אל {{יי}} ^יהוה^ [...] [אחד]")
    assert rows(
        "SELECT position, text, letters, state, deleted, added FROM words ORDER BY position"
    ) == [
        (1, "שְׁמַע", "שמע", "extant", False, False),
        (2, "יש[ר]אל", "ישראל", "partial", False, False),
        (3, "{{יי}}", "יי", "extant", True, False),
        (4, "^יהוה^", "יהוה", "extant", False, True),
        (5, "[...]", "", "lost", False, False),
        (6, "[אחד]", "אחד", "restored", False, False),
    ]
    assert rows("SELECT position, surviving, editor FROM lacunae ORDER BY 1") == [
        (2, "יש?אל", "ישראל"),
        (5, "…", None),
        (6, "?", "אחד"),
    ]


def test_importing_again_changes_nothing_even_from_another_folder(girsa, add, write, rows):
    add("A", "1\tשמע ישראל")
    with girsa.database.connect() as connection:
        before = corpus_revision(connection), rows("SELECT * FROM revisions")
        assert add("A", "1\tשמע ישראל").unchanged == 1
        moved = write("moved/A.txt", "1\tשמע ישראל")
        assert girsa.import_files(moved, work="W", convention="djd").unchanged == 1
        assert (corpus_revision(connection), rows("SELECT * FROM revisions")) == before


def test_a_changed_file_makes_revisions_and_reviews_outlive_them(girsa, add, rows):
    add("A", "1\tשמע ישראל\n2\tיהוה אלהינו\n3\tיהוה אחד")
    ids = dict(rows("SELECT ref, passage_id FROM passages"))
    with girsa.database.connect() as connection:
        for passage_id in ids.values():
            review_alignment(connection, Spot(passage_id, 1, 1), None, Signature("me"))
    add("A", "1\tשמע ישראל\n2\tיי אלהינו\n4\tואהבת")
    assert rows("SELECT ref, revision, text FROM passages ORDER BY ordinal") == [
        ("1", 1, "שמע ישראל"),
        ("2", 2, "יי אלהינו"),
        ("4", 1, "ואהבת"),
    ]
    history = "SELECT source FROM revisions WHERE passage_id = %s ORDER BY revision"
    assert rows(history, ids["2"]) == [("יהוה אלהינו",), ("יי אלהינו",)]
    assert rows("SELECT ref, outdated FROM reviews ORDER BY ref") == [
        ("1", False),
        ("2", True),
        ("3", True),
    ]
    assert rows("SELECT text FROM segments ORDER BY ref") == [("שמע ישראל יי אלהינו",), ("ואהבת",)]


def test_a_line_put_into_a_file_without_references_leaves_the_other_passages_alone(add, rows):
    add("A", "שמע ישראל\nיהוה אחד")
    before = dict(rows("SELECT text, passage_id FROM passages"))
    add("A", "ויאמר\nשמע ישראל\nיהוה אחד")
    assert before.items() < dict(rows("SELECT text, passage_id FROM passages")).items()
    assert rows("SELECT max(revision) FROM passages") == [(1,)]


def test_another_file_with_the_same_passages_replaces_only_on_request(girsa, add, write, rows):
    add("A", "1:1\tשמע ישראל")
    newer = write("v2.txt", "1:1\tשמעו ישראל")
    assert "--replace" in str(girsa.import_files(newer, work="W", witness="A").errors[0])
    girsa.import_files(newer, work="W", witness="A", replace=True)
    girsa.import_files(write("more.txt", "1:2\tואהבת"), work="W", witness="A")
    assert rows("SELECT text FROM passages ORDER BY ref") == [("שמעו ישראל",), ("ואהבת",)]


def test_a_witness_goes_in_whole_or_not_at_all(girsa, write, rows):
    for name, text in {"a1": "1\tשמע", "a2": "2\tיש[ר]אל", "b": "1\tשמע"}.items():
        write(f"{name}.txt", text)
    manifest = write(
        "m.tsv", "path\twork\twitness\na1.txt\tW\tA\nb.txt\tW\tB\na2.txt\tW\tA\nnone.txt\tW\tC"
    )
    report = girsa.import_files(manifest=manifest)
    assert {error.path.name for error in report.errors} == {"a2.txt", "none.txt"}
    assert rows("SELECT witness FROM witnesses") == [("B",)]


def test_sefaria_and_tei_meet_at_the_same_place(girsa, write, rows):
    export = {"title": "Mishnah Bava Kamma", "versionTitle": "Print", "text": [["ארבעה אבות"]]}
    girsa.import_files(write("a.json", json.dumps(export)))
    girsa.import_files(
        write("K.xml", '<TEI><text><body><ab xml:id="K.4.1.1.1">ארבעה</ab></body></text></TEI>'),
        work="Mishnah",
    )
    assert rows("SELECT work, ref, count(*) FROM passages GROUP BY 1, 2") == [
        ("Mishnah", "Bava Kamma 1:1", 2)
    ]


def test_a_style_class_covers_its_range_of_sections(add, rows):
    add("A", "1:1\tאלף\n2:1\tבית\n3:1\tגימל", style_class="tanhuma", style_refs="2-3")
    assert rows("SELECT style_class FROM passages ORDER BY ref") == [
        (None,),
        ("tanhuma",),
        ("tanhuma",),
    ]


def test_selections_narrow_and_add(girsa, add):
    for siglum, work, collection in (
        ("A", "W", "one"),
        ("B", "W", "one"),
        ("C", "W", "two"),
        ("D", "X", "one"),
    ):
        add(siglum, "שמע", work=work, collection=collection)
    with girsa.database.connect() as connection:
        assert list(Selection(["one"], ["W"]).scope(connection)) == [1, 2]
        assert list(Selection(["one"], witnesses=["B"]).scope(connection)) == [2]
        assert list(Selection(["two"], witnesses=["B"]).scope(connection)) == [2, 3]
        with pytest.raises(GirsaError, match="no collection 'on'; try one, two"):
            Selection(["on"]).scope(connection)


def test_the_index_has_only_ink_and_follows_the_corpus(girsa, add):
    def text(**options):
        index = open_index(girsa.database, **options)
        return " ".join(index.forms[token] for token in index.arrays.tokens)

    add("A", "1\tשמע [ישראל] {{יי}} יה[ו]ה <הוא>\n2\tאחד\n9\tואהבת")
    assert text() == "… שמע ? ? אחד … ואהבת …"
    add("B", "ברוך")
    add("C", "כתאב", language="jrb")
    assert text() == "… שמע ? ? אחד … ואהבת … ברוך …"
    assert text(without=[1]) == "… ברוך …"


def test_leaves_with_numbered_lines_add_up_and_never_replace_each_other(girsa, write, rows):
    folder = write("leaves/1r.txt", "1 שמע\n2 ישראל").parent
    write("leaves/1v.txt", "1 יהוה\n2 אחד")
    assert not girsa.import_files(folder, witness="T", replace=True).errors
    assert not girsa.import_files(write("2r.txt", "1 ואהבת\n2 את"), witness="T").errors
    assert rows("SELECT count(*) FROM words") == [(6,)]


def test_unrelated_files_of_one_name_are_not_merged(girsa, write):
    report = girsa.import_files(
        write("a/frag.txt", "Gen 1:1\tבראשית"), write("b/frag.txt", "Exod 1:1\tואלה")
    )
    assert "--witness" in str(report.errors[0])


def test_a_witness_is_removed_only_after_a_yes(girsa, add, cli, rows):
    add("A", "שמע")
    add("B", "ישראל")
    cli("remove", "--witness", "A", input="n\n", status=1)
    cli("remove", "--witness", "B", "--yes")
    assert rows("SELECT witness, text FROM words") == [("A", "שמע")]
