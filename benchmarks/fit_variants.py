"""Refits the variant classifier's weights.json. Usage: fit_variants.py variant-pairs.tsv

Needs the Leningrad Codex and the Samaritan Pentateuch in the database. Held-out chapters are never used.
It prints F1 by cross-validation over the other chapters, which is what choices are made on.
"""

import sys
from pathlib import Path
from random import Random

import numpy as np
from sklearn.metrics import f1_score

from girsa import Context, Girsa
from girsa_analyzers.held_out import FOLDS, fold_of
from girsa_analyzers.morphology.annotated import annotated_words, records
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.networks import dense as network
from girsa_analyzers.networks import fitting as networks
from girsa_analyzers.variants.classifier import LEXICAL, MORPHOLOGICAL, WEIGHTS, Labelled
from girsa_analyzers.variants.evaluation import distinct
from girsa_analyzers.variants.features import features
from girsa_analyzers.variants.labels import read_labels
from girsa_analyzers.variants.synthetic import Synthesis
from girsa_analyzers.variants.training import fit_pairs


def fit(examples: list[tuple[np.ndarray, list[bool]]]) -> network.Layers:
    rows, lexical = (
        np.concatenate([rows for rows, _ in examples]),
        [label for _, own in examples for label in own],
    )
    return fit_pairs(
        networks.fresh([rows.shape[1], 32, 1]), rows, lexical, epochs=25, rate=0.01, decay=0.15
    )


def main(gold: Path) -> None:
    annotated = [
        word for word in annotated_words(Context(Girsa().database, print)) if fold_of(word.chapter)
    ]
    labelled, random = read_labels(gold), Random(0)
    whole, none = Lexicon(records(annotated)), Lexicon([])
    folds = {}
    for fold in range(1, FOLDS):
        pairs = distinct([row for ref, row in labelled if fold_of(ref) == fold])
        others = [word for word in annotated if fold_of(word.chapter) != fold]
        # Lexicons that know the pairs' own chapters, other chapters, very little, and nothing.
        lexicons = [
            Lexicon(records(others)),
            none,
            whole,
            Lexicon(records(random.sample(others, 3000))),
        ]
        words = [word.word for word in random.sample(others, 5000)]
        synthesis = Synthesis(words, lexicons[0], [], fold)
        made = synthesis.pairs(MORPHOLOGICAL, 1600) + synthesis.pairs(LEXICAL, 40)
        made += [Labelled(*random.sample(words, 2), LEXICAL) for _ in range(150)]
        folds[fold] = [
            (
                features([row[:2] for row in rows], lexicon),
                [row.category == LEXICAL for row in rows],
            )
            for rows in (pairs, made)
            for lexicon in lexicons
        ]
    found = {"with lexicon": ([], []), "without": ([], [])}
    for fold, own in folds.items():
        layers = fit(
            [example for other, examples in folds.items() if other != fold for example in examples]
        )
        for (truth, answers), (rows, lexical) in zip(found.values(), own, strict=False):
            truth += lexical
            answers += (network.scores(layers, rows) > 0).tolist()
    print({name: round(f1_score(*pair), 3) for name, pair in found.items()})
    about = "Fitted by benchmarks/fit_variants.py on the data credited in docs/benchmarks.md. Holds none of its text."
    Path(str(WEIGHTS)).write_text(
        network.dumps(fit([e for examples in folds.values() for e in examples]), about)
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
