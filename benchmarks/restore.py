"""Measures `restore` on the four test texts, and its speed in one process.

Usage: restore.py [ENCODER [WORDS]]
"""

import sys
import time
from typing import NamedTuple

import numpy as np

from girsa import Girsa
from girsa.cli.display import print_table


class TestedText(NamedTuple):
    work: str
    siglum: str
    hide: str
    """What is hidden from the evidence: the parameter of `girsa evaluate restore`."""


TESTED_TEXTS = [
    TestedText("Mishnah", "S07326", hide="manuscripts"),
    TestedText("Hebrew Bible", "1QIsaa", hide="witness"),
    TestedText("Shir HaShirim Rabbah", "Daat Shir Hashirim Rabbah", hide="work"),
    TestedText("Ben Sira", "A", hide="work"),
]
TIMED_VERSES = """SELECT ink FROM passages WHERE work = 'Ben Sira'
                  ORDER BY hashint4(passage_id) LIMIT 200"""


def print_accuracy(girsa: Girsa, encoder: str, words: str) -> None:
    for text in TESTED_TEXTS:
        if encoder != "none" and text.hide == "manuscripts":
            continue  # An encoder of this corpus has read the other manuscripts.
        parameters = {"encoder": encoder, "hide": text.hide, "words": words}
        for report in girsa.evaluate("restore", parameters, work=text.work, witness=text.siglum):
            print(f"\n{text.work}, {text.siglum}. {report.title}")
            print_table(report.columns, report.rows)


def print_speed(girsa: Girsa, encoder: str) -> None:
    """Restores the third word of each verse, one call at a time."""
    milliseconds = []
    for verse in girsa.sql(TIMED_VERSES):
        words = [ink for ink in verse["ink"].split() if ink.isalpha()]
        damaged = " ".join([*words[:2], "[?]", *words[3:]])
        start = time.perf_counter()
        girsa.restore(damaged, encoder=encoder)
        milliseconds.append(1000 * (time.perf_counter() - start))
    median = np.median(milliseconds)
    slow = np.quantile(milliseconds, 0.95)
    print(f"One lacuna: median {median:.0f} ms, 95% within {slow:.0f} ms")


def main(encoder: str = "none", words: str = "1500") -> None:
    girsa = Girsa()
    print_accuracy(girsa, encoder, words)
    print_speed(girsa, encoder)


if __name__ == "__main__":
    main(*sys.argv[1:])
