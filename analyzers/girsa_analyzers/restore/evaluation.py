"""MsBERT's test and harder ones, on a witness that is hidden from the evidence and from fitting."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from girsa import Context, GirsaError, Lacuna, Prediction, Report, Selection, Witness
from girsa.analysis.context import ready
from girsa.analysis.units import in_context, lacuna_at
from girsa.text.letters import fold_finals
from girsa.text.word import GAP, LOST, is_damaged
from girsa_analyzers.encoder.accuracy import RANKS
from girsa_analyzers.encoder.locating import NONE, witnesses_of
from girsa_analyzers.restore import features
from girsa_analyzers.restore.analyzer import Restore
from girsa_analyzers.restore.parallels import Parallels, find_parallels
from girsa_analyzers.restore.question import as_one_word, ask
from girsa_analyzers.restore.trials import Trial, partly_lost, spots
from girsa_analyzers.restore.words import Evidence, best_first, loosely

PARALLEL, ON_ONE_SIDE = 32.0, 25.0
"""A word has a parallel if some place matches its context by this many nats, which takes about six words, or if
another witness has its reference."""

_COLUMNS = ["cases", "top 1", "top 3", "top 10", "exact spelling", "calibration error"]
_SOURCES = {
    "other witnesses": features.IN_WITNESS,
    "quoted verses": features.IN_VERSE,
    "parallels in other works": features.IN_PARALLEL,
    "the text around it": features.ECHO,
}

Ranked = list[tuple[str, float | None]]
"""Candidates, best first, each with its probability if the source gives one."""


def _figures(answers: Sequence[str], found: Sequence[Ranked]) -> list[Any]:
    def key(text: str) -> list[str]:
        return [*map(loosely, text.split())]

    hits = [
        [key(text) == key(answer) for text, _ in own]
        for answer, own in zip(answers, found, strict=True)
    ]
    exact = [
        bool(own) and fold_finals(own[0][0]) == fold_finals(answer)
        for answer, own in zip(answers, found, strict=True)
    ]
    firsts = np.array(
        [
            (own[0][1], hit[0])
            for own, hit in zip(found, hits, strict=True)
            if own and own[0][1] is not None
        ]
    )
    error = None
    if len(firsts):
        gaps = np.bincount((firsts[:, 0] * 10).astype(int).clip(max=9), firsts[:, 0] - firsts[:, 1])
        error = round(float(np.abs(gaps).sum() / len(firsts)), 3)
    shares = [*([any(hit[:n]) for hit in hits] for n in RANKS), exact]
    return [len(answers), *(round(100 * float(np.mean(own)), 1) for own in shares), error]


def _apart(
    name: str, answers: Sequence[str], found: Sequence[Ranked], has: Sequence[bool]
) -> Iterator[list[Any]]:
    for label, wanted in (
        ("all", (False, True)),
        ("with a parallel", (True,)),
        ("without", (False,)),
    ):
        if chosen := [at for at in range(len(answers)) if has[at] in wanted]:
            yield [
                name,
                label,
                *_figures([answers[at] for at in chosen], [found[at] for at in chosen]),
            ]


def _is_matched(places: Parallels, least: float) -> bool:
    return bool(places.same_place.any() or (places.left + places.right).max(initial=0) >= least)


def _has_parallel(analyzer: Restore, lacuna: Lacuna) -> bool:
    """Each side is sought on its own, since the size of the damage may be unknown."""
    setting, corpus = analyzer.settings.of(ask(lacuna))[0], analyzer.settings.index.arrays
    sides = (find_parallels(corpus, setting, (step, step)) for step in (-1, 1))
    return any(_is_matched(own, ON_ONE_SIDE) for own in sides)


def _by(evidence: Evidence, scores: NDArray[Any]) -> Ranked:
    words: dict[str, str] = {}
    for row in np.argsort(-scores[:-1], kind="stable")[
        : np.count_nonzero(scores[:-1] > 0)
    ].tolist():
        words.setdefault(loosely(evidence.words[row]), evidence.words[row])
    return [(word, None) for word in words.values()]


def _whole_words(analyzer: Restore, trials: Sequence[Trial]) -> Report:
    questions, model = [as_one_word(ask(trial.lacuna)) for trial in trials], analyzer.model
    found: dict[str, list[Ranked]] = defaultdict(list)
    answers, has = [], []
    for at, evidence in model.evidence(questions):
        rows, ways = evidence.found.features, {"together": evidence}
        answers.append(trials[at].answer)
        has.append(_is_matched(evidence.found.parallels, PARALLEL))
        if analyzer.has_encoder:
            ways["the corpus, without the encoder"] = evidence._replace(
                words=evidence.words[: len(rows) - 1], joint=None
            )
        for name, own in ways.items():
            found[name].append(
                [
                    (guess.text, guess.probability)
                    for guess in best_first(model.rank(questions[at], own, 10))
                ]
            )
        for name, column in _SOURCES.items():
            found[name].append(
                _by(evidence, rows[:, column] * (1 + 1e-3 * rows[:, features.OWN_SPELLING]))
            )
        found["the language model"].append(_by(evidence, np.exp(rows[:, features.BY_LANGUAGE])))
        found["baseline: a vote of similar contexts"].append(
            _by(evidence, rows[:, features.VOTE_SHARE] + 16)
        )
        if analyzer.has_encoder:
            found["the encoder"].append(
                [(word, None) for word in (evidence.opinion.best if evidence.opinion else ())]
            )
    title = f"Whole words, medial vav and yod ignored. The corpus has a parallel for {np.mean(has):.0%} of them"
    table = [
        row for name, own in found.items() if any(own) for row in _apart(name, answers, own, has)
    ]
    return Report(title, ["evidence", "words", *_COLUMNS], table)


def _real_lacunae(witness: Witness, count: int, random: Random) -> list[Trial]:
    places = [
        (passage.place(at + 1), words, offset + at, word.proposal)
        for passage, words, offset in in_context(witness.passages)
        for at, word in enumerate(passage.words)
        if word.proposal and not is_damaged(word.proposal) and is_damaged(word.ink())
    ]
    chosen = enumerate(random.sample(places, min(count, len(places))))
    return [
        Trial(lacuna_at(id, place, words, at, witness.language), answer)
        for id, (place, words, at, answer) in chosen
    ]


def _harder(analyzer: Restore, witness: Witness, count: int) -> Report:
    random = Random(2)

    def made(
        sizes: Sequence[int], inks: Callable[[list[str]], list[str]], sized: bool = False
    ) -> list[Trial]:
        return [
            spot.replaced(
                id,
                inks(spot.inks),
                max(round(len(" ".join(spot.inks)) * random.gauss(1, 0.15)), 1) if sized else None,
            )
            for id, spot in enumerate(spots(witness, count, random, sizes))
        ]

    def torn(inks: list[str]) -> list[str]:
        return [inks[0][: len(inks[0]) // 2] + GAP + inks[-1][-(len(inks[-1]) // 2) :]]

    tasks = {
        "part of a word": made([1], lambda inks: [partly_lost(inks[0], random)]),
        "2-5 words, their number given": made([2, 3, 4, 5], lambda inks: [LOST] * len(inks)),
        "1-5 words, in a gap of unknown length": made([1, 2, 3, 4, 5], lambda inks: [GAP]),
        "1-5 words, their letters estimated": made([1, 2, 3, 4, 5], lambda inks: [GAP], sized=True),
        "across a word boundary": made([2], torn),
        "real lacunae, against the editor": _real_lacunae(witness, count, random),
    }
    table = []
    for name, trials in tasks.items():
        found: list[Ranked] = [[] for _ in trials]
        for result in analyzer.analyze([trial.lacuna for trial in trials]):
            if isinstance(result, Prediction) and "number given" not in name:
                found[result.unit.id].append((result.label, result.score))
            elif isinstance(result, Prediction) and (together := result.details.get("together")):
                found[result.unit.id].append((together["text"], together["probability"]))
        has = [_has_parallel(analyzer, trial.lacuna) for trial in trials]
        for row in _apart(name, [trial.answer for trial in trials], found, has):
            table.append([*row[:4], None, None, *row[6:]] if "number given" in name else row)
    return Report(
        "Harder damage. Of several words, all must be right", ["damage", "words", *_COLUMNS], table
    )


def evaluate(analyzer: Restore, context: Context, selection: Selection) -> list[Report]:
    tested, options = context.selected(selection), analyzer.evaluation
    if selection.is_everything:
        raise GirsaError("name the witness to test on, with --witness")
    if len(tested) > 1 and selection.witnesses and len({each["work"] for each in tested}) > 1:
        raise GirsaError(
            f"several works have that siglum; add --work: {', '.join(context.works(selection))}"
        )
    witnesses = context.witnesses(selection)
    hidden = tested + [
        each
        for each in context.selected(Selection(works=context.works(selection)))
        if options.hide == "work"
        or (options.hide == "manuscripts" and each["kind"] == "manuscript")
    ]
    seen = (
        witnesses_of(pinned, context, "witnesses")
        if (pinned := analyzer.resolve(context)["encoder"])
        else []
    )
    if leaked := [each["witness"] for each in hidden if [each["work"], each["witness"]] in seen]:
        raise GirsaError(
            f"the encoder was trained on {leaked[0]}; use --set encoder=none, or one that held it out"
        )
    if not pinned:
        analyzer.parameters.encoder = NONE
    ready(analyzer, context.hiding({each["id"] for each in hidden}))
    whole = Witness(
        0,
        "",
        "",
        "",
        witnesses[0].language,
        [passage for each in witnesses for passage in each.passages],
    )
    trials = [
        spot.replaced(id, [LOST]) for id, spot in enumerate(spots(whole, options.words, Random(1)))
    ]
    if not trials:
        raise GirsaError("the selection has no intact word to mask")
    return [_whole_words(analyzer, trials), _harder(analyzer, whole, max(options.words // 3, 10))]
