"""CollateX's JSON: its input, or an alignment table. The witnesses are taken, and the alignment is not."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from girsa.errors import InputError
from girsa.readers.document import Document, Options, Reader, check_length, read_json
from girsa.readers.plain import Lines, document_of
from girsa.readers.table import of_one_work


def _claims(path: Path) -> bool:
    if path.suffix.lower() != ".json" or not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(
            re.search(rb'"(witnesses|table)"\s*:\s*\[', file.read(1 << 16).replace(b"\0", b""))
        )


def _tokens(content: Any) -> Iterator[tuple[str, list[Any]]]:
    """Each siglum with its tokens."""
    sigla, table = content["witnesses"], content.get("table")
    if table is None:
        for witness in sigla:
            lines = [
                {"t": line, "break": at}
                for at, line in enumerate(witness.get("content", "").splitlines())
            ]
            yield str(witness["id"]), witness.get("tokens") or lines
        return
    # In Python a row is a witness, with null for an empty cell. In Java it is a column.
    marked = any(
        cell is None or any(isinstance(t, dict) and t.keys() & {"_sigil", "ref"} for t in cell)
        for row in table
        for cell in row
    )
    if not marked and len(sigla) > 1 and {len(table), *map(len, table)} == {len(sigla)}:
        raise InputError(
            "its table is square, so a row may be a witness or a word; import CollateX's input instead"
        )
    by_witness = len(table) == len(sigla)
    for siglum, row in zip(sigla, table if by_witness else zip(*table, strict=True), strict=True):
        yield str(siglum), [token for cell in row for token in cell or ()]


def _joined(tokens: list[str], spaced: bool) -> str:
    """Tokens that bring their own spaces may be parts of a word, which CollateX cuts at any sign but a letter."""
    text = re.sub(r"(?<=\w)\0(?=\w)", " ", "\0".join(tokens))
    return " ".join(text.replace("\0", "" if spaced else " ").split())


def read(path: Path, options: Options) -> list[Document]:
    content, documents = read_json(path, options.encoding), []
    try:
        for siglum, listed in _tokens(content):
            tokens = [{"t": token} if isinstance(token, str) else token for token in listed]
            lines = Lines({}, {}, all("ref" in token for token in tokens))
            spaced = any(token["t"] != token["t"].strip() for token in tokens)
            for number, ((ref, _), group) in enumerate(
                groupby(tokens, lambda t: (t.get("ref"), t.get("break"))), 1
            ):
                lines.refs[number] = str(ref if lines.referenced else number)
                lines.texts[number] = _joined([token["t"] for token in group], spaced)
                check_length(lines.texts[number])
            documents.append(document_of(lines, options))
            documents[-1].witness = siglum
    except (KeyError, TypeError, ValueError, AttributeError):
        raise InputError(
            "not CollateX JSON: it needs witnesses, each with an id and its content or tokens, or a table"
        ) from None
    if len({document.witness for document in documents}) < len(documents):
        raise InputError("two witnesses have the same id")
    return of_one_work(documents, path)


READER = Reader(_claims, read)
