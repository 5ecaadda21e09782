"""Accuracy, calibration and speed of `restore` on masked words. Usage: restore.py [ENCODER [WORDS]]"""

import sys
import time
from collections import defaultdict

import numpy as np
from restore_texts import TESTS, context_without, load

from girsa import Girsa, Prediction
from girsa.analysis.analyzer import configured
from girsa.analysis.context import ready
from girsa.text.letters import fold_finals, skeleton
from girsa_analyzers.restore.trials import trials


def main(encoder: str = "none", words: str = "1000") -> None:
    girsa = Girsa()
    print("| Text | Damage | Top 1 | Top 10 | Exact spelling | Calibration error | Lacunae a second |")
    print("|---|---|---|---|---|---|---|")
    for name, (work, siglum, also_hidden) in TESTS.items():
        context = context_without(girsa, also_hidden, (work, siglum))
        analyzer = ready(configured("restore", {"encoder": encoder}), context)
        for damage, partial in (("whole word", 0), ("part of a word", 1)):
            cases = list(trials(load(girsa, work, siglum), int(words), seed=1, partial=partial))
            list(analyzer.analyze([cases[0].lacuna]))
            start, found = time.perf_counter(), defaultdict(list)
            for result in analyzer.analyze([case.lacuna for case in cases]):
                if isinstance(result, Prediction):
                    found[result.unit.id].append(result)
            speed = len(cases) / (time.perf_counter() - start)
            hits = [[skeleton(p.label) == skeleton(answer) for p in found[lacuna.id]] for lacuna, answer in cases]
            firsts = [(found[lacuna.id][0], answer) for lacuna, answer in cases if found[lacuna.id]]
            exact = np.array([fold_finals(first.label) == fold_finals(answer) for first, answer in firsts])
            sure = np.array([first.score for first, _ in firsts])
            error = np.abs(np.bincount((sure * 10).astype(int), sure - exact)).sum() / len(sure)
            top = [100 * np.mean([any(hit[:n]) for hit in hits]) for n in (1, 10)]
            print(
                f"| {name} | {damage} | {top[0]:.1f} | {top[1]:.1f} | {100 * exact.sum() / len(cases):.1f} "
                f"| {error:.3f} | {speed:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
