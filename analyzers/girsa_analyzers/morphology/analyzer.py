"""The analyzer, and the lexicon that it and `variants` fit from the database."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from girsa import Analyzer, Context, GirsaError, Prediction, Report, Segment, Selection
from girsa.text.letters import HEBREW_LETTER
from girsa_analyzers.morphology.annotated import ANNOTATED, annotated_words, records
from girsa_analyzers.morphology.evaluation import evaluate
from girsa_analyzers.morphology.lexicon import Lexicon

_SOURCES = (
    "an annotated word",
    "an annotated word, with other prefixes or spelling",
    "known parts",
    "a guess from its affixes",
)


class WithLexicon(Analyzer):
    def fit(self, context: Context) -> dict[str, bytes]:
        return {
            "words.json": json.dumps(records(annotated_words(context)), ensure_ascii=False).encode()
        }

    def fitted_on(self, context: Context) -> str:
        return context.fingerprint(ANNOTATED)

    def prepare(self, context: Context) -> None:
        self.lexicon = Lexicon(json.loads(context.model["words.json"]))


class Morphology(WithLexicon):
    """The likeliest prefixes, lemma, part of speech and suffix of each word."""

    name = "morphology"
    version = "1"
    unit = "segment"

    def prepare(self, context: Context) -> None:
        super().prepare(context)
        if not self.lexicon:
            raise GirsaError(
                "morphology learns from witnesses with lemmas, such as the Leningrad Codex; import one"
            )

    def analyze(self, batch: Sequence[Segment]) -> Iterator[Prediction]:
        for segment in batch:
            for word, place in zip(segment.words, segment.places, strict=True):
                if word.abbreviated or not HEBREW_LETTER.match(ink := word.ink()):
                    continue
                ranked, source = self.lexicon.analyses(ink)
                for (prefixes, lemma, tags), chance in ranked[:1]:
                    details = {"word": ink, "prefixes": prefixes} | {
                        k: v for k, v in tags._asdict().items() if v
                    }
                    yield Prediction(
                        segment,
                        self.lexicon.headword(lemma, tags.pos),
                        chance,
                        _SOURCES[source],
                        details,
                        place,
                    )

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        return evaluate(annotated_words(context), gold)
