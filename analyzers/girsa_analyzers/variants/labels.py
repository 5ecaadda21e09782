"""Labelled pairs from a scholar's tables and from reviews, and which of them are held out."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from girsa import Context
from girsa.errors import InputError
from girsa.readers.manifest import table_rows
from girsa.text.letters import unpointed
from girsa_analyzers.held_out import is_held_out
from girsa_analyzers.variants.pairs import CATEGORIES, LEXICAL, RELATIONS, LabelledPair, distinct

_WORD_COLUMN = re.compile(r"(word|var|variant)_?[12ab]|\w+_word")
_REVIEWED_PAIRS = """
    SELECT ref, counterpart, quoted, value FROM reviews
    WHERE topic = 'variants' AND state IN ('standing', 'outdated')
    ORDER BY review_id
"""


class PairAtRef(NamedTuple):
    ref: str
    """Decides whether the pair is held out. In a table without references, it is the line."""
    pair: LabelledPair


class PairSplit(NamedTuple):
    """Distinct pairs. One that occurs in both kinds of chapter is in both lists."""

    training: list[LabelledPair]
    held_out: list[LabelledPair]

    @property
    def unseen(self) -> list[LabelledPair]:
        """The held-out pairs that occur in no other chapter."""
        training_keys = {pair.key for pair in self.training}
        return [pair for pair in self.held_out if pair.key not in training_keys]


def split_by_chapter(labels: Sequence[PairAtRef]) -> PairSplit:
    return PairSplit(
        training=distinct(pair for ref, pair in labels if not is_held_out(ref)),
        held_out=distinct(pair for ref, pair in labels if is_held_out(ref)),
    )


def reviewed(context: Context) -> list[PairAtRef]:
    """The pairs that scholars have reviewed, the oldest first."""
    return [
        PairAtRef(row["ref"], LabelledPair(row["counterpart"], row["quoted"], row["value"]))
        for row in context.sql(_REVIEWED_PAIRS)
    ]


def read_tables(paths: Iterable[Path]) -> list[PairAtRef]:
    return [label for path in paths for label in read_labels(path)]


def read_labels(path: Path) -> list[PairAtRef]:
    """Reads a table with two columns of words, `category`, and perhaps `subcategory` and `ref`."""
    rows = table_rows(path, "category")
    columns = dict.fromkeys(column for _, cells in rows for column in cells)
    word_columns = [column for column in columns if _WORD_COLUMN.fullmatch(column)]
    if len(word_columns) != 2:
        raise InputError("needs the columns word 1, word 2 and category", path=path)

    labels = []
    for line, cells in rows:
        pair = _labelled_pair(cells, word_columns)
        if pair.category not in CATEGORIES:
            written = cells.get("category", "")
            choices = ", ".join((*CATEGORIES, *RELATIONS))
            raise InputError(f"the category is {written!r}, not one of {choices}", line, path)
        labels.append(PairAtRef(cells.get("ref", str(line)), pair))
    return labels


def _labelled_pair(cells: Mapping[str, str], word_columns: Sequence[str]) -> LabelledPair:
    first, second = (_reading(cells.get(column, "")) for column in word_columns)
    category = _label_name(cells.get("category", ""))
    if category in RELATIONS:
        return LabelledPair(first, second, LEXICAL, subcategory=category)
    subcategory = _label_name(cells.get("subcategory", ""))
    return LabelledPair(first, second, category, subcategory or None)


def _reading(cell: str) -> str:
    return " ".join(unpointed(cell).split())


def _label_name(cell: str) -> str:
    """Turns a label such as "Plus/Minus" into plus_minus."""
    return re.sub(r"[\s/-]+", "_", cell.lower())
