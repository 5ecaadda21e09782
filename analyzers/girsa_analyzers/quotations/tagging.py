"""Quotations as labels of words: from the matcher, from an edition's markup, and from a fine-tuned tagger."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from girsa import Context, Selection
from girsa.corpus.texts import Place
from girsa.readers.tei import quoted_positions
from girsa_analyzers.reuse.query import RunningText

if TYPE_CHECKING:
    from girsa_analyzers.encoder.inference import Encoder

SURE = 0.5
"""A match of this score stands whatever the tagger says, and can teach it."""
TAGGED, DOUBTED = 0.5, 0.2

Flags = NDArray[np.bool_]


class Quotation(NamedTuple):
    first: int
    last: int
    score: float
    verse: str = ""
    """Empty if only the tagger finds it."""
    verse_text: str = ""
    verses: Sequence[Place] = ()
    """The passages of the Bible that `verse_text` is from."""


def covered(text: RunningText, quotations: Iterable[Quotation], least_score: float = 0) -> Flags:
    words = np.zeros(len(text.inks), np.bool_)
    for quotation in quotations:
        words[quotation.first : quotation.last + 1] |= quotation.score >= least_score
    return words


def stretches(text: RunningText) -> list[slice]:
    starts = [
        int(text.starts[at])
        for at, segment in enumerate(text.segments)
        if not (at and segment.continues)
    ]
    return [slice(*bounds) for bounds in pairwise([*starts, len(text.inks)])]


def tag(tagger: "Encoder", text: RunningText) -> NDArray[np.float64]:
    """The probability that each word is quoted."""
    logits = np.concatenate(tagger.label_words([text.inks[own] for own in stretches(text)]))
    return np.asarray(expit(logits[:, 1] - logits[:, 0]), np.float64)


def together(
    text: RunningText, matches: Sequence[Quotation], chances: NDArray[np.float64]
) -> Iterator[Quotation]:
    """The matches, less weak ones that the tagger doubts, and then each run of other words that it tags."""
    kept = [
        each
        for each in matches
        if each.score >= SURE or chances[each.first : each.last + 1].mean() >= DOUBTED
    ]
    yield from kept
    rest = (chances >= TAGGED) & ~covered(text, kept)
    for own in stretches(text):
        for first, end in (
            np.flatnonzero(np.diff(rest[own], prepend=False, append=False)).reshape(-1, 2)
            + own.start
        ):
            yield Quotation(int(first), int(end) - 1, round(float(chances[first:end].mean()), 3))


class Marked(NamedTuple):
    work: str
    witness: str
    text: RunningText
    judged: Flags
    """The words of passages that mark any quotation. Editions leave whole chapters unmarked."""
    quoted: Flags


def marked_witnesses(context: Context, selection: Selection) -> Iterator[Marked]:
    """The selected witnesses whose TEI has quote elements."""
    chosen = {(witness["work"], witness["witness"]) for witness in context.selected(selection)}
    for row in context.sql(
        """SELECT work, witness, json_object_agg(passage_id, source) AS sources FROM passages
           WHERE work = ANY(%s) AND source LIKE '<%%<quote%%' GROUP BY 1, 2 ORDER BY 1, 2""",
        [[work for work, _ in chosen]],
    ):
        if (row["work"], row["witness"]) in chosen:
            marks = {
                int(id): found
                for id, source in row["sources"].items()
                if (found := quoted_positions(source))
            }
            text = RunningText(
                context.segments(Selection(works=[row["work"]], witnesses=[row["witness"]]))
            )
            judged = np.array([place.passage_id in marks for place in text.places], np.bool_)
            quoted = np.array(
                [place.position in marks.get(place.passage_id, ()) for place in text.places],
                np.bool_,
            )
            if quoted.any():
                yield Marked(row["work"], row["witness"], text, judged, quoted)


def against_markup(
    marked: Marked, matches: Sequence[Quotation], tagger: "Encoder | None"
) -> list[tuple[str, float, float, float]]:
    """Precision and recall on words, and the precision if sure matches that the editor left unmarked count as right."""
    found = {"matcher": covered(marked.text, matches)}
    if tagger:
        chances = tag(tagger, marked.text)
        found |= {
            "tagger": chances >= TAGGED,
            "together": covered(marked.text, together(marked.text, matches, chances)),
        }
    mended = marked.quoted | covered(marked.text, matches, SURE)

    def share(part: Flags, whole: Flags) -> float:
        return round(
            float((part & whole & marked.judged).sum() / max((whole & marked.judged).sum(), 1)), 3
        )

    return [
        (name, share(marked.quoted, own), share(own, marked.quoted), share(mended, own))
        for name, own in found.items()
    ]
