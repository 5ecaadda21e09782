"""Reads the texts to fit and test on from the files of the development corpus."""

import tomllib
from collections.abc import Iterator
from importlib.resources import files
from itertools import batched
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from girsa import GirsaError, InputError
from girsa.corpus.word_rows import stored_ink
from girsa.readers import formats
from girsa.readers.document import Options
from girsa.readers.manifest import table_rows

MIXED = "mixed"
WORDS_IN_A_LINE = 8
"""Verses and paragraphs are cut into lines that are about as long as a document's."""

_FOLDS = 5
_SOURCES = tomllib.loads((files("girsa_training.languages") / "sources.toml").read_text("utf-8"))
TALMUDIC_WORDS = frozenset(_SOURCES["talmudic_words"].split())


class LabelledText(NamedTuple):
    name: str
    lines: list[str]
    """The ink of each."""
    language: str
    """That of most of it, or `MIXED`."""
    fold: int | None = None
    """For a document of the Geniza. All transcriptions of one document are in one fold."""


def geniza_documents(corpus: Path) -> list[LabelledText]:
    """Those to which their editors gave a language. One that cannot be read has no lines."""
    documents = []
    for _, row in table_rows(corpus / "gold" / "geniza.tsv", "file"):
        if "language" not in row:
            continue
        try:
            lines = _inks(corpus / "geniza" / row["file"], "geniza")
        except InputError:
            lines = []
        fold = crc32(row["document"].encode()) % _FOLDS
        documents.append(LabelledText(row["file"], lines, row["language"], fold))
    return documents


def literary_texts(corpus: Path) -> Iterator[LabelledText]:
    for language, patterns in _SOURCES["files"].items():
        for pattern in patterns:
            paths = sorted(corpus.glob(pattern))
            if not paths:
                raise GirsaError(f"{corpus} has no {pattern}")
            for path in paths:
                words = " ".join(_inks(path, "djd" if path.suffix == ".txt" else None)).split()
                lines = [" ".join(line) for line in batched(words, WORDS_IN_A_LINE, strict=False)]
                yield LabelledText(path.name, lines, language)


def _inks(path: Path, convention: str | None) -> list[str]:
    documents = formats.read(path, None, Options(convention)).documents
    passages = [passage for document in documents for passage in document.passages]
    return [stored_ink(passage.words) for passage in passages if passage.words]
