"""Measures alignment against links that must hold, beside a diff that knows no Hebrew."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate, product
from pathlib import Path
from random import Random
from typing import NamedTuple

from girsa import Context, GirsaError, Report, Selection, Witness
from girsa.errors import InputError
from girsa.readers.manifest import table_rows
from girsa.text.letters import normalise
from girsa_analyzers.collate import simulation
from girsa_analyzers.collate.pairing import pair_rows
from girsa_analyzers.collate.rows import Row, row_of
from girsa_analyzers.collate.table import align
from girsa_analyzers.held_out import is_held_out

_SIMULATED_PASSAGES, _SIMULATED_WORDS = 500, 10_000


class Link(NamedTuple):
    """Two words that must be paired. Here positions count only the words that have a letter."""

    witness: str
    ref: str
    base_position: int
    position: int


def read_links(path: Path, witnesses: Sequence[Witness]) -> list[Link]:
    """The rows whose position holds the word that they name."""
    words = {
        (witness.siglum, passage.ref, position): normalise(word.letters)
        for witness in witnesses
        for passage in witness.passages
        for position, word in enumerate((word for word in passage.words if word.letters), 1)
    }
    links = []
    for line, cells in table_rows(path, "witness_position"):
        try:
            base_position = cells.get("base_position") or cells["leningrad_position"]
            link = Link(
                cells["witness"], cells["ref"], int(base_position), int(cells["witness_position"])
            )
            if words.get((link.witness, link.ref, link.position)) == normalise(
                cells["witness_word"]
            ):
                links.append(link)
        except (KeyError, ValueError):
            raise InputError(
                "a row needs witness, ref, base_position, witness_position and witness_word",
                line,
                path,
            ) from None
    return links


def _addresses(row: Row) -> list[tuple[str, int]]:
    counted = {
        passage.id: [*accumulate(bool(word.letters) for word in passage.words)]
        for passage in row.witness.passages
    }
    return [
        (p.ref, counted[p.id][position - 1])
        for p, position in zip(row.passages, row.positions, strict=True)
    ]


def _paired(rows: Sequence[Row]) -> dict[str, list[tuple[int, int]]]:
    """For each other row, the tokens that are paired with the first row's."""
    table = align(rows)
    base = next(row for row in table.rows if row.row is rows[0])
    found = {}
    for other in table.rows:
        if other is not base:
            pairs = pair_rows(table, base, other)
            spans = zip(*(array.tolist() for array in (*pairs.first, *pairs.second)), strict=True)
            found[other.row.siglum] = [
                link
                for a, many_a, b, many_b in spans
                if min(a, b) >= 0
                for link in product(range(a, a + many_a), range(b, b + many_b))
            ]
    return found


def found_links(base: Witness, others: Sequence[Witness]) -> set[Link]:
    rows = [row_of(witness) for witness in (base, *others)]
    ours, paired = _addresses(rows[0]), _paired(rows)
    return {
        Link(row.siglum, theirs[b][0], ours[a][1], theirs[b][1])
        for row in rows[1:]
        if (theirs := _addresses(row))
        for a, b in paired[row.siglum]
        if ours[a][0] == theirs[b][0]
    }


def _diff(first: Sequence[str], second: Sequence[str]) -> Iterable[tuple[int, int]]:
    for _, start, end, other_start, other_end in SequenceMatcher(
        None, first, second, autojunk=False
    ).get_opcodes():
        yield from zip(range(start, end), range(other_start, other_end), strict=False)


def without_references(witness: Witness) -> Witness:
    return replace(
        witness, passages=[replace(p, referenced=False, continues=True) for p in witness.passages]
    )


def against_gold(context: Context, selection: Selection, gold: Path, base_siglum: str) -> Report:
    base = context.witnesses(Selection(works=selection.works, witnesses=[base_siglum]))[0]
    named = {cells.get("witness") for _, cells in table_rows(gold, "witness_position")}
    others = [
        w
        for w in context.witnesses(replace(selection, works=selection.works or [base.work]))
        if w.siglum in named
    ]
    if not (links := read_links(gold, others)):
        raise GirsaError(f"no row of {gold} names a word of the selected witnesses")
    verses = {
        p.ref: [normalise(word.letters) for word in p.words if word.letters] for p in base.passages
    }
    by_diff = {
        Link(witness.siglum, p.ref, a + 1, b + 1)
        for witness in others
        for p in witness.passages
        for a, b in _diff(
            verses.get(p.ref, []), [normalise(word.letters) for word in p.words if word.letters]
        )
    }
    methods = {
        "collate": found_links(base, others),
        "collate, references hidden": found_links(
            without_references(base), [*map(without_references, others)]
        ),
        "plain diff, verse by verse": by_diff,
    }
    held_out = [link for link in links if is_held_out(link.ref)] or links
    return Report(
        f"Share of {len(links):,} gold links found, and of the {len(held_out):,} in held-out chapters",
        ["method", "all", "missed", "held out", "missed there"],
        [
            (
                name,
                *(
                    figure
                    for part in (links, held_out)
                    for figure in _share_and_missed(part, found)
                ),
            )
            for name, found in methods.items()
        ],
    )


def _share_and_missed(links: Sequence[Link], found: set[Link]) -> tuple[float, int]:
    missed = sum(link not in found for link in links)
    return round(1 - missed / len(links), 4), missed


def excerpt(witnesses: Sequence[Witness]) -> Witness:
    """The beginning of the longest witness."""
    witness = max(
        witnesses, key=lambda witness: sum(len(passage.words) for passage in witness.passages)
    )
    totals = accumulate(len(passage.words) for passage in witness.passages[:_SIMULATED_PASSAGES])
    return replace(
        witness, passages=witness.passages[: 1 + sum(total < _SIMULATED_WORDS for total in totals)]
    )


def on_simulated_copies(witnesses: Sequence[Witness]) -> Report:
    model, random = excerpt(witnesses), Random(0)
    text = simulation.original(model)
    careless = simulation.Scribe(*(3 * rate for rate in simulation.Scribe()))
    copied = simulation.copy(text, careless, random)
    numbers = [[number for passage in each for number, _ in passage] for each in (text, copied)]
    rows = [
        row_of(simulation.as_witness(model, siglum, each, referenced=False))
        for siglum, each in (("A", text), ("B", copied))
    ]
    methods = {"collate": _paired(rows)["B"], "plain diff": list(_diff(rows[0].inks, rows[1].inks))}
    inks = dict(zip(numbers[0], rows[0].inks, strict=True))
    changed = {
        b
        for b, number in enumerate(numbers[1])
        if inks.get(number, rows[1].inks[b]) != rows[1].inks[b]
    }
    if not changed:
        raise GirsaError("the selection has too little intact text to simulate a copy of")
    return Report(
        f"A simulated careless copy of {model.siglum}, without references: "
        f"share of its {len(changed):,} respelled words that are paired with their originals",
        ["method", "found"],
        [
            (
                name,
                round(
                    sum(b in changed and numbers[0][a] == numbers[1][b] for a, b in found)
                    / len(changed),
                    4,
                ),
            )
            for name, found in methods.items()
        ],
    )
