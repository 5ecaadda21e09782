"""The analyzer, which gives each word the lexicon's likeliest analysis."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from girsa import Abstention, Annotation, Context, GirsaError, Report, Segment, Selection
from girsa.corpus.texts import Place
from girsa.text.language import HEBREW, evidence_language
from girsa.text.letters import HEBREW_LETTER
from girsa_analyzers.morphology.annotated import annotated_words
from girsa_analyzers.morphology.evaluation import evaluate
from girsa_analyzers.morphology.with_lexicon import WithLexicon


class Morphology(WithLexicon):
    """The likeliest prefixes, lemma, part of speech and suffix of each word."""

    name = "morphology"
    version = "1"
    unit = "segment"
    annotates = True

    def prepare(self, context: Context) -> None:
        super().prepare(context)
        if not self.lexicon:
            raise GirsaError(
                "morphology learns from witnesses with lemmas, such as the Leningrad Codex; "
                "import one"
            )

    def analyze(self, batch: Sequence[Segment]) -> Iterator[Annotation | Abstention]:
        for segment in batch:
            if evidence_language(segment.language) != HEBREW:
                yield Abstention(segment, "only Hebrew and Aramaic are analysed")
                continue
            for word, place in zip(segment.words, segment.places, strict=True):
                ink = word.ink()
                if word.abbreviated or not HEBREW_LETTER.match(ink):
                    continue
                if annotation := self._annotation(segment, place, ink):
                    yield annotation

    def _annotation(self, segment: Segment, place: Place, ink: str) -> Annotation | None:
        analyses = self.lexicon.analyses(ink)
        if not analyses.ranked:
            return None
        analysis, chance = analyses.ranked[0]
        tags = {name: value for name, value in analysis.tags._asdict().items() if value}
        return Annotation(
            segment,
            place,
            lemma=self.lexicon.headword(analysis.lemma, analysis.tags.pos),
            morphology={"prefixes": analysis.prefixes, **tags},
            probability=chance,
            evidence=analyses.derivation.description,
        )

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        return evaluate(annotated_words(context), gold)
