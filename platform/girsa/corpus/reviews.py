"""Scholars' decisions, anchored to the text as it stood."""

from girsa.db.database import Connection
from girsa.errors import GirsaError
from girsa.text.references import reference, title


def review_pair(
    connection: Connection,
    work: str,
    witness: str,
    ref: str,
    position: int,
    against: str | None,
    category: str,
    author: str,
    note: str | None,
) -> tuple[str, str]:
    """Records the category of the differing pair that has this word as `word_b`, and returns its two words."""
    named = title(work)
    found = connection.execute(
        """SELECT DISTINCT passage_id, revision, word_b, word_a, category FROM word_pairs
           WHERE (work, witness_b, ref_b, position_b) = (%s, %s, %s, %s) AND witness_a = coalesce(%s, witness_a)
             AND alignment = 'different'""",
        [named.work, witness, str(reference(named, ref)), position, against],
    ).fetchall()
    if len(found) != 1:
        cause = (
            "several pairs there; name the other witness with --against"
            if found
            else "no pair of differing words there"
        )
        raise GirsaError(f"{witness} has {cause}")
    passage_id, revision, word_b, word_a, before = found[0]
    connection.execute(
        """INSERT INTO store.review
               (passage_id, revision, position, last_position, quoted, counterpart, topic, verdict, value, author, note)
           VALUES (%s, %s, %s, %s, %s, %s, 'variants', %s, %s, %s, %s)""",
        [
            *(passage_id, revision, position, position + word_b.count(" "), word_b, word_a),
            *("accepted" if category == before else "corrected", category, author, note),
        ],
    )
    return word_a, word_b


def review_lost(
    connection: Connection,
    work: str,
    ref: str,
    position: int,
    style_class: str,
    accepted: bool,
    author: str,
    note: str | None,
) -> None:
    """Records whether the candidate that begins at this word is lost material of its class."""
    named = title(work)
    stored = connection.execute(
        """INSERT INTO store.review
           (passage_id, revision, position, last_position, quoted, topic, verdict, value, author, note)
           SELECT passage_id, revision, position, position + (details ->> 'words')::int - 1, details ->> 'text',
                  analyzer, %s, label, %s, %s
           FROM predictions WHERE (analyzer, work, ref, position, label) = ('lost', %s, %s, %s, %s)""",
        [
            "accepted" if accepted else "rejected",
            author,
            note,
            named.work,
            str(reference(named, ref)),
            position,
            style_class,
        ],
    )
    if not stored.rowcount:
        raise GirsaError("no candidate of that class begins there; see the view lost_candidates")
