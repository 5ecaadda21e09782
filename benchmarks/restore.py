"""`restore` on the four test texts, and its speed in one process. Usage: restore.py [ENCODER [WORDS]]"""

import sys
import time

import numpy as np

from girsa import Girsa
from girsa.cli.display import print_table

TESTS = [
    ("Mishnah", "S07326", "manuscripts"),
    ("Hebrew Bible", "1QIsaa", "witness"),
    ("Shir HaShirim Rabbah", "Daat Shir Hashirim Rabbah", "work"),
    ("Ben Sira", "A", "work"),
]


def main(encoder: str = "none", words: str = "1500") -> None:
    girsa = Girsa()
    for work, siglum, hide in TESTS:
        if encoder != "none" and hide == "manuscripts":
            continue  # an encoder of this corpus has read the other manuscripts
        options = {"encoder": encoder, "hide": hide, "words": words}
        for title, columns, rows, _ in girsa.evaluate(
            "restore", options, work=work, witness=siglum
        ):
            print(f"\n{work}, {siglum}. {title}")
            print_table(columns, rows)
    seconds = []
    for row in girsa.sql(
        "SELECT ink FROM passages WHERE work = 'Ben Sira' ORDER BY hashint4(passage_id) LIMIT 200"
    ):
        inks, start = [ink for ink in row["ink"].split() if ink.isalpha()], time.perf_counter()
        girsa.restore(" ".join([*inks[:2], "[?]", *inks[3:]]), encoder=encoder)
        seconds.append(time.perf_counter() - start)
    print(
        f"One lacuna: median {1000 * np.median(seconds):.0f} ms, 95% within {1000 * np.quantile(seconds, 0.95):.0f} ms"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
