"""Meaning that Word and Excel carry by formatting, as signs that are read beside any convention's."""

import re
import zipfile
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from girsa.errors import InputError
from girsa.readers.document import LARGEST_FILE
from girsa.text.conventions import Bracket, Convention
from girsa.text.letters import HEBREW_LETTER
from girsa.text.word import ADDED, DELETED

_STRUCK, _RAISED = Bracket(DELETED, "⟪", "⟫"), Bracket(ADDED, "⸌", "⸍")


class Run(NamedTuple):
    text: str
    struck: bool = False
    raised: bool = False
    """Above or below the line."""


def with_signs(runs: Iterable[Run]) -> str:
    """Among Hebrew, raised numbers and Latin letters are those of verses and notes, and are left out."""
    runs, parts = list(runs), list[str]()
    if not HEBREW_LETTER.search(whole := "".join(run.text for run in runs)) and any(
        map(str.isalnum, whole)
    ):
        return whole
    for (struck, raised), group in groupby(runs, lambda run: run[1:]):
        for piece in re.split(r"([\t\n])", "".join(run.text for run in group)):
            if piece in "\t\n" or not (struck or raised) or not piece.strip():
                parts.append(piece)
            elif HEBREW_LETTER.search(piece) or not any(map(str.isalnum, piece)):
                for bracket in [_RAISED] * raised + [_STRUCK] * struck:
                    piece = f"{bracket.opening}{piece}{bracket.closing}"
                parts.append(piece)
            else:
                parts.append(" " if any(parts) else piece)
    return "".join(parts)


def has_signs(text: str) -> bool:
    return _STRUCK.opening in text or _RAISED.opening in text


def with_formatting(convention: Convention) -> Convention:
    return replace(convention, brackets=(*convention.brackets, _STRUCK, _RAISED))


def check_archive(path: Path, kind: str) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(part.file_size for part in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError(f"not a {kind} file, or it has a password; save it again as one") from None
    if size > LARGEST_FILE:
        raise InputError(f"unpacks to more than the limit of {LARGEST_FILE >> 20} MB a file")
