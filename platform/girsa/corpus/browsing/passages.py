"""Finds a passage by its reference, and tells its history."""

from difflib import SequenceMatcher
from itertools import pairwise
from typing import Literal, NamedTuple

from girsa.db.database import Connection, Row, rows, value
from girsa.errors import Missing
from girsa.text.references import reference, title

# A passage matches if it has the reference or lies within it: 1:1 takes 1:1:2, and also 1:1a.
_PASSAGE_NAMED = r"""
    SELECT p.id FROM store.place p
    WHERE work = %(work)s AND %(witness)s IN (witness, '') AND ordinal IS NOT NULL
      AND (%(ref)s IN (ref, '')
           OR starts_with(ref, %(ref)s || ':')
           OR regexp_replace(ref, '(?<=\d)[a-z/].*', '') IN (%(ref)s, division || ' ' || %(ref)s)
           OR division IN (%(ref)s, nullif(%(division)s, '')))
    ORDER BY ref <> %(ref)s,
             CASE %(witness)s WHEN '' THEN (
                 SELECT count(*) FROM store.segment s JOIN store.source f ON f.id = s.source_id
                 WHERE f.witness_id = p.witness_id) END DESC,
             witness_id, sequence
    LIMIT 1"""


class Edit(NamedTuple):
    kind: Literal["kept", "del", "ins"]
    text: str


class SegmentStart(NamedTuple):
    segment_id: int
    passage_id: int
    ref: str


def passage_named(connection: Connection, work: str, witness: str, ref: str) -> int:
    """The first that has the reference or lies within it.

    Without a siglum, it is looked for in the fullest witness.
    """
    work_title = title(work)
    parameters = {
        "work": work_title.work,
        "witness": witness,
        "ref": "",
        "division": work_title.division,
    }
    if ref.strip():
        parameters["ref"] = str(reference(work_title, ref))
        parameters["division"] = title(f"{work_title.work} {ref}").division
    passage_id = value(connection, _PASSAGE_NAMED, parameters)
    if not passage_id:
        raise Missing(f"{witness or work} has no passage {ref}")
    return int(passage_id)


def segment_starts(connection: Connection, witness_id: int) -> list[SegmentStart]:
    """Where each segment of a witness begins, in the order of its text."""
    query = """SELECT s.id, p.id, p.ref FROM store.passage p
               JOIN store.segment s ON s.passage_id = p.id
               JOIN store.source file ON file.id = p.source_id
               WHERE p.witness_id = %s ORDER BY file.start, p.ordinal, s.position"""
    return [SegmentStart(*row) for row in connection.execute(query, [witness_id])]


def history_of(connection: Connection, passage_id: int) -> list[Row]:
    """A passage's revisions, newest first. One in the notation of the last has its `changes`."""
    revisions = rows(
        connection,
        """SELECT number, source, format, convention, author, note, created_at FROM store.revision
           WHERE passage_id = %s ORDER BY number DESC""",
        [passage_id],
    )
    for new, old in pairwise(revisions):
        if (old["format"], old["convention"]) == (new["format"], new["convention"]):
            new["changes"] = _edits(old["source"].split(), new["source"].split())
    return revisions


def _edits(old: list[str], new: list[str]) -> list[Edit]:
    edits = []
    opcodes = SequenceMatcher(None, old, new).get_opcodes()
    for operation, old_start, old_end, new_start, new_end in opcodes:
        old_text = " ".join(old[old_start:old_end])
        if operation == "equal":
            edits.append(Edit("kept", old_text))
        else:
            edits.append(Edit("del", old_text))
            edits.append(Edit("ins", " ".join(new[new_start:new_end])))
    return [edit for edit in edits if edit.text]
