"""Reads reviews, as rows of the view `reviews`, the newest first."""

from collections.abc import Sequence

from girsa.corpus.reviews.topics import Topic
from girsa.db.database import Connection, Row, column, rows


def latest_reviews(
    connection: Connection, only_outdated: bool, limit: int, offset: int
) -> list[Row]:
    query = """SELECT * FROM reviews WHERE state = 'outdated' OR NOT %s
               ORDER BY review_id DESC LIMIT %s OFFSET %s"""
    return rows(connection, query, [only_outdated, limit, offset])


def reviews_of_passage(connection: Connection, passage_id: int) -> list[Row]:
    query = "SELECT * FROM reviews WHERE passage_id = %s ORDER BY review_id DESC"
    return rows(connection, query, [passage_id])


def reviews_of_word(
    connection: Connection, topics: Sequence[Topic], passage_id: int, position: int
) -> list[Row]:
    """Those that still have their words, whether or not they stand."""
    query = """SELECT * FROM reviews
               WHERE (passage_id, position) = (%s, %s) AND topic = ANY(%s) AND NOT outdated
               ORDER BY review_id DESC"""
    return rows(connection, query, [passage_id, position, [topic.name for topic in topics]])


def passages_with_outdated_reviews(connection: Connection, passage_ids: Sequence[int]) -> set[int]:
    query = "SELECT passage_id FROM reviews WHERE state = 'outdated' AND passage_id = ANY(%s)"
    return set(column(connection, query, [list(passage_ids)]))
