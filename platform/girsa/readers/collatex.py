"""CollateX's JSON: its input, or an alignment table. Its witnesses are taken, not its alignment."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from girsa.errors import InputError
from girsa.readers.document import Document, Options, Reader, check_length, has_suffix, read_json
from girsa.readers.json_strings import strings_in
from girsa.readers.lines import Lines, document_of, of_one_work

_COLLATEX_KEY = re.compile(rb'"(witnesses|table|alignment)"\s*:\s*\[')
_BYTES_LOOKED_AT = 1 << 16

_SEAM = "\0"
"""Stands between two tokens while they are being joined."""
_SEAM_BETWEEN_LETTERS = re.compile(rf"(?<=\w){_SEAM}(?=\w)")


class _TokenisedWitness(NamedTuple):
    siglum: str
    tokens: list[Any]
    """Each is a string, or an object with its text as "t". Girsa's exports add a "ref"."""


def _claims(path: Path) -> bool:
    if not has_suffix(path, ".json"):
        return False
    with path.open("rb") as file:
        beginning = file.read(_BYTES_LOOKED_AT)
    # Without its zero bytes, the ASCII of a file in UTF-16 can be read too.
    return bool(_COLLATEX_KEY.search(beginning.replace(b"\0", b"")))


def read(path: Path, options: Options) -> list[Document]:
    content = read_json(path, options.encoding)
    for string in strings_in(content):
        options.account.holds(string)
    documents = []
    try:
        witnesses = list(_witnesses(content))
        options.account.markup("".join(_descriptions(content)))
        if not options.convention and any(map(_is_from_girsa, witnesses)):
            options = replace(options, convention="djd")
        for witness in witnesses:
            document = document_of(_lines(witness.tokens), options)
            document.witness = witness.siglum
            documents.append(document)
    except KeyError, TypeError, ValueError, AttributeError:
        raise InputError(
            "not CollateX JSON: it needs witnesses, each with an id and its content or tokens, "
            "or a table"
        ) from None
    sigla = {document.witness for document in documents}
    if len(sigla) < len(documents):
        raise InputError("two witnesses have the same id")
    return of_one_work(documents, path)


def _witnesses(content: Any) -> Iterator[_TokenisedWitness]:
    if content.get("table") is not None:
        return _witnesses_of_table(content["witnesses"], content["table"])
    return map(_witness_of_input, content.get("alignment") or content["witnesses"])


def _witness_of_input(witness: Any) -> _TokenisedWitness:
    """A witness has either tokens or plain content, of which each line is taken as one token.

    Older versions of CollateX, and Stemmaweb, write an `alignment` in this form too, with a null
    for each word that the witness lacks.
    """
    lines = witness.get("content", "").splitlines()
    line_tokens = [{"t": line, "break": number} for number, line in enumerate(lines)]
    tokens = [token for token in witness.get("tokens") or line_tokens if token is not None]
    return _TokenisedWitness(str(witness["id"] if "id" in witness else witness["witness"]), tokens)


def _descriptions(content: Any) -> Iterator[str]:
    """The strings that are not text: sigla, settings, and all of a token but its `t`."""
    for name, value in content.items():
        if name == "table":
            tokens = [token for row in value or () for cell in row for token in cell or ()]
            yield from _descriptions_of_tokens(tokens)
        elif name in ("witnesses", "alignment") and content.get("table") is None:
            for witness in value:
                text_field = "tokens" if witness.get("tokens") else "content"
                yield from strings_in(witness | {text_field: None})
                yield from _descriptions_of_tokens(witness.get("tokens") or [])
        else:
            yield from strings_in(value)


def _descriptions_of_tokens(tokens: list[Any]) -> Iterator[str]:
    for token in tokens:
        if isinstance(token, dict):
            yield from strings_in(token | {"t": None})


def _is_from_girsa(witness: _TokenisedWitness) -> bool:
    """Girsa writes damaged words in the djd notation."""
    token = next(iter(witness.tokens), None)
    return isinstance(token, dict) and {"ref", "position"} <= token.keys()


def _witnesses_of_table(sigla: Any, table: Any) -> Iterator[_TokenisedWitness]:
    """CollateX in Python writes a row for each witness, and in Java a column."""
    if not _is_from_python(table) and len(sigla) > 1 and _is_square(table, len(sigla)):
        raise InputError(
            "its table is square, so a row may be a witness or a word; "
            "import CollateX's input instead"
        )
    has_row_for_each = len(table) == len(sigla)
    rows = table if has_row_for_each else zip(*table, strict=True)
    for siglum, row in zip(sigla, rows, strict=True):
        tokens: list[Any] = []
        for cell in row:
            tokens.extend(cell or [])
        yield _TokenisedWitness(str(siglum), tokens)


def _is_from_python(table: Any) -> bool:
    """There an empty cell is null, and a token may name its witness or its reference."""
    for row in table:
        for cell in row:
            if cell is None or any(map(_names_its_place, cell)):
                return True
    return False


def _names_its_place(token: Any) -> bool:
    return isinstance(token, dict) and ("_sigil" in token or "ref" in token)


def _is_square(table: Any, size: int) -> bool:
    return len(table) == size and all(len(row) == size for row in table)


def _lines(listed: list[Any]) -> Lines:
    """A line for each reference, or each line of content. Other tokens make a single line."""
    tokens = [{"t": token} if isinstance(token, str) else token for token in listed]
    lines = Lines(referenced=all("ref" in token for token in tokens))
    have_spaces = any(token["t"] != token["t"].strip() for token in tokens)
    by_line = groupby(tokens, key=lambda token: (token.get("ref"), token.get("break")))
    for number, ((ref, _), line_tokens) in enumerate(by_line, start=1):
        text = _joined([token["t"] for token in line_tokens], have_spaces)
        check_length(text)
        lines.add(number, str(ref if lines.referenced else number), text)
    return lines


def _joined(tokens: list[str], have_spaces: bool) -> str:
    """Tokens that bring their own spaces may be parts of one word.

    CollateX cuts a word at any sign but a letter, so two letters that meet are still two words.
    """
    text = _SEAM_BETWEEN_LETTERS.sub(" ", _SEAM.join(tokens))
    text = text.replace(_SEAM, "" if have_spaces else " ")
    return " ".join(text.split())


READER = Reader(claims=_claims, read=read)
