"""Links the passages of one version to the references of its original, book by book."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from girsa import GirsaError
from girsa_analyzers.held_out import FOLDS, fold_of
from girsa_analyzers.versions.likeness import Equivalents, stems_of
from girsa_analyzers.versions.pairing import UNPAIRED, pair_up

_MOST_COMPARISONS = 100_000_000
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


def link(
    version: Sequence[InkedPassage], original: Sequence[InkedPassage]
) -> Iterator[VersionLink]:
    """Both are in the order of their text, and the original has each reference once."""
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
        if len(rows) * len(columns) > _MOST_COMPARISONS:
            raise GirsaError(
                f"{book or 'the work'} has too many passages to link; the limit is 10,000"
            )
        likeness = np.zeros((len(rows), len(columns)), np.float32)
        for fold, taught_by_others in enumerate(equivalents):
            in_fold = np.flatnonzero(folds[rows] == fold)
            stems = version_stems[np.array(rows)[in_fold]]
            likeness[in_fold] = taught_by_others.likeness(stems, original_stems[columns])

        column_of = {index: column for column, index in enumerate(columns)}
        same_column = [column_of.get(index, UNPAIRED) for index in same_reference[rows].tolist()]
        for row, column in enumerate(pair_up(likeness, same_column)):
            if column != UNPAIRED:
                yield VersionLink(
                    rows[row], original[columns[column]].ref, likeness.item(row, column)
                )


def _by_book(passages: Sequence[InkedPassage]) -> dict[str, list[int]]:
    books = defaultdict(list)
    for index, passage in enumerate(passages):
        books[passage.division].append(index)
    return books
