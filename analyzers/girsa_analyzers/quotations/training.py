"""Fine-tunes the quotation tagger on editions' markup and on the matches that `quotations` is sure of."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from girsa import Context, Girsa, GirsaError, Selection
from girsa.analysis.analyzer import with_parameters
from girsa.analysis.context import ready
from girsa.analysis.models import Model, check_name, named_model
from girsa.text.references import title
from girsa_analyzers.encoder.fine_tuning import BATCH, IGNORED, Example, Head
from girsa_analyzers.encoder.loading import WORD_LABELS
from girsa_analyzers.quotations.analyzer import Quotations
from girsa_analyzers.quotations.tagging import (
    SURE,
    against_markup,
    covered,
    marked_witnesses,
    stretches,
)
from girsa_analyzers.reuse.query import RunningText
from girsa_analyzers.reuse.sources import BIBLE, bible_index

_MATCHED_SEGMENTS, _EPOCHS, _MOST_STEPS = 12_000, 4, 1200


def _examples(head: Head, text: RunningText, labels: NDArray[np.int64]) -> Iterator[Example]:
    for own in stretches(text):
        for start, window in head.encoder.covering(text.inks[own], overlap=True):
            if (found := labels[own][start : start + len(window.places)]).max() >= 0:
                yield window, found.tolist()


def train_quotations(
    girsa: Girsa,
    encoder: str,
    collections: Sequence[str] = (),
    hold_out: Sequence[str] = (),
    name: str = "tagger",
    steps: int | None = None,
    tell: Callable[[str], None] = print,
) -> Model:
    """Held-out works that have markup are the test. If none is named, the smallest of several marked works is."""
    check_name(name)
    context, selection = Context(girsa.database, tell), Selection(collections)
    head = Head(encoder, context, WORD_LABELS, ["text", "quotation"])
    matcher = with_parameters(Quotations, "quotations", {"model": "none"})
    if has_bible := bible_index(context) is not None:
        ready(matcher, context)
    matches = matcher.matches if has_bible else lambda text: []
    marked, held = (
        list(marked_witnesses(context, selection)),
        {title(work).work for work in hold_out},
    )
    tests = list(marked_witnesses(context, Selection(works=hold_out))) if hold_out else []
    if not hold_out and len({each.work for each in marked}) > 1:
        tests = [min(marked, key=lambda each: each.judged.sum())]
        held = {tests[0].work}
    if not tests:
        tell("No held-out work has quote elements, so the tagger will have no score.")
    head.warn_if_pretrained_on({test.work for test in tests})
    by_editors, by_matcher, works = list[Example](), list[Example](), set()
    for each in (each for each in marked if each.work not in held):
        sure = covered(each.text, matches(each.text), SURE)
        by_editors += _examples(
            head, each.text, np.where(each.quoted | sure, 1, np.where(each.judged, 0, IGNORED))
        )
        works.add(each.work)
    others = [
        work for work in context.works(selection) if work not in {*held, *works, BIBLE}
    ] * has_bible
    for work in others:
        if segments := context.segments(
            Selection(collections, [work]), _MATCHED_SEGMENTS // len(others) + 1
        ):
            matched = matches(text := RunningText(segments))
            unsure = np.where(covered(text, matched), IGNORED, 0)
            found = _examples(head, text, np.where(covered(text, matched, SURE), 1, unsure))
            by_matcher += [example for example in found if 1 in example[1]]
            works.add(work)
    if not (examples := by_editors + by_matcher):
        raise GirsaError(
            "there is nothing to learn from: import TEI with quote elements, or a Bible and texts that quote it"
        )
    # Editors also mark the short and loose quotations, which are what the matcher lacks: they get two draws in three.
    weights = np.array(
        [2 / len(by_editors) for _ in by_editors] + [1 / len(by_matcher) for _ in by_matcher]
    )
    head.learn(examples, steps or min(_EPOCHS * len(examples) // BATCH + 1, _MOST_STEPS), weights)
    scores = {
        f"{test.work}, {model}": f"precision {precision}, recall {recall}"
        for test in tests
        for model, precision, recall, _ in against_markup(test, matches(test.text), head.encoder)
    }
    windows = {"marked": len(by_editors), "matched": len(by_matcher)}
    with girsa.database.connect() as connection:
        head.store(
            connection,
            "quotations",
            name,
            {"works": sorted(works), "windows": windows, "scores": scores},
            {},
        )
        return named_model(connection, name, "quotations")
