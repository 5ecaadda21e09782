"""A review is outdated before it passes to words that only look like its own."""

import threading

import pytest

from girsa import Signature, Spot
from girsa.corpus import changes
from girsa.corpus.editing.correcting import correct
from girsa.corpus.reviews.service import withdraw
from girsa_analyzers.restore.topics import review_reading

ME = Signature("me")
REVIEWS = "SELECT ref, position, state FROM reviews"
FORMULA = "ויען הזקן את [בנו] לאמר"
ERRAND = "קום רד אל הנחל ומלא את הכדים מים\nושוב אל הבית בטרם יבוא השמש ויחשך היום"


@pytest.mark.parametrize(
    "reading, before, after",
    [
        ("אל תיראו", "ויאמר משה לעם [...]", "ויאמר משה לעם אל תיראו התיצבו [...]"),
        ("אל", "ויאמר לו משה [?] העם אל תיראו", "ויאמר לו משה אל [?] אל תיראו"),
        ("אל", "ויאמר לו משה [?] העם אל תיראו", "ויאמר לו משה לכל [?] אל תיראו"),
        ("אל", "ויאמר לו משה [?] העם אל תיראו", "ויאמר לו משה [?] [?] העם אל תיראו"),
    ],
)
def test_a_reading_does_not_pass_to_a_gap_for_other_words(
    add, connection, rows, reading, before, after
):
    add("A", f"1:1\t{before}\n1:2\tויסעו משם")
    review_reading(connection, Spot(1, 1, 4), reading, True, ME)
    add("A", f"1:1\t{after}\n1:2\tויסעו משם")
    assert rows(REVIEWS) == [("1:1", 4, "outdated")]
    add("A", f"1:1\t{before}\n1:2\tויסעו משם")
    assert rows(REVIEWS) == [("1:1", 4, "standing")]


def test_a_reading_follows_its_gap_past_a_word_that_was_left_out(add, connection, rows):
    add("A", "1:1\tויאמר לו משה [?] העם")
    review_reading(connection, Spot(1, 1, 4), "אל", True, ME)
    correct(connection, 1, 1, "ויאמר לו משה הזקן [?] העם", "me", None)
    assert rows(REVIEWS) == [("1:1", 5, "standing")]


@pytest.mark.parametrize("first, second", [("1:1\t", "5:1\t"), ("", "")])
def test_the_review_of_a_dropped_formula_does_not_pass_to_its_repetition(
    add, connection, rows, first, second
):
    errand = "\n".join(
        f"2:{number}\t{line}" if first else line
        for number, line in enumerate(ERRAND.split("\n"), 1)
    )
    whole = f"{first}{FORMULA}\n{errand}\n{second}{FORMULA}"
    add("A", whole)
    review_reading(connection, Spot(1, 1, 4), "נכדו", True, ME)
    add("A", f"{errand}\n{second}{FORMULA}.")
    assert rows("SELECT state FROM reviews") == [("outdated",)]
    add("A", whole)
    assert rows(REVIEWS) == [(first.strip() or "1", 4, "standing")]


def test_the_review_of_a_word_now_read_does_not_pass_to_the_next_line(add, connection, rows):
    add("A", "1:1\tויען הזקן את ב[נו] הקטן ויאמר לו\n1:2\tוילך ב[נו] אל הנחל")
    review_reading(connection, Spot(1, 1, 4), "בנו", True, ME)
    correct(connection, 1, 1, "ויען הזקן את אחיו הקטן ויאמר לו", "me", None)
    assert rows(REVIEWS) == [("1:1", 4, "outdated")]


def test_the_report_counts_the_reviews_of_renumbered_lines(add, connection):
    add("A", f"{FORMULA}\n{ERRAND}")
    review_reading(connection, Spot(1, 1, 4), "נכדו", True, ME)
    report = add("A", f"אלה דברי המעשה\n{FORMULA}\n{ERRAND}")
    assert (report.added, report.renumbered, report.reviews.carried) == (1, 3, {1})


def test_a_withdrawal_names_the_review_that_stands_again(add, connection, cli):
    add("A", f"1:1\t{FORMULA}")
    for reading in ("נכדו", "אחיו"):
        review_reading(connection, Spot(1, 1, 4), reading, True, ME)
    assert "Standing again: review 1" in cli("review", "withdraw", "2").stdout


def test_a_withdrawal_waits_for_a_correction_without_holding_it_up(add, girsa, connection, rows):
    add("A", f"1:1\t{FORMULA}")
    review_reading(connection, Spot(1, 1, 4), "נכדו", True, ME)
    with girsa.database.connect() as other:
        withdrawing = threading.Thread(target=withdraw, args=(other, 1, "me"))
        with connection.transaction():
            changes.lock_result_sets(connection)
            withdrawing.start()
            withdrawing.join(0.3)
            correct(connection, 1, 1, "ויען הזקן את אחיו לאמר", "me", None)
        withdrawing.join()
    assert rows("SELECT state FROM reviews") == [("withdrawn",)]
