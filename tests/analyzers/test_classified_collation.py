"""An export is made from the same pairs and categories that the view `word_pairs` shows."""

import pytest

from girsa import Signature
from girsa import plugins as entry_points
from girsa.corpus.reviews.service import spots_at
from girsa_analyzers.collate.topics import review_alignment, review_pair
from girsa_analyzers.editions.exports import CollationExport

TEXTS = {
    "A": (
        "1:1\tויאמר משה ואהרן אל כל בני ישראל ערב וידעתם כי יהוה הוציא אתכם מא[רץ] מצרים להנה\n"
        '1:2\tובקר וראיתם את כבוד הקב"ה בשמעו את תלנתיכם על יהוה ונחנו מה'
    ),
    "B": (
        "1:1\tויאמר ואהרן משה אל כול עדת ישראל ערב וידעתם כי הוציא אתכם מארץ מ<צר>ים לה{{מ}}^נ^ה\n"
        "1:2\tובקר וראיתם את כבוד הקדוש ברוך הוא בשמעו את דבריכם על יהוה ואנחנו מה"
    ),
    "C": (
        "1:1\tויאמר משה ואהרן אל כל עדת העם ערב הזה וידעתם [...] אתכם מארץ מצרים להנה\n"
        "1:2\tובקר ראיתם את כבוד האל בשמעו את דבריכם על יהוה ונחנו מה"
    ),
}
WORD_PAIRS = """
    SELECT witness_a, witness_b, alignment, position_a, word_a, position_b, word_b,
           category, subcategory
    FROM word_pairs WHERE witness_a = %s ORDER BY witness_b COLLATE "C", number"""


def as_rows_of_the_view(comparison):
    sigla = (comparison.first.siglum, comparison.second.siglum)
    for pair, *classification in zip(
        comparison.pairs.records(), comparison.categories, comparison.subcategories, strict=True
    ):
        side_a = (pair.place_a.position, pair.word_a) if pair.word_a else (None, None)
        side_b = (pair.place_b.position, pair.word_b) if pair.word_b else (None, None)
        yield (*sigla, pair.alignment, *side_a, *side_b, *classification)


@pytest.fixture
def behind_an_export(girsa, add, monkeypatch, tmp_path):
    for siglum, text in TEXTS.items():
        add(siglum, text)
    seen = []

    class Pairs(CollationExport):
        formats = ("txt",)

        def write(self, work, format, file):
            for comparison in self.collation_of(work).against_base():
                seen.extend(as_rows_of_the_view(comparison))

    load = entry_points.load
    monkeypatch.setattr(
        entry_points, "load", lambda kind, name: Pairs if kind == "export" else load(kind, name)
    )

    def behind_an_export(parameters, **selected):
        seen.clear()
        girsa.export("pairs", tmp_path / "out.txt", parameters, **selected)
        return seen

    return behind_an_export


@pytest.fixture
def agreed(behind_an_export, run_here, rows):
    """Checks that view and export agree, and gives the categories of the differing readings."""

    def agreed(parameters, **selected):
        run_here("variants", parameters, **selected)
        in_the_view = rows(WORD_PAIRS, parameters["base"])
        assert in_the_view and behind_an_export(parameters, **selected) == in_the_view
        return {
            (witness_b, word_a, word_b): category
            for _, witness_b, alignment, _, word_a, _, word_b, category, _ in in_the_view
            if alignment == "different"
        }

    return agreed


@pytest.fixture
def classify(connection):
    def classify(siglum, ref, position, against, category):
        spots = spots_at(connection, "W", siglum, ref, position)
        review_pair(connection, spots, against, category, Signature("me"))

    return classify


def test_reviews_of_categories_from_either_side_apply_alike(agreed, classify):
    agreed({"base": "A"})
    agreed({"base": "C"})

    classify("B", "1:1", 6, against="A", category="same")
    assert agreed({"base": "A"})["B", "בני", "עדת"] == "same"

    # A review of A's word against C supersedes nothing, but B has C's reading.
    classify("A", "1:1", 6, against="C", category="unclassifiable")
    categories = agreed({"base": "A"})
    assert categories["B", "בני", "עדת"] == categories["C", "בני", "עדת"] == "unclassifiable"

    classify("C", "1:1", 6, against="A", category="morphological")
    classify("B", "1:2", 5, against="A", category="lexical")
    assert agreed({"base": "C"})["A", "עדת", "בני"] == "morphological"
    assert agreed({"base": "B"})["A", "הקדוש ברוך הוא", 'הקב"ה'] == "lexical"
    assert agreed({"base": "A", "hands": "apart"})["B*", 'הקב"ה', "הקדוש ברוך הוא"] == "lexical"


def test_reviews_of_the_alignment_apply_alike(agreed, connection):
    def spot(siglum, ref, position):
        (only,) = spots_at(connection, "W", siglum, ref, position)
        return only

    review_alignment(connection, spot("C", "1:1", 7), spot("A", "1:1", 6), Signature("me"))
    review_alignment(connection, spot("B", "1:2", 10), None, Signature("me"))
    categories = agreed({"base": "A"})
    assert ("C", "בני", "העם") in categories
    assert ("B", "תלנתיכם", "דבריכם") not in categories


def test_a_part_of_the_text_and_another_layer_are_read_alike(agreed):
    categories = agreed({"base": "A", "layer": "uncorrected"}, witness="B", range="1:1")
    assert ("B", "להנה", "להמה") in categories
    assert {siglum for siglum, _, _ in categories} == {"B"}


def test_letters_that_an_editor_supplied_are_no_part_of_a_reading(agreed, classify):
    assert agreed({"base": "A"})["B", "מצרים", "מים"] == "lexical"
    classify("B", "1:1", 14, against="A", category="same")
    assert agreed({"base": "A"})["B", "מצרים", "מים"] == "same"
