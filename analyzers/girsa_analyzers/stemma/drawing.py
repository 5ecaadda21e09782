"""Lays a tree out radially, so that no witness looks like its root."""

from collections.abc import Iterator
from importlib.resources import files
from math import cos, degrees, pi, sin
from textwrap import wrap
from typing import Any, NamedTuple

from jinja2 import Template

from girsa_analyzers.stemma.tree import SimilarityTree

SIZE, MARGIN = 900, 190


class Branch(NamedTuple):
    x1: float
    y1: float
    x2: float
    y2: float
    angle: float
    """In degrees, from 0 to 360."""
    siglum: str | None
    support: int | None


def _spread(clade: Any, x: float, y: float, start: float, step: float) -> Iterator[Branch]:
    """Each witness gets an equal angle."""
    for child in clade.clades:
        wedge = step * child.count_terminals()
        angle = start + wedge / 2
        tip = x + child.branch_length * cos(angle), y + child.branch_length * sin(angle)
        yield Branch(x, y, *tip, degrees(angle), child.name, child.confidence)
        yield from _spread(child, *tip, start, step)
        start += wedge


def layout(tree: Any) -> tuple[list[Branch], float]:
    """Branches within the picture, and its scale in points for a distance of 1."""
    branches = list(_spread(tree.root, 0, 0, 0, 2 * pi / tree.count_terminals()))
    xs, ys = [0, *(branch.x2 for branch in branches)], [0, *(branch.y2 for branch in branches)]
    scale = (SIZE - 2 * MARGIN) / (max(max(xs) - min(xs), max(ys) - min(ys)) or 1)
    left, top = (SIZE / 2 - scale * (max(values) + min(values)) / 2 for values in (xs, ys))
    return [
        branch._replace(
            x1=round(left + scale * branch.x1, 1),
            y1=round(top + scale * branch.y1, 1),
            x2=round(left + scale * branch.x2, 1),
            y2=round(top + scale * branch.y2, 1),
        )
        for branch in branches
    ], scale


def picture(title: str, found: SimilarityTree) -> str:
    branches, scale = layout(found.tree)
    notes = [line for note in found.note.splitlines() for line in wrap(note, 125)]
    template = Template(
        (files("girsa_analyzers.stemma") / "tree.svg").read_text("utf-8"),
        autoescape=True,
        trim_blocks=True,
    )
    return str(template.render(title=title, branches=branches, scale=scale, size=SIZE, notes=notes))
