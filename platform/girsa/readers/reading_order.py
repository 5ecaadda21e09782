"""The order in which a page is read, as far as the coordinates of its parts show it.

The coordinates give only rules of the form "this comes before that". Whatever they leave open
stays in the file's order, so a file that breaks none of them is never changed.
"""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

lazy import numpy as np
lazy from numpy.typing import NDArray

from girsa.readers.layout_parts import Box

WORDS_FROM_THE_LEFT = "words that a line lists from left to right are read from the right"

_SHARED_WIDTH = 0.3
"""Two parts are in one column if they share more than this much of the narrower one's width."""
_SHARED_HEIGHT = 0.5
"""They are on one level if they share more than this much of the shorter one's height."""
_MOST_PARTS = 2000
"""Each part is compared with every other, which would take too much memory for more."""


def is_right_to_left(text: str) -> bool:
    """Whether most of its letters are of a script that runs so."""
    balance = 0
    for character, count in Counter(text).items():
        direction = unicodedata.bidirectional(character)
        if character.isalpha():
            balance += count if direction in ("R", "AL") else -count
    return balance > 0


class _Relations:
    """How the parts of a page stand to each other. Each matrix relates its row to its column."""

    def __init__(self, boxes: Sequence[Box | None], right_to_left: bool) -> None:
        # Every comparison with NaN is false, so nothing holds of a part without coordinates.
        edges = np.array([box or (np.nan,) * 4 for box in boxes], dtype=float)
        left, top, right, bottom = edges.T
        across = -(left + right) if right_to_left else left + right
        on_one_level = _overlap(top, bottom, _SHARED_HEIGHT)
        is_higher = np.less.outer(top + bottom, top + bottom)

        self.in_one_column = _overlap(left, right, _SHARED_WIDTH)
        self.is_in_earlier_column = np.less.outer(across, across) & ~self.in_one_column
        self.is_above = self.in_one_column & ~on_one_level & is_higher
        self.is_beside = self.is_in_earlier_column & on_one_level


def order_of_lines(boxes: Sequence[Box | None], right_to_left: bool) -> list[int]:
    """A line comes before those below it, and before those that follow it on its level."""
    if not 1 < len(boxes) <= _MOST_PARTS:
        return list(range(len(boxes)))
    relations = _Relations(boxes, right_to_left)
    return _sorted_by_rules(relations.is_above | relations.is_beside)


def order_of_regions(
    boxes: Sequence[Box | None], are_read: Sequence[bool], right_to_left: bool
) -> list[int]:
    """As for lines, but a whole column comes before the next, down to anything that spans both.

    Regions that nobody reads, such as a commentary that was not transcribed, only help to show
    the columns. Their outlines are seldom checked, and may run over two.
    """
    if not 1 < len(boxes) <= _MOST_PARTS:
        return list(range(len(boxes)))
    relations = _Relations(boxes, right_to_left)
    both_are_read = np.logical_and.outer(are_read, are_read)
    in_one_column = relations.in_one_column
    columns_stand_together = _through(_through(in_one_column, relations.is_beside), in_one_column)
    is_above = relations.is_above & both_are_read
    is_parted_by_a_span = _through(is_above, is_above).T
    by_column = relations.is_in_earlier_column & columns_stand_together & ~is_parted_by_a_span
    return _sorted_by_rules((is_above | relations.is_beside | by_column) & both_are_read)


def _overlap(
    starts: NDArray[np.float64], ends: NDArray[np.float64], share: float
) -> NDArray[np.bool]:
    shared = np.minimum.outer(ends, ends) - np.maximum.outer(starts, starts)
    overlaps: NDArray[np.bool] = shared > share * np.minimum.outer(ends - starts, ends - starts)
    return overlaps


def _through(first: NDArray[np.bool], second: NDArray[np.bool]) -> NDArray[np.bool]:
    """Whether some third part has the first relation to one part, and the second to the other."""
    return first.astype(np.float32) @ second.astype(np.float32) > 0


def _sorted_by_rules(comes_before: NDArray[np.bool]) -> list[int]:
    """Takes each time the first part that waits for no other, or for fewest if rules conflict."""
    waits_for = comes_before.sum(axis=0).astype(float)
    order: list[int] = []
    for _ in comes_before:
        index = int(waits_for.argmin())
        order.append(index)
        waits_for -= comes_before[index]
        waits_for[index] = np.inf
    return order


def order_of_words(texts: Sequence[str], lefts: Sequence[float | None]) -> list[int]:
    """The indexes of a line's words. Some tools list those of any script from left to right."""
    as_listed = list(range(len(texts)))
    places = [left for left in lefts if left is not None]
    if len(places) < len(texts):
        return as_listed
    own_places = [places[index] for index in as_listed if is_right_to_left(texts[index])]
    if len(own_places) <= sum(map(_is_left_to_right, texts)):
        return as_listed
    steps_right = sum(first < second for first, second in pairwise(own_places))
    if steps_right <= (len(own_places) - 1) / 2:
        return as_listed

    order: list[int] = []
    from_the_right = sorted(as_listed, key=lambda index: -places[index])
    for is_foreign, run in groupby(from_the_right, lambda index: _is_left_to_right(texts[index])):
        # Several words of Latin or Greek keep their own direction.
        indexes = list(run)
        order += reversed(indexes) if is_foreign else indexes
    return order


def _is_left_to_right(word: str) -> bool:
    return any(map(str.isalpha, word)) and not is_right_to_left(word)
