"""Text-Fabric folders in the ETCBC layout, where a "word" is a morpheme and `trailer` joins them.

A dataset is a set of numbered *nodes*. The first are its *slots*, the smallest pieces of its text,
and each of the others, such as a verse, covers some slots. A *feature* is a file that gives nodes
a value: `otype` has each node's type, and `oslots` its slots.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from girsa.errors import InputError
from girsa.readers.document import Document, Options, Passage, Reader, read_text
from girsa.text.builder import WordBuilder
from girsa.text.letters import bare
from girsa.text.references import work_of

Feature = dict[int, str]
"""Values by node."""

_MOST_NODES = 20_000_000
_NODE_TYPES = ("book", "chapter", "verse", "word")

_STEM_FEATURES = ("sp", "vt", "ps", "gn", "nu")
"""The part of speech, tense, person, gender and number."""
_SUFFIX_FEATURES = ("prs_ps", "prs_gn", "prs_nu")
"""The person, gender and number of a pronominal suffix."""
_NO_VALUE = {"", "NA", "unknown", "absent", "n/a"}
_LEXEME_ENDINGS = "/[="
"""With these the ETCBC tells nouns, verbs and homonyms apart."""

_ESCAPE = re.compile(r"\\(.)")
_ESCAPED_CHARACTERS = {"t": "\t", "n": "\n"}
_NUMBER = re.compile(r"\d+")


def read(path: Path, options: Options) -> Document:
    first_slots = _first_slots(path)
    books = _SectionLabels(_feature(path, "book"), first_slots["book"])
    chapters = _SectionLabels(_feature(path, "chapter"), first_slots["chapter"])
    verses = _SectionLabels(_feature(path, "verse"), first_slots["verse"])
    morphemes = _MorphemeFeatures(path)

    slot_of = first_slots["word"]
    nodes_by_ref: dict[str, list[int]] = defaultdict(list)
    for node in sorted(slot_of, key=lambda node: slot_of[node]):
        slot = slot_of[node]
        ref = f"{books.at(slot)} {chapters.at(slot)}:{verses.at(slot)}"
        nodes_by_ref[ref].append(node)

    passages = [morphemes.passage(ref, nodes) for ref, nodes in nodes_by_ref.items()]
    return Document(passages, work=work_of(passages[0].ref))


class _SectionLabels:
    """The books, chapters or verses of a dataset, found by slot."""

    def __init__(self, labels: Feature, first_slots: dict[int, int]) -> None:
        in_order = sorted((slot, labels.get(node, "")) for node, slot in first_slots.items())
        self._first_slots = [slot for slot, _ in in_order]
        self._labels = [label for _, label in in_order]

    def at(self, slot: int) -> str:
        """The label of the last section to begin by this slot, or else of the first."""
        begun = bisect_right(self._first_slots, slot)
        return self._labels[max(begun - 1, 0)]


class _MorphemeFeatures:
    """What a dataset says about its morphemes, from which words are put together."""

    def __init__(self, folder: Path) -> None:
        self._texts = _feature(folder, "g_word_utf8", "g_cons_utf8")
        self._trailers = _feature(folder, "trailer_utf8", "trailer")
        self._lexemes = _optional_feature(folder, "lex_utf8")
        self._stem_tags = [_optional_feature(folder, name) for name in _STEM_FEATURES]
        self._suffix_tags = [_optional_feature(folder, name) for name in _SUFFIX_FEATURES]

    def passage(self, ref: str, nodes: list[int]) -> Passage:
        """A word's lemma and morphology are those of its morphemes, with slashes between."""
        builder = WordBuilder()
        for word in self._words(nodes):
            index = builder.count
            builder.write("".join(self._texts.get(node, "") for node in word))
            lemma = "/".join(map(self._lemma, word)).strip("/")
            morphology = "/".join(map(self._morphology, word)).strip("/")
            builder.annotate(index, lemma=lemma or None, morphology=morphology or None)
            builder.split()
        source = "".join(self._texts.get(node, "") + self._trailers.get(node, "") for node in nodes)
        return Passage(ref, source.strip(), builder.take())

    def _words(self, nodes: list[int]) -> Iterator[list[int]]:
        """A word ends with a morpheme that has something after it, or with its verse."""
        word = []
        for node in nodes:
            word.append(node)
            if self._trailers.get(node):
                yield word
                word = []
        if word:
            yield word

    def _lemma(self, node: int) -> str:
        return bare(self._lexemes.get(node, "")).strip(_LEXEME_ENDINGS)

    def _morphology(self, node: int) -> str:
        stem = _joined_tags(self._stem_tags, node)
        suffix = _joined_tags(self._suffix_tags, node)
        return f"{stem}/prs.{suffix}" if suffix else stem


def _joined_tags(features: list[Feature], node: int) -> str:
    tags = []
    for feature in features:
        tag = feature.get(node, "")
        if tag not in _NO_VALUE:
            tags.append(tag)
    return ".".join(tags)


def _first_slots(folder: Path) -> dict[str, dict[int, int]]:
    """For each type of node that is needed, the slot at which each node begins."""
    slots = _feature(folder, "oslots")
    first_slots: dict[str, dict[int, int]] = {node_type: {} for node_type in _NODE_TYPES}
    for node, node_type in _feature(folder, "otype").items():
        if node_type in first_slots:
            first = _NUMBER.match(slots.get(node, ""))
            # A node without slots is a slot itself.
            first_slots[node_type][node] = int(first.group()) if first else node
    for node_type, nodes in first_slots.items():
        if not nodes:
            raise InputError(f"has no nodes of type {node_type!r}")
    return first_slots


def _feature(folder: Path, *names: str) -> Feature:
    """The first of these features that the folder has."""
    file_names = [f"{name}.tf" for name in names]
    for file_name in file_names:
        if (folder / file_name).exists():
            return _read_feature(folder / file_name)
    raise InputError(f"lacks {' or '.join(file_names)}")


def _optional_feature(folder: Path, name: str) -> Feature:
    path = folder / f"{name}.tf"
    return _read_feature(path) if path.exists() else {}


def _read_feature(path: Path) -> Feature:
    """After a header and an empty line, each line is a value.

    It belongs to the nodes that are named before it with a tab, or else to the next node.
    """
    header, _, body = read_text(path).partition("\n\n")
    first_line = len(header.split("\n")) + 2
    values: Feature = {}
    node = 0
    for number, line in enumerate(body.removesuffix("\n").split("\n"), start=first_line):
        named_nodes, tab, value = line.rpartition("\t")
        if "\\" in value:
            value = _ESCAPE.sub(_unescaped, value)
        if not tab:
            node += 1
            values[node] = value
            continue
        try:
            for node in _nodes(named_nodes):
                values[node] = value
        except ValueError:
            cause = f"{named_nodes!r} is not a node or a range of nodes"
            raise InputError(cause, number, path) from None
    return values


def _unescaped(escape: re.Match[str]) -> str:
    character = escape.group(1)
    return _ESCAPED_CHARACTERS.get(character, character)


def _nodes(named: str) -> Iterator[int]:
    """The nodes of a list such as 1-3,7. Raises a ValueError for anything else."""
    for part in named.split(","):
        first, _, last = part.partition("-")
        highest = int(last or first)
        if highest > _MOST_NODES:
            raise ValueError(named)
        yield from range(int(first), highest + 1)


READER = Reader(claims=lambda path: (path / "otype.tf").is_file(), read=read)
