"""The analyzer: the style paper's six steps, on the results of `style` and `reuse`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel, Field

from girsa import Analyzer, Context, GirsaError, Need, Prediction, Report, Selection, Witness
from girsa.corpus.texts import Place
from girsa_analyzers.lost.candidates import Scored, passages
from girsa_analyzers.style.analyzer import refuse_model

_MOST_REASONS, _BY_NEIGHBOURS = 8, "the style of the text around it"

# Joined in Python: the planner has no statistics yet for rows that were written a moment ago.
_TEXTS = "SELECT segment_id, ref, position, text FROM segments WHERE (work, witness) = (%s, %s)"
_STYLES = """SELECT segment_id, jsonb_object_agg(label, score) AS chances, max(evidence) AS phrases FROM predictions
             WHERE (analyzer, work, witness) = ('style', %s, %s) AND label <> '' GROUP BY 1"""
_SHARES = """SELECT segment_id, passage_id, revision, details, label, score, run_id FROM predictions
             WHERE (analyzer, work, witness) = ('reuse', %s, %s)"""


class Lost(Analyzer):
    """Passages in the style of a class that have no parallel in the sources searched."""

    name = "lost"
    version = "1"
    unit = "witness"
    question = ("style_class",)

    class Parameters(BaseModel):
        style_class: str = Field("tanhuma", description="The class whose lost works are sought.")
        sources: str | None = Field(None, description="Collections of known sources, such as a,b. By default, all.")
        model: str | None = Field(None, description="The style model, as for style.")
        least_probability: float = Field(0.8, ge=0, le=1, description="The weakest candidate to list.")

    def needs(self) -> list[Need]:
        # Both depend on the whole database and on the latest model, so they are never taken as current.
        return [
            Need("style", {"model": self.parameters.model}, True),
            Need("reuse", {"sources": self.parameters.sources, "outside": True}, True),
        ]

    def prepare(self, context: Context) -> None:
        self._context = context

    def _scored(self, witness: Witness) -> tuple[list[Scored], list[str]]:
        """Its selected segments in order, and the collections in which their sources were sought."""
        texts, styles, shares = (
            {row["segment_id"]: row for row in self._context.sql(query, [witness.work, witness.siglum])}
            for query in (_TEXTS, _STYLES, _SHARES)
        )
        order = {passage.id: number for number, passage in enumerate(witness.passages)}
        segments, run = [], None
        for id, share in shares.items():
            if share["passage_id"] in order:
                text, style, run = texts[id], styles.get(id, {"chances": {}, "phrases": ""}), share["run_id"]
                at = text["ref"], text["position"], share["passage_id"], share["revision"]
                counts = share["details"]["own_words"], share["details"]["in_parallels"]
                read = text["text"], style["chances"], style["phrases"]
                segments.append(
                    Scored(
                        Place(witness.work, witness.siglum, *at), *read, *counts, share["label"] or None, share["score"]
                    )
                )
        segments.sort(key=lambda segment: (order[segment.place.passage_id], segment.place.position))
        runs = self._context.sql("SELECT models FROM runs WHERE run_id = %s", [run])
        return segments, [name for row in runs for name in row["models"]["sources"]]

    def analyze(self, batch: Sequence[Witness]) -> Iterator[Prediction]:
        wanted = self.parameters.style_class
        for witness in batch:
            segments, sources = self._scored(witness)
            if (classes := {name for segment in segments for name in segment.chances}) and wanted not in classes:
                raise GirsaError(f"the style model has no class {wanted!r}; it has {', '.join(sorted(classes))}")
            for own, chance in passages(segments, wanted, self.parameters.least_probability):
                text = " ".join(segment.text for segment in own)
                details = {
                    "text": text,
                    "words": len(text.split()),
                    "reuse_share": sum(s.in_parallels for s in own) / sum(s.own_words for s in own),
                    "nearest": max(own, key=lambda segment: segment.trigram_share).nearest,
                    "sources": sources,
                }
                phrases = Counter(
                    phrase
                    for segment in own
                    if segment.chances[wanted] == max(segment.chances.values())
                    for phrase in filter(None, segment.phrases.split("; "))
                )
                reasons = "; ".join(phrase for phrase, _ in phrases.most_common(_MOST_REASONS))
                yield Prediction(witness, wanted, chance, reasons or _BY_NEIGHBOURS, details, own[0].place)

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        from girsa_analyzers.lost.evaluation import evaluate

        refuse_model(self.parameters.model)
        return evaluate(context, selection, self.parameters.style_class, self.parameters.sources)
