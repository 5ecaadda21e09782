"""Refits restore's two networks. Needs the development corpus in the database. Usage: fit_restore.py [CACHE]

The texts that benchmarks/restore.py tests on are neither fitted on nor in the evidence.
"""

import pickle
import sys
from collections import defaultdict
from pathlib import Path
from random import Random

import numpy as np
import torch

from girsa import Context, Girsa, Selection
from girsa.text.letters import fold_finals, skeleton
from girsa.text.word import GAP, LOST
from girsa_analyzers.networks import dense as network
from girsa_analyzers.networks import fitting as networks
from girsa_analyzers.restore.candidates import Gatherer
from girsa_analyzers.restore.parallels import find_parallels
from girsa_analyzers.restore.phrases import gather_phrases
from girsa_analyzers.restore.question import NOWHERE, as_one_word, ask
from girsa_analyzers.restore.ranking import FOLDER
from girsa_analyzers.restore.setting import Surroundings
from girsa_analyzers.restore.trials import partly_lost, spots, wear

BIBLE = "Hebrew Bible"
WITH_PARALLELS = [
    *(
        (BIBLE, siglum)
        for siglum in (
            "4Q82",
            "4Q22",
            "4Q41",
            "4Q78",
            "4Q111",
            "4Q129",
            "4Q137",
            "4Q138",
            "Mur88",
            "SP",
        )
    ),
    *(("Mishnah", siglum) for siglum in ("S08174", "S01520", "S07319", "S08493", "S08010")),
    ("Vayikra Rabbah", "Daat Vayikra Rabbah"),
    ("Sifrei Bamidbar", "eRabbinica"),
]
WORKS_REMOVED = [
    *(
        "Eichah Rabbah",
        "Pirkei DeRabbi Eliezer",
        "Ruth Rabbah",
        "Seder Olam Rabbah",
        "Orchot Tzadikim",
    ),
    *("Esther Rabbah", "Kohelet Rabbah", "Devarim Rabbah"),
]
FULLY_SPELLED = ("4Q41", "4Q78", "4Q111", "4Q129", "4Q137", "4Q138")
POETRY = ("Proverbs", "Job", "Psalms")
TESTED = [("Mishnah", "S07326"), (BIBLE, "1QIsaa")]
TESTED_WORKS = ["Ben Sira", "Shir HaShirim Rabbah"]

# Corpora of several sizes, so that the probabilities hold for a small database too.
CORPORA = [
    (2000, lambda w: True),
    (300, lambda w: w["witness"] == "Leningrad"),
    (300, lambda w: w["work"] in ("Mishnah", "Tosefta") and w["kind"] == "edition"),
    (150, lambda w: w["witness"] in ("P00001", "4Q30", "4Q23")),
    (150, lambda w: w["witness"] in ("S01719", "S04589", "4Q37")),
    (80, lambda w: w["witness"] == "S05134"),
    (80, lambda w: w["witness"] in ("S04636", "S06241")),
]


def shortened(question, random):
    """As typed text would be: without a reference, and with less context."""
    if random.random() < 0.5:
        return question
    reach = random.choice([4, 8, 15, 30, 60, 150])
    return question._replace(
        before=question.before[:reach], after=question.after[:reach], place=NOWHERE
    )


def word_example(gather, spot, random, hidden=None):
    settings, answer = gather.settings, spot.inks[0]
    lacuna, _ = spot.replaced(
        0, [partly_lost(answer, random) if random.random() < 0.25 * (not hidden) else LOST]
    )
    if random.random() < 0.3:
        wear(lacuna, random)
    found = gather(shortened(as_one_word(ask(lacuna)), random)._replace(hidden=hidden))
    *words, answer = (
        settings.spelling(word).plain
        for word in (*(settings.index.forms[f] for f in found.forms), answer)
    )
    loose, exact = (
        np.array([key(word) == key(answer) for word in words], bool)
        for key in (skeleton, fold_finals)
    )
    return (
        found.features.astype(np.float16),
        np.append(loose, not loose.any()),
        np.append(exact if exact.any() else loose, not loose.any()),
    )


def has_parallel(settings, question):
    parallels = find_parallels(settings.index.arrays, settings.of(question)[0], (-1, 1))
    return (parallels.left + parallels.right).max(initial=0) >= 28


