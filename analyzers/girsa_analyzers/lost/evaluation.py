"""Measures `lost` by hiding known works, and seeing whether their excerpts come back as lost.

The works are hidden from the style model and from the sources alike.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from girsa import Context, GirsaError, Report, Selection
from girsa_analyzers.lost.candidates import ScoredSegment, smoothed
from girsa_analyzers.lost.tracing import TracedAnthology, trace
from girsa_analyzers.reuse.finder import Finder
from girsa_analyzers.reuse.sources import bible_index, sources_without
from girsa_analyzers.style.model import StyleModel
from girsa_analyzers.style.preparation import Block, check_enough, labelled_blocks

_THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99)

# Some editions head a paragraph with its source, as in "(תנחומא):".
_PRINTED_SOURCE = re.compile(r"\s*\((?P<name>[^()]*)\):")
_PRINTED_NAMES = {"tanhuma": ("תנחומא", "ילמדנו")}

_OPENINGS = "SELECT passage_id, left(source, 60) AS opening FROM passages WHERE work = ANY(%s)"
_VERDICTS = """
    SELECT verdict FROM reviews
    WHERE (topic, state) = ('lost', 'standing') AND value = %s AND work = ANY(%s)
"""


class _KnownCase(NamedTuple):
    """A text whose class is known, and what `lost` made of it."""

    probability: float
    is_of_class: bool


def evaluate(
    context: Context, selection: Selection, style_class: str, sources: str | None
) -> list[Report]:
    segments = context.segments(selection)
    anthologies = {segment.place.work for segment in segments}
    blocks = _blocks_outside(context, anthologies)
    hidden = _works_to_hide(blocks, style_class)
    all_sources = sources_without(context, sources, anthologies)
    remaining_sources = sources_without(context, sources, anthologies | set(hidden))
    bible = bible_index(context)

    # First with everything known, to learn where each segment really comes from.
    model = StyleModel.train(blocks)
    known = trace(segments, model, Finder(context.index_of(all_sources), bible))
    work_classes = {block.work: block.style_class for block in blocks}
    reports = [_reuse_level_report(known, model.classes, work_classes)]

    blind_model = StyleModel.train([block for block in blocks if block.work not in hidden])
    blind = trace(segments, blind_model, Finder(context.index_of(remaining_sources), bible))
    reports += _hidden_work_reports(blind.segments, known.origins, hidden, style_class)

    printed_sources = _printed_sources(context, anthologies)
    if printed_sources and style_class in _PRINTED_NAMES:
        reports.append(_printed_source_report(blind.segments, printed_sources, style_class))

    verdicts = [row["verdict"] for row in context.sql(_VERDICTS, [style_class, list(anthologies)])]
    if verdicts:
        reports.append(_review_report(verdicts))
    return reports


def _blocks_outside(context: Context, anthologies: Collection[str]) -> list[Block]:
    blocks = [block for block in labelled_blocks(context) if block.work not in anthologies]
    if not blocks:
        raise GirsaError(
            "choose the anthology with --collection or --work; "
            "the labelled works must lie outside it"
        )
    check_enough(blocks)
    return blocks


def _works_to_hide(blocks: Sequence[Block], style_class: str) -> dict[str, str]:
    """At most one work of each class, with its class.

    It is the largest that leaves a third as much text to learn from. Of the class that is sought,
    it is the largest so long as any other remains.
    """
    sizes_by_class: dict[str, Counter[str]] = defaultdict(Counter)
    for block in blocks:
        sizes_by_class[block.style_class][block.work] += 1

    hidden = {}
    for name, sizes in sizes_by_class.items():
        must_hide_one = name == style_class and len(sizes) > 1
        for work, size in sizes.most_common():
            leaves_enough = sizes.total() - size >= size / 3
            if leaves_enough or must_hide_one:
                hidden[work] = name
                break
    if style_class not in hidden.values():
        raise GirsaError(
            f"the class {style_class!r} needs two works: "
            "one to hide, and one to learn its style from"
        )
    return hidden


def _reuse_level_report(
    anthology: TracedAnthology, classes: Sequence[str], work_classes: Mapping[str, str]
) -> Report:
    """How the anthology divides into classes: by its known sources, and by its style."""
    by_source = [work_classes[work] for work in anthology.origins if work and work in work_classes]
    sourced = []
    unsourced = []
    for segment in anthology.segments:
        if not segment.probabilities:
            continue
        likeliest = max(segment.probabilities, key=segment.probabilities.__getitem__)
        if segment.is_unsourced:
            unsourced.append(likeliest)
        else:
            sourced.append(likeliest)

    groups = {
        "by source": by_source,
        "by style, with a source": sourced,
        "by style, without": unsourced,
    }
    rows = []
    for name in classes:
        shares = [round(group.count(name) / max(len(group), 1), 3) for group in groups.values()]
        rows.append((name, *shares))
    return Report("Classes by level of reuse", ["class", *groups], rows, chart="bars")


def _hidden_work_reports(
    segments: Sequence[ScoredSegment],
    origins: Sequence[str | None],
    hidden: Mapping[str, str],
    style_class: str,
) -> list[Report]:
    """For each anthology, how well the hidden work of the class is told from the other ones."""
    cases: dict[str, list[_KnownCase]] = {segment.place.work: [] for segment in segments}
    probabilities = smoothed(segments, style_class)
    for segment, origin, probability in zip(segments, origins, probabilities, strict=True):
        # An excerpt of unknown origin cannot be judged, and one that a remaining work has too is
        # rightly set aside.
        if origin and origin in hidden and segment.is_unsourced:
            case = _KnownCase(probability, is_of_class=hidden[origin] == style_class)
            cases[segment.place.work].append(case)

    reports = []
    for anthology in sorted(cases):
        title = f"Hidden works in {anthology}: unsourced segments from {', '.join(hidden)}"
        reports.append(_precision_and_recall(title, cases[anthology]))
    return reports


def _printed_sources(context: Context, anthologies: Iterable[str]) -> dict[int, str]:
    """The source that each paragraph names in its heading, if it does, by the paragraph's id."""
    printed_sources = {}
    for row in context.sql(_OPENINGS, [list(anthologies)]):
        heading = _PRINTED_SOURCE.match(row["opening"])
        if heading:
            printed_sources[row["passage_id"]] = heading["name"]
    return printed_sources


