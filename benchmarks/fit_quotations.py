"""Refits quotations' weights.json. Usage: fit_quotations.py quotations.tsv

Needs the Leningrad Codex and the Orayta midrashim in the database. Bereishit Rabbah is never used.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from scipy.special import expit

from girsa import Context, Girsa
from girsa_analyzers.networks import dense as network
from girsa_analyzers.networks import fitting as networks
from girsa_analyzers.quotations.analyzer import FITTED_ON, WEIGHTS, read_gold, witness_with
from girsa_analyzers.quotations.candidates import gather
from girsa_analyzers.reuse.query import RunningText
from girsa_analyzers.reuse.sources import bible_index

_MOST_A_PAIR = 4


def main(path: Path) -> None:
    context, gold = Context(Girsa().database, print), read_gold(path)
    bible, works = bible_index(context, "Leningrad"), {}
    for work in (*FITTED_ON, "Kohelet Rabbah", "Esther Rabbah", "Ruth Rabbah"):
        text = RunningText(witness_with(context, work, {ref for ref, _ in gold[work]}))
        found, pairs = gather(bible, text), {}
        for at in np.argsort(-found.features[:, 5]).tolist():
            pairs.setdefault(
                (text.places[found.firsts[at]].ref, bible.place(found.lows[at]).ref), []
            ).append(at)
        # The gold says that a paragraph quotes a verse, not where: the best of a pair's candidates answers for it.
        bags = found.features[[(own * _MOST_A_PAIR)[:_MOST_A_PAIR] for own in pairs.values()]]
        works[work] = bags, np.array([pair in gold[work] for pair in pairs], np.float32)
    inputs, answers = (
        torch.from_numpy(np.concatenate([works[work][n] for work in FITTED_ON])) for n in range(2)
    )

    def loss(score, batch):
        return torch.nn.functional.binary_cross_entropy_with_logits(
            score(inputs[batch]).amax(1), answers[batch]
        )

    layers = networks.train(
        networks.fresh([inputs.shape[2], 32, 16, 1]), loss, len(inputs), 5, 0.01, 0.03
    )
    about = "Fitted by benchmarks/fit_quotations.py on the data credited in docs/benchmarks.md. Holds none of its text."
    Path(str(WEIGHTS)).write_text(network.dumps(layers, about))
    for work, (bags, cited) in works.items():
        scores = (
            expit(network.scores(layers, bags.reshape(-1, bags.shape[2])))
            .reshape(len(bags), -1)
            .max(1)
        )
        figures = (
            f"{t}: {cited[scores >= t].sum() / len(gold[work]):.3f}/{cited[scores >= t].mean():.3f}"
            for t in (0.1, 0.15, 0.2, 0.3)
        )
        print(work, f"reachable {cited.sum() / len(gold[work]):.3f}; recall/share at", *figures)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
