"""Balances a reader's account against the words that it gave, and sums it up for the report."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from girsa.readers.document import Document
from girsa.text.account import AccountEntry, LetterAccount, NoteKind
from girsa.text.letters import unpointed, visible

UNEXPLAINED = "letters that the reader gave no account of"
_LONGEST_EXAMPLE = 40


@dataclass(frozen=True)
class ImportNote:
    """One kind of thing that an import left out or assumed, with the first place of it."""

    kind: NoteKind
    reason: str
    path: Path
    line: int | None
    example: str
    places: int = 1
    letters: int = 0
    """How many were left out."""
    files: int = 1

    def __str__(self) -> str:
        counts = []
        if self.letters:
            counts.append(_counted(self.letters, "letter"))
        if self.places > self.files:
            counts.append(_counted(self.places, "place"))
        if self.files > 1:
            counts.append(_counted(self.files, "file"))
        statement = f"{self.kind.capitalize()}: {self.reason}"
        if counts:
            statement += f" ({' in '.join(counts)})"

        where = self.path.name if self.line is None else f"{self.path.name}, line {self.line}"
        if self.example:
            where += f": {self.example}"
        return f"{statement}. {'First in' if self.places > 1 else 'In'} {where}"


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def letter_counts(texts: Iterable[str]) -> Counter[str]:
    """How often each letter occurs, in any script and whatever its points or its form."""
    encoded = "".join(texts).encode("utf-32-le", "surrogatepass")
    by_code_point = np.bincount(np.frombuffer(encoded, np.uint32))
    counts = Counter[str]()
    for code_point in np.flatnonzero(by_code_point).tolist():
        for letter in filter(str.isalpha, unpointed(chr(code_point))):
            counts[letter] += by_code_point.item(code_point)
    return counts


def remainder(account: LetterAccount, documents: Sequence[Document]) -> Counter[str]:
    """Each letter of the file less those that are accounted for. All should come to zero."""
    counts = letter_counts(account.content)
    counts.subtract(letter_counts(_accounted_for(account, documents)))
    return counts


def _accounted_for(account: LetterAccount, documents: Sequence[Document]) -> Iterator[str]:
    yield from account.understood
    yield from (entry.text for entry in account.entries if entry.kind == "left out")
    for document in documents:
        for passage in document.passages:
            yield "".join([word.signs for word in passage.words])


def notes_on(path: Path, account: LetterAccount, documents: Sequence[Document]) -> list[ImportNote]:
    """One for each reason in the account, and one more if it leaves letters unexplained."""
    by_reason: dict[tuple[NoteKind, str], list[AccountEntry]] = {}
    for entry in account.entries:
        by_reason.setdefault((entry.kind, entry.reason), []).append(entry)
    notes = [_note_of(path, entries) for entries in by_reason.values()]

    missing = +remainder(account, documents)
    if missing:
        example = _shortened(" ".join(missing))
        notes.append(
            ImportNote("left out", UNEXPLAINED, path, None, example, letters=missing.total())
        )
    return notes


def _note_of(path: Path, entries: list[AccountEntry]) -> ImportNote:
    first = entries[0]
    left_out = letter_counts(entry.text for entry in entries if entry.kind == "left out")
    return ImportNote(
        first.kind,
        first.reason,
        path,
        first.line,
        example=_shortened(first.text),
        places=len(entries),
        letters=left_out.total(),
    )


def _shortened(text: str) -> str:
    text = "".join(filter(str.isprintable, " ".join(visible(text).split())))
    return text if len(text) <= _LONGEST_EXAMPLE else text[:_LONGEST_EXAMPLE] + "…"


def summed(notes: Iterable[ImportNote]) -> list[ImportNote]:
    """The notes of many files, with one for each reason. What was left out comes first."""
    totals: dict[tuple[NoteKind, str], ImportNote] = {}
    for note in notes:
        key = (note.kind, note.reason)
        if earlier := totals.get(key):
            note = replace(
                earlier,
                places=earlier.places + note.places,
                letters=earlier.letters + note.letters,
                files=earlier.files + note.files,
            )
        totals[key] = note
    return sorted(totals.values(), key=lambda note: (note.kind != "left out", -note.letters))
