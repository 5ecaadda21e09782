"""Sets a file's passages against those that it had before.

A passage that is already stored keeps its id, and gets a revision if its text has changed. One that
the file now lacks is withdrawn.
"""

from collections import Counter
from collections.abc import Sequence
from unicodedata import category

from girsa.corpus.storing import matching
from girsa.corpus.storing.drafts import (
    Draft,
    PassageRow,
    PlacedPassage,
    SourceFile,
    drafts_of,
    encode_text,
    stored_passages,
)
from girsa.corpus.storing.line_layouts import write_layouts
from girsa.corpus.storing.passage_changes import PassageChanges
from girsa.corpus.storing.passage_rows import write_file
from girsa.corpus.texts import load_passage
from girsa.db.database import Connection
from girsa.readers.formats import PAGES
from girsa.text.carrying import written
from girsa.text.word import Word
from girsa.text.writing import shown_signs

_PUNCTUATION = ("Po", "Pd")
"""Unicode's categories of stops and dashes. Brackets have others, and are marks of the words."""


class NewVersion:
    """What a file would do to the passages that it had before. Nothing is stored until `store`."""

    def __init__(
        self,
        connection: Connection,
        source: SourceFile,
        passages: Sequence[PlacedPassage],
        keep_style_classes: bool,
    ) -> None:
        """With `keep_style_classes`, a passage that is given no class keeps the one that it has."""
        self._connection = connection
        self._source = source
        self._drafts = drafts_of(passages)

        stored = stored_passages(connection, source.id)
        self._stored = stored
        if stored and self._drafts:
            # That depends on the file before this one, and is settled when the files are joined.
            self._drafts[0].continues = stored[0].continues
        for draft, old in _same_passages(self._drafts, stored, source):
            draft.take_place_of(old)
            if keep_style_classes and not draft.style_class:
                draft.style_class = old.style_class

        present = [old for old in stored if not old.is_withdrawn]
        kept_ids = {draft.id for draft in self._drafts if draft.stored}
        self.passages_before = len(present)
        """How many passages the file has had until now."""
        self.withdrawn = [old for old in present if old.id not in kept_ids]
        """The passages that it would withdraw."""
        self.corrections_undone = [old for old in self.withdrawn if old.corrected_by]
        """The corrected passages whose corrections it would undo."""
        for draft in self._drafts:
            if draft.stored and draft.stored.corrected_by:
                self._meet_correction(draft, draft.stored)

    def count_rewritten(self) -> int:
        """How many passages it would replace with unrelated text."""
        count = 0
        for draft in self._drafts:
            old = draft.stored
            if old is None or old.is_withdrawn or not draft.is_changed:
                continue
            if not matching.are_alike(old.imported_source, draft.text.source):
                count += 1
        return count

    def store(self) -> PassageChanges:
        write_file(self._connection, self._source, self._drafts, self.withdrawn)
        write_layouts(self._connection, self._drafts, self._stored)
        return self._changes()

    def _meet_correction(self, draft: Draft, old: PassageRow) -> None:
        """A correction stays as long as the file's own text of the passage is as it was."""
        corrected_words = load_passage(self._connection, old.id).words
        if draft.layout and _has_only_moved(draft, old, corrected_words[0]):
            draft.is_changed = False
            draft.revision = old.revision
        if not draft.is_changed:
            draft.text = encode_text(old.present_source, corrected_words)
        elif not self._has_correction(draft, old, corrected_words):
            self.corrections_undone.append(old)

    def _has_correction(
        self, draft: Draft, old: PassageRow, corrected_words: Sequence[Word]
    ) -> bool:
        """Whether the file's new text says all that the corrector did."""
        if _as_transcribed(draft.text.words) != _as_transcribed(corrected_words):
            return False
        if self._source.format != "text":
            return True  # It was corrected as bare words, without its punctuation.
        imported = _punctuation(old.imported_source)
        corrected = _punctuation(old.present_source)
        offered = _punctuation(draft.text.source)
        edited_signs = [sign for sign in imported | corrected if imported[sign] != corrected[sign]]
        return all(offered[sign] == corrected[sign] for sign in edited_signs)

    def _changes(self) -> PassageChanges:
        changes = PassageChanges(withdrawn=[old.id for old in self.withdrawn])
        for draft in self._drafts:
            old = draft.stored
            if old is None or old.is_withdrawn:
                changes.added.append(draft.id)
            elif draft.is_changed:
                changes.changed.append(draft.id)
                changes.former_ink[draft.id] = old.ink
            elif old.ref != str(draft.reference):
                changes.renumbered.append(draft.id)
            elif _is_rearranged(draft, old):
                changes.rearranged.append(draft.id)
        return changes


def _has_only_moved(draft: Draft, old: PassageRow, old_word: Word) -> bool:
    """Whether a line of a page is as it was, but for its folio and its number."""
    words = [word._replace(folio=old_word.folio, line=old_word.line) for word in draft.text.words]
    as_before = encode_text(draft.text.source, words)
    return not old.is_withdrawn and as_before.digest == old.imported_digest


def _same_passages(
    drafts: Sequence[Draft], stored: Sequence[PassageRow], source: SourceFile
) -> list[tuple[Draft, PassageRow]]:
    """Pairs each draft with the stored passage that it is a version of, if there is one."""
    if not stored:
        return []
    matches: matching.OldIndexes = {}
    # The numbers of a page's lines only count them, and its folio is told from the file's name.
    if not source.referenced or source.format in PAGES:
        matches = matching.match_by_text(
            old_lines=[old.imported_source for old in stored if not old.is_withdrawn],
            withdrawn_lines=[old.imported_source for old in stored if old.is_withdrawn],
            new_lines=[draft.text.source for draft in drafts],
        )
    if source.referenced:
        matches |= _match_others_by_reference(drafts, stored, matches)
    return [(drafts[new_index], stored[old_index]) for new_index, old_index in matches.items()]


def _match_others_by_reference(
    drafts: Sequence[Draft], stored: Sequence[PassageRow], matches: matching.OldIndexes
) -> matching.OldIndexes:
    taken = set(matches.values())
    old_indexes = [index for index in range(len(stored)) if index not in taken]
    new_indexes = [index for index in range(len(drafts)) if index not in matches]
    ranks = matching.match_equal(
        old=[stored[index].ref for index in old_indexes],
        new=[str(drafts[index].reference) for index in new_indexes],
    )
    return {new_indexes[new_rank]: old_indexes[old_rank] for new_rank, old_rank in ranks.items()}


def _is_rearranged(draft: Draft, old: PassageRow) -> bool:
    return (
        draft.ordinal != old.ordinal
        or draft.continues != old.continues
        or draft.style_class != old.style_class
    )


def _as_transcribed(words: Sequence[Word]) -> list[object]:
    """All that a correction can say of words: letters, marks, pointing and the sizes of gaps."""
    transcribed: list[object] = []
    for word in words:
        pointed_signs = [sign.shown for sign in shown_signs(word)]
        transcribed.append((written(word), pointed_signs))
    return transcribed


def _punctuation(source: str) -> Counter[str]:
    return Counter(sign for sign in source if category(sign) in _PUNCTUATION)
