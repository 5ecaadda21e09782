"""Carries a witness's new siglum into the runs, results and reviews that know it by the old one."""

import re
from typing import Any, NamedTuple

from psycopg.types.json import Jsonb

from girsa.corpus import changes
from girsa.corpus.reviews.anchors import adopt_anchors
from girsa.corpus.reviews.following import follow_words
from girsa.corpus.scope import passages_of
from girsa.db.bulk import update_row
from girsa.db.database import Connection


class SiglumChange(NamedTuple):
    work_id: int
    witness_id: int
    old: str
    new: str


def carry_siglum(connection: Connection, change: SiglumChange) -> None:
    """Call it once the witness's row has the new siglum, in the same transaction.

    What was asked of the witness stays asked of it, even if another takes its old siglum. Results
    that cite it by the old one are void.
    """
    passage_ids = passages_of(connection, [change.witness_id])
    # Workers lock a run before the result sets. The same order here avoids a deadlock.
    _rename_in_runs(connection, change)
    changes.lock_result_sets(connection)
    _rename_in_result_sets(connection, change)
    changes.passages_changed(connection, revised=[], renamed=passage_ids)
    _rename_in_pairs(connection, change)
    if adopt_anchors(connection, change.witness_id):
        follow_words(connection, change.witness_id, passage_ids)


def _rename_in_runs(connection: Connection, change: SiglumChange) -> None:
    names_the_witness = Jsonb([{"work_id": change.work_id, "sigla": [change.old]}])
    query = "SELECT id, portions FROM store.run WHERE portions @> %s"
    for run_id, portions in connection.execute(query, [names_the_witness]).fetchall():
        renamed = [_renamed_portion(portion, change) for portion in portions]
        update_row(connection, "run", run_id, {"portions": Jsonb(renamed)})


def _rename_in_result_sets(connection: Connection, change: SiglumChange) -> None:
    sets = connection.execute(
        """SELECT id, portion, question FROM store.result_set
           WHERE portion IS NOT NULL AND work_id = %s""",
        [change.work_id],
    )
    for set_id, portion, question in sets.fetchall():
        row = {
            "portion": Jsonb(_renamed_portion(portion, change)),
            "question": _renamed_question(question, change),
        }
        update_row(connection, "result_set", set_id, row)


def _renamed_portion(portion: dict[str, Any], change: SiglumChange) -> dict[str, Any]:
    """`portion` is as `Portion.to_json` gives it."""
    if portion["work_id"] != change.work_id:
        return portion
    sigla = [change.new if siglum == change.old else siglum for siglum in portion["sigla"]]
    return portion | {"sigla": sorted(sigla)}


def _renamed_question(question: str, change: SiglumChange) -> str:
    """A set's question lists parameters, as in `base=A, layer=main`."""
    whole_value = f"={re.escape(change.old)}(?=, |$)"
    # As a function, the replacement may have backslashes.
    return re.sub(whole_value, lambda _: f"={change.new}", question)


def _rename_in_pairs(connection: Connection, change: SiglumChange) -> None:
    """A siglum in the table `word_pair` may have a suffix, for a layer, which stays."""
    for siglum, passage_id in (("siglum_a", "passage_a"), ("siglum_b", "passage_id")):
        connection.execute(
            f"""UPDATE store.word_pair
                SET {siglum} = %(new)s || substr({siglum}, %(old_length)s + 1)
                WHERE {passage_id} IN (
                    SELECT id FROM store.passage WHERE witness_id = %(witness_id)s)""",
            {"new": change.new, "old_length": len(change.old), "witness_id": change.witness_id},
        )
