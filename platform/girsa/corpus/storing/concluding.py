"""The last step of every change to texts.

The witness's files are joined, its reviews follow their words, and result sets are told.
"""

from collections.abc import Mapping

from girsa.corpus import changes
from girsa.corpus.reviews.following import AffectedReviews, follow_words, reviews_standing_in
from girsa.corpus.storing.languages import sum_up_languages
from girsa.corpus.storing.passage_changes import PassageChanges
from girsa.corpus.storing.running_text import join_files
from girsa.db.database import Connection


def conclude(
    connection: Connection, by_witness: Mapping[int, PassageChanges], more_to_come: bool = False
) -> AffectedReviews:
    """Call it within the transaction that made the changes, which are by the witness's id.

    `more_to_come` promises a call of `changes.settle`.
    """
    witness_ids = list(by_witness)
    witnesses = connection.execute(
        """SELECT w.id, w.work_id, work.name
           FROM store.witness w JOIN store.work ON work.id = w.work_id WHERE w.id = ANY(%s)""",
        [witness_ids],
    )
    reviews = AffectedReviews()
    work_ids = []
    revised: list[int] = []
    renumbered: list[int] = []
    for witness_id, work_id, work in witnesses.fetchall():
        passages = by_witness[witness_id]
        joined_otherwise = join_files(connection, witness_id, work)
        if passages or joined_otherwise:
            _renew_summary(connection, witness_id)
        sum_up_languages(connection, witness_id)
        touched = passages.added + passages.changed + passages.withdrawn
        reviews.include(follow_words(connection, witness_id, touched, passages.former_ink))
        work_ids.append(work_id)
        revised += passages.changed + passages.withdrawn
        renumbered += passages.renumbered
    if renumbered:
        reviews.include(AffectedReviews(carried=reviews_standing_in(connection, renumbered)))
    changes.passages_changed(connection, revised, renamed=renumbered)
    changes.segments_changed(connection, witness_ids)
    changes.witnesses_changed(connection, work_ids, witness_ids, more_to_come)
    return reviews


def _renew_summary(connection: Connection, witness_id: int) -> None:
    """Gives a witness a new stamp, and works out what the catalogue says of its text."""
    # OFFSET 0 keeps the plan to this witness's words, out of all that have lemmas.
    connection.execute(
        """UPDATE store.witness w
           SET stamp = gen_random_uuid(),
               (words, labelled) = (
                   SELECT coalesce(sum(word_count), 0),
                          count(style_class) FILTER (WHERE ordinal IS NOT NULL) > 0
                   FROM store.passage WHERE witness_id = w.id),
               annotated = EXISTS (
                   SELECT FROM store.passage p WHERE witness_id = w.id AND EXISTS (
                       SELECT FROM store.word
                       WHERE passage_id = p.id AND lemma IS NOT NULL OFFSET 0))
           WHERE id = %s""",
        [witness_id],
    )
