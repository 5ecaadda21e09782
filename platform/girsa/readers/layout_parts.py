"""The parts of a page, as PAGE and ALTO both give them: regions, their lines, and tagged spans."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from girsa.readers.document import LineLayout, Point

_NUMBER = re.compile(r"-?\d{1,9}(?:\.\d+)?")


class TaggedSpan(NamedTuple):
    """Some characters of a line, and what the transcriber has said of them."""

    start: int
    end: int
    mark: int = 0
    """One of the marks of `girsa.text.word`."""
    is_gap: bool = False
    expansion: str | None = None


class TextLine(NamedTuple):
    text: str
    layout: LineLayout
    line_in_file: int | None
    type: str = ""
    spans: Sequence[TaggedSpan] = ()
    is_hyphenated: bool = False
    """Whether the file says, apart from any hyphen in the text, that its last word goes on."""


class Region(NamedTuple):
    type: str
    lines: list[TextLine]


class Page(NamedTuple):
    regions: list[Region]
    is_ordered: bool
    """Whether the file states the order of reading, which the regions and lines are then in."""


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def corners(self) -> tuple[Point, ...]:
        return (
            Point(self.left, self.top),
            Point(self.right, self.top),
            Point(self.right, self.bottom),
            Point(self.left, self.bottom),
        )


def box_around(points: Iterable[Point]) -> Box | None:
    points = list(points)
    if not points:
        return None
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def points_in(written: str | None) -> tuple[Point, ...]:
    """Tools write either `1,2 3,4` or `1 2 3 4`."""
    numbers = list(map(float, _NUMBER.findall(written or "")))
    return tuple(map(Point, numbers[::2], numbers[1::2], strict=False))


def number_in(written: str | None) -> float | None:
    """None for an attribute that is missing, or is no number."""
    try:
        number = float((written or "").replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def mean_confidence(written: Iterable[str | None]) -> float | None:
    confidences = [number for number in map(number_in, written) if number is not None]
    return sum(confidences) / len(confidences) if confidences else None


def web_address(*candidates: str | None) -> str | None:
    """The first of them that is one."""
    for candidate in candidates:
        if candidate and candidate.strip().startswith(("http://", "https://")):
            return candidate.strip()
    return None
