"""Stores one file's passages. One that is already there keeps its id, and gets a revision if it changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from girsa.corpus import texts, word_rows
from girsa.corpus.recutting import Inked, digest, recut
from girsa.corpus.terms import OVERLAP, add_terms, running_keys
from girsa.db.bulk import copy_rows, copy_text, new_ids
from girsa.db.database import Connection
from girsa.readers.document import Passage
from girsa.text.references import Reference, follows
from girsa.text.word import Word, is_damaged
from girsa.text.writing import essence

_BLOCK = 200


class Overruled(Exception):
    """Its argument names the corrections that a file would undo."""


class Source(NamedTuple):
    id: int
    witness_id: int
    format: str
    convention: str | None
    referenced: bool
    discard_corrections: bool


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
    """This and the digest are of the last import."""
    ordinal: int | None
    style_class: str | None
    author: str | None
    """Of the present text, if that is a correction."""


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


def _drafts(passages: Sequence[Placed]) -> Iterator[_Draft]:
    before = None
    for placed in passages:
        cells, ink = zip(*map(word_rows.encode, placed.passage.words), strict=True)
        yield _Draft(
            placed,
            cells,
            ink,
            digest("\n".join((placed.passage.source, *cells))),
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
        """SELECT p.id, p.ref, p.revision, replace(r.digest::text, '-', ''), r.source, p.ordinal, p.style_class,
                  (SELECT author FROM store.revision WHERE passage_id = p.id AND number = p.revision)
           FROM store.passage p, LATERAL (
               SELECT * FROM store.revision WHERE passage_id = p.id AND author IS NULL ORDER BY number DESC LIMIT 1) r
           WHERE p.source_id = %s ORDER BY p.ordinal, p.id""",
        [source.id],
    )
    stored = [_Stored(*row) for row in rows]
    drafts = list(_drafts(passages))
    matches = _matches(drafts, stored, source.referenced)
    ids = iter(new_ids(connection, "passage", len(drafts) - len(matches)))
    overruled = []
    for at, draft in enumerate(drafts):
        if old := matches.get(at):
            draft.changed = draft.digest != old.digest
            draft.id, draft.revision = old.id, old.revision + draft.changed
            if old.author and _contradicts_correction(connection, draft):
                overruled.append(old)
        else:
            draft.id = next(ids)
    kept = {draft.id for draft in drafts}
    withdrawn = [old for old in stored if old.id not in kept and old.source]
    changed = [draft for draft in drafts if draft.changed]
    if (overruled := overruled + [old for old in withdrawn if old.author]) and not source.discard_corrections:
        raise Overruled([f"{old.ref} by {old.author}" for old in overruled])

    _write_passages(connection, source, drafts, matches, withdrawn)
    revisions = [(d.id, d.revision, d.placed.passage.source, d.digest) for d in changed]
    revisions += [(old.id, old.revision + 1, "", digest("")) for old in withdrawn]
    copy_rows(
        connection,
        "revision",
        "passage_id, number, source, digest, format, convention",
        ((*row, source.format, source.convention) for row in revisions),
    )
    _replace_words(connection, changed, [d.id for d in changed if d.revision > 1] + [old.id for old in withdrawn])
    recut(
        connection, source.id, [Inked(d.id, d.revision, d.ink, d.continues, d.placed.reference.locator) for d in drafts]
    )
    moved = [
        at
        for at, old in matches.items()
        if not drafts[at].changed and (old.ordinal, old.style_class) != (at + 1, drafts[at].placed.style_class)
    ]
    return len(revisions) or len(moved)


def _replace_words(connection: Connection, drafts: list[_Draft], outdated: list[int]) -> None:
    for table in ("word", "lacuna") if outdated else ():
        connection.execute(f"DELETE FROM store.{table} WHERE passage_id = ANY(%s)", [outdated])
    copy_text(connection, "word", f"passage_id, position, {word_rows.COLUMNS}", _word_blocks(drafts))
    copy_rows(connection, "lacuna", "passage_id, position, surviving, extent, proposal", _lacunae(drafts))


def _read(words: Sequence[Word]) -> list[str]:
    return [word.letters for word in words if not (word.deleted or word.surplus)]


def _contradicts_correction(connection: Connection, draft: _Draft) -> bool:
    """Where the file's own text of a corrected passage is as it was, the draft takes the corrected words."""
    words = texts.load_passage(connection, draft.id).words
    if draft.changed:
        return essence(words) != essence(draft.placed.passage.words)
    draft.placed = draft.placed._replace(passage=draft.placed.passage._replace(words=words))
    draft.ink = [word_rows.encode(word)[1] for word in words]
    return False


def _write_passages(
    connection: Connection, source: Source, drafts: list[_Draft], matches: dict[int, _Stored], withdrawn: list[_Stored]
) -> None:
    columns = "ordinal, division, ref, continues, revision, style_class, word_count, ink, keys"
    keys = running_keys([_read(draft.placed.passage.words) for draft in drafts], [draft.continues for draft in drafts])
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


def revise_passage(
    connection: Connection, passage: texts.Passage, words: list[Word], revision: tuple[str, str, str, str | None]
) -> None:
    """Gives one passage new words. `revision` is their source text, its convention, the author and a note."""
    source_id, ordinal = connection.execute(
        "SELECT source_id, ordinal FROM store.passage WHERE id = %s", [passage.id]
    ).fetchall()[0]
    (draft,) = _drafts([Placed(Passage(passage.ref, revision[0], words), Reference("", ""), None)])
    draft.id, draft.revision = passage.id, passage.revision + 1
    connection.execute(
        """INSERT INTO store.revision (passage_id, number, digest, format, source, convention, author, note)
           VALUES (%s, %s, %s, 'text', %s, %s, %s, %s)""",
        [draft.id, draft.revision, draft.digest, *revision],
    )
    connection.execute(
        "UPDATE store.passage SET (revision, word_count, ink) = (%s, %s, %s) WHERE id = %s",
        [draft.revision, len(words), " ".join(draft.ink), draft.id],
    )
    _replace_words(connection, [draft], [draft.id])
    near = texts.load_passages(
        connection,
        "WHERE source_id = %(source)s AND ordinal BETWEEN %(at)s - %(reach)s AND %(at)s + %(reach)s",
        {"source": source_id, "at": ordinal, "reach": 2 * OVERLAP},
    )
    keys = running_keys([_read(each.words) for each in near], [each.continues for each in near])
    add_terms(connection, keys)
    for each, own in list(zip(near, keys, strict=True))[: [each.id for each in near].index(draft.id) + 1]:
        connection.execute("UPDATE store.passage SET keys = %s WHERE id = %s", [own, each.id])
    rows = connection.execute(
        """SELECT id, revision, ink, continues, ltrim(substr(ref, length(division) + 1)) FROM store.passage
           WHERE source_id = %s AND ordinal IS NOT NULL ORDER BY ordinal""",
        [source_id],
    )
    recut(connection, source_id, [Inked(id, number, ink.split(" "), *rest) for id, number, ink, *rest in rows])
