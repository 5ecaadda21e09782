"""Output files that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Opens a draft that takes the path once it is whole. A failure leaves any earlier file."""
    path = path.resolve()
    # A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    is_special = path.exists() and not path.is_file()
    draft = path if is_special else path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    except OSError as error:
        # The user knows nothing of the draft, so the error names the file that was asked for.
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if draft != path:
            draft.unlink(missing_ok=True)
