"""Refits restore's weights.json. Needs the development corpus in the database."""

import json
from pathlib import Path
from random import Random

import numpy as np
import torch
from restore_texts import TESTS, context_without, load

from girsa import Girsa
from girsa.text.letters import fold_finals
from girsa_analyzers.restore.candidates import FEATURES, gather
from girsa_analyzers.restore.question import ask
from girsa_analyzers.restore.ranking import WEIGHTS
from girsa_analyzers.restore.trials import trials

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
    torch.manual_seed(0)
    rows = np.concatenate([features for features, _ in found])
    mean, spread = rows.mean(0), rows.std(0) + 1e-6
    inputs = torch.zeros(len(found), max(len(features) for features, _ in found), FEATURES)
    padding = torch.full(inputs.shape[:2], -1e9)
    for at, (features, _) in enumerate(found):
        inputs[at, : len(features)], padding[at, : len(features)] = (torch.from_numpy((features - mean) / spread), 0)
    answers = torch.tensor([answer for _, answer in found])
    layers = [torch.nn.Linear(FEATURES, 32), torch.nn.Linear(32, 16), torch.nn.Linear(16, 1)]
    network = torch.nn.Sequential(layers[0], torch.nn.ReLU(), layers[1], torch.nn.ReLU(), layers[2])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02)
    epochs, size = 16, 256
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=epochs * -(-len(found) // size))
    for _ in range(epochs):
        for batch in torch.randperm(len(found)).split(size):
            loss = torch.nn.functional.cross_entropy(network(inputs[batch])[..., 0] + padding[batch], answers[batch])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    arrays = [[layer.weight.detach().double().numpy().T, layer.bias.detach().double().numpy()] for layer in layers]
    arrays[0][0] = arrays[0][0] / spread[:, None]
    arrays[0][1] = arrays[0][1] - mean @ arrays[0][0]
    return [[array.round(4).tolist() for array in layer] for layer in arrays]


if __name__ == "__main__":
    about = "Fitted by benchmarks/fit_restore.py on the texts credited in docs/benchmarks.md. Holds none of their text."
    Path(str(WEIGHTS)).write_text(json.dumps({"about": about, "layers": fit(examples(Girsa()))}) + "\n")
