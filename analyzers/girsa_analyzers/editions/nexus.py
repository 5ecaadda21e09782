"""A NEXUS file for phylogenetic programs: the apparatus as characters, the distances, the tree."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from string import ascii_uppercase, digits

from girsa_analyzers.editions.apparatus import ApparatusEntry
from girsa_analyzers.editions.identifiers import identifiers
from girsa_analyzers.stemma.tree import SimilarityTree

_MOST_STATES = 32
"""Phylogenetic programs commonly take no more for one character."""
_STATES = (digits + ascii_uppercase)[:_MOST_STATES]
_MISSING = "?"

Character = dict[str, str]
"""For one entry of the apparatus, the state that stands for each siglum's reading."""


def nexus(tree: SimilarityTree, entries: Iterable[ApparatusEntry], method: str) -> str:
    names = identifiers(tree.sigla)
    # Square brackets enclose a comment, and so cannot stand in one.
    comment = f"{method}\n{tree.note}".replace("[", "(").replace("]", ")")
    blocks = [f"#NEXUS\n[{comment}]", _taxa_block(names)]
    characters = _characters(entries, set(tree.sigla))
    if characters:
        blocks.append(_characters_block(characters, names))
    blocks.append(_distances_block(tree, names))
    blocks.append(_trees_block(tree, names))
    return "\n\n".join(blocks) + "\n"


def _characters(entries: Iterable[ApparatusEntry], sigla: set[str]) -> list[Character]:
    """A character for each entry at which these witnesses disagree."""
    characters = []
    for entry in entries:
        groups = [sigla.intersection(reading.witnesses) for reading in entry.readings]
        groups = [group for group in groups if group]
        if len(groups) < 2:
            continue
        character: Character = {}
        for group, state in zip(groups, _STATES, strict=False):
            character |= dict.fromkeys(group, state)
        characters.append(character)
    return characters


def _block(name: str, *lines: str) -> str:
    return "\n".join([f"BEGIN {name};", *lines, "END;"])


def _taxa_block(names: Mapping[str, str]) -> str:
    labels = " ".join(names.values())
    return _block("TAXA", f"DIMENSIONS NTAX={len(names)};", f"TAXLABELS {labels};")


def _characters_block(characters: Sequence[Character], names: Mapping[str, str]) -> str:
    states_in_use = {state for character in characters for state in character.values()}
    symbols = "".join(sorted(states_in_use))
    rows = []
    for siglum, name in names.items():
        states = "".join(character.get(siglum, _MISSING) for character in characters)
        rows.append(f"{name} {states}")
    return _block(
        "CHARACTERS",
        f"DIMENSIONS NCHAR={len(characters)};",
        f'FORMAT DATATYPE=STANDARD MISSING={_MISSING} SYMBOLS="{symbols}";',
        "MATRIX",
        *rows,
        ";",
    )


def _distances_block(tree: SimilarityTree, names: Mapping[str, str]) -> str:
    rows = []
    for name, distances in zip(names.values(), tree.distances, strict=True):
        figures = " ".join(f"{distance:.5f}" for distance in distances)
        rows.append(f"{name} {figures}")
    return _block("DISTANCES", "FORMAT TRIANGLE=BOTH DIAGONAL LABELS;", "MATRIX", *rows, ";")


def _trees_block(tree: SimilarityTree, names: Mapping[str, str]) -> str:
    renamed = replace(tree, tree=deepcopy(tree.tree))
    for leaf in renamed.tree.get_terminals():
        leaf.name = names[leaf.name]
    return _block("TREES", f"TREE similarity = [&U] {renamed.newick}")
