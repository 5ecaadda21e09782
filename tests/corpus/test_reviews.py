"""A review holds on to its words."""

import pytest

from girsa import Signature, Spot
from girsa.corpus.editing.correcting import correct
from girsa.corpus.editing.removing import remove_witnesses
from girsa.corpus.reviews.service import withdraw
from girsa_analyzers.collate.topics import review_alignment, review_pair
from girsa_analyzers.restore.topics import review_reading

ME = Signature("me")
TEXT = (
    "1:1\tויצו המלך את [עבדיו] לבנות לו בית\n"
    "1:2\tויבנו את הבית ויכלוהו בשנה אחת\n"
    "1:3\tוישמח המלך מאד"
)
ACCEPTED = "SELECT ref, position, accepted FROM lacunae WHERE accepted <> '' ORDER BY 1, 2"


@pytest.fixture
def accept(connection, rows):
    def accept(ref, position, reading, witness="A"):
        (passage,) = rows(
            "SELECT passage_id, revision FROM passages WHERE (witness, ref) = (%s, %s)",
            witness,
            ref,
        )
        return review_reading(connection, Spot(*passage, position), reading, True, ME)

    return accept


def test_an_accepted_reading_outlives_all_but_a_change_to_its_own_word(
    add, accept, connection, rows
):
    add("A", TEXT)
    accept("1:1", 4, "שריו")
    correct(connection, 1, 1, "ויצו המלך את [עבדיו] לבנות לו בית.", "me", None)
    correct(connection, 1, 2, "ויצו המלך הַזקן את [עבדיו] לבנות לו ארמון.", "me", None)
    corrected = TEXT.replace("המלך את", "המלך הַזקן את").replace("לו בית", "לו ארמון.")
    assert add("A", corrected).reviews.carried == {1}
    assert rows(ACCEPTED) == [("1:1", 5, "שריו")]

    assert add("A", corrected.partition("\n")[2]).reviews.outdated == {1}
    assert add("A", corrected).reviews.returned == {1}
    add("A", corrected.replace("[עבדיו]", "ע[בדיו]"))
    assert (rows(ACCEPTED), rows("SELECT state FROM reviews")) == ([], [("outdated",)])
    add("A", TEXT)
    assert rows(ACCEPTED) == [("1:1", 4, "שריו")]


def test_reviews_stay_with_their_lines_when_lines_are_put_in_and_edited(add, accept, rows):
    lines = ["ויקם האיש בבקר [וירכב] על חמורו", "ויבא אל העיר [הגדולה] בערב", "וילן שם [בבית] אחיו"]
    add("A", "\n".join(lines))
    for ref, position, reading in (("1", 4, "וירכב"), ("2", 4, "הגדולה"), ("3", 3, "בבית")):
        accept(ref, position, reading)
    report = add(
        "A",
        "\n".join(
            ["אלה דברי המעשה", lines[0], "ובדרך מצא איש [זקן] ועיף", f"{lines[1]} שבת", lines[2]]
        ),
    )
    assert (report.added, report.changed, report.withdrawn) == (2, 1, 0)
    assert rows(ACCEPTED) == [("2", 4, "וירכב"), ("4", 4, "הגדולה"), ("5", 3, "בבית")]


@pytest.mark.parametrize(
    ("newer", "accepted"),
    [
        ("1:1\tאמר [?] ויקם [?] וילך אל [?] העיר\n1:2\tוישב שם ימים רבים", [("1:1", 7, "שער")]),
        ("1:1\tויקם [?] וילך\n1:2\tאל [?] העיר וישב שם ימים רבים", [("1:2", 2, "שער")]),
        (
            "1:1\tדבר אחר לגמרי ואין [?] כאן דמיון\n"
            "1:2\tויקם [?] וילך אל [?] העיר\n"
            "1:3\tוישב שם ימים רבים",
            [("1:2", 5, "שער")],
        ),
        ("1:1\tויקם [?] וילך אל העיר\n1:2\tוישב [?] שם ימים רבים", []),
        ("1:1\tויקם [?] וילך אל [?] [?] העיר\n1:2\tוישב שם ימים רבים", []),
    ],
    ids=["shifted", "moved to the next verse", "renumbered", "gone", "one of two"],
)
def test_a_review_never_passes_to_another_lacuna(add, accept, rows, newer, accepted):
    add("A", "1:1\tויקם [?] וילך אל [?] העיר\n1:2\tוישב שם ימים רבים")
    accept("1:1", 5, "שער")
    add("A", newer)
    assert rows(ACCEPTED) == accepted


