"""Measures `lost` by hiding known works from both the model and the sources, and seeing their excerpts come back."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from girsa import Context, GirsaError, Parallel, Prediction, Report, Segment, Selection
from girsa.corpus.index.tokens import CorpusIndex
from girsa_analyzers.lost.candidates import Scored, smoothed
from girsa_analyzers.reuse.finder import PARALLEL, Finder
from girsa_analyzers.reuse.query import RunningText
from girsa_analyzers.reuse.sources import bible_index, sources_without
from girsa_analyzers.style.features import Stream
from girsa_analyzers.style.model import StyleModel
from girsa_analyzers.style.preparation import Block, check_enough, labelled_blocks

_THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99)
_PRINTED_SOURCE = re.compile(r"\s*\(([^()]*)\):")
_NAMES_OF = {"tanhuma": ("תנחומא", "ילמדנו")}
_AT_ONCE = 2000


def _to_hide(blocks: Sequence[Block], style_class: str) -> dict[str, str]:
    """From each class that has several works, the one with most text, if a third as much remains."""
    sizes: dict[str, Counter[str]] = defaultdict(Counter)
    for block in blocks:
        sizes[block.style_class][block.work] += 1
    hidden = {}
    for name, works in sizes.items():
        for work, size in works.most_common():
            if works.total() - size >= size / 3 or (name == style_class and len(works) > 1):
                hidden[work] = name
                break
    if style_class not in hidden.values():
        raise GirsaError(
            f"the class {style_class!r} needs two works: one to hide, and one to learn its style from"
        )
    return hidden


def _scored(
    context: Context, index: CorpusIndex, model: StyleModel, segments: Sequence[Segment]
) -> tuple[list[Scored], list[str]]:
    """Each segment as `lost` sees it, and the work with which it shares most words, if that is half of them."""
    finder, scored, origins = Finder(index, bible_index(context)), [], []
    for start in range(0, len(segments), _AT_ONCE):
        text = RunningText(segments[start : start + _AT_ONCE])
        stream = Stream.of([segment.text.split() for segment in text.segments])
        chances, unlike = model.probabilities(stream).tolist(), model.is_unlike(stream)
        at = {place: number for number, place in enumerate(text.places)}
        shared: dict[int, Counter[str]] = defaultdict(Counter)
        shares = []
        for found in finder.find(text):
            if isinstance(found, Prediction):
                shares.append(found.details)
            elif (
                isinstance(found, Parallel)
                and found.kind == PARALLEL
                and found.source[0].work != found.span[0].work
            ):
                for owner, words in Counter(
                    text.owners[at[found.span[0]] + a - 1] for a, _ in found.matched
                ).items():
                    shared[owner][found.source[0].work] = max(
                        shared[owner][found.source[0].work], words
                    )
        for number, segment in enumerate(text.segments):
            own = {} if unlike[number] else dict(zip(model.classes, chances[number], strict=True))
            scored.append(
                Scored(
                    segment.place,
                    "",
                    own,
                    "",
                    shares[number]["own_words"],
                    shares[number]["in_parallels"],
                    None,
                    0,
                )
            )
            origins.append(
                next(
                    (
                        work
                        for work, words in shared[number].most_common(1)
                        if 2 * words >= len(segment.words)
                    ),
                    "",
                )
            )
    return scored, origins


def _curve(title: str, chances: Sequence[float], right: Sequence[bool]) -> Report:
    scores, truth = np.array(chances), np.array(right, bool)
    rows = [
        (
            least,
            round(float(truth[scores >= least].mean()), 3),
            round(float((scores[truth] >= least).mean()), 3),
        )
        for least in _THRESHOLDS
        if truth.any() and (scores >= least).any()
    ]
    return Report(
        f"{title}: {truth.sum():,} right of {len(truth):,}",
        ["least_probability", "precision", "recall"],
        rows,
        "lines",
    )


def _by_reuse_level(
    model: StyleModel, scored: Sequence[Scored], origins: Sequence[str], classes: dict[str, str]
) -> Report:
    groups = [
        [classes[work] for work in origins if work in classes],
        *(
            [
                max(s.chances, key=s.chances.__getitem__)
                for s in scored
                if s.chances and s.unsourced == low
            ]
            for low in (False, True)
        ),
    ]
    rows = [
        (name, *(round(group.count(name) / max(len(group), 1), 3) for group in groups))
        for name in model.classes
    ]
    return Report(
        "Classes by level of reuse",
        ["class", "by source", "by style, with a source", "by style, without"],
        rows,
        "bars",
    )


def evaluate(
    context: Context, selection: Selection, style_class: str, sources: str | None
) -> list[Report]:
    segments = context.segments(selection)
    anthologies = {segment.place.work for segment in segments}
    blocks = [block for block in labelled_blocks(context) if block.work not in anthologies]
    if not blocks:
        raise GirsaError(
            "choose the anthology with --collection or --work; the labelled works must lie outside it"
        )
    check_enough(blocks)
    hidden = _to_hide(blocks, style_class)
    known, remaining = (
        sources_without(context, sources, works)
        for works in (anthologies, anthologies | set(hidden))
    )

    model = StyleModel.train(blocks)
    scored, origins = _scored(context, context.index_of(known), model, segments)
    reports = [
        _by_reuse_level(model, scored, origins, {block.work: block.style_class for block in blocks})
    ]

    blind = StyleModel.train([block for block in blocks if block.work not in hidden])
    without, _ = _scored(context, context.index_of(remaining), blind, segments)
    chances = smoothed(without, style_class)
    # Excerpts that another work has too are rightly set aside, and those of unknown origin cannot be judged.
    judged = [at for at, work in enumerate(origins) if work in hidden and without[at].unsourced]
    for work in sorted(anthologies):
        own = [at for at in judged if segments[at].place.work == work]
        title = f"Hidden works in {work}: unsourced segments from {', '.join(hidden)}"
        reports.append(
            _curve(
                title,
                [chances[at] for at in own],
                [hidden[origins[at]] == style_class for at in own],
            )
        )

    headings = context.sql(
        "SELECT passage_id, left(source, 60) AS start FROM passages WHERE work = ANY(%s)",
        [[*anthologies]],
    )
    printed = {
        row["passage_id"]: found[1]
        for row in headings
        if (found := _PRINTED_SOURCE.match(row["start"]))
    }
    if style_class in _NAMES_OF and printed:
        # The reader never takes a printed source for text, so neither model has seen these.
        by_style = smoothed([segment._replace(in_parallels=0) for segment in without], style_class)
        paragraphs: dict[int, list[float]] = defaultdict(list)
        for segment, chance in zip(without, by_style, strict=True):
            if segment.place.passage_id in printed and chance:
                paragraphs[segment.place.passage_id].append(chance)
        right = [any(name in printed[id] for name in _NAMES_OF[style_class]) for id in paragraphs]
        reports.append(
            _curve(
                "Paragraphs with a printed source: by style alone",
                [own[0] for own in paragraphs.values()],
                right,
            )
        )

    reviewed = context.sql(
        "SELECT verdict FROM reviews WHERE (topic, state) = ('lost', 'standing') AND value = %s AND work = ANY(%s)",
        [style_class, [*anthologies]],
    )
    if reviewed:
        accepted = sum(row["verdict"] == "accepted" for row in reviewed)
        reports.append(
            Report(
                "Reviewed candidates",
                ["reviewed", "precision"],
                [(len(reviewed), round(accepted / len(reviewed), 3))],
            )
        )
    return reports
