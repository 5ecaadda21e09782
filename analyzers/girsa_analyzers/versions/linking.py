"""Links the passages of one version to the references of its original, book by book."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa import GirsaError
from girsa_analyzers.held_out import FOLDS, fold_of
from girsa_analyzers.versions.likeness import Equivalents, GradeCounts, Grades, grades_of, stems_of
from girsa_analyzers.versions.pairing import UNPAIRED, pair_up

_CHAPTER_AND_VERSE = re.compile(r"(?P<chapter>\d+):(?P<verse>\d+)")
_MOST_VERSES_SKIPPED = 2
"""Numberings skip a verse or two where nothing is lost."""
_MOST_PASSAGES = 8_000
"""Within one book, each passage of the version is compared with each of the original."""


class InkedPassage(NamedTuple):
    division: str
    ref: str
    ink: str


class VersionLink(NamedTuple):
    passage: int
    """Its index among those of the version."""
    ref: str
    """In the original."""
    likeness: float


class _GradedBook(NamedTuple):
    rows: list[int]
    """The indices of its passages in the version."""
    columns: list[int]
    """Those in the original."""
    same_column: list[int]
    """For each row, the column that has its reference, or `UNPAIRED`."""
    grades: Grades


def link(
    version: Sequence[InkedPassage], original: Sequence[InkedPassage]
) -> Iterator[VersionLink]:
    """Both are in the order of their text, and the original has each reference once."""
    books = list(_graded_books(version, original))
    counts = GradeCounts()
    for book in books:
        rows = [row for row, column in enumerate(book.same_column) if column != UNPAIRED]
        columns = [book.same_column[row] for row in rows]
        counts.add(book.grades, book.grades[rows, columns])
    likeness_by_grade = counts.likeness_by_grade()

    for book in books:
        likeness = likeness_by_grade[book.grades]
        stretches = _stretches([original[index].ref for index in book.columns])
        paired = pair_up(likeness, book.same_column, stretches)
        for row, column in enumerate(paired):
            if 0 < row < len(paired) - 1 and _leave_one_between(paired[row - 1], paired[row + 1]):
                column = paired[row - 1] + 1
            elif column == UNPAIRED:
                continue
            elif likeness[row, column] <= 0 and column != book.same_column[row]:
                continue  # Neither its words, its reference nor both its neighbours speak for it.
            ref = original[book.columns[column]].ref
            yield VersionLink(book.rows[row], ref, likeness.item(row, column))


def _leave_one_between(column_before: int, column_after: int) -> bool:
    return column_before != UNPAIRED and column_after == column_before + 2


def _graded_books(
    version: Sequence[InkedPassage], original: Sequence[InkedPassage]
) -> Iterator[_GradedBook]:
    version_stems = stems_of([passage.ink for passage in version])
    original_stems = stems_of([passage.ink for passage in original])
    index_of_ref = {passage.ref: index for index, passage in enumerate(original)}
    same_reference = np.array([index_of_ref.get(passage.ref, UNPAIRED) for passage in version])

    # A chapter is judged by what other chapters teach, or a wrong pair would vouch for itself.
    folds = np.array([fold_of(passage.ref) for passage in version])
    equivalents = []
    for fold in range(FOLDS):
        taught = np.flatnonzero((folds != fold) & (same_reference != UNPAIRED))
        equivalents.append(
            Equivalents(version_stems[taught], original_stems[same_reference[taught]])
        )

    original_books = _by_book(original)
    for book, rows in _by_book(version).items():
        columns = original_books.get(book)
        if columns is None:
            continue
        if len(rows) * len(columns) > _MOST_PASSAGES**2:
            raise GirsaError(
                f"{book or 'the work'} has too many passages to link; "
                f"the limit is {_MOST_PASSAGES:,} in a book"
            )
        overlap = np.zeros((len(rows), len(columns)), np.float32)
        for fold, taught_by_others in enumerate(equivalents):
            in_fold = np.flatnonzero(folds[rows] == fold)
            stems = version_stems[np.array(rows)[in_fold]]
            overlap[in_fold] = taught_by_others.overlap(stems, original_stems[columns])
        column_of = {index: column for column, index in enumerate(columns)}
        same_column = [column_of.get(index, UNPAIRED) for index in same_reference[rows].tolist()]
        yield _GradedBook(rows, columns, same_column, grades_of(overlap))


def _stretches(refs: Sequence[str]) -> NDArray[np.int_]:
    """A number for each reference, which rises where verses or chapters are missing before it."""
    numbers = [_CHAPTER_AND_VERSE.search(ref) for ref in refs]
    breaks = [False]
    for before, after in pairwise(numbers):
        if not (before and after):
            breaks.append(False)
        elif before["chapter"] == after["chapter"]:
            breaks.append(int(after["verse"]) - int(before["verse"]) > _MOST_VERSES_SKIPPED + 1)
        else:
            is_next_chapter = int(after["chapter"]) == int(before["chapter"]) + 1
            breaks.append(not is_next_chapter or int(after["verse"]) > _MOST_VERSES_SKIPPED + 1)
    return np.cumsum(breaks)


def _by_book(passages: Sequence[InkedPassage]) -> dict[str, list[int]]:
    books = defaultdict(list)
    for index, passage in enumerate(passages):
        books[passage.division].append(index)
    return books
