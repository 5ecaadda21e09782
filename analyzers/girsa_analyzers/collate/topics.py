"""Reviews of a collation: of how two words are aligned, and of how they differ."""

from collections.abc import Sequence

from girsa import Conflict, Connection, GirsaError, Review, Signature, Spot, Topic, record_review
from girsa.corpus.reviews.service import word_at
from girsa_analyzers.collate.stored import differing_pairs_at

REVIEWED_CATEGORIES = ("same", "morphological", "lexical", "unclassifiable")
_OBEYED_BY = ("collate", "variants")


def _describe_alignment(review: Review) -> str:
    return f"aligned the word with {review.counterpart or 'no word'}"


ALIGNMENT = Topic("alignment", subject="word", describe=_describe_alignment, obeyed_by=_OBEYED_BY)


def review_alignment(
    connection: Connection, spot: Spot, other: Spot | None, signature: Signature
) -> Review:
    """Says which word of another witness this one answers to, or that it answers to none."""
    counterpart = word_at(connection, other).text if other else None
    review = Review(
        ALIGNMENT,
        "corrected",
        spot,
        quoted=word_at(connection, spot).text,
        value=counterpart,
        counterpart=counterpart,
        counterpart_spot=other,
    )
    return record_review(connection, review, signature)


def _describe_category(review: Review) -> str:
    return f"classed the difference from {review.counterpart} as {review.value}"


CATEGORY = Topic("variants", subject="pair", describe=_describe_category, obeyed_by=_OBEYED_BY)


def review_pair(
    connection: Connection,
    spots: Sequence[Spot],
    against: str | None,
    category: str,
    signature: Signature,
    shown: str | None = None,
) -> Review:
    """Records the category of the differing pair that has one of these words as `word_b`.

    `against` is the siglum of the other witness, and `shown` the `word_a` that the author saw.
    """
    if category not in REVIEWED_CATEGORIES:
        raise GirsaError(f"the category is one of {', '.join(REVIEWED_CATEGORIES)}")
    pairs = [
        (spot, pair) for spot in spots for pair in differing_pairs_at(connection, spot, against)
    ]
    if not pairs:
        raise GirsaError(
            "the witness has no pair of differing words there; "
            "if its text has changed, `girsa refresh`"
        )
    if len(pairs) > 1:
        raise GirsaError(
            "the witness has several pairs there; name the other witness with --against"
        )
    ((spot, pair),) = pairs
    if shown not in (None, pair["word_a"]):
        raise Conflict(
            "the word has been aligned with another since you opened it, so nothing was recorded"
        )
    review = Review(
        CATEGORY,
        "accepted" if category == pair["category"] else "corrected",
        spot,
        quoted=pair["word_b"],
        value=category,
        counterpart=pair["word_a"],
        counterpart_spot=Spot(pair["passage_id_a"], pair["revision_a"], pair["position_a"]),
    )
    return record_review(connection, review, signature)