def test_a_review_does_not_pass_to_a_later_verse_with_the_same_words(add, accept, rows):
    formula = "וידבר המלך אל [עבדו] לאמר"
    add("A", f"1:1\t{formula}\n1:2\tלך אל השדה")
    accept("1:1", 4, "עבדו")
    add("A", "1:2\tלך אל השדה")
    add("A", f"1:2\tלך אל השדה\n5:1\t{formula}\n5:2\tשוב אל העיר")
    assert rows(ACCEPTED) == []


def test_decisions_stand_again_when_a_removed_witness_returns(
    add, accept, cli, run_here, connection, rows
):
    add("A", TEXT)
    add("B", TEXT.replace("ויבנו", "ויעשו").replace("בשנה אחת", "בשנה"))
    run_here("variants", {"base": "A"})
    accept("1:1", 4, "שריו")
    review_pair(connection, [Spot(5, 1, 1)], "A", "same", ME)
    review_alignment(connection, Spot(5, 1, 5), Spot(2, 1, 6), ME)
    assert "Reviews kept as outdated: 3" in cli("remove", "--witness=A", "--yes").stdout
    assert rows("SELECT witness, state FROM reviews ORDER BY review_id") == [
        ("A", "outdated"),
        *[("B", "outdated")] * 2,
    ]

    add("A", TEXT)
    assert rows("SELECT DISTINCT state FROM reviews") == [("standing",)]
    assert rows("SELECT word_a, category FROM word_pairs WHERE word_b = 'ויעשו'") == [
        ("ויבנו", "same")
    ]
    assert rows("SELECT word_a FROM word_pairs WHERE word_b = 'בשנה'") == [("אחת",)]
    assert rows(ACCEPTED) == [("1:1", 4, "שריו")]


def test_a_witness_that_returns_without_references_gets_its_reviews_back(
    add, accept, connection, rows
):
    add("A", "שורה ראשונה\nויקם האיש בבקר [וירכב] על חמורו")
    accept("2", 4, "וירכב")
    remove_witnesses(connection, [1])
    add("A", "ויקם האיש בבקר [וירכב] על חמורו")
    assert rows(ACCEPTED) == [("1", 4, "וירכב")]


def test_a_later_reading_supersedes_and_any_review_can_be_withdrawn(
    add, accept, cli, connection, rows
):
    add("A", TEXT)
    accept("1:1", 4, "שריו")
    accept("1:1", 4, "בניו")
    assert rows("SELECT state, superseded_by FROM reviews ORDER BY review_id") == [
        ("superseded", 2),
        ("standing", None),
    ]
    tei = cli("export", "transcription").stdout
    assert tei.count('type="superseded-review"') == tei.count('type="review"') == 1
    assert "gave the reading בניו" in tei

    assert "review 2" in cli("review", "withdraw", 2, "--author=you").stdout
    assert rows("SELECT state, withdrawn_by FROM reviews ORDER BY review_id") == [
        ("standing", None),
        ("withdrawn", "you"),
    ]
    assert rows(ACCEPTED) == [("1:1", 4, "שריו")]
    withdraw(connection, 1, "me")
    assert rows(ACCEPTED) == []
    assert "no review 9" in cli("review", "withdraw", 9, status=1).stderr


def test_a_category_is_of_one_word_and_not_of_its_twin(add, run_here, connection, rows):
    add("A", "1:1\tויאמר המלך לעבדו קום ויאמר המלך לבנו שב")
    add("B", "1:1\tויאמר השר לעבדו קום ויאמר השר לבנו שב")
    run_here("variants", {"base": "A"})
    review_pair(connection, [Spot(2, 1, 6)], "A", "same", ME)
    assert rows("SELECT position_b FROM word_pairs WHERE reason = 'reviewed by me'") == [(6,)]
