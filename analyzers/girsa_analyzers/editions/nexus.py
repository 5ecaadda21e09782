"""A NEXUS file for phylogenetic programs: the entries of the apparatus as characters, distances, and the tree."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from string import ascii_uppercase, digits

from girsa_analyzers.editions.apparatus import ApparatusEntry
from girsa_analyzers.editions.tei import identifiers
from girsa_analyzers.stemma.tree import SimilarityTree

_STATES = digits + ascii_uppercase[:22]


def nexus(found: SimilarityTree, entries: Sequence[ApparatusEntry], method: str) -> str:
    names = identifiers(found.sigla)
    characters = []
    for entry in entries:
        groups = [
            group for reading in entry.readings if (group := set(reading.witnesses) & names.keys())
        ]
        if len(groups) > 1:
            characters.append(
                {
                    siglum: state
                    for group, state in zip(groups, _STATES, strict=False)
                    for siglum in group
                }
            )
    tree = deepcopy(found.tree)
    for leaf in tree.get_terminals():
        leaf.name = names[leaf.name]
    remark = f"{method}\n{found.note}".replace("[", "(").replace("]", ")")
    blocks = [
        f"#NEXUS\n[{remark}]",
        f"BEGIN TAXA;\nDIMENSIONS NTAX={len(names)};\nTAXLABELS {' '.join(names.values())};\nEND;",
    ]
    if characters:
        symbols = "".join(
            sorted({state for character in characters for state in character.values()})
        )
        matrix = "\n".join(
            f"{name} {''.join(own.get(siglum, '?') for own in characters)}"
            for siglum, name in names.items()
        )
        blocks.append(
            f"BEGIN CHARACTERS;\nDIMENSIONS NCHAR={len(characters)};\n"
            f'FORMAT DATATYPE=STANDARD MISSING=? SYMBOLS="{symbols}";\nMATRIX\n{matrix}\n;\nEND;'
        )
    distances = "\n".join(
        f"{name} {' '.join(f'{distance:.5f}' for distance in row)}"
        for name, row in zip(names.values(), found.distances, strict=True)
    )
    blocks.append(
        f"BEGIN DISTANCES;\nFORMAT TRIANGLE=BOTH DIAGONAL LABELS;\nMATRIX\n{distances}\n;\nEND;"
    )
    blocks.append(f"BEGIN TREES;\nTREE similarity = [&U] {replace(found, tree=tree).newick}\nEND;")
    return "\n\n".join(blocks) + "\n"
