"""The entries of an apparatus: a lemma of the base, and what each witness reads for it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from girsa.text.letters import fold_finals, normalise
from girsa.text.scripts import HEBREW_SCRIPT, script_of
from girsa_analyzers.collate.rows import Row
from girsa_analyzers.collate.workspace import NONE
from girsa_analyzers.editions.variation import Reading, SlotSpan, WitnessAlongBase, variation_units
from girsa_analyzers.variants.classified_collation import Comparison


@dataclass
class ApparatusEntry:
    tokens: range
    """The base's tokens. Where others add words, it is empty and starts at the token after."""
    readings: list[Reading]
    """The lemma first."""
    lacunose: list[str]
    """The witnesses that have the passage, but are damaged here."""

    @property
    def is_addition(self) -> bool:
        return not self.tokens

    @property
    def cited_tokens(self) -> range:
        """An addition is cited at the word before it, or at the first word if there is none."""
        if not self.is_addition:
            return self.tokens
        before = max(self.tokens.start - 1, 0)
        return range(before, before + 1)


def extant_sigla(base: Row, comparisons: Sequence[Comparison]) -> dict[int, list[str]]:
    """For each passage of the base by its id, the other rows that have any of it."""
    sigla: dict[int, list[str]] = defaultdict(list)
    for comparison in comparisons:
        tokens = comparison.pairs.first.tokens
        passage_ids = {base.passages[token].id for token in tokens[tokens != NONE].tolist()}
        for passage_id in passage_ids:
            sigla[passage_id].append(comparison.second.siglum)
    return sigla


def apparatus_entries(
    base: Row, comparisons: Sequence[Comparison], spelling: bool
) -> Iterator[ApparatusEntry]:
    """In the order of the base. With `spelling`, differences of spelling are variants too."""
    witnesses = {
        comparison.second.siglum: WitnessAlongBase(comparison, spelling)
        for comparison in comparisons
    }
    extant = extant_sigla(base, comparisons)
    for span in variation_units(witnesses.values()):
        sigla = set()
        for passage_id in _passage_ids(base, span.tokens):
            sigla.update(extant[passage_id])
        entry = _entry(base, span, [witnesses[siglum] for siglum in sigla])
        if len(entry.readings) > 1:
            yield entry


def _passage_ids(base: Row, tokens: range) -> set[int]:
    """The passages of a lemma or, for an addition, those of the words on either side."""
    if tokens:
        passages = base.passages[tokens.start : tokens.stop]
    else:
        passages = base.passages[max(tokens.start - 1, 0) : tokens.start + 1]
    return {passage.id for passage in passages}


def _entry(base: Row, span: SlotSpan, witnesses: Iterable[WitnessAlongBase]) -> ApparatusEntry:
    """Groups the witnesses by what they read, whatever their final letters and accents.

    The row of another layer, such as A*, is cited only where it differs from its witness's own.
    """
    lemma = " ".join(base.shown(token) for token in span.tokens)
    readings = {_compared(lemma): Reading(lemma, witnesses=[base.siglum])}
    text_by_siglum = {base.siglum: _compared(lemma)}
    lacunose = []
    for witness in sorted(witnesses, key=_citation_order):
        row = witness.row
        reading = witness.reading_at(span)
        if reading is None:
            if not row.is_extra_layer:
                lacunose.append(row.siglum)
            continue
        text = _compared(reading.text)
        if row.is_extra_layer and text == text_by_siglum.get(row.witness.siglum):
            continue
        text_by_siglum[row.siglum] = text
        shared_reading = readings.setdefault(text, reading)
        shared_reading.witnesses.append(row.siglum)
        shared_reading.categories |= reading.categories
    return ApparatusEntry(span.tokens, list(readings.values()), lacunose)


def _compared(reading: str) -> str:
    """Hebrew readings are unpointed already, and their marks of abbreviation count."""
    if script_of(reading) is HEBREW_SCRIPT:
        return fold_finals(reading)
    return normalise(reading)


def _citation_order(witness: WitnessAlongBase) -> tuple[bool, str]:
    return witness.row.is_extra_layer, witness.row.siglum
