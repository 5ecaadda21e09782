"""Measures alignment against links that must hold, beside a diff that knows no Hebrew."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate, product
from pathlib import Path
from random import Random
from typing import NamedTuple

from girsa import Context, GirsaError, Report, Selection, Witness
from girsa.corpus.texts import StoredPassage
from girsa.errors import InputError
from girsa.readers.manifest import table_rows
from girsa.text.letters import normalise
from girsa_analyzers.collate import simulation
from girsa_analyzers.collate.pairing import pair_rows
from girsa_analyzers.collate.rows import Row, row_of
from girsa_analyzers.collate.table import align
from girsa_analyzers.held_out import is_held_out

_CARELESSNESS = 3
"""The simulated scribe makes so many times the usual number of changes."""


class GoldLink(NamedTuple):
    """Two words that must be paired. Here positions count only the words that have a letter."""

    witness: str
    ref: str
    base_position: int
    position: int


def against_gold(context: Context, selection: Selection, gold: Path, base_siglum: str) -> Report:
    """The share of a table's links that are found, with references and without, and by a diff."""
    base = context.witnesses(Selection(works=selection.works, witnesses=[base_siglum]))[0]
    sigla = {cells.get("witness") for _, cells in table_rows(gold, "witness_position")}
    selected = context.witnesses(replace(selection, works=selection.works or [base.work]))
    others = [witness for witness in selected if witness.siglum in sigla]
    links = read_links(gold, others)
    if not links:
        raise GirsaError(f"no row of {gold} names a word of the selected witnesses")
    held_out = [link for link in links if is_held_out(link.ref)] or links

    links_by_method = {
        "collate": found_links(base, others),
        "collate, references hidden": found_links(
            without_references(base), [without_references(witness) for witness in others]
        ),
        "plain diff, verse by verse": _links_by_diff(base, others),
    }
    rows = [
        (method, *_share_and_missed(links, found), *_share_and_missed(held_out, found))
        for method, found in links_by_method.items()
    ]
    return Report(
        f"Share of {len(links):,} gold links found, "
        f"and of the {len(held_out):,} in held-out chapters",
        ["method", "all", "missed", "held out", "missed there"],
        rows,
    )


def _share_and_missed(links: Sequence[GoldLink], found: set[GoldLink]) -> tuple[float, int]:
    missed = sum(link not in found for link in links)
    return round(1 - missed / len(links), 4), missed


def bare_words(passage: StoredPassage) -> list[str]:
    """The normalised letters of the words that a link's positions count."""
    return [normalise(word.letters) for word in passage.words if word.letters]


def read_links(path: Path, witnesses: Sequence[Witness]) -> list[GoldLink]:
    """The rows of the table whose position holds the word that they name."""
    words = {}
    for witness in witnesses:
        for passage in witness.passages:
            for position, word in enumerate(bare_words(passage), 1):
                words[witness.siglum, passage.ref, position] = word
    links = []
    for line, cells in table_rows(path, "witness_position"):
        try:
            link = GoldLink(
                witness=cells["witness"],
                ref=cells["ref"],
                base_position=int(cells.get("base_position") or cells["leningrad_position"]),
                position=int(cells["witness_position"]),
            )
            named_word = normalise(cells["witness_word"])
        except KeyError, ValueError:
            message = "a row needs witness, ref, base_position, witness_position and witness_word"
            raise InputError(message, line, path) from None
        if words.get((link.witness, link.ref, link.position)) == named_word:
            links.append(link)
    return links


def without_references(witness: Witness) -> Witness:
    """The witness as one running text, so that only its words can place it."""
    passages = [replace(passage, referenced=False, continues=True) for passage in witness.passages]
    return replace(witness, passages=passages)


def found_links(base: Witness, others: Sequence[Witness]) -> set[GoldLink]:
    """The words that a collation pairs with words of the base's passage of the same reference."""
    base_row = row_of(base)
    other_rows = [row_of(witness) for witness in others]
    paired_tokens = _paired_tokens(base_row, other_rows)
    base_positions = _link_positions(base_row)
    links = set()
    for row in other_rows:
        positions = _link_positions(row)
        for base_token, token in paired_tokens[row.siglum]:
            ref = row.passages[token].ref
            if ref == base_row.passages[base_token].ref:
                links.add(GoldLink(row.siglum, ref, base_positions[base_token], positions[token]))
    return links


def _link_positions(row: Row) -> list[int]:
    """Each token's position in its passage, counting only the words that have a letter."""
    counts_by_passage = {
        passage.id: list(accumulate(1 if word.letters else 0 for word in passage.words))
        for passage in row.witness.passages
    }
    return [
        counts_by_passage[passage.id][position - 1]
        for passage, position in zip(row.passages, row.positions, strict=True)
    ]


def _paired_tokens(base_row: Row, other_rows: Sequence[Row]) -> dict[str, list[tuple[int, int]]]:
    """By the siglum of each other row, the tokens of the base and its own that are paired."""
    table = align([base_row, *other_rows])
    base = next(aligned for aligned in table.rows if aligned.row is base_row)
    paired_tokens: dict[str, list[tuple[int, int]]] = {}
    for other in table.rows:
        if other is base:
            continue
        pairs = pair_rows(table, base, other)
        paired_tokens[other.siglum] = []
        for pair in range(len(pairs)):
            paired_tokens[other.siglum] += product(
                pairs.first.token_range(pair), pairs.second.token_range(pair)
            )
    return paired_tokens


def _links_by_diff(base: Witness, others: Sequence[Witness]) -> set[GoldLink]:
    base_verses = {passage.ref: bare_words(passage) for passage in base.passages}
    links = set()
    for witness in others:
        for passage in witness.passages:
            base_words = base_verses.get(passage.ref, [])
            for base_index, index in _paired_by_diff(base_words, bare_words(passage)):
                links.add(GoldLink(witness.siglum, passage.ref, base_index + 1, index + 1))
    return links


def _paired_by_diff(first: Sequence[str], second: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The indices of the words that a diff finds equal, or sets against each other."""
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    for _, first_start, first_end, second_start, second_end in matcher.get_opcodes():
        yield from zip(range(first_start, first_end), range(second_start, second_end), strict=False)


def on_simulated_copies(witnesses: Sequence[Witness]) -> Report:
    """The share of the respelled words of a careless copy that are paired with their originals."""
    model = simulation.excerpt(witnesses)
    original = simulation.original(model)
    copy = simulation.copy(original, simulation.Scribe().times(_CARELESSNESS), Random(0))
    original_row = row_of(simulation.as_witness(model, "A", original, referenced=False))
    copy_row = row_of(simulation.as_witness(model, "B", copy, referenced=False))

    # The original's words are numbered in order, so an origin is also a token of its row.
    origins = [word.origin for passage in copy for word in passage]
    respelled = {
        (origin, token)
        for token, origin in enumerate(origins)
        if origin != simulation.NEW and original_row.inks[origin] != copy_row.inks[token]
    }
    if not respelled:
        raise GirsaError("the selection has too little intact text to simulate a copy of")

    pairs_by_method = {
        "collate": _paired_tokens(original_row, [copy_row])["B"],
        "plain diff": list(_paired_by_diff(original_row.inks, copy_row.inks)),
    }
    rows = [
        (method, round(len(respelled.intersection(pairs)) / len(respelled), 4))
        for method, pairs in pairs_by_method.items()
    ]
    return Report(
        f"A simulated careless copy of {model.siglum}, without references: share of its "
        f"{len(respelled):,} respelled words that are paired with their originals",
        ["method", "found"],
        rows,
    )
