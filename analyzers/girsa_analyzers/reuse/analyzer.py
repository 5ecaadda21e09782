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

    def resolve(self, context: Context) -> dict[str, Any]:
        """Records the collections that are searched, which `lost` names in its results."""
        # A score says that the sources have no more of a segment than this.
        source_texts = Texts(self._named_sources(), "evidence", self._left_out(context))
        context.rests_on(source_texts, voids=True)

        sources = self._sources(context)
        if sources is None:
            return {"sources": []}
        rows = context.sql(_COLLECTIONS_OF_WORKS, [context.works(sources)], reads=())
        searched = [row["name"] for row in rows]
        named_and_searched = [name for name in sources.collections if name in searched]
        return {"sources": named_and_searched or searched}

    def prepare(self, context: Context) -> None:
        sources = self._sources(context)
        self._has_sources = sources is not None
        if sources is None:
            return
        is_narrowed = sources.collections or sources.works
        index = context.index_of(sources) if is_narrowed else context.index
        self.finder = Finder(index, bible_index(context), self.parameters.least_score)

    def analyze(self, batch: Sequence[Segment]) -> Iterator[Parallel | Prediction | Abstention]:
        if not self._has_sources:
            for segment in batch:
                yield Abstention(segment, "its sources have been removed")
            return
        text = RunningText(batch)
        shared = self.finder.find(text)
        for span in shared.spans:
            yield span.as_result(text, self.finder.index)
        for segment, score in zip(batch, shared.scores, strict=True):
            yield score.as_result(segment)

    def identify(self, words: Sequence[Word]) -> list[dict[str, Any]]:
        """The places that a fragment may come from, best first. Only its ink is used."""
        return identify(self.finder.index, words)

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        if gold:
            return [against_links(context, gold, self.parameters.least_score)]
        self.prepare(context)
        return on_own_text(self.finder, context.segments(selection, SAMPLE_SEGMENTS))
