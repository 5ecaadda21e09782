"""Refits restore's weights.json. Needs the development corpus in the database."""

from pathlib import Path
from random import Random

import numpy as np
import torch
from restore_texts import TESTS, context_without, load

from girsa import Girsa
from girsa.text.letters import fold_finals
from girsa_analyzers import network
from girsa_analyzers.restore.candidates import FEATURES, gather
from girsa_analyzers.restore.question import ask
from girsa_analyzers.restore.ranking import WEIGHTS
from girsa_analyzers.restore.trials import trials
from girsa_training import networks

WITH_PARALLELS = [
    *(("Hebrew Bible", siglum) for siglum in ("4Q82", "4Q22", "4Q23", "4Q30", "11Q1", "4Q70", "SP")),
    *(("Mishnah", siglum) for siglum in ("S08174", "S01520", "S07319", "S08493", "S01715", "S08010")),
    ("Vayikra Rabbah", "Daat Vayikra Rabbah"),
    ("Sifrei Bamidbar", "eRabbinica"),
]
WORKS_REMOVED = ["Eichah Rabbah", "Pirkei DeRabbi Eliezer", "Ruth Rabbah", "Seder Olam Rabbah", "Orchot Tzadikim"]
TESTED = {(work, siglum) for work, siglum, _ in TESTS.values()}
TESTED_WORKS = ("Ben Sira", "Shir HaShirim Rabbah")

# Corpora of several sizes, so that the probabilities hold for a small database too.
CORPORA = [
    (2500, lambda w: True),
    (500, lambda w: w["siglum"] == "Leningrad"),
    (500, lambda w: w["work"] in ("Mishnah", "Tosefta") and w["kind"] == "edition"),
    (250, lambda w: w["siglum"] in ("P00001", "4Q41", "Mur88")),
    (250, lambda w: w["siglum"] in ("S01719", "S04589", "4Q41")),
]


def examples(girsa: Girsa) -> list[tuple[np.ndarray, int]]:
    sources = [load(girsa, *name) for name in WITH_PARALLELS]
    for work in WORKS_REMOVED:
        sources.append(
            load(girsa, work, girsa.sql("SELECT witness FROM witnesses WHERE work = %s", [work])[0]["witness"])
        )
    hidden = {*WITH_PARALLELS, *TESTED}
    random, found = Random(0), []
    for seed, (count, kept) in enumerate(CORPORA):
        index = context_without(
            girsa,
            lambda w, kept=kept: (
                not kept(w) or (w["work"], w["siglum"]) in hidden or w["work"] in (*WORKS_REMOVED, *TESTED_WORKS)
            ),
        ).index
        for witness in sources:
            for lacuna, answer in trials(witness, count * (1 + (witness.work in WORKS_REMOVED)), seed, 0.4, 0.5):
                question = ask(lacuna)
                candidates = gather(index, question._replace(ref="") if random.random() < 0.5 else question)
                words = [fold_finals(index.forms[form]) for form in candidates.forms]
                found.append((candidates.features, [*words, fold_finals(answer)].index(fold_finals(answer))))
    return found


def fit(found: list[tuple[np.ndarray, int]]) -> list:
    rows = np.concatenate([features for features, _ in found])
    mean, spread = rows.mean(0), rows.std(0) + 1e-6
    inputs = torch.zeros(len(found), max(len(features) for features, _ in found), FEATURES)
    padding = torch.full(inputs.shape[:2], -1e9)
    for at, (features, _) in enumerate(found):
        inputs[at, : len(features)], padding[at, : len(features)] = (torch.from_numpy((features - mean) / spread), 0)
    answers = torch.tensor([answer for _, answer in found])

    def loss(score, batch):
        return torch.nn.functional.cross_entropy(score(inputs[batch]) + padding[batch], answers[batch])

    (weight, bias), *rest = networks.train(networks.fresh([FEATURES, 32, 16, 1]), loss, len(found), 16, 0.01, 0.02)
    weight = weight / spread[:, None]
    return [(weight, bias - mean @ weight), *rest]


if __name__ == "__main__":
    about = "Fitted by benchmarks/fit_restore.py on the texts credited in docs/benchmarks.md. Holds none of their text."
    Path(str(WEIGHTS)).write_text(network.dumps(fit(examples(Girsa())), about))
