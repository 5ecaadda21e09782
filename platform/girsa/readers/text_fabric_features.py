"""The files of a Text-Fabric dataset.

A dataset is a set of numbered *nodes*. The first are its *slots*, the smallest pieces of its text,
and each of the others, such as a verse, covers some slots. A *feature* is a file that gives nodes
a value: `otype` has each node's type, and `oslots` its slots. `otext` has the dataset's settings.
"""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from girsa.errors import InputError
from girsa.readers.document import read_text

Feature = dict[int, str]
"""Values by node."""

_DESCRIPTION = "@description="
_MOST_NODES = 20_000_000
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED_CHARACTERS = {"t": "\t", "n": "\n"}
_BEFORE_NAMED_NODES = re.compile(r"\n(?=[^\n\t]*\t)")
_NUMBER = re.compile(r"\d+")


class FabricFolder:
    """Reads each feature when it is first asked for."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._names = {path.stem for path in folder.glob("*.tf")}
        self._features: dict[str, Feature] = {}
        self.settings: dict[str, str] = {}
        """What `otext` says. It is empty if the folder lacks that."""
        if self.has("otext"):
            for line in _text_of(folder / "otext.tf").split("\n"):
                name, _, value = line.removeprefix("@").partition("=")
                self.settings[name] = value

        self._node_types = self.feature("otype")
        self._types = set(self._node_types.values())
        self.slot_type = self._node_types.get(1, "")
        self._slots = self.feature("oslots")

    def has(self, name: str) -> bool:
        return name in self._names

    def feature(self, name: str) -> Feature:
        if not self.has(name):
            raise InputError(f"lacks {name}.tf")
        if name not in self._features:
            self._features[name] = _read_feature(self._folder / f"{name}.tf")
        return self._features[name]

    def optional(self, *names: str) -> Feature:
        """The first of these features that the folder has, or an empty one."""
        return next((self.feature(name) for name in names if self.has(name)), {})

    def descriptions(self) -> dict[str, str]:
        """What the header of each feature of nodes says that it is, if anything."""
        found = {}
        for name in sorted(self._names):
            with (self._folder / f"{name}.tf").open(encoding="utf-8-sig", errors="replace") as file:
                header = [line.strip() for line in takewhile(str.strip, file)]
            if header[:1] == ["@node"]:
                described = (line for line in header if line.startswith(_DESCRIPTION))
                found[name] = next(described, "").removeprefix(_DESCRIPTION)
        return found

    def is_sign_or_word(self, node: int) -> bool:
        return self._node_types.get(node) in (self.slot_type, "word")

    def has_type(self, node_type: str) -> bool:
        return node_type in self._types

    def nodes(self, node_type: str) -> list[int]:
        """In the order of the text."""
        if not self.has_type(node_type):
            raise InputError(f"has no nodes of type {node_type!r}")
        nodes = sorted(node for node, found in self._node_types.items() if found == node_type)
        return nodes if node_type == self.slot_type else sorted(nodes, key=self.first_slot)

    def first_slot(self, node: int) -> int:
        """A node without slots is a slot itself."""
        first = _NUMBER.match(self._slots.get(node, ""))
        return int(first.group()) if first else node

    def slots(self, node: int) -> list[int]:
        try:
            return list(nodes_in(self._slots.get(node) or str(node)))
        except ValueError:
            cause = f"the slots of node {node} are not nodes or ranges of nodes"
            raise InputError(cause, path=self._folder / "oslots.tf") from None


def _text_of(path: Path) -> str:
    try:
        return read_text(path)
    except InputError as error:
        raise error.at(path) from None


def _read_feature(path: Path) -> Feature:
    """After a header and an empty line, each line is a value.

    It belongs to the nodes that are named before it with a tab, or else to the next node.
    """
    header, _, body = _text_of(path).partition("\n\n")
    first_line = len(header.split("\n")) + 2
    values: Feature = {}
    node = 0
    number = first_line
    for run in _BEFORE_NAMED_NODES.split(body.removesuffix("\n")):
        first, *others = run.split("\n")
        named_nodes, tab, value = first.rpartition("\t")
        try:
            nodes = list(nodes_in(named_nodes)) if tab else [node + 1]
        except ValueError:
            cause = f"{named_nodes!r} is not a node or a range of nodes"
            raise InputError(cause, number, path) from None
        values |= dict.fromkeys(nodes, unescaped(value))
        node = max(nodes, default=node)
        values.update(enumerate(map(unescaped, others) if "\\" in run else others, node + 1))
        node += len(others)
        number += len(others) + 1
    return values


def unescaped(value: str) -> str:
    return _ESCAPE.sub(_unescaped_character, value)


def _unescaped_character(escape: re.Match[str]) -> str:
    character = escape.group(1)
    return _ESCAPED_CHARACTERS.get(character, character)


def nodes_in(named: str) -> Iterator[int]:
    """The nodes of a list such as 1-3,7. Raises a ValueError for anything else."""
    for part in named.split(","):
        first, _, last = part.partition("-")
        highest = int(last or first)
        if highest > _MOST_NODES:
            raise ValueError(named)
        yield from range(int(first), highest + 1)
