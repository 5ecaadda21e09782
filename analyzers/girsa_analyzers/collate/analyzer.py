"""The analyzer, and the parameters that everything built on a collation shares."""

from collections.abc import Iterator, Sequence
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
    Pair,
    Report,
    Selection,
    Work,
)
from girsa.text.word import Layer
from girsa_analyzers.collate import evaluation
from girsa_analyzers.collate.overruling import corrections, overrule
from girsa_analyzers.collate.pairing import NAMES, Pairs, Side, pair_rows
from girsa_analyzers.collate.rows import rows_of
from girsa_analyzers.collate.table import Aligned, WordTable, align

QUICK_WORDS = 50_000
"""So many, in all the witnesses together, are collated in about a second."""


class CollationParameters(BaseModel):
    base: str | None = Field(
        None, description="The base witness. By default, the one with most ink."
    )
    layer: Layer = Field("main", description="main, uncorrected, corrected or qere.")
    hands: Literal["together", "apart"] = Field(
        "together", description="apart adds rows for A* and Aᶜ."
    )


class NothingToCollate(GirsaError):
    pass


def collate(
    work: Work, parameters: CollationParameters, context: Context | None = None
) -> tuple[WordTable, Aligned]:
    """The table of a work's witnesses, and the base's row in it. With a context, reviews of the alignment apply."""
    apart = parameters.hands == "apart"
    rows = [
        row
        for witness in work.witnesses
        for row in rows_of(witness, parameters.layer, apart)
        if row.inks
    ]
    if len(rows) < 2:
        raise NothingToCollate(
            f"{work.title} has only one witness in the selection, and a collation needs two"
        )
    table = align(rows)
    if context:
        for place in overrule(table, corrections(context, work)):
            context.notice(
                f"{place.witness}, {place.ref}: word {place.position} is too far away to be realigned."
            )
    base = next((row for row in table.rows if parameters.base in (None, row.row.siglum)), None)
    if base is None:
        raise NothingToCollate(
            f"{work.title} has no witness {parameters.base} with text in the selection"
        )
    if sum(len(row.forms) for row in table.rows) == table.width:
        raise NothingToCollate(f"the witnesses of {work.title} have no text in common")
    return table, base


def _readings(row: Aligned, side: Side) -> Iterator[tuple[int, str]]:
    """Each pair's reading, and the token at or, for an empty one, before it."""
    tokens, lengths = side.tokens.tolist(), side.lengths.tolist()
    near = next((token for token in tokens if token >= 0), 0)
    for token, length in zip(tokens, lengths, strict=True):
        if token >= 0:
            near = token
        yield (
            near,
            ""
            if token < 0
            else row.row.shown(token)
            if length == 1
            else " ".join(row.row.inks[token : token + length]),
        )


def _records(first: Aligned, second: Aligned, pairs: Pairs) -> list[Pair]:
    return [
        Pair(NAMES[kind], first.row.place(a), word_a, second.row.place(b), word_b)
        for kind, (a, word_a), (b, word_b) in zip(
            pairs.kinds.tolist(),
            _readings(first, pairs.first),
            _readings(second, pairs.second),
            strict=True,
        )
    ]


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
        return unit.words <= QUICK_WORDS and (
            self.parameters.pairs == "base" or len(unit.witnesses) < 10
        )

    def prepare(self, context: Context) -> None:
        self._context = context

    def analyze(self, batch: Sequence[Work]) -> Iterator[Collation | Artifact | Abstention]:
        for work in batch:
            try:
                table, base = collate(work, self.parameters, self._context)
            except NothingToCollate as reason:
                yield Abstention(work, str(reason))
                continue
            others = sorted(
                (row for row in table.rows if row is not base), key=lambda row: row.row.siglum
            )
            couples = [(base, row) for row in others]
            if self.parameters.pairs == "all":
                couples += combinations(others, 2)
            apart = []
            for first, second in couples:
                pairs = pair_rows(table, first, second)
                yield Collation(
                    work, first.row.siglum, second.row.siglum, _records(first, second, pairs)
                )
                if first is base and not len(pairs.kinds):
                    apart.append(second.row.siglum)
            summary = f"{work.title}: the base is {base.row.siglum}."
            if apart:
                summary += f" No text in common with it: {', '.join(apart)}."
            yield Artifact(work, summary, {"base": base.row.siglum, "nothing_in_common": apart})

    def evaluate(self, context: Context, selection: Selection, gold: Path | None) -> list[Report]:
        if gold:
            return [
                evaluation.against_gold(
                    context, selection, gold, self.parameters.base or "Leningrad"
                )
            ]
        return [evaluation.on_simulated_copies(context.witnesses(selection))]
