"""The analyzer: the style paper's six steps, on the results of `style` and `reuse`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel, Field

from girsa import Analyzer, Context, GirsaError, Need, Prediction, Report, Selection, Witness
from girsa.corpus.texts import Place
from girsa_analyzers.lost.candidates import Scored, passages
from girsa_analyzers.style.analyzer import refuse_model

_MOST_REASONS, _BY_NEIGHBOURS = 8, "the style of the text around it"

_TEXTS = "SELECT segment_id, ref, position, text FROM segments WHERE (work, witness) = (%s, %s)"


class Lost(Analyzer):
    """Passages in the style of a class that have no parallel in the sources searched."""

    name = "lost"
    version = "1"
    unit = "witness"
    question = ("style_class",)

    class Parameters(BaseModel):
        style_class: str = Field("tanhuma", description="The class whose lost works are sought.")
        sources: str | None = Field(
            None, description="Collections of known sources, such as a,b. By default, all."
        )
        model: str | None = Field(None, description="The style model, as for style.")
        least_probability: float = Field(
            0.8, ge=0, le=1, description="The weakest candidate to list."
        )

    def needs(self) -> list[Need]:
        return [
            Need("style", {"model": self.parameters.model}, aside=True),
            Need("reuse", {"sources": self.parameters.sources, "outside": True}, aside=True),
        ]

    def prepare(self, context: Context) -> None:
        self._context = context

    def _scored(self, witness: Witness) -> tuple[list[Scored], list[str]]:
        """Its selected segments in order, and the collections in which their sources were sought."""
        # Its own text is a ground of every set about a witness.
        rows = self._context.sql(_TEXTS, [witness.work, witness.siglum], reads=())
        texts = {row["segment_id"]: row for row in rows}
        chances: dict[int, dict[str, float]] = defaultdict(dict)
        phrases: dict[int, str] = defaultdict(str)
        for row in sorted(self._context.needed("style", witness), key=lambda row: row["label"]):
            if row["label"]:
                chances[row["unit_id"]][row["label"]] = row["score"]
                phrases[row["unit_id"]] += row["evidence"]
        order = {passage.id: number for number, passage in enumerate(witness.passages)}
        segments, run_id = [], None
        for share in self._context.needed("reuse", witness):
            segment_id, run_id = share["unit_id"], share["run_id"]
            if share["passage_id"] not in order or segment_id not in texts:
                continue
            text = texts[segment_id]
            place = Place(
                witness.work,
                witness.siglum,
                text["ref"],
                text["position"],
                share["passage_id"],
                share["revision"],
            )
            scored = Scored(
                place,
                text["text"],
                chances[segment_id],
                phrases[segment_id],
                own_words=share["details"]["own_words"],
                in_parallels=share["details"]["in_parallels"],
                nearest=share["label"] or None,
                trigram_share=share["score"],
            )
            segments.append(scored)
        segments.sort(key=lambda segment: (order[segment.place.passage_id], segment.place.position))
        runs = self._context.sql("SELECT models FROM runs WHERE run_id = %s", [run_id], reads=())
        return segments, [name for row in runs for name in row["models"]["sources"]]

    def analyze(self, batch: Sequence[Witness]) -> Iterator[Prediction]:
        wanted = self.parameters.style_class
        for witness in batch:
            segments, sources = self._scored(witness)
            if (
                classes := {name for segment in segments for name in segment.chances}
            ) and wanted not in classes:
                raise GirsaError(
                    f"the style model has no class {wanted!r}; it has {', '.join(sorted(classes))}"
                )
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
                yield Prediction(
                    witness, wanted, chance, reasons or _BY_NEIGHBOURS, details, own[0].place
                )

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        from girsa_analyzers.lost.evaluation import evaluate

        refuse_model(self.parameters.model)
        return evaluate(context, selection, self.parameters.style_class, self.parameters.sources)
