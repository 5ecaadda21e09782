"""Finds the passages of a work's versions that belong beside some passages of its original."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import StatisticsError, correlation
from typing import NamedTuple

from girsa import Connection, rows
from girsa_analyzers.held_out import chapter_of

_FEWEST_TO_COMPARE = 4
_SURE_CORRELATION = 0.7
_LEAST_CORRELATION = 0.3

_LINKED = """
    SELECT passage_id, original_ref FROM version_links
    WHERE (work, witness) = (%s, %s) AND original_ref = ANY(%s) ORDER BY passage_id
"""
_BOOK_IS_LINKED = """
    SELECT FROM version_links WHERE (work, witness) = (%s, %s) AND starts_with(ref, %s) LIMIT 1
"""
# The original's passages are those of the witness that has most letters at each reference.
_LENGTHS_IN_CHAPTER = """
    SELECT CASE WHEN is_version THEN witness END AS version, ref,
           max(length(ink)) AS letters, array_agg(passage_id ORDER BY passage_id) AS passage_ids
    FROM passages JOIN witnesses USING (work, witness)
    WHERE work = %s AND division = %s AND (split_part(ref, ':', 1) = %s OR ref NOT LIKE '%%:%%')
    GROUP BY 1, 2
"""


class Chapter(NamedTuple):
    work: str
    division: str
    refs: list[str]
    """Those of its references that are wanted."""


class Translation(NamedTuple):
    original_ref: str
    passage_id: int
    """That of the version's passage."""
    is_linked: bool
    """False if only its reference speaks for it."""


def versions_of(db: Connection, work: str) -> list[str]:
    query = "SELECT witness FROM witnesses WHERE work = %s AND is_version ORDER BY witness"
    return [row["witness"] for row in rows(db, query, [work])]


def is_linked(db: Connection, version: str, chapter: Chapter) -> bool:
    return bool(rows(db, _BOOK_IS_LINKED, [chapter.work, version, chapter.division]))


def translations(db: Connection, versions: Sequence[str], chapter: Chapter) -> list[Translation]:
    """By the links of each version that has any in the book, and otherwise by reference."""
    found = []
    unlinked = []
    for version in versions:
        if is_linked(db, version, chapter):
            linked = rows(db, _LINKED, [chapter.work, version, chapter.refs])
            found += [Translation(**row, is_linked=True) for row in linked]
        else:
            unlinked.append(version)
    if unlinked:
        found += _by_reference(db, unlinked, chapter)
    return found


def _by_reference(db: Connection, versions: Sequence[str], chapter: Chapter) -> list[Translation]:
    letters: dict[str | None, dict[str, int]] = defaultdict(dict)
    passage_ids = {}
    name = chapter_of(chapter.refs[0])
    for row in rows(db, _LENGTHS_IN_CHAPTER, [chapter.work, chapter.division, name]):
        letters[row["version"]][row["ref"]] = row["letters"]
        passage_ids[row["version"], row["ref"]] = row["passage_ids"]
    return [
        Translation(ref, passage_id, is_linked=False)
        for version in versions
        if _is_numbered_alike(letters[version], letters[None])
        for ref in chapter.refs
        for passage_id in passage_ids.get((version, ref), ())
    ]


def _is_numbered_alike(version: dict[str, int], original: dict[str, int]) -> bool:
    """Whether a chapter's long and short verses are at the same references in both."""
    shared = sorted(version.keys() & original.keys())
    has_same_verses = version.keys() == original.keys()
    if len(shared) < _FEWEST_TO_COMPARE:
        return len(shared) == min(len(version), len(original))
    try:
        agreement = correlation([version[ref] for ref in shared], [original[ref] for ref in shared])
    except StatisticsError:  # All verses are of one length.
        return has_same_verses
    return agreement >= (_LEAST_CORRELATION if has_same_verses else _SURE_CORRELATION)
