"""Plants look-alikes in a witness, and counts how many of them proofreading finds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from random import Random

from girsa import Abstention, Prediction, Report, Segment
from girsa.corpus.texts import Place
from girsa.text.letters import fold_finals
from girsa_analyzers.proofread.doubts import look_alikes

TESTED_SEGMENTS = 400
_SHARE_PLANTED = 0.02


def report_on_planted_errors(
    segments: Sequence[Segment],
    proofread: Callable[[Sequence[Segment]], Iterable[Prediction | Abstention]],
) -> Report:
    misread, true_words = _plant_errors(segments)
    flags = [result for result in proofread(misread) if isinstance(result, Prediction)]
    found = 0
    mended = 0
    for flag in flags:
        if flag.place and flag.place in true_words:
            found += 1
            if fold_finals(flag.label) == true_words[flag.place]:
                mended += 1
    figures = {
        "words": sum(len(segment.words) for segment in segments),
        "planted": len(true_words),
        "flagged": len(flags),
        "precision": _share(found, len(flags)),
        "recall": _share(found, len(true_words)),
        "rightly mended": _share(mended, found),
    }
    title = (
        f"Look-alikes planted in {_SHARE_PLANTED:.0%} of the words. "
        "A flag on any other word counts as wrong, though it may be right"
    )
    return Report(title, list(figures), [list(figures.values())])


def _plant_errors(segments: Sequence[Segment]) -> tuple[list[Segment], dict[Place, str]]:
    """The segments with some words misread, and what those words were."""
    random = Random(0)
    misread = []
    true_words = {}
    for segment in segments:
        words = list(segment.words)
        for position, word in enumerate(segment.words):
            ink = word.ink()
            others = look_alikes(ink) if ink.isalpha() else []
            if others and random.random() < _SHARE_PLANTED:
                true_words[segment.places[position]] = fold_finals(ink)
                words[position] = word._replace(signs=random.choice(others), marks=())
        misread.append(replace(segment, words=words))
    return misread, true_words


def _share(part: int, whole: int) -> float:
    return round(part / max(whole, 1), 3)
