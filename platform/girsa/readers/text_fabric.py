"""Text-Fabric folders in the ETCBC layout, where a "word" is a morpheme and `trailer` joins them."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from girsa.errors import InputError
from girsa.readers.document import Document, Options, Reader, ReadPassage, read_text
from girsa.text.builder import WordBuilder
from girsa.text.letters import bare
from girsa.text.references import work_of

_MOST_NODES = 20_000_000
_TAGS = ("sp", "vt", "ps", "gn", "nu")
_SUFFIX_TAGS = ("prs_ps", "prs_gn", "prs_nu")
_NO_VALUE = {"", "NA", "unknown", "absent", "n/a"}
_ESCAPES = {"t": "\t", "n": "\n"}


def _nodes(spec: str) -> Iterator[int]:
    for part in spec.split(","):
        first, _, last = part.partition("-")
        if int(last or first) > _MOST_NODES:
            raise ValueError(spec)
        yield from range(int(first), int(last or first) + 1)


def _feature(folder: Path, *names: str, required: bool = True) -> dict[int, str]:
    """The values by node of the first of these features that the folder has."""
    path = next((path for name in names if (path := folder / f"{name}.tf").exists()), None)
    if path is None:
        if required:
            raise InputError(f"lacks {' or '.join(f'{name}.tf' for name in names)}")
        return {}
    header, _, body = read_text(path).partition("\n\n")
    values: dict[int, str] = {}
    node = 0
    for number, line in enumerate(body.removesuffix("\n").split("\n"), header.count("\n") + 3):
        spec, tab, value = line.rpartition("\t")
        if "\\" in value:
            value = re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), value)
        try:
            nodes = _nodes(spec) if tab else (node + 1,)
            for node in nodes:
                values[node] = value
        except ValueError:
            raise InputError(f"{spec!r} is not a node or a range of nodes", number, path) from None
    return values


class _Sections:
    """The books, chapters or verses of a dataset, found by slot."""

    def __init__(self, labels: dict[int, str], starts: dict[int, int]) -> None:
        ordered = sorted((slot, labels.get(node, "")) for node, slot in starts.items())
        self._slots = [slot for slot, _ in ordered]
        self._labels = [label for _, label in ordered]

    def at(self, slot: int) -> str:
        return self._labels[max(bisect_right(self._slots, slot) - 1, 0)]


def _first_slots(folder: Path) -> dict[str, dict[int, int]]:
    """For each type of node, where each node begins."""
    slots = _feature(folder, "oslots")
    starts: dict[str, dict[int, int]] = defaultdict(dict)
    for node, kind in _feature(folder, "otype").items():
        if kind in ("book", "chapter", "verse", "word"):
            first = re.match(r"\d+", slots.get(node, ""))
            starts[kind][node] = int(first[0]) if first else node
    for kind in ("book", "chapter", "verse", "word"):
        if not starts[kind]:
            raise InputError(f"has no nodes of type {kind!r}")
    return starts


def read(path: Path, options: Options) -> Document:
    starts = _first_slots(path)
    book, chapter, verse = (
        _Sections(_feature(path, k), starts[k]) for k in ("book", "chapter", "verse")
    )
    written = _feature(path, "g_word_utf8", "g_cons_utf8")
    trailers = _feature(path, "trailer_utf8", "trailer")
    lexemes = _feature(path, "lex_utf8", required=False)
    tags = [_feature(path, name, required=False) for name in _TAGS]
    suffix_tags = [_feature(path, name, required=False) for name in _SUFFIX_TAGS]

    def morphology(node: int) -> str:
        stem, suffix = (
            ".".join(value for tag in group if (value := tag.get(node, "")) not in _NO_VALUE)
            for group in (tags, suffix_tags)
        )
        return f"{stem}/prs.{suffix}" if suffix else stem

    verses: dict[str, list[int]] = defaultdict(list)
    for node, slot in sorted(starts["word"].items(), key=lambda item: item[1]):
        verses[f"{book.at(slot)} {chapter.at(slot)}:{verse.at(slot)}"].append(node)
    passages = []
    for ref, nodes in verses.items():
        builder = WordBuilder()
        morphemes: list[int] = []
        for node in nodes:
            morphemes.append(node)
            if trailers.get(node) or node == nodes[-1]:
                start = builder.count
                builder.write("".join(written.get(part, "") for part in morphemes))
                lemma = "/".join(bare(lexemes.get(part, "")).strip("/[=") for part in morphemes)
                tag = "/".join(map(morphology, morphemes))
                builder.annotate(
                    start, lemma=lemma.strip("/") or None, morphology=tag.strip("/") or None
                )
                builder.split()
                morphemes = []
        source = "".join(written.get(node, "") + trailers.get(node, "") for node in nodes).strip()
        passages.append(ReadPassage(ref, source, builder.take()))
    return Document(passages, work=work_of(passages[0].ref))


READER = Reader(lambda path: (path / "otype.tf").is_file(), read)
