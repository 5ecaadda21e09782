"""The analyzer, with the parameters and the table that everything built on a collation shares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from girsa import (
    Abstention,
    Analyzer,
    Artifact,
    Collation,
    Context,
    GirsaError,
    Report,
    Selection,
    Work,
)
from girsa.text.word import Layer
from girsa_analyzers.collate import evaluation
from girsa_analyzers.collate.overruling import AlignmentCorrection, overrule
from girsa_analyzers.collate.pairing import pair_rows
from girsa_analyzers.collate.rows import Row, rows_of
from girsa_analyzers.collate.table import AlignedRow, WordTable, align

QUICK_WORDS = 50_000
"""So many, in all the witnesses together, are collated in about a second."""
_QUICK_WITNESSES = 9
"""Of more witnesses than this, the pairs of every two take too long to store."""


class CollationParameters(BaseModel):
    base: str | None = Field(
        None, description="The base witness. By default, the one with most ink."
    )
    layer: Layer = Field("main", description="main, uncorrected, corrected or qere.")
    hands: Literal["together", "apart"] = Field(
        "together", description="apart adds rows for A* and Aᶜ."
    )


class NothingToCollate(GirsaError):
    """The selection lacks two witnesses with text in common, or lacks the base."""


@dataclass
class AlignedWork:
    """The table of a work's witnesses, and the row in it that the others are compared with."""

    table: WordTable
    base: AlignedRow

    @property
    def others(self) -> list[AlignedRow]:
        """The other rows, by siglum."""
        others = [row for row in self.table.rows if row is not self.base]
        return sorted(others, key=lambda row: row.siglum)


def collate(work: Work, parameters: CollationParameters, context: Context | None) -> AlignedWork:
    """Aligns the work's witnesses. With a context, the standing reviews of the alignment apply."""
    table = align(_rows(work, parameters))
    if context:
        _obey_reviews(table, work, context)
    base = _base(table, work, parameters.base)
    token_count = sum(len(row.columns) for row in table.rows)
    if token_count == table.width:
        raise NothingToCollate(f"the witnesses of {work.title} have no text in common")
    return AlignedWork(table, base)


def _rows(work: Work, parameters: CollationParameters) -> list[Row]:
    rows: list[Row] = []
    for witness in work.witnesses:
        rows += rows_of(witness, parameters.layer, hands_apart=parameters.hands == "apart")
    rows = [row for row in rows if row.inks]
    if len(rows) < 2:
        raise NothingToCollate(
            f"{work.title} has only one witness in the selection, and a collation needs two"
            + _about_versions(work)
        )
    return rows


def _about_versions(work: Work) -> str:
    """What a refusal adds if the selection has witnesses in other languages."""
    if not work.versions_left_out:
        return ""
    sigla = ", ".join(work.versions_left_out)
    return f"; a version is collated only with its own language ({sigla})"


def _obey_reviews(table: WordTable, work: Work, context: Context) -> None:
    reviews = context.reviews("alignment", work)
    corrections = [AlignmentCorrection.of_review(review) for review in reviews]
    for place in overrule(table, corrections):
        context.notice(
            f"{place.witness}, {place.ref}: word {place.position} is too far away to be realigned."
        )


def _base(table: WordTable, work: Work, siglum: str | None) -> AlignedRow:
    if siglum is None:
        return table.rows[0]
    for row in table.rows:
        if row.siglum == siglum:
            return row
    if siglum in work.versions_left_out:
        raise NothingToCollate(
            f"{siglum} is a version; to collate it, select only witnesses in its language"
        )
    raise NothingToCollate(f"{work.title} has no witness {siglum} with text in the selection")


class Collate(Analyzer):
    """Aligns the witnesses of each work word by word."""

    name = "collate"
    version = "1"
    unit = "work"
    question = ("base",)

    class Parameters(CollationParameters):
        pairs: Literal["base", "all"] = Field(
            "base", description="Store pairs against the base, or of all witnesses."
        )

    def also_selected(self) -> list[str]:
        return [self.parameters.base] if self.parameters.base else []

    def is_quick(self, unit: Work) -> bool:
        has_few_pairs = self.parameters.pairs == "base" or len(unit.witnesses) <= _QUICK_WITNESSES
        return has_few_pairs and unit.words <= QUICK_WORDS

    def prepare(self, context: Context) -> None:
        self._context = context

    def analyze(self, batch: Sequence[Work]) -> Iterator[Collation | Artifact | Abstention]:
        for work in batch:
            if work.versions_left_out:
                sigla = ", ".join(work.versions_left_out)
                self._context.notice(f"{work.title}: left out, being in other languages: {sigla}.")
            try:
                aligned = collate(work, self.parameters, self._context)
            except NothingToCollate as reason:
                yield Abstention(work, str(reason))
            else:
                yield from self._results(work, aligned)

    def _results(self, work: Work, aligned: AlignedWork) -> Iterator[Collation | Artifact]:
        def collation(first: AlignedRow, second: AlignedRow) -> Collation:
            pairs = pair_rows(aligned.table, first, second)
            return Collation(work, first.siglum, second.siglum, pairs.records())

        nothing_in_common = []
        for other in aligned.others:
            with_base = collation(aligned.base, other)
            if not with_base.pairs:
                nothing_in_common.append(other.siglum)
            yield with_base
        if self.parameters.pairs == "all":
            for first, second in combinations(aligned.others, 2):
                yield collation(first, second)

        summary = f"{work.title}: the base is {aligned.base.siglum}."
        if nothing_in_common:
            summary += f" No text in common with it: {', '.join(nothing_in_common)}."
        content = {"base": aligned.base.siglum, "nothing_in_common": nothing_in_common}
        yield Artifact(work, summary, content)

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        if gold:
            base_siglum = self.parameters.base or "Leningrad"
            return [evaluation.against_gold(context, selection, gold, base_siglum)]
        return [evaluation.on_simulated_copies(context.witnesses(selection))]
