"""The analyzer. It sees words alone: no punctuation, and none of an edition's printed references."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np
from pydantic import BaseModel, Field
from scipy.special import expit

from girsa import Abstention, Analyzer, Context, GirsaError, Prediction, Report, Segment, Selection
from girsa.readers.manifest import table_rows
from girsa.text.references import reference, title
from girsa_analyzers import network
from girsa_analyzers.quotations.candidates import gather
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


def read_gold(path: Path) -> dict[str, set[tuple[str, str]]]:
    """For each work, its references with the verses that they quote."""
    cited = defaultdict(set)
    for _, cells in table_rows(path, "verse"):
        if {"work", "ref", "verse"} <= cells.keys():
            cited[title(cells["work"]).work].add((cells["ref"], str(reference(title(BIBLE), cells["verse"]))))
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
    version = "1"
    unit = "segment"

    class Parameters(BaseModel):
        bible: str | None = Field(None, description="The witness of the Hebrew Bible. By default, the longest.")
        least_score: float = Field(0.12, ge=0, le=1, description="Lower finds more, with more mistakes.")

    def prepare(self, context: Context) -> None:
        if (bible := bible_index(context, self.parameters.bible)) is None:
            raise GirsaError(
                f"quotations needs a witness of the work {BIBLE!r}, such as the Leningrad Codex; import one"
            )
        self.bible, self._layers = bible, network.loads(WEIGHTS.read_bytes())

    def analyze(self, batch: Sequence[Segment]) -> Iterator[Prediction | Abstention]:
        yield from (
            Abstention(s, "it is the Bible itself; `reuse` finds its parallels") for s in batch if s.place.work == BIBLE
        )
        if not (segments := [segment for segment in batch if segment.place.work != BIBLE]):
            return
        text = RunningText(segments)
        firsts, lasts, lows, highs, _, features = gather(self.bible, text)
        scores = expit(network.scores(self._layers, features))
        taken: dict[str, set[int]] = defaultdict(set)
        for at in np.argsort(-scores, kind="stable")[: (scores >= self.parameters.least_score).sum()].tolist():
            first, last, verse = int(firsts[at]), int(lasts[at]), self.bible.place(int(lows[at])).ref
            if taken[verse].isdisjoint(words := range(first, last + 1)):
                taken[verse].update(words)
                end = text.places[last]
                details = {
                    "text": " ".join(text.inks[first : last + 1]),
                    "last_ref": end.ref,
                    "last_position": end.position,
                }
                quoted = self.bible.text(int(lows[at]), int(highs[at]) + 1)
                yield Prediction(
                    segments[text.owners[first]],
                    verse,
                    round(float(scores[at]), 3),
                    quoted,
                    details,
                    text.places[first],
                )

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        if not gold:
            raise GirsaError("give a table with the columns work, ref and verse as --gold")
        self.prepare(context)
        rows = []
        for work, cited in read_gold(gold).items():
            wanted = not selection.works or work in [title(name).work for name in selection.works]
            if wanted and (segments := witness_with(context, work, {ref for ref, _ in cited})):
                found = {
                    (p.place.ref, p.label) for p in self.analyze(segments) if isinstance(p, Prediction) and p.place
                }
                text = RunningText(segments)
                shared = gather(self.bible, text)
                plain = {
                    (text.places[first].ref, self.bible.place(low).ref)
                    for first, low, size in zip(
                        shared.firsts.tolist(), shared.lows.tolist(), shared.features[:, 0].tolist(), strict=True
                    )
                    if size > np.log(3.5)
                }
                figures = [
                    round(len(own & cited) / max(len(whole), 1), 3) for own in (found, plain) for whole in (cited, own)
                ]
                rows.append((work, len(cited), *figures, "fitted on" if work in FITTED_ON else "unseen"))
        columns = ["work", "gold", "recall", "share in gold", "baseline recall", "baseline share", "text"]
        return [Report("Pairs of passage and verse. The baseline takes any four shared words", columns, rows)]
