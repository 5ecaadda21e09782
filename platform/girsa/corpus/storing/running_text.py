"""Makes one running text of a witness's files."""

from collections.abc import Collection
from pathlib import PurePath

from girsa.corpus.storing.terms import OVERLAP, add_terms, read_words, running_keys
from girsa.corpus.texts import load_around
from girsa.db.database import Connection
from girsa.text.pages import Pages, in_reading_order, runs_on
from girsa.text.references import Reference, locator_of

_FILES = """SELECT s.id, s.path, s.start, first.id, first.continues, first.division, first.ref,
                   last.id, last.ordinal, last.division, last.ref
            FROM store.source s,
            LATERAL (SELECT * FROM store.passage WHERE source_id = s.id AND ordinal = 1) first,
            LATERAL (SELECT * FROM store.passage WHERE source_id = s.id AND ordinal IS NOT NULL
                     ORDER BY ordinal DESC LIMIT 1) last
            WHERE s.witness_id = %s"""


def _reference(division: str, ref: str) -> Reference:
    return Reference(division, locator_of(division, ref))


def join_files(connection: Connection, witness_id: int, work: str) -> bool:
    """Puts the files in order, and lets the text run on between them. Returns whether that changed anything."""
    files, starts, openings, last_passages, lengths = [], {}, {}, [], {}
    for row in connection.execute(_FILES, [witness_id]).fetchall():
        source_id, path, start, first_id, continues, first_division, first_ref, *end = row
        last_id, length, last_division, last_ref = end
        first, last = _reference(first_division, first_ref), _reference(last_division, last_ref)
        files.append(Pages(source_id, PurePath(path), first, last))
        starts[source_id] = start
        openings[source_id] = first_id, continues
        lengths[source_id] = length
        last_passages.append(last_id)

    changed, start, before = False, 0, None
    for file in in_reading_order(work, files):
        if starts[file.id] != start:
            connection.execute("UPDATE store.source SET start = %s WHERE id = %s", [start, file.id])
            changed = True
        first_id, continued = openings[file.id]
        if (continues := before is not None and runs_on(before, file)) != continued:
            connection.execute(
                "UPDATE store.passage SET continues = %s WHERE id = %s", [continues, first_id]
            )
            changed = True
        start += lengths[file.id]
        before = file
    if len(files) > 1:
        renew_keys(connection, last_passages)
    return changed


def renew_keys(connection: Connection, passage_ids: Collection[int]) -> None:
    """The search keys of these passages, and of the earlier ones whose keys run on into them."""
    # The reach counts deleted words too, which have no keys.
    near = load_around(connection, passage_ids, 10 * OVERLAP)
    keys = running_keys(
        [read_words(each.words) for each in near], [each.continues for each in near]
    )
    renewed, asked, reaching = {}, set(passage_ids), 0
    for passage, own in zip(reversed(near), reversed(keys), strict=True):
        if passage.id in asked or reaching > 0:
            renewed[passage.id] = own
        reaching = OVERLAP if passage.id in asked else reaching - len(read_words(passage.words))
        if not passage.continues:
            reaching = 0
    add_terms(connection, list(renewed.values()))
    connection.execute(
        """UPDATE store.passage p SET keys = new.keys FROM unnest(%s::int[], %s::text[]) AS new(id, keys)
           WHERE p.id = new.id AND p.keys <> new.keys""",
        [list(renewed), list(renewed.values())],
    )