def phrase_example(settings, spot, random):
    text, shape = " ".join(spot.inks), random.random()
    start, end = (
        random.randrange(min(3, len(spot.inks[at]) // 2 + 1)) * (shape < 0.35) for at in (0, -1)
    )
    extent = max(round((len(text) - start - end) * random.gauss(1, 0.13) + random.gauss(0, 0.5)), 1)
    lacuna, _ = spot.replaced(
        0, [text[:start] + GAP + text[len(text) - end :]], extent if random.random() < 0.4 else None
    )
    if random.random() < 0.2:
        wear(lacuna, random)
    found = gather_phrases(settings, shortened(ask(lacuna), random))

    def key(words):
        return [settings.index.skeleton(settings.spelling(word).plain) for word in words]

    right = [
        key(settings.index.text(own[0].first, own[0].last + 1).split()) == key(spot.inks)
        for own in found.spans
    ]
    return found.features, *[np.array([*right, not any(right)])] * 2


def examples(girsa):
    whole, random, found = Context(girsa.database, print), Random(0), {"words": [], "phrases": []}
    everything = whole.selected(Selection())
    removed = {w["work"]: w["witness"] for w in everything if w["work"] in WORKS_REMOVED}
    sources = [
        whole.witnesses(Selection(works=[w], witnesses=[s]))[0]
        for w, s in (*WITH_PARALLELS, *removed.items())
    ]
    for number, (count, kept) in enumerate(CORPORA):
        without = {
            w["id"]
            for w in everything
            if not kept(w)
            or (w["work"], w["witness"]) in WITH_PARALLELS + TESTED
            or w["work"] in WORKS_REMOVED + TESTED_WORKS
            or w["work"].endswith(POETRY)
        }
        gather = Gatherer(settings := Surroundings(Context(girsa.database, print, without).index))
        for witness in sources:
            name, own = f"{number} {witness.work}", count * (2 if witness.work in removed else 1)
            # Short scrolls in the Qumran spelling are gone through several times.
            for _ in range(4 if witness.siglum in FULLY_SPELLED and not number else 1):
                for spot in spots(
                    witness,
                    own * 2 // 3 if witness.work == "Mishnah" else own,
                    random,
                    acronyms=True,
                ):
                    found["words"].append((name, *word_example(gather, spot, random)))
            for spot in spots(witness, count // 4, random, (1, 1, 2, 2, 2, 3, 3, 4, 5, 6, 8, 12)):
                found["phrases"].append((name, *phrase_example(settings, spot, random)))
        if (
            number < 2
        ):  # Poetry without a parallel: the Bible's own, with the book around it hidden.
            (poetry,) = whole.witnesses(Selection(works=POETRY, witnesses=["Leningrad"]))
            for spot in spots(poetry, (22_000, 4000)[number], random):
                token = settings.index.token_at(spot.place)
                hidden = token - 6000, token + 6000
                if not has_parallel(
                    settings, ask(spot.replaced(0, [LOST]).lacuna)._replace(hidden=hidden)
                ):
                    found["words"].append(
                        (f"{number} poetry", *word_example(gather, spot, random, hidden))
                    )
    return found


def fit(found, sizes, epochs):
    """A twelfth of the examples is kept back, to show how the network does."""
    names, features, *answers = zip(*found, strict=True)
    sample = np.concatenate(features[::20], dtype=np.float32)
    mean, spread = sample.mean(0), sample.std(0) + 1e-3
    rows = torch.from_numpy(
        np.concatenate([((own - mean) / spread).astype(np.float16) for own in features])
    )
    counts, rights = (
        torch.tensor([*map(len, features)]),
        [torch.from_numpy(np.concatenate(own)) for own in answers],
    )
    starts, training = (
        counts.cumsum(0) - counts,
        torch.tensor([at for at in range(len(found)) if at % 12]),
    )

    def chances(score, batch):
        owners = torch.repeat_interleave(counts[batch])
        own = (
            starts[batch][owners]
            + torch.arange(len(owners))
            - (counts[batch].cumsum(0) - counts[batch])[owners]
        )
        odds = score(rows[own].float()).clamp(-40, 40).exp()
        total, *right = (
            torch.zeros(len(batch)).index_add(0, owners, odds * part)
            for part in (1, *(r[own] for r in rights))
        )
        return [each / total for each in right]

    def loss(score, batch):
        loose, exact = chances(score, training[batch])
        return -(0.6 * loose.log() + 0.4 * exact.log()).mean()

    (weight, bias), *rest = networks.train(
        networks.fresh([rows.shape[1], *sizes, 1]), loss, len(training), epochs, 0.01, 0.05
    )
    layers, hits = (
        [(weight / spread[:, None], bias - mean @ (weight / spread[:, None])), *rest],
        defaultdict(list),
    )
    for at in range(0, len(found), 12):
        right = answers[0][at][:-1][np.argsort(-network.scores(layers, features[at])[:-1])]
        hits[names[at].partition(" ")[0] if names[at][0] != "0" else names[at]].append(
            [right[:n].any() for n in (1, 10, 999)]
        )
    for name, own in hits.items():
        print(f"{name}: top 1, top 10, any: {np.mean(own, 0).round(3)} of {len(own)}", flush=True)
    return layers


if __name__ == "__main__":
    cache = Path(sys.argv[1]) if sys.argv[1:] else None
    found = pickle.loads(cache.read_bytes()) if cache and cache.exists() else examples(Girsa())
    if cache and not cache.exists():
        cache.write_bytes(pickle.dumps(found))
    about = "Fitted by benchmarks/fit_restore.py on the texts credited in docs/benchmarks.md. Holds none of their text."
    for kind, sizes, epochs in (("phrases", [24, 12], 20), ("words", [64, 24], 6)):
        Path(str(FOLDER / f"{kind}.json")).write_text(
            network.dumps(fit(found[kind], sizes, epochs), about)
        )
