"""Pictures of an evaluation's tables."""

import re
from pathlib import Path
from textwrap import fill

import numpy as np
from matplotlib.figure import Figure

from girsa.analysis.analyzer import Report


def draw(report: Report, folder: Path) -> Path:
    """The first column labels the rows, and the others are the numbers."""
    labels, series = [row[0] for row in report.rows], report.columns[1:]
    values = np.array([row[1:] for row in report.rows], float)
    figure = Figure(figsize=(8, 5.5), layout="constrained")
    axes = figure.subplots()
    axes.set_title(fill(report.title, 80), fontsize=10, parse_math=False)
    if report.chart == "matrix":
        axes.imshow(values, cmap="Blues", vmin=0, vmax=1)
        for (row, column), value in np.ndenumerate(values):
            axes.text(
                column,
                row,
                f"{value:.2f}",
                ha="center",
                va="center",
                color="white" if value > 0.5 else "black",
            )
        axes.set_xticks(range(len(series)), series, rotation=30, ha="right", parse_math=False)
        axes.set_yticks(range(len(labels)), labels, parse_math=False)
        axes.set(xlabel="given class", ylabel=report.columns[0])
    else:
        for at, name in enumerate(series):
            if report.chart == "bars":
                axes.bar(
                    np.arange(len(labels)) + 0.8 * (at + 0.5) / len(series) - 0.4,
                    values[:, at],
                    0.8 / len(series),
                    label=name,
                )
                axes.set_xticks(
                    range(len(labels)), labels, rotation=20, ha="right", parse_math=False
                )
            else:
                axes.plot(labels, values[:, at], marker="o", label=name)
                axes.set(xlabel=report.columns[0], ylim=(0, 1))
        axes.legend()
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / ("-".join(re.findall(r"\w+", report.title.lower().partition(":")[0])) + ".png")
    figure.savefig(path, dpi=120)
    return path
