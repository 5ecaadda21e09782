"""Stores one file's passages. One that is already there keeps its id, and gets a revision if it changed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from unicodedata import category

from girsa.corpus import texts, word_rows
from girsa.corpus.storing import matching
from girsa.corpus.storing.recutting import Inked, digest, recut
from girsa.corpus.storing.running_text import renew_keys
from girsa.corpus.storing.terms import add_terms, read_words, running_keys
from girsa.db.bulk import copy_rows, copy_text, new_ids
from girsa.db.database import Connection, value
from girsa.readers.document import ReadPassage
from girsa.text.carrying import written
from girsa.text.references import Reference, follows
from girsa.text.word import Word, is_damaged
from girsa.text.writing import shown_signs

_BLOCK = 200


class Source(NamedTuple):
    id: int
    witness_id: int
    format: str
    convention: str | None
    referenced: bool


class Placed(NamedTuple):
    passage: ReadPassage
    reference: Reference
    style_class: str | None


@dataclass
class Changes:
    """The ids of the passages that an import or a correction has touched."""

    added: list[int] = field(default_factory=list)
    changed: list[int] = field(default_factory=list)
    withdrawn: list[int] = field(default_factory=list)
    renumbered: list[int] = field(default_factory=list)
    rearranged: list[int] = field(default_factory=list)
    """They have another place in their file, or another style class."""
    former_ink: list[tuple[int, str]] = field(default_factory=list)
    """Of each that has changed."""

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def include(self, other: "Changes") -> None:
        for kind, ids in vars(other).items():
            getattr(self, kind).extend(ids)


class _Stored(NamedTuple):
    id: int
    ref: str
    revision: int
    ordinal: int | None
    continues: bool
    style_class: str | None
    ink: str
    digest: str
    source: str
    """This and the digest are of the last import that had the passage."""
    author: str | None
    present_source: str
    """This and the author are of the present text, which may be a correction."""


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
            before is not None
            and not placed.passage.after_break
            and follows(before, placed.reference),
        )
        before = placed.reference


def _stored_passages(connection: Connection, source_id: int) -> list[_Stored]:
    """In the order of the file, and then those that are withdrawn."""
    rows = connection.execute(
        """SELECT p.id, p.ref, p.revision, p.ordinal, p.continues, p.style_class, p.ink,
                  replace(imported.digest::text, '-', ''), imported.source, present.author, present.source
           FROM store.passage p
           JOIN store.revision present ON (present.passage_id, present.number) = (p.id, p.revision), LATERAL (
               SELECT * FROM store.revision WHERE passage_id = p.id AND author IS NULL
               ORDER BY source = '', number DESC LIMIT 1) imported
           WHERE p.source_id = %s ORDER BY p.ordinal, p.id""",
        [source_id],
    )
    return [_Stored(*row) for row in rows]


def _matches(drafts: list[_Draft], stored: list[_Stored], referenced: bool) -> dict[int, _Stored]:
    """For each draft's index, the stored passage that it is."""
    if not stored:
        return {}
    if referenced:
        found = matching.by_reference(
            [old.ref for old in stored], [str(draft.placed.reference) for draft in drafts]
        )
    else:
        live = [old.source for old in stored if old.ordinal]
        withdrawn = [old.source for old in stored if not old.ordinal]
        found = matching.by_text(live, withdrawn, [draft.placed.passage.source for draft in drafts])
    return {at: stored[old] for at, old in found.items()}


