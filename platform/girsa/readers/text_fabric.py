"""Text-Fabric folders, read by the text formats and sections that their `otext` defines."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from girsa.errors import InputError
from girsa.readers.document import Document, Options, Passage, Reader, check_length
from girsa.readers.text_fabric_damage import meanings_of_nodes
from girsa.readers.text_fabric_features import FabricFolder, Feature
from girsa.readers.text_fabric_format import text_format
from girsa.readers.text_fabric_words import FabricWords, NodeText
from girsa.text.account import LetterAccount
from girsa.text.references import Title, known_title

_ETCBC_SECTIONS = "book,chapter,verse"
_VERSION = re.compile(r"v?\d[\d.]*|tf")
"""Datasets keep their features in a folder that is named for their version."""
_NUMBER_AFTER_NAME = re.compile(r"(\D+)[ _]?([12])")
_PLAIN = frozenset[str]()

Section = tuple[str, ...]
"""The labels of a passage, from the widest down: Genesis, 1 and 3."""


def read(path: Path, options: Options) -> list[Document]:
    """A document for each work: the books of a known work together, and any other by itself."""
    folder = FabricFolder(path)
    words = FabricWords(folder, options.account)
    passages_by_work: dict[str | None, list[Passage]] = {}
    for section, texts in _passages(folder, options.account):
        source = "".join(part.text for part in texts).strip()
        check_length(source)
        work, ref = _place(section)
        passages_by_work.setdefault(work, []).append(Passage(ref, source, words.of(texts)))

    settings = folder.settings
    folder_name = path.resolve().name
    siglum = settings.get("dataset") if _VERSION.fullmatch(folder_name) else None
    return [
        Document(
            passages,
            work=work,
            witness=siglum,
            former_witness=folder_name if siglum else None,
            language=words.grammar.language,
            licence=settings.get("licence") or settings.get("license"),
            credit=settings.get("author") or settings.get("encodedBy"),
        )
        for work, passages in passages_by_work.items()
    ]


def _passages(
    folder: FabricFolder, account: LetterAccount
) -> Iterator[tuple[Section, list[NodeText]]]:
    meanings = meanings_of_nodes(folder, account)
    format = text_format(folder, needs_signs=bool(meanings))
    nodes = folder.nodes(format.node_type)
    texts = format.texts(nodes, account)
    morpheme_of: dict[int, int] = {}
    if format.node_type == folder.slot_type != "word" and folder.has_type("word"):
        for morpheme in folder.nodes("word"):
            morpheme_of |= dict.fromkeys(folder.slots(morpheme), morpheme)

    levels = _section_levels(folder)
    starts = sorted({slot for level in levels for slot in level.first_slots})
    slots = nodes if format.node_type == folder.slot_type else map(folder.first_slot, nodes)
    # The labels are looked up only where some section begins.
    sections = [tuple(level.at(slot) for level in levels) for slot in (0, *starts)]
    section_of = [sections[bisect_right(starts, slot)] for slot in slots]
    for section, indexes in groupby(range(len(nodes)), key=section_of.__getitem__):
        parts: list[NodeText] = []
        for index in indexes:
            node = nodes[index]
            part = NodeText(texts[index], morpheme_of.get(node, node), meanings.get(node, _PLAIN))
            if parts and not part.meanings and _are_alike(parts[-1], part):
                parts[-1] = part._replace(text=parts[-1].text + part.text)
            else:
                parts.append(part)
        yield section, parts


def _are_alike(first: NodeText, second: NodeText) -> bool:
    return first.morpheme == second.morpheme and first.meanings == second.meanings


class _SectionLabels:
    """The books, chapters or verses of a dataset, found by slot."""

    def __init__(self, folder: FabricFolder, node_type: str, labels: Feature) -> None:
        nodes = folder.nodes(node_type)
        self.first_slots = [folder.first_slot(node) for node in nodes]
        self._labels = [labels.get(node, "").strip() for node in nodes]

    def at(self, slot: int) -> str:
        """The label of the last section to begin by this slot, or else of the first."""
        begun = bisect_right(self.first_slots, slot)
        return self._labels[max(begun - 1, 0)]


def _section_levels(folder: FabricFolder) -> list[_SectionLabels]:
    """Books go by their English names, where the dataset has those too."""
    types = (folder.settings.get("sectionTypes") or _ETCBC_SECTIONS).split(",")
    features = (folder.settings.get("sectionFeatures") or _ETCBC_SECTIONS).split(",")
    if len(types) != len(features):
        raise InputError("its otext.tf does not have one of sectionFeatures for each sectionTypes")
    levels = []
    for node_type, name in zip(map(str.strip, types), map(str.strip, features), strict=True):
        labels = folder.feature(name) | folder.optional(f"{name}@en")
        levels.append(_SectionLabels(folder, node_type, labels))
    return levels


def _place(section: Section) -> tuple[str | None, str]:
    """The work and the reference. Sections that are only numbered are all of one work."""
    book, *labels = section
    locator = ":".join(filter(None, labels))
    if not labels or not any(map(str.isalpha, book)):
        return None, ":".join(filter(None, section))
    name = book.replace("_", " ")
    if known := _known_book(name):
        work, name = known
        return work, f"{name} {locator}"
    return name, locator or "1"


def _known_book(name: str) -> Title | None:
    """The work of a book, and a name that the catalogue has for it: 1 Samuel for Samuel 1."""
    numbered = _NUMBER_AFTER_NAME.fullmatch(name)
    for candidate in (name, f"{numbered[2]} {numbered[1].strip()}" if numbered else name):
        known = known_title(candidate)
        if known and known.division:
            return Title(known.work, candidate)
    return None


READER = Reader(claims=lambda path: (path / "otype.tf").is_file(), read=read)
