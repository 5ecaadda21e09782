"""Tells a further file of a witness from another version of one that it has."""

from collections.abc import Collection, Sequence
from pathlib import Path

from girsa.corpus.importing.files import IncomingFile, StoredFile
from girsa.corpus.importing.likeness import (
    InkComparer,
    file_with_same_references,
    has_full_references,
)
from girsa.corpus.importing.refusals import RivalFiles, SecondFolderOfPages, WouldReplace
from girsa.db.database import Connection
from girsa.readers import formats


class VersionFinder:
    """Finds the earlier version of each file of one witness."""

    def __init__(
        self,
        connection: Connection,
        may_replace: bool,
        witness_paths: Collection[str],
        all_paths: Collection[str],
    ) -> None:
        """`witness_paths` are the files that come in as parts of this witness.

        `all_paths` are all files of the import, none of which may replace another.
        """
        self._connection = connection
        self._may_replace = may_replace
        self._witness_paths = witness_paths
        self._all_paths = all_paths
        self._ink = InkComparer(connection)

    def earlier_version(
        self, incoming: IncomingFile, stored: Sequence[StoredFile]
    ) -> StoredFile | None:
        """The one of its witness's `stored` files that a file takes the place of, if any."""
        earlier = self._same_file(incoming, stored) or self._replaced_file(incoming, stored)
        if earlier:
            self._ink.forget(earlier.id)
        return earlier

    def _same_file(self, incoming: IncomingFile, stored: Sequence[StoredFile]) -> StoredFile | None:
        """The file at the same path, or else one with the same bytes, which has been moved."""
        path = str(incoming.path)
        for file in stored:
            if file.path == path:
                return file
        for file in stored:
            if file.digest == incoming.fingerprint.content and file.path not in self._all_paths:
                return file
        return None

    def _replaced_file(
        self, incoming: IncomingFile, stored: Sequence[StoredFile]
    ) -> StoredFile | None:
        """A like file from another path, which is replaced only on request."""
        older = [file for file in stored if file.path not in self._witness_paths]
        like = self._like_in_text(incoming, stored, older) or self._like_in_name(incoming, older)
        if like is None:
            if _is_second_folder_of_pages(incoming, older):
                raise SecondFolderOfPages(incoming.siglum)
            return None
        if like.path in self._all_paths:
            raise RivalFiles(incoming.siglum, Path(like.path))
        if not self._may_replace:
            raise WouldReplace(incoming.siglum, Path(like.path))
        return like

    def _like_in_text(
        self, incoming: IncomingFile, stored: Sequence[StoredFile], older: Sequence[StoredFile]
    ) -> StoredFile | None:
        passages = incoming.passages
        comparable = stored
        if has_full_references(passages):
            if like := file_with_same_references(self._connection, older, passages):
                return like
            # Two files that give other references for the same words are a text and its repetition.
            comparable = [file for file in stored if not file.has_full_references]

        from_before = [file for file in comparable if file.path not in self._witness_paths]
        if like := self._ink.file_with_same_ink(from_before, passages):
            return like
        # The user has said that these are parts of one witness, so it takes more to doubt that.
        named_with_it = [file for file in comparable if file.path in self._witness_paths]
        return self._ink.file_with_same_ink(named_with_it, passages, strictly=True)

    def _like_in_name(
        self, incoming: IncomingFile, older: Sequence[StoredFile]
    ) -> StoredFile | None:
        """For a file whose text is like no other: its namesake, or the only one it can replace."""
        says_its_place = has_full_references(incoming.passages)
        says_its_witness = bool(incoming.entry.witness or incoming.document.witness)
        if not (says_its_place and says_its_witness):
            for file in older:
                if Path(file.path).name == incoming.path.name:
                    return file
        if self._may_replace and len(older) == 1 and not says_its_place:
            return older[0]
        return None


def _is_second_folder_of_pages(incoming: IncomingFile, older: Sequence[StoredFile]) -> bool:
    """Pages take their siglum from their folder, and two unrelated folders may have one name."""
    if incoming.format not in formats.PAGES or incoming.entry.witness or not older:
        return False
    return all(Path(file.path).parent != incoming.path.parent for file in older)
