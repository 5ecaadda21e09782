"""Fine-tunes the tagger on editions' markup, and on the matches that the matcher is sure of."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa import Context, Girsa, GirsaError, Selection
from girsa.analysis.models import Model, check_name, named_model
from girsa.text.references import title
from girsa_analyzers.encoder.fine_tuning import BATCH, IGNORED, Example, Head
from girsa_analyzers.encoder.loading import WORD_LABELS
from girsa_analyzers.quotations.markup import MarkedWitness, against_markup, marked_witnesses
from girsa_analyzers.quotations.matching import QuotationMatcher, covered
from girsa_analyzers.quotations.network import NETWORK_KIND, network_layers
from girsa_analyzers.quotations.tagging import (
    LABELS,
    NOT_QUOTED,
    QUOTED,
    SURE,
    TAGGER_KIND,
    stretches,
)
from girsa_analyzers.reuse.query import RunningText
from girsa_analyzers.reuse.sources import BIBLE, bible_index

_MATCHED_SEGMENTS = 12_000
"""How many segments of unmarked works the matcher labels, shared equally among the works."""
_EPOCHS = 4
_MOST_STEPS = 1200

# Editors also mark the short and loose quotations that the matcher lacks, so theirs are drawn more.
_DRAWS_FROM_EDITORS = 2
_DRAWS_FROM_MATCHER = 1


class _TaggerTest(NamedTuple):
    held_out_works: set[str]
    witnesses: list[MarkedWitness]
    """Those of the held-out witnesses that have markup to test on."""


def train_quotations(
    girsa: Girsa,
    encoder: str,
    collections: Sequence[str] = (),
    hold_out: Sequence[str] = (),
    name: str = "tagger",
    steps: int | None = None,
    tell: Callable[[str], None] = print,
) -> Model:
    """Stores a tagger, with its scores on the works of `hold_out` that have markup."""
    check_name(name)
    context = Context(girsa.database, tell)
    selection = Selection(collections)
    head = Head(encoder, context, WORD_LABELS, LABELS)
    matcher = _matcher_in_use(context)

    marked = list(marked_witnesses(context, selection))
    test = _choose_test(context, marked, hold_out)
    if not test.witnesses:
        tell("No held-out work has quote elements, so the tagger will have no score.")
    head.warn_if_pretrained_on({witness.work for witness in test.witnesses})

    works = set()
    by_editors: list[Example] = []
    for witness in marked:
        if witness.work not in test.held_out_works:
            by_editors += _examples_from_markup(head, witness, matcher)
            works.add(witness.work)

    by_matcher: list[Example] = []
    if matcher.bible is not None:
        left_out = {*test.held_out_works, *works, BIBLE}
        unmarked_works = [work for work in context.works(selection) if work not in left_out]
        for work, text in _openings(context, collections, unmarked_works):
            by_matcher += _examples_from_matches(head, text, matcher)
            works.add(work)

    _fine_tune(head, by_editors, by_matcher, steps)
    details = {
        "works": sorted(works),
        "windows": {"marked": len(by_editors), "matched": len(by_matcher)},
        "scores": _scores(head, test.witnesses, matcher),
    }
    with girsa.database.connect() as connection:
        head.store(connection, TAGGER_KIND, name, details, {})
        return named_model(connection, name, TAGGER_KIND)


def _matcher_in_use(context: Context) -> QuotationMatcher:
    network = context.trained(NETWORK_KIND)
    layers = network_layers(context, network.id if network else None)
    return QuotationMatcher(bible_index(context), layers)


def _choose_test(
    context: Context, marked: Sequence[MarkedWitness], hold_out: Sequence[str]
) -> _TaggerTest:
    """The works that the user names, or else the smallest witness of several marked works."""
    if hold_out:
        witnesses = list(marked_witnesses(context, Selection(works=hold_out)))
        return _TaggerTest({title(work).work for work in hold_out}, witnesses)
    if len({witness.work for witness in marked}) > 1:
        smallest = min(marked, key=lambda witness: witness.judged.sum())
        return _TaggerTest({smallest.work}, [smallest])
    return _TaggerTest(set(), [])


def _openings(
    context: Context, collections: Sequence[str], works: Sequence[str]
) -> Iterator[tuple[str, RunningText]]:
    """Each work with its share of _MATCHED_SEGMENTS, from its beginning."""
    for work in works:
        share = _MATCHED_SEGMENTS // len(works) + 1
        if segments := context.segments(Selection(collections, [work]), share):
            yield work, RunningText(segments)


def _examples_from_markup(
    head: Head, witness: MarkedWitness, matcher: QuotationMatcher
) -> list[Example]:
    """Sure matches count as quoted too, since editors miss some."""
    text = witness.text
    labels = np.full(len(text.inks), IGNORED)
    labels[witness.judged] = NOT_QUOTED
    labels[witness.quoted] = QUOTED
    labels[covered(text, matcher.matches(text), SURE)] = QUOTED
    return list(_windows(head, text, labels))


def _examples_from_matches(
    head: Head, text: RunningText, matcher: QuotationMatcher
) -> list[Example]:
    """The windows that have a sure match. The words of weaker matches teach nothing."""
    matches = matcher.matches(text)
    labels = np.full(len(text.inks), NOT_QUOTED)
    labels[covered(text, matches)] = IGNORED
    labels[covered(text, matches, SURE)] = QUOTED
    return [
        (window, window_labels)
        for window, window_labels in _windows(head, text, labels)
        if QUOTED in window_labels
    ]


def _windows(head: Head, text: RunningText, labels: NDArray[np.int64]) -> Iterator[Example]:
    """Cuts a text into overlapping windows, and keeps those that have any label."""
    for stretch in stretches(text):
        for start, window in head.encoder.covering(text.inks[stretch], overlap=True):
            window_labels = labels[stretch][start : start + len(window.places)]
            if (window_labels != IGNORED).any():
                yield window, window_labels.tolist()


def _fine_tune(
    head: Head, by_editors: list[Example], by_matcher: list[Example], steps: int | None
) -> None:
    examples = by_editors + by_matcher
    if not examples:
        raise GirsaError(
            "there is nothing to learn from: "
            "import TEI with quote elements, or a Bible and texts that quote it"
        )
    weights = [_DRAWS_FROM_EDITORS / len(by_editors) for _ in by_editors]
    weights += [_DRAWS_FROM_MATCHER / len(by_matcher) for _ in by_matcher]
    steps_for_epochs = _EPOCHS * len(examples) // BATCH + 1
    head.learn(examples, steps or min(steps_for_epochs, _MOST_STEPS), np.array(weights))


def _scores(
    head: Head, witnesses: Sequence[MarkedWitness], matcher: QuotationMatcher
) -> dict[str, str]:
    scores = {}
    for witness in witnesses:
        for result in against_markup(witness, matcher.matches(witness.text), head.encoder):
            figures = f"precision {result.precision}, recall {result.recall}"
            scores[f"{witness.work}, {result.model}"] = figures
    return scores
