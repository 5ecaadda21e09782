"""Measures reuse: coverage beside shuffled text, noisy fragments, and links that editors made."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from girsa import Context, GirsaError, Parallel, Report, Segment, Selection
from girsa.readers.manifest import table_rows
from girsa.text.letters import ALPHABET, normalise
from girsa.text.references import reference, title
from girsa_analyzers.held_out import is_held_out
from girsa_analyzers.reuse import noisy
from girsa_analyzers.reuse.finder import PARALLEL, Finder
from girsa_analyzers.reuse.query import RunningText
from girsa_analyzers.reuse.sources import bible_index

SAMPLE = 2000
_FRAGMENTS, _FRAGMENT_WORDS, _ERRORS = 300, 30, 0.2
_CITATION = re.compile(r"(.*) (\d+):(\d+)(?:-(\d+))?")

Passage = tuple[str, str]
"""A work and a reference."""


def _coverage(finder: Finder, segments: Sequence[Segment]) -> tuple[int, float]:
    text = RunningText(segments)
    at = {place: number for number, place in enumerate(text.places)}
    parallels = [found for found in finder.find(text) if isinstance(found, Parallel)]
    covered = {
        word for found in parallels for word in range(at[found.span[0]], at[found.span[1]] + 1)
    }
    return len(parallels), round(len(covered) / len(text.inks), 4)


def garbled(letters: str, random: Random) -> str:
    """With a fifth of the letters wrong: most of those replaced, and some dropped or doubled by another."""
    changes = [lambda letter: random.choice(ALPHABET.replace(letter, ""))] * 8
    changes += [lambda letter: "", lambda letter: letter + random.choice(ALPHABET)]
    return "".join(
        random.choice(changes)(letter) if random.random() < _ERRORS else letter
        for letter in letters
    )


def on_own_text(finder: Finder, segments: Sequence[Segment]) -> list[Report]:
    if not segments:
        raise GirsaError("the selection has no legible text")
    random = Random(0)
    words = [word for segment in segments for word in segment.words]
    random.shuffle(words)
    shuffled = [
        replace(segment, words=[words.pop() for _ in segment.words]) for segment in segments
    ]
    coverage = [
        (name, *_coverage(finder, text))
        for name, text in (("as it is", segments), ("shuffled", shuffled))
    ]
    reports = [
        Report(
            f"Parallels of {len(segments):,} segments",
            ["text", "parallels", "share of words covered"],
            coverage,
        )
    ]

    index, outcomes = finder.index, Counter[str]()
    for _ in range(_FRAGMENTS if len(index.arrays.skeletons) > 10 * _FRAGMENT_WORDS else 0):
        start = random.randrange(len(index.arrays.skeletons) - _FRAGMENT_WORDS)
        if index.arrays.skeletons[start : start + _FRAGMENT_WORDS].min() > 1:
            clean = normalise(index.text(start, start + _FRAGMENT_WORDS)).replace(" ", "")
            best = noisy.place(index, [garbled(clean, random)])[:1]
            outcomes["fragments"] += 1
            outcomes["the very place"] += any(
                abs(found.first - start) < _FRAGMENT_WORDS for found in best
            )
            copies = [
                found.first for found in noisy.place(index, [clean]) if found.similarity >= 0.9
            ]
            outcomes["it or a near copy"] += any(
                abs(found.first - first) < _FRAGMENT_WORDS
                for found in best
                for first in (start, *copies)
            )
            outcomes["placed when shuffled"] += bool(
                noisy.place(
                    index,
                    [
                        "".join(
                            random.sample(
                                index.text(start, start + _FRAGMENT_WORDS).split(), _FRAGMENT_WORDS
                            )
                        )
                    ],
                )
            )
    if count := outcomes.pop("fragments", 0):
        heading = f"First place for {count} fragments of 30 words, with a fifth of the letters wrong and no spaces"
        reports.append(
            Report(
                heading,
                ["outcome", "share"],
                [(name, round(n / count, 3)) for name, n in outcomes.items()],
            )
        )
    return reports


def _cited(citation: str) -> list[Passage]:
    if not (parts := _CITATION.fullmatch(citation)):
        return []
    named, last = title(parts[1]), int(parts[4] or parts[3])
    return [
        (named.work, str(reference(named, f"{parts[2]}:{n}")))
        for n in range(int(parts[3]), min(last, int(parts[3]) + 50) + 1)
    ]


def linked_passages(
    context: Context, works: Sequence[str], least_score: float
) -> dict[tuple[Passage, Passage], float]:
    """The best score of each two passages of two works that a parallel joins."""
    if missing := set(works) - {row["work"] for row in context.sql("SELECT work FROM witnesses")}:
        raise GirsaError(
            f"the links are between {' and '.join(works)}; import {' and '.join(sorted(missing))} first"
        )
    finder = Finder(
        context.index_of(Selection(works=[works[1]])), bible_index(context), least_score
    )
    longest = context.sql(
        "SELECT witness FROM witnesses WHERE work = %s ORDER BY kind, words DESC LIMIT 1",
        [works[0]],
    )
    text = RunningText(
        context.segments(Selection(works=[works[0]], witnesses=[longest[0]["witness"]]))
    )
    at = {place: number for number, place in enumerate(text.places)}
    scores: dict[tuple[Passage, Passage], float] = {}
    for found in finder.find(text):
        if isinstance(found, Parallel) and found.kind == PARALLEL:
            low = finder.index.token_at(found.source[0])
            ends = (
                (text.places[at[found.span[0]] + a - 1], finder.index.place(low + b - 1))
                for a, b in found.matched
            )
            for pair, words in Counter(((a.work, a.ref), (b.work, b.ref)) for a, b in ends).items():
                if (share := found.score * words / len(found.matched)) >= least_score * 0.6:
                    scores[pair] = scores.get(pair, 0) + share
    return scores


def read_links(gold: Path) -> tuple[tuple[str, str], list[set[tuple[Passage, Passage]]]]:
    """The two works that most rows join, and for each such row the pairs of passages that would satisfy it."""
    rows = [
        [_cited(cells.get(f"citation_{n}", "")) for n in (1, 2)]
        for _, cells in table_rows(gold, "citation_1")
    ]
    rows = [sorted(row) for row in rows if all(row)]
    if not rows:
        raise GirsaError(
            f"{gold} has no row whose Citation 1 and Citation 2 read like 'Mishnah Peah 2:1'"
        )
    works = Counter((one[0][0], two[0][0]) for one, two in rows).most_common(1)[0][0]
    return works, [
        {(a, b) for a in one for b in two} for one, two in rows if (one[0][0], two[0][0]) == works
    ]


def against_links(context: Context, gold: Path, least_score: float) -> Report:
    works, links = read_links(gold)
    held_out = [link for link in links if is_held_out(min(link)[0][1])] or links
    table = []
    for least in sorted({least_score, 50.0, 55.0, 60.0}):
        pairs = linked_passages(context, works, least).keys()
        table.append(
            (
                least,
                len(pairs),
                *(
                    round(sum(bool(link & pairs) for link in own) / len(own), 3)
                    for own in (links, held_out)
                ),
            )
        )
    heading = f"Recall of {len(links):,} links between {works[0]} and {works[1]}"
    return Report(
        heading, ["least_score", "pairs of passages", "recall", "in held-out chapters"], table
    )
