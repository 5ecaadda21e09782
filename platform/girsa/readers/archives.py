"""The check that a Word or Excel file, which is a zip archive, is safe to unpack."""

import zipfile
import zlib
from pathlib import Path

from girsa.errors import InputError
from girsa.readers.document import FILE_LIMIT, LARGEST_FILE

_STRICT = b"purl.oclc.org/ooxml"
_BYTES_LOOKED_AT = 4096


def check_archive(path: Path, kind: str) -> None:
    """Refuses what is no archive, or unpacks to too much. `kind` is such as "docx"."""
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked_size = sum(part.file_size for part in archive.infolist())
            is_strict = _STRICT in _beginning_of(archive, "_rels/.rels")
    except zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError:
        raise InputError(f"not a {kind} file, or it has a password; save it again as one") from None
    if unpacked_size > LARGEST_FILE:
        raise InputError(f"unpacks to more than {FILE_LIMIT}")
    if is_strict:
        raise InputError(f"is in Strict Open XML; save it again as an ordinary {kind} file")


def _beginning_of(archive: zipfile.ZipFile, name: str) -> bytes:
    if name not in archive.namelist():
        return b""
    with archive.open(name) as part:
        return part.read(_BYTES_LOOKED_AT)
