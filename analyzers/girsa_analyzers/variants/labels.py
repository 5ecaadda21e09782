"""Labelled pairs: from a scholar's table, from reviews, and from a list of synonyms and antonyms."""

import re
from pathlib import Path

from girsa import Context
from girsa.errors import InputError
from girsa.readers.manifest import table_rows
from girsa.text.letters import unpointed
from girsa_analyzers.variants.classifier import CATEGORIES, LEXICAL, Labelled

_WORD_COLUMN = re.compile(r"(word|var|variant)_?[12ab]|\w+_word")
_RELATIONS = ("synonym", "antonym")


def _name(label: str) -> str:
    return re.sub(r"[\s/-]+", "_", label.lower())


def read_labels(path: Path) -> list[tuple[str, Labelled]]:
    """Each row's `ref`, or else its line, with its pair. A synonym or antonym is a kind of lexical variant."""
    rows = table_rows(path, "category")
    columns = [
        name
        for name in dict.fromkeys(name for _, cells in rows for name in cells)
        if _WORD_COLUMN.fullmatch(name)
    ]
    if len(columns) != 2:
        raise InputError("needs the columns word 1, word 2 and category", path=path)
    labelled = []
    for line, cells in rows:
        category, subcategory = (
            _name(cells.get("category", "")),
            _name(cells.get("subcategory", "")) or None,
        )
        if category in _RELATIONS:
            category, subcategory = LEXICAL, category
        if category not in CATEGORIES:
            choices = ", ".join((*CATEGORIES, *_RELATIONS))
            raise InputError(
                f"the category is {cells.get('category', '')!r}, not one of {choices}", line, path
            )
        first, second = (" ".join(unpointed(cells.get(name, "")).split()) for name in columns)
        labelled.append(
            (cells.get("ref", str(line)), Labelled(first, second, category, subcategory))
        )
    return labelled


def reviewed(context: Context) -> list[tuple[str, Labelled]]:
    rows = context.sql(
        """SELECT ref, counterpart, quoted, value FROM reviews
           WHERE topic = 'variants' AND state IN ('standing', 'outdated') ORDER BY review_id"""
    )
    return [(ref, Labelled(*pair)) for ref, *pair in (row.values() for row in rows)]
