"""The check that a Word or Excel file, which is a zip archive, is safe to unpack."""

import zipfile
from pathlib import Path

from girsa.errors import InputError
from girsa.readers.document import FILE_LIMIT, LARGEST_FILE


def check_archive(path: Path, kind: str) -> None:
    """Refuses what is no archive, or unpacks to too much. `kind` is such as "docx"."""
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked_size = sum(part.file_size for part in archive.infolist())
    except zipfile.BadZipFile, NotImplementedError, ValueError:
        raise InputError(f"not a {kind} file, or it has a password; save it again as one") from None
    if unpacked_size > LARGEST_FILE:
        raise InputError(f"unpacks to more than {FILE_LIMIT}")
