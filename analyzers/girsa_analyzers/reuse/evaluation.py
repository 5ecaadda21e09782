"""Measures `reuse` without gold data: beside shuffled text, and on garbled fragments."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from girsa import GirsaError, Report, Segment
from girsa.corpus.index.building import BREAK
from girsa.corpus.index.tokens import CorpusIndex
from girsa.text.letters import ALPHABET, normalise
from girsa_analyzers.reuse.finder import Finder
from girsa_analyzers.reuse.noisy import Placement, placements
from girsa_analyzers.reuse.query import RunningText

SAMPLE_SEGMENTS = 2000

_FRAGMENTS = 300
_FRAGMENT_WORDS = 30
_FEWEST_CORPUS_WORDS = 10 * _FRAGMENT_WORDS
# A place that is this similar to the clean fragment cannot be told from the true one.
_NEAR_COPY = 0.9

_ERROR_RATE = 0.2
_ERRORS = ["replaced"] * 8 + ["dropped", "added"]


class _FragmentOutcome(NamedTuple):
    """What came first when one fragment of the corpus was garbled and placed."""

    very_place: bool
    near_copy: bool
    """Whether it was the very place, or one with nearly the same text."""
    placed_when_shuffled: bool
    """Whether the same words in a random order got any place, which they should not."""


def on_own_text(finder: Finder, segments: Sequence[Segment]) -> list[Report]:
    if not segments:
        raise GirsaError("the selection has no legible text")
    random = Random(0)
    reports = [_coverage_report(finder, segments, random)]
    outcomes = _place_fragments(finder.index, random)
    if outcomes:
        reports.append(_fragment_report(outcomes))
    return reports


def _coverage_report(finder: Finder, segments: Sequence[Segment], random: Random) -> Report:
    """Whatever is found in the shuffled text is found by chance."""
    versions = {"as it is": segments, "shuffled": _shuffled(segments, random)}
    rows = []
    for name, version in versions.items():
        text = RunningText(version)
        spans = finder.find(text).spans
        covered: set[int] = set()
        for span in spans:
            covered.update(range(span.first, span.last + 1))
        rows.append((name, len(spans), round(len(covered) / len(text.inks), 4)))
    columns = ["text", "parallels", "share of words covered"]
    return Report(f"Parallels of {len(segments):,} segments", columns, rows)


def _shuffled(segments: Sequence[Segment], random: Random) -> list[Segment]:
    """The same segments, with all their words dealt out again at random."""
    words = [word for segment in segments for word in segment.words]
    random.shuffle(words)
    shuffled = []
    for segment in segments:
        dealt = [words.pop() for _ in segment.words]
        shuffled.append(replace(segment, words=dealt))
    return shuffled


def garbled(letters: str, random: Random) -> str:
    """With a fifth of the letters wrong: mostly replaced, and sometimes dropped or added to."""
    return "".join(_misread(letter, random) for letter in letters)


def _misread(letter: str, random: Random) -> str:
    if random.random() >= _ERROR_RATE:
        return letter
    error = random.choice(_ERRORS)
    if error == "replaced":
        return random.choice(ALPHABET.replace(letter, ""))
    if error == "added":
        return letter + random.choice(ALPHABET)
    return ""


def _place_fragments(index: CorpusIndex, random: Random) -> list[_FragmentOutcome]:
    """Draws fragments from the corpus, and tries those that have no damage or break."""
    skeletons = index.arrays.skeletons
    if len(skeletons) <= _FEWEST_CORPUS_WORDS:
        return []
    outcomes = []
    for _ in range(_FRAGMENTS):
        start = random.randrange(len(skeletons) - _FRAGMENT_WORDS)
        if skeletons[start : start + _FRAGMENT_WORDS].min() > BREAK:
            outcomes.append(_place_fragment(index, start, random))
    return outcomes


def _place_fragment(index: CorpusIndex, start: int, random: Random) -> _FragmentOutcome:
    text = index.text(start, start + _FRAGMENT_WORDS)
    letters = normalise(text).replace(" ", "")
    proposed = placements(index, [garbled(letters, random)])
    copies = [copy.first for copy in placements(index, [letters]) if copy.similarity >= _NEAR_COPY]
    shuffled = "".join(random.sample(text.split(), _FRAGMENT_WORDS))
    return _FragmentOutcome(
        very_place=_best_is_near(proposed, [start]),
        near_copy=_best_is_near(proposed, [start, *copies]),
        placed_when_shuffled=bool(placements(index, [shuffled])),
    )


def _best_is_near(proposed: Sequence[Placement], tokens: Iterable[int]) -> bool:
    if not proposed:
        return False
    return any(abs(proposed[0].first - token) < _FRAGMENT_WORDS for token in tokens)


def _fragment_report(outcomes: Sequence[_FragmentOutcome]) -> Report:
    counts = {
        "the very place": sum(outcome.very_place for outcome in outcomes),
        "it or a near copy": sum(outcome.near_copy for outcome in outcomes),
        "placed when shuffled": sum(outcome.placed_when_shuffled for outcome in outcomes),
    }
    heading = (
        f"First place for {len(outcomes)} fragments of {_FRAGMENT_WORDS} words, "
        "with a fifth of the letters wrong and no spaces"
    )
    rows = [(name, round(count / len(outcomes), 3)) for name, count in counts.items()]
    return Report(heading, ["outcome", "share"], rows)
