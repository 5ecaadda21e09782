"""The last step of every change to texts: files are joined, reviews follow their words, and results are told."""

from collections.abc import Mapping

from girsa.corpus import changes
from girsa.corpus.reviews.anchors import Followed, follow_words, reviews_standing_in
from girsa.corpus.storing.passages import Changes
from girsa.corpus.storing.running_text import join_files
from girsa.db.database import Connection

_SUMMARY = """UPDATE store.witness w SET stamp = gen_random_uuid(), (words, labelled) = (
                  SELECT coalesce(sum(word_count), 0), count(style_class) FILTER (WHERE ordinal IS NOT NULL) > 0
                  FROM store.passage WHERE witness_id = w.id),
              annotated = EXISTS (SELECT FROM store.passage p WHERE witness_id = w.id AND EXISTS (
                  SELECT FROM store.word WHERE passage_id = p.id AND lemma IS NOT NULL OFFSET 0))
              WHERE id = %s"""


def conclude(
    connection: Connection, by_witness: Mapping[int, Changes], more_to_come: bool = False
) -> Followed:
    """Within the transaction that made the changes. `more_to_come` promises a call of `changes.settle`."""
    works = connection.execute(
        "SELECT w.id, work_id, name FROM store.witness w JOIN store.work ON work.id = work_id WHERE w.id = ANY(%s)",
        [list(by_witness)],
    ).fetchall()
    followed = Followed()
    revised: list[int] = []
    renamed: list[int] = []
    for witness_id, _, work in works:
        own = by_witness[witness_id]
        if join_files(connection, witness_id, work) or own:
            connection.execute(_SUMMARY, [witness_id])
        touched = [*own.added, *own.changed, *own.withdrawn]
        followed.include(follow_words(connection, witness_id, touched, dict(own.former_ink)))
        revised += [*own.changed, *own.withdrawn]
        renamed += own.renumbered
    if renamed:
        followed.include(Followed(carried=reviews_standing_in(connection, renamed)))
    changes.passages_changed(connection, revised, renamed)
    changes.segments_changed(connection, list(by_witness))
    changes.witnesses_changed(
        connection, [work_id for _, work_id, _ in works], list(by_witness), more_to_come
    )
    return followed
