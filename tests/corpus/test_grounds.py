"""Which changes reach the fingerprint of a ground."""

import pytest

from girsa import Signature, Spot
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.grounds import StandingReviews, stored_ground
from girsa.corpus.reviews.service import record_review
from girsa.corpus.reviews.topics import Review, Topic
from girsa.corpus.selection import Portion


@pytest.mark.parametrize("subject, bears_without_counterpart", [("pair", True), ("word", False)])
def test_only_the_review_of_a_pair_bears_on_a_portion_that_lacks_its_counterpart(
    add, connection, subject, bears_without_counterpart
):
    for siglum, speaker in (("A", "המלך"), ("B", "השר"), ("C", "האיש")):
        add(siglum, f"1:1\tויאמר {speaker} אל עבדיו")

    def fingerprint(*sigla):
        ground = StandingReviews(Portion(work_id=1, sigla=sigla), also=(), topic="mine")
        assert stored_ground("StandingReviews", ground.subject) == ground
        return ground.fingerprint(Catalogue(connection))

    without_reviews = fingerprint("A", "B", "C")
    review = Review(
        Topic("mine", subject=subject),
        verdict="corrected",
        spot=Spot(passage_id=2, revision=1, position=2),
        quoted="השר",
        value="synonym",
        counterpart="המלך",
        counterpart_spot=Spot(passage_id=1, revision=1, position=2),
    )
    record_review(connection, review, Signature("me"))
    assert fingerprint("A", "B") != without_reviews
    assert fingerprint("A", "C") == without_reviews
    assert (fingerprint("B", "C") != without_reviews) == bears_without_counterpart
