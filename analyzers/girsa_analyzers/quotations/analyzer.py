"""The analyzer. It sees words alone: no punctuation, and none of an edition's printed references."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, Field
from scipy.special import expit

from girsa import Abstention, Analyzer, Context, GirsaError, Prediction, Report, Segment, Selection
from girsa.analysis.context import ready
from girsa.readers.manifest import table_rows
from girsa.text.references import reference, title
from girsa_analyzers.networks import dense as network
from girsa_analyzers.quotations.candidates import gather
from girsa_analyzers.quotations.tagging import (
    Quotation,
    against_markup,
    marked_witnesses,
    tag,
    together,
)
from girsa_analyzers.reuse.query import RunningText
from girsa_analyzers.reuse.sources import BIBLE, bible_index

WEIGHTS = files("girsa_analyzers.quotations") / "weights.json"
FITTED_ON = (
    "Bemidbar Rabbah",
    "Devarim Rabbah",
    "Eichah Rabbah",
    "Midrash Tanchuma",
    "Shemot Rabbah",
    "Shir HaShirim Rabbah",
)
_NO_BIBLE = (
    f"quotations needs a witness of the work {BIBLE!r}, such as the Leningrad Codex; import one"
)


def read_gold(path: Path) -> dict[str, set[tuple[str, str]]]:
    """For each work, its references with the verses that they quote."""
    cited = defaultdict(set)
    for _, cells in table_rows(path, "verse"):
        if {"work", "ref", "verse"} <= cells.keys():
            cited[title(cells["work"]).work].add(
                (cells["ref"], str(reference(title(BIBLE), cells["verse"])))
            )
    return cited


def witness_with(context: Context, work: str, refs: set[str]) -> list[Segment]:
    """The segments of that witness of a work which has most of these references."""
    rows = context.sql(
        "SELECT witness FROM passages WHERE work = %s AND ref = ANY(%s) GROUP BY 1 ORDER BY count(*) DESC, 1",
        [work, list(refs)],
    )
    return context.segments(Selection(works=[work], witnesses=[rows[0]["witness"]])) if rows else []


class Quotations(Analyzer):
    """Which words quote which verse of the Bible."""

    name = "quotations"
    version = "2"
    unit = "segment"
    gpu = True
    reads_neighbours = True

    class Parameters(BaseModel):
        bible: str | None = Field(
            None, description="The witness of the Hebrew Bible. By default, the longest."
        )
        least_score: float = Field(
            0.12, ge=0, le=1, description="Lower finds more, with more mistakes."
        )
        model: str | None = Field(
            None, description="A trained tagger, or none. By default, the one in use."
        )

    def resolve(self, context: Context) -> dict[str, Any]:
        tagger = (
            None
            if self.parameters.model == "none"
            else context.trained(self.name, self.parameters.model)
        )
        return {"trained": tagger and tagger.id}

    def prepare(self, context: Context) -> None:
        self.bible, self._layers = (
            bible_index(context, self.parameters.bible),
            network.loads(WEIGHTS.read_bytes()),
        )
        self._tagger = None
        if trained := context.resolved["trained"]:
            from girsa_analyzers.encoder.inference import Encoder
            from girsa_analyzers.encoder.loading import WORD_LABELS

            self._tagger = Encoder.load(context.folder(trained), WORD_LABELS)
        elif self.bible is None and not context.renewing:
            raise GirsaError(_NO_BIBLE)

    def matches(self, text: RunningText) -> list[Quotation]:
        if self.bible is None:
            return []
        firsts, lasts, lows, highs, _, features = gather(self.bible, text)
        scores, found = expit(network.scores(self._layers, features)), []
        taken: dict[str, set[int]] = defaultdict(set)
        for at in np.argsort(-scores, kind="stable")[
            : (scores >= self.parameters.least_score).sum()
        ].tolist():
            first, last, verse = (
                int(firsts[at]),
                int(lasts[at]),
                self.bible.place(int(lows[at])).ref,
            )
            if taken[verse].isdisjoint(words := range(first, last + 1)):
                taken[verse].update(words)
                quoted = self.bible.text(int(lows[at]), int(highs[at]) + 1)
                verses = self.bible.passages_between(int(lows[at]), int(highs[at]))
                found.append(
                    Quotation(first, last, round(float(scores[at]), 3), verse, quoted, verses)
                )
        return found

    def analyze(self, batch: Sequence[Segment]) -> Iterator[Prediction | Abstention]:
        yield from (
            Abstention(s, "it is the Bible itself; `reuse` finds its parallels")
            for s in batch
            if s.place.work == BIBLE
        )
        if not (segments := [segment for segment in batch if segment.place.work != BIBLE]):
            return
        matches = self.matches(text := RunningText(segments))
        for first, last, score, verse, quoted, verses in (
            together(text, matches, tag(self._tagger, text)) if self._tagger else matches
        ):
            end = text.places[last]
            details = {
                "text": " ".join(text.inks[first : last + 1]),
                "last_ref": end.ref,
                "last_passage": end.passage_id,
                "last_position": end.position,
            }
            segment = segments[text.owners[first]]
            beyond = text.places[text.starts[text.owners[first] + 1] : last + 1]
            yield Prediction(
                segment, verse, score, quoted, details, text.places[first], [*verses, *beyond]
            )

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        ready(self, context)
        return [
            self._against_verses(context, selection, gold)
            if gold
            else self._against_markup(context, selection)
        ]

    def _against_markup(self, context: Context, selection: Selection) -> Report:
        tagger = (
            context.trained(self.name, str(context.resolved["trained"])) if self._tagger else None
        )
        rows = [
            (marked.work, marked.witness, int(marked.judged.sum()), *figures)
            for marked in marked_witnesses(context, selection)
            if not tagger or marked.work not in tagger.details["works"]
            for figures in against_markup(marked, self.matches(marked.text), self._tagger)
        ]
        if not rows:
            raise GirsaError(
                "give a table with the columns work, ref and verse as --gold, or select a TEI witness "
                "that has quote elements and that the tagger was not trained on"
            )
        columns = [
            "work",
            "witness",
            "words",
            "model",
            "precision",
            "recall",
            "precision, with sure matches as right",
        ]
        return Report(
            "Quoted words, in the passages that mark any, of works unseen by the tagger",
            columns,
            rows,
        )

    def _against_verses(self, context: Context, selection: Selection, gold: Path) -> Report:
        if self.bible is None:
            raise GirsaError(_NO_BIBLE)
        rows = []
        for work, cited in read_gold(gold).items():
            wanted = not selection.works or work in [title(name).work for name in selection.works]
            if wanted and (segments := witness_with(context, work, {ref for ref, _ in cited})):
                found = {
                    (p.place.ref, p.label)
                    for p in self.analyze(segments)
                    if isinstance(p, Prediction) and p.place and p.label
                }
                text = RunningText(segments)
                shared = gather(self.bible, text)
                plain = {
                    (text.places[first].ref, self.bible.place(low).ref)
                    for first, low, size in zip(
                        shared.firsts.tolist(),
                        shared.lows.tolist(),
                        shared.features[:, 0].tolist(),
                        strict=True,
                    )
                    if size > np.log(3.5)
                }
                figures = [
                    round(len(own & cited) / max(len(whole), 1), 3)
                    for own in (found, plain)
                    for whole in (cited, own)
                ]
                rows.append(
                    (work, len(cited), *figures, "fitted on" if work in FITTED_ON else "unseen")
                )
        columns = [
            "work",
            "gold",
            "recall",
            "share in gold",
            "baseline recall",
            "baseline share",
            "text",
        ]
        return Report(
            "Pairs of passage and verse. The baseline takes any four shared words", columns, rows
        )