class NewVersion:
    """What a file would do to the passages that it had before. Nothing is stored until `store`."""

    def __init__(
        self, connection: Connection, source: Source, passages: Sequence[Placed], keep_classes: bool
    ) -> None:
        """With `keep_classes`, a passage that is given no style class keeps the one that it has."""
        self._connection = connection
        self._source = source
        self._drafts = list(_drafts(passages))
        stored = _stored_passages(connection, source.id)
        self._matches = _matches(self._drafts, stored, source.referenced)
        kept = {old.id for old in self._matches.values()}
        self.had = sum(old.ordinal is not None for old in stored)
        self.withdrawn = [old for old in stored if old.ordinal and old.id not in kept]
        self.overruled = [old for old in self.withdrawn if old.author]
        """Corrected passages whose corrections it would undo."""
        if stored and self._drafts:
            self._drafts[0].continues = stored[0].continues  # from the file before it
        for at, old in self._matches.items():
            draft = self._drafts[at]
            draft.changed = draft.digest != old.digest or old.ordinal is None
            draft.id = old.id
            draft.revision = old.revision + 1 if draft.changed else old.revision
            if keep_classes:
                draft.placed = draft.placed._replace(
                    style_class=draft.placed.style_class or old.style_class
                )
            if old.author:
                self._meet_correction(draft, old)

    def _meet_correction(self, draft: _Draft, old: _Stored) -> None:
        """Where the file's own text of a corrected passage is as it was, the correction stays."""
        corrected = texts.load_passage(self._connection, old.id).words
        if not draft.changed:
            draft.placed = draft.placed._replace(
                passage=draft.placed.passage._replace(words=corrected)
            )
            draft.ink = [word_rows.encode(word)[1] for word in corrected]
        elif not self._has_correction(draft.placed.passage, old, corrected):
            self.overruled.append(old)

    def _has_correction(
        self, passage: ReadPassage, old: _Stored, corrected: Sequence[Word]
    ) -> bool:
        if _as_transcribed(passage.words) != _as_transcribed(corrected):
            return False
        if self._source.format != "text":
            return True  # It was corrected as bare words, without its punctuation.
        before, wanted, offered = map(
            _punctuation, (old.source, old.present_source, passage.source)
        )
        return all(
            offered[sign] == wanted[sign]
            for sign in before + wanted
            if before[sign] != wanted[sign]
        )

    def count_rewritten(self) -> int:
        """The passages that it would replace with unrelated text."""
        pairs = [(old, self._drafts[at]) for at, old in self._matches.items() if old.ordinal]
        changed = [
            (old.source, draft.placed.passage.source) for old, draft in pairs if draft.changed
        ]
        return sum(not matching.are_alike(before, after) for before, after in changed)

    def store(self) -> Changes:
        connection, source, drafts = self._connection, self._source, self._drafts
        new = [draft for at, draft in enumerate(drafts) if at not in self._matches]
        for draft, passage_id in zip(new, new_ids(connection, "passage", len(new)), strict=True):
            draft.id = passage_id
        changes = self._changes(new)
        _write_passages(connection, source, drafts, self._matches, self.withdrawn)
        changed = [draft for draft in drafts if draft.changed]
        revisions = [
            (draft.id, draft.revision, draft.placed.passage.source, draft.digest)
            for draft in changed
        ]
        revisions += [(old.id, old.revision + 1, "", digest("")) for old in self.withdrawn]
        copy_rows(
            connection,
            "revision",
            "passage_id, number, source, digest, format, convention",
            ((*row, source.format, source.convention) for row in revisions),
        )
        _replace_words(connection, changed, changes.changed + changes.withdrawn)
        inked = [
            Inked(d.id, d.revision, d.ink, d.continues, d.placed.reference.locator) for d in drafts
        ]
        recut(connection, source.id, inked)
        return changes

    def _changes(self, new: list[_Draft]) -> Changes:
        changes = Changes(
            added=[draft.id for draft in new], withdrawn=[old.id for old in self.withdrawn]
        )
        for at, old in self._matches.items():
            draft = self._drafts[at]
            if old.ordinal is None:
                changes.added.append(old.id)
            elif draft.changed:
                changes.changed.append(old.id)
                changes.former_ink.append((old.id, old.ink))
            elif old.ref != str(draft.placed.reference):
                changes.renumbered.append(old.id)
            elif (old.ordinal, old.continues, old.style_class) != (
                at + 1,
                draft.continues,
                draft.placed.style_class,
            ):
                changes.rearranged.append(old.id)
        return changes


def _as_transcribed(words: Sequence[Word]) -> list[object]:
    """All that a correction can say of words: their letters, marks and pointing, and the size of a gap."""
    return [(written(word), [sign.shown for sign in shown_signs(word)]) for word in words]


def _punctuation(source: str) -> Counter[str]:
    return Counter(sign for sign in source if category(sign) in ("Po", "Pd"))


def _replace_words(connection: Connection, drafts: list[_Draft], outdated: list[int]) -> None:
    for table in ("word", "lacuna") if outdated else ():
        connection.execute(f"DELETE FROM store.{table} WHERE passage_id = ANY(%s)", [outdated])
    copy_text(
        connection, "word", f"passage_id, position, {word_rows.COLUMNS}", _word_blocks(drafts)
    )
    copy_rows(
        connection, "lacuna", "passage_id, position, surviving, extent, proposal", _lacunae(drafts)
    )


def _write_passages(
    connection: Connection,
    source: Source,
    drafts: list[_Draft],
    matches: dict[int, _Stored],
    withdrawn: list[_Stored],
) -> None:
    columns = "ordinal, division, ref, continues, revision, style_class, word_count, ink, keys"
    letters = [read_words(draft.placed.passage.words) for draft in drafts]
    keys = running_keys(letters, [draft.continues for draft in drafts])
    add_terms(connection, keys)

    def row(at: int) -> tuple[object, ...]:
        draft = drafts[at]
        _, reference, style_class = draft.placed
        place = (at + 1, reference.division, str(reference), draft.continues)
        return (
            *place,
            draft.revision,
            style_class,
            len(draft.ink),
            " ".join(draft.ink),
            keys[at],
            draft.id,
        )

    new = (
        (*row(at), source.witness_id, source.id) for at in range(len(drafts)) if at not in matches
    )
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
            for position, (word, ink) in enumerate(
                zip(draft.placed.passage.words, draft.ink, strict=True), 1
            ):
                if is_damaged(ink):
                    yield draft.id, position, ink, word.extent, word.proposal


def revise_passage(
    connection: Connection,
    passage: texts.Passage,
    words: list[Word],
    revision: tuple[str, str, str, str | None],
) -> None:
    """Gives one passage new words. `revision` is their source text, its convention, the author and a note."""
    source_id = value(connection, "SELECT source_id FROM store.passage WHERE id = %s", [passage.id])
    (draft,) = _drafts(
        [Placed(ReadPassage(passage.ref, revision[0], words), Reference("", ""), None)]
    )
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
    renew_keys(connection, [passage.id])
    rows = connection.execute(
        """SELECT id, revision, ink, continues, ltrim(substr(ref, length(division) + 1)) FROM store.passage
           WHERE source_id = %s AND ordinal IS NOT NULL ORDER BY ordinal""",
        [source_id],
    )
    recut(
        connection,
        source_id,
        [Inked(id, number, ink.split(" "), *rest) for id, number, ink, *rest in rows],
    )
