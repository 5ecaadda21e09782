"""The analyzer."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from girsa import (
    Abstention,
    Analyzer,
    Context,
    GirsaError,
    Parallel,
    Prediction,
    Report,
    Segment,
    Selection,
    Texts,
    Word,
)
from girsa.text.word import UNREAD, is_damaged, surviving
from girsa_analyzers.reuse import noisy
from girsa_analyzers.reuse.finder import LEAST_SCORE, Finder
from girsa_analyzers.reuse.query import RunningText
from girsa_analyzers.reuse.sources import bible_index, names, sources_without

_MOST_WORDS = 150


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

    def _sources(self, context: Context) -> Selection | None:
        """None if this is a renewal, and they have all been removed."""
        sources = Selection(names(self.parameters.sources))
        left_out = (
            context.works(context.selection)
            if self.parameters.outside and context.selection
            else []
        )
        if context.renewing and not set(context.works(sources)) - set(left_out):
            return None
        return sources_without(context, self.parameters.sources, left_out) if left_out else sources

    def resolve(self, context: Context) -> dict[str, Any]:
        # A score says that the sources have no more of a segment than this.
        outside = context.selection if self.parameters.outside else None
        context.rests_on(
            Texts(Selection(names(self.parameters.sources)), "evidence", outside), voids=True
        )
        if (sources := self._sources(context)) is None:
            return {"sources": []}
        searched = context.sql(
            "SELECT DISTINCT unnest(collections) AS name FROM witnesses WHERE work = ANY(%s) ORDER BY 1",
            [context.works(sources)],
            reads=(),
        )
        known = [row["name"] for row in searched]
        return {"sources": [name for name in sources.collections if name in known] or known}

    def prepare(self, context: Context) -> None:
        sources = self._sources(context)
        self._has_sources = sources is not None
        if sources is None:
            return
        index = context.index_of(sources) if sources.collections or sources.works else context.index
        self.finder = Finder(index, bible_index(context), self.parameters.least_score)

    def analyze(self, batch: Sequence[Segment]) -> Iterator[Parallel | Prediction | Abstention]:
        if self._has_sources:
            yield from self.finder.find(RunningText(batch))
        else:
            yield from (Abstention(segment, "its sources have been removed") for segment in batch)

    def identify(self, words: Sequence[Word]) -> list[dict[str, Any]]:
        """The places that a fragment may come from, best first. Only its ink is used."""
        inks = [ink for word in words if (ink := word.ink())]
        legible = [at for at, ink in enumerate(inks) if surviving(ink)]
        letters = "".join(inks[: legible[:_MOST_WORDS][-1] + 1] if legible else [])
        if (count := len(surviving(letters))) < noisy.FEWEST_LETTERS:
            raise GirsaError(
                f"{count} legible letters are too few to judge; it takes {noisy.FEWEST_LETTERS}. Try a search"
            )
        pieces = (
            letters.translate(dict.fromkeys(map(ord, UNREAD[1:]), " ")).split()
            if is_damaged(letters)
            else [letters]
        )
        index = self.finder.index
        return [
            {
                **dict(zip(("work", "witness", "ref"), index.place(first), strict=False)),
                "last_ref": index.place(last).ref,
                "similarity": similarity,
                "text": index.text(first, last + 1),
            }
            for similarity, first, last, _ in noisy.place(index, pieces)
        ]

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        from girsa_analyzers.reuse import evaluation

        if gold:
            return [evaluation.against_links(context, gold, self.parameters.least_score)]
        self.prepare(context)
        return evaluation.on_own_text(self.finder, context.segments(selection, evaluation.SAMPLE))
