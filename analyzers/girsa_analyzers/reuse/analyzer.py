"""The `reuse` analyzer: it settles which sources to search, and hands each batch to a `Finder`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from girsa import (
    Abstention,
    Analyzer,
    Context,
    Parallel,
    Prediction,
    Report,
    Segment,
    Selection,
    Texts,
    Word,
)
from girsa.analysis.units import by_evidence_language
from girsa.text.language import HEBREW, evidence_language
from girsa.text.passage_languages import is_in_hebrew_letters, language_of_words
from girsa_analyzers.reuse.finder import LEAST_SCORE, Finder
from girsa_analyzers.reuse.identifying import identify
from girsa_analyzers.reuse.query import RunningText
from girsa_analyzers.reuse.sources import bible_index, collection_names, sources_without
lazy from girsa_analyzers.reuse.evaluation import SAMPLE_SEGMENTS, on_own_text
lazy from girsa_analyzers.reuse.links import against_links

_COLLECTIONS_OF_WORKS = """
    SELECT DISTINCT unnest(collections) AS name FROM witnesses WHERE work = ANY(%s) ORDER BY 1
"""


class Reuse(Analyzer):
    """Spans that the selection shares with the corpus, and each segment's share of known text."""

    name = "reuse"
    version = "2"
    unit = "segment"
    reads_neighbours = True

    class Parameters(BaseModel):
        sources: str | None = Field(
            None, description="Collections to search, such as a,b. By default, all."
        )
        least_score: float = Field(LEAST_SCORE, ge=15, description="About 6 for each shared word.")
        outside: bool = Field(False, description="Leave the selected works out of the sources.")

    def _named_sources(self) -> Selection:
        return Selection(collections=collection_names(self.parameters.sources))

    def _left_out(self, context: Context) -> Selection | None:
        return context.selection if self.parameters.outside else None

    def _sources(self, context: Context) -> Selection | None:
        """What to search. None if this is a renewal, and all of that has been removed."""
        named = self._named_sources()
        left_out = self._left_out(context)
        left_out_works = context.works(left_out) if left_out else []
        if context.renewing and set(context.works(named)) <= set(left_out_works):
            return None
        if left_out_works:
            return sources_without(context, self.parameters.sources, left_out_works)
        return named

    def _source_texts(self, context: Context, language: str) -> Texts:
        """A score says that these have no more of a segment, so it is void when they change."""
        return Texts(self._named_sources(), "evidence", self._left_out(context), language)

    def resolve(self, context: Context) -> dict[str, Any]:
        """Records the collections that are searched, which `lost` names in its results."""
        context.rests_on(self._source_texts(context, HEBREW), voids=True)

        sources = self._sources(context)
        if sources is None:
            return {"sources": []}
        rows = context.sql(_COLLECTIONS_OF_WORKS, [context.works(sources)], reads=())
        searched = [row["name"] for row in rows]
        named_and_searched = [name for name in sources.collections if name in searched]
        return {"sources": named_and_searched or searched}

    def prepare(self, context: Context) -> None:
        self._context = context
        self._searched = self._sources(context)
        self._finders: dict[str, Finder] = {}
        if self._searched is not None:
            self.finder = self._finder_for(HEBREW)

    def _finder_for(self, language: str) -> Finder:
        """The index of a language is opened when a text in it first comes."""
        if language in self._finders:
            return self._finders[language]
        context = self._context
        sources = self._searched
        assert sources is not None
        context.rests_on(self._source_texts(context, language), voids=True)
        is_narrowed = sources.collections or sources.works
        index = context.index_of(sources, language) if is_narrowed else context.index_in(language)
        self._finders[language] = Finder(index, bible_index(context), self.parameters.least_score)
        return self._finders[language]

    def analyze(self, batch: Sequence[Segment]) -> Iterator[Parallel | Prediction | Abstention]:
        if self._searched is None:
            for segment in batch:
                yield Abstention(segment, "its sources have been removed")
            return
        for language, segments in by_evidence_language(batch).items():
            finder = self._finder_for(language)
            text = RunningText(segments)
            shared = finder.find(text)
            for span in shared.spans:
                yield span.as_result(text, finder.index)
            for segment, score in zip(segments, shared.scores, strict=True):
                yield score.as_result(segment)
            if language != HEBREW and is_in_hebrew_letters(segments[0].text):
                # Judaeo-Arabic quotes Hebrew in the middle of its lines.
                for span in self.finder.find(text).spans:
                    yield span.as_result(text, self.finder.index)

    def identify(self, words: Sequence[Word]) -> list[dict[str, Any]]:
        """The places that a fragment may come from, best first. Only its ink is used.

        A short or garbled one may seem to be in another language than it is. So if nothing is
        found in the one that it seems to be in, the corpus's others are tried.
        """
        apparent = evidence_language(language_of_words(words))
        for language in dict.fromkeys([apparent, HEBREW, *self._context.languages]):
            if places := identify(self._finder_for(language).index, words):
                return places
        return []

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        if gold:
            return [against_links(context, gold, self.parameters.least_score)]
        self.prepare(context)
        return on_own_text(self.finder, context.segments(selection, SAMPLE_SEGMENTS))