def _printed_source_report(
    segments: Sequence[ScoredSegment], printed_sources: Mapping[int, str], style_class: str
) -> Report:
    """Judges each paragraph that names its source by its first segment that can be judged.

    A heading is never imported as text, so no model has seen it.
    """
    as_if_unsourced = [segment._replace(in_parallels=0) for segment in segments]
    probabilities = smoothed(as_if_unsourced, style_class)
    cases: dict[int, _KnownCase] = {}
    for segment, probability in zip(segments, probabilities, strict=True):
        paragraph = segment.place.passage_id
        if probability > 0 and paragraph in printed_sources and paragraph not in cases:
            source = printed_sources[paragraph]
            is_of_class = any(name in source for name in _PRINTED_NAMES[style_class])
            cases[paragraph] = _KnownCase(probability, is_of_class)
    return _precision_and_recall("Paragraphs with a printed source: by style alone", cases.values())


def _precision_and_recall(title: str, cases: Collection[_KnownCase]) -> Report:
    of_class = sum(case.is_of_class for case in cases)
    rows = []
    for threshold in _THRESHOLDS:
        listed = [case for case in cases if case.probability >= threshold]
        if listed and of_class:
            right = sum(case.is_of_class for case in listed)
            rows.append((threshold, round(right / len(listed), 3), round(right / of_class, 3)))
    heading = f"{title}: {of_class:,} right of {len(cases):,}"
    return Report(heading, ["least_probability", "precision", "recall"], rows, chart="lines")


def _review_report(verdicts: Sequence[str]) -> Report:
    precision = round(verdicts.count("accepted") / len(verdicts), 3)
    return Report("Reviewed candidates", ["reviewed", "precision"], [(len(verdicts), precision)])
