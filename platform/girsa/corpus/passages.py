"""Stores one file's passages. One that is already there keeps its id, and gets a revision if it changed."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from girsa.corpus import word_rows
from girsa.corpus.terms import add_terms, running_keys
from girsa.db.bulk import copy_rows, copy_text, new_ids
from girsa.db.database import Connection, column
from girsa.readers.document import Passage
from girsa.text.references import Reference, follows
from girsa.text.segments import cut
from girsa.text.word import is_damaged

_BLOCK = 200


class Source(NamedTuple):
    id: int
    witness_id: int
    format: str
    convention: str | None
    referenced: bool


class Placed(NamedTuple):
    passage: Passage
    reference: Reference
    style_class: str | None


class _Stored(NamedTuple):
    id: int
    ref: str
    revision: int
    digest: str
    source: str
    ordinal: int | None
    style_class: str | None


@dataclass(slots=True)
class _Draft:
    placed: Placed
    cells: Sequence[str]
    ink: Sequence[str]
    digest: str
    continues: bool
    id: int = 0
    revision: int = 1
    changed: bool = True


def _md5(text: str) -> str:
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()


def _drafts(passages: Sequence[Placed]) -> Iterator[_Draft]:
    before = None
    for placed in passages:
        cells, ink = zip(*map(word_rows.encode, placed.passage.words), strict=True)
        digest = _md5("\n".join((placed.passage.source, *cells)))
        yield _Draft(
            placed,
            cells,
            ink,
            digest,
            before is not None and not placed.passage.after_break and follows(before, placed.reference),
        )
        before = placed.reference


def _matches(drafts: list[_Draft], stored: list[_Stored], referenced: bool) -> dict[int, _Stored]:
    """For each draft's index, the stored passage that it is: by reference, or else by a diff of the lines."""
    if referenced:
        waiting: dict[str, list[_Stored]] = {}
        for old in reversed(stored):
            waiting.setdefault(old.ref, []).append(old)
        found = (waiting.get(str(draft.placed.reference)) for draft in drafts)
        return {at: same.pop() for at, same in enumerate(found) if same}
    lines = [draft.placed.passage.source for draft in drafts]
    live = [old for old in stored if old.source]
    matcher = SequenceMatcher(None, [old.source for old in live], lines)
    return {
        at: old
        for _, start, end, new_start, new_end in matcher.get_opcodes()
        for old, at in zip(live[start:end], range(new_start, new_end), strict=False)
    }


def store_passages(connection: Connection, source: Source, passages: Sequence[Placed]) -> int:
    """Returns how many passages were added, changed or withdrawn or, if none was, moved or reclassed."""
    rows = connection.execute(
        """SELECT p.id, p.ref, p.revision, replace(r.digest::text, '-', ''), r.source, p.ordinal, p.style_class
           FROM store.passage p JOIN store.revision r ON r.passage_id = p.id AND r.number = p.revision
           WHERE p.source_id = %s ORDER BY p.ordinal, p.id""",
        [source.id],
    )
    stored = [_Stored(*row) for row in rows]
    drafts = list(_drafts(passages))
    matches = _matches(drafts, stored, source.referenced)
    ids = iter(new_ids(connection, "passage", len(drafts) - len(matches)))
    for at, draft in enumerate(drafts):
        if old := matches.get(at):
            draft.changed = draft.digest != old.digest
            draft.id, draft.revision = old.id, old.revision + draft.changed
        else:
            draft.id = next(ids)
    kept = {draft.id for draft in drafts}
    withdrawn = [old for old in stored if old.id not in kept and old.source]
    changed = [draft for draft in drafts if draft.changed]

    _write_passages(connection, source, drafts, matches, withdrawn)
    if outdated := [draft.id for draft in changed if draft.revision > 1] + [old.id for old in withdrawn]:
        for table in ("word", "lacuna"):
            connection.execute(f"DELETE FROM store.{table} WHERE passage_id = ANY(%s)", [outdated])
    revisions = [(d.id, d.revision, d.placed.passage.source, d.digest) for d in changed]
    revisions += [(old.id, old.revision + 1, "", _md5("")) for old in withdrawn]
    copy_rows(
        connection,
        "revision",
        "passage_id, number, source, digest, format, convention",
        ((*row, source.format, source.convention) for row in revisions),
    )
    copy_text(connection, "word", f"passage_id, position, {word_rows.COLUMNS}", _word_blocks(changed))
    copy_rows(connection, "lacuna", "passage_id, position, surviving, extent, proposal", _lacunae(changed))
    _recut(connection, source, drafts)
    moved = [
        at
        for at, old in matches.items()
        if not drafts[at].changed and (old.ordinal, old.style_class) != (at + 1, drafts[at].placed.style_class)
    ]
    return len(revisions) or len(moved)


