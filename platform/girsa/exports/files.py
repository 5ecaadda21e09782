"""Output files that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A failure part-way leaves any earlier file as it was."""
    path = path.resolve()
    draft = (
        path
        if path.exists() and not path.is_file()
        else path.with_name(f".{path.name}.{os.getpid()}")
    )
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if draft != path:
            draft.unlink(missing_ok=True)
