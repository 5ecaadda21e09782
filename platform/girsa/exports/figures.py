"""Pictures of an evaluation's tables."""

import re
from pathlib import Path
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from girsa.analysis.analyzer import Report

_BARS_WIDTH = 0.8
"""How much of the distance between two labels the bars of one of them take up."""


def draw(report: Report, folder: Path) -> Path:
    """Draws a report as its `chart` says, and returns the path of the picture.

    The first column labels the rows, and each of the others is a series of numbers.
    """
    values = np.array([row[1:] for row in report.rows], float)
    figure = Figure(figsize=(8, 5.5), layout="constrained")
    axes = figure.subplots()
    axes.set_title(fill(report.title, 80), fontsize=10, parse_math=False)
    if report.chart == "matrix":
        _draw_matrix(axes, report, values)
    elif report.chart == "bars":
        _draw_bars(axes, report, values)
    else:
        _draw_lines(axes, report, values)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / _file_name(report.title)
    figure.savefig(path, dpi=120)
    return path


def _draw_matrix(axes: Axes, report: Report, values: NDArray[np.float64]) -> None:
    axes.imshow(values, cmap="Blues", vmin=0, vmax=1)
    for (row, column), share in np.ndenumerate(values):
        colour = "white" if share > 0.5 else "black"
        axes.text(column, row, f"{share:.2f}", ha="center", va="center", color=colour)
    series = report.columns[1:]
    labels = [row[0] for row in report.rows]
    axes.set_xticks(range(len(series)), series, rotation=30, ha="right", parse_math=False)
    axes.set_yticks(range(len(labels)), labels, parse_math=False)
    axes.set(xlabel="given class", ylabel=report.columns[0])


def _draw_bars(axes: Axes, report: Report, values: NDArray[np.float64]) -> None:
    series = report.columns[1:]
    labels = [row[0] for row in report.rows]
    bar_width = _BARS_WIDTH / len(series)
    left_edges = np.arange(len(labels)) - _BARS_WIDTH / 2
    for index, name in enumerate(series):
        centres = left_edges + (index + 0.5) * bar_width
        axes.bar(centres, values[:, index], bar_width, label=name)
    axes.set_xticks(range(len(labels)), labels, rotation=20, ha="right", parse_math=False)
    axes.legend()


def _draw_lines(axes: Axes, report: Report, values: NDArray[np.float64]) -> None:
    labels = [row[0] for row in report.rows]
    for index, name in enumerate(report.columns[1:]):
        axes.plot(labels, values[:, index], marker="o", label=name)
    axes.set(xlabel=report.columns[0], ylim=(0, 1))
    axes.legend()


def _file_name(title: str) -> str:
    """The words of the title before any colon, joined by dashes."""
    heading, _, _ = title.lower().partition(":")
    return "-".join(re.findall(r"\w+", heading)) + ".png"
