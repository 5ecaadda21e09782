"""Correcting a passage, and what becomes of corrections and reviews afterwards."""

import pytest

from girsa import GirsaError, Signature, Spot
from girsa.corpus.editing.correcting import correct
from girsa.corpus.editing.removing import remove_witnesses
from girsa.corpus.reviews.service import withdraw
from girsa_analyzers.collate.topics import review_alignment, review_pair
from girsa_analyzers.restore.topics import review_reading

ME = Signature("me")


def test_a_correction_is_searched_at_once_and_outlives_imports_until_the_file_changes_there(
    girsa, add, write, rows, connection
):
    add("A", "1:1\tאלה שמות בני\n1:2\tישמעאל הבאים מצרימה")
    correct(connection, 2, 1, "ישראל הבאים [מצרימה]", "me", None)
    assert [hit["ref"] for hit in girsa.search("בני ישראל")] == ["1:1"]
    add("A", "1:1\tואלה שמות בני\n1:2\tישמעאל הבאים מצרימה")
    assert rows("SELECT text FROM segments") == [("ואלה שמות בני ישראל הבאים",)]
    assert rows("SELECT editor FROM lacunae") == [("מצרימה",)]
    changed = write("W/A.txt", "1:1\tואלה שמות בני\n1:2\tיעקב הבאים מצרימה")
    assert "(1: A 1:2 by me)" in str(girsa.import_files(changed, work="W").errors[0])
    assert not girsa.import_files(changed, work="W", discard_corrections=True).errors
    assert rows("SELECT revision, author FROM revisions WHERE ref = '1:2' ORDER BY 1") == [
        (1, None),
        (2, "me"),
        (3, None),
    ]
    with pytest.raises(GirsaError, match="1 corrections"):
        remove_witnesses(connection, [1])


def test_correcting_tei_keeps_what_the_other_words_have(girsa, write, rows, connection):
    words = '<pb n="3r"/><w lemma="שמע">שמע</w> <add hand="h2">נא</add> ישרל'
    girsa.import_files(write("a.xml", f"<TEI><text><body><ab>{words}</ab></body></text></TEI>"))
    correct(connection, 1, 1, "שמע ^נא^ ישראל", "me", None)
    assert rows("SELECT text, lemma, hand, folio FROM words ORDER BY position") == [
        ("שמע", "שמע", None, "3r"),
        ("^נא^", None, "h2", "3r"),
        ("ישראל", None, None, "3r"),
    ]


def test_the_latest_decision_stands_and_a_reading_must_fit_the_ink(add, rows, connection):
    add("A", "שמע יש[?]")
    with pytest.raises(GirsaError, match="does not fit"):
        review_reading(connection, Spot(1, 1, 2), "יעקב", True, ME)
    steps = [("ישראל", True), ("ישעיה", False), ("ישורון", True), ("ישורון", False)]
    standing = []
    for reading, accepted in steps:
        review_reading(connection, Spot(1, 1, 2), reading, accepted, ME)
        standing += rows("SELECT accepted FROM lacunae")[0]
    assert standing == ["ישראל", "ישראל", "ישורון", None]


def test_a_corrected_alignment_holds_in_reruns_and_exports(
    girsa, add, rows, connection, tmp_path, run_here
):
    add("A", "1:1\tויאמר המלך הגדול אל עבדיו")
    add("B", "1:1\tויאמר השר אל עבדיו")
    for position, word in ((2, "המלך"), (3, "הגדול")):
        review_alignment(connection, Spot(2, 1, 2), Spot(1, 1, position), ME)
        run_here("collate")
        assert rows("SELECT word_a FROM word_pairs WHERE word_b = 'השר'") == [(word,)]
    girsa.export("synopsis", tmp_path / "s.csv")
    assert "1:1,המלך,—\n1:1,הגדול,השר" in (tmp_path / "s.csv").read_text()


def test_a_withdrawn_alignment_leaves_no_trace_and_the_later_category_stands_either_way(
    run_here, add, rows, connection
):
    add("A", "1:1\tויאמר המלך אל עבדיו הטובים")
    add("B", "1:1\tויאמר השר אל עבדיו")
    withdraw(connection, review_alignment(connection, Spot(2, 1, 2), None, ME).id, "me")
    for base, passage, category in (("A", 2, "lexical"), ("B", 1, "unclassifiable")):
        run_here("collate", {"base": base})
        review_pair(connection, [Spot(passage, 1, 2)], base, category, ME)
    categories = rows("SELECT category FROM word_pairs WHERE alignment = 'different'")
    assert categories == [("unclassifiable",), ("unclassifiable",)]