def _write_passages(
    connection: Connection, source: Source, drafts: list[_Draft], matches: dict[int, _Stored], withdrawn: list[_Stored]
) -> None:
    columns = "ordinal, division, ref, continues, revision, style_class, word_count, ink, keys"
    letters = [[word.letters for word in d.placed.passage.words if not (word.deleted or word.surplus)] for d in drafts]
    keys = running_keys(letters, [draft.continues for draft in drafts])
    add_terms(connection, keys)

    def row(at: int) -> tuple[object, ...]:
        draft = drafts[at]
        _, reference, style_class = draft.placed
        place = (at + 1, reference.division, str(reference), draft.continues)
        return (*place, draft.revision, style_class, len(draft.ink), " ".join(draft.ink), keys[at], draft.id)

    new = ((*row(at), source.witness_id, source.id) for at in range(len(drafts)) if at not in matches)
    copy_rows(connection, "passage", f"{columns}, id, witness_id, source_id", new)
    if matches:
        connection.cursor().executemany(
            f"UPDATE store.passage SET ({columns}) = (%s, %s, %s, %s, %s, %s, %s, %s, %s) WHERE id = %s",
            map(row, matches),
        )
    if withdrawn:
        connection.execute(
            "UPDATE store.passage SET ordinal = NULL, revision = revision + 1, word_count = 0, ink = '', keys = '' "
            "WHERE id = ANY(%s)",
            [[old.id for old in withdrawn]],
        )


def _word_blocks(drafts: list[_Draft]) -> Iterator[str]:
    for start in range(0, len(drafts), _BLOCK):
        yield "".join(
            [
                f"{draft.id}\t{position}\t{cells}\n"
                for draft in drafts[start : start + _BLOCK]
                for position, cells in enumerate(draft.cells, 1)
            ]
        )


def _lacunae(drafts: list[_Draft]) -> Iterator[tuple[object, ...]]:
    for draft in drafts:
        if is_damaged("".join(draft.ink)):
            for position, (word, ink) in enumerate(zip(draft.placed.passage.words, draft.ink, strict=True), 1):
                if is_damaged(ink):
                    yield draft.id, position, ink, word.extent, word.proposal


def _whole_words(ink: Sequence[str]) -> Sequence[int]:
    if word_rows.ABSENT not in ink and not is_damaged("".join(ink)):
        return range(1, len(ink) + 1)
    return [at for at, token in enumerate(ink, 1) if token != word_rows.ABSENT and not is_damaged(token)]


def _recut(connection: Connection, source: Source, drafts: list[_Draft]) -> None:
    """Replaces the segments whose text changed, and leaves the others with their ids."""
    chapters = [draft.placed.reference.locator.rpartition(":")[0].partition(":")[0] for draft in drafts]
    joinable = [draft.continues and chapters[at] == chapters[at - 1] for at, draft in enumerate(drafts)]
    wanted = {}
    for first, position, last, last_position, words in cut([_whole_words(d.ink) for d in drafts], joinable):
        texts = [(draft.id, draft.revision) for draft in drafts[first : last + 1]]
        row = (drafts[first].id, position, drafts[last].id, last_position, words)
        wanted[_md5(f"{texts}{row}")] = row
    present = set(
        column(connection, "SELECT replace(digest::text, '-', '') FROM store.segment WHERE source_id = %s", [source.id])
    )
    if stale := list(present - wanted.keys()):
        connection.execute(
            "DELETE FROM store.segment WHERE source_id = %s AND digest = ANY(%s::uuid[])", [source.id, stale]
        )
    copy_rows(
        connection,
        "segment",
        "passage_id, position, last_passage_id, last_position, word_count, digest, source_id",
        ((*row, digest, source.id) for digest, row in wanted.items() if digest not in present),
    )
