"""Draws a tree as SVG. It is laid out radially, so that no witness looks like its root."""

from collections.abc import Iterator
from importlib.resources import files
from math import cos, degrees, pi, sin
from textwrap import wrap
from typing import NamedTuple

from jinja2 import Template

from girsa_analyzers.stemma.tree import GOOD_SUPPORT, Clade, PhyloTree, SimilarityTree

_SIZE = 900
_MARGIN = 190
"""Room for the sigla, on each side."""
_NOTE_WIDTH = 125


class Branch(NamedTuple):
    """A line from `x1, y1` outward to `x2, y2`."""

    x1: float
    y1: float
    x2: float
    y2: float
    angle: float
    """In degrees, from 0 to 360."""
    siglum: str | None
    """Of the witness at its end, if it is no inner branch."""
    support: int | None


def picture(title: str, tree: SimilarityTree) -> str:
    branches, scale = _layout(tree.tree)
    notes = [line for paragraph in tree.note.splitlines() for line in wrap(paragraph, _NOTE_WIDTH)]
    source = (files("girsa_analyzers.stemma") / "tree.svg").read_text("utf-8")
    template = Template(source, autoescape=True, trim_blocks=True)
    svg = template.render(
        title=title,
        branches=branches,
        scale=scale,
        size=_SIZE,
        notes=notes,
        good_support=GOOD_SUPPORT,
    )
    return str(svg)


def _layout(tree: PhyloTree) -> tuple[list[Branch], float]:
    """The branches, centred in the picture, and its scale in points for a distance of 1."""
    angle_per_witness = 2 * pi / tree.count_terminals()
    branches = list(_spread(tree.root, 0, 0, 0, angle_per_witness))
    xs = [0, *(branch.x2 for branch in branches)]
    ys = [0, *(branch.y2 for branch in branches)]
    extent = max(max(xs) - min(xs), max(ys) - min(ys))
    scale = (_SIZE - 2 * _MARGIN) / (extent or 1)
    root_x = _SIZE / 2 - scale * (max(xs) + min(xs)) / 2
    root_y = _SIZE / 2 - scale * (max(ys) + min(ys)) / 2
    in_picture = [
        branch._replace(
            x1=round(root_x + scale * branch.x1, 1),
            y1=round(root_y + scale * branch.y1, 1),
            x2=round(root_x + scale * branch.x2, 1),
            y2=round(root_y + scale * branch.y2, 1),
        )
        for branch in branches
    ]
    return in_picture, scale


def _spread(
    clade: Clade, x: float, y: float, start_angle: float, angle_per_witness: float
) -> Iterator[Branch]:
    """The branches under a clade at `x, y`. Each witness gets an equal angle."""
    for child in clade.clades:
        wedge = angle_per_witness * child.count_terminals()
        angle = start_angle + wedge / 2
        tip_x = x + child.branch_length * cos(angle)
        tip_y = y + child.branch_length * sin(angle)
        yield Branch(x, y, tip_x, tip_y, degrees(angle), child.name, child.confidence)
        yield from _spread(child, tip_x, tip_y, start_angle, angle_per_witness)
        start_angle += wedge
