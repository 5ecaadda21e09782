"""The strings of a JSON file, for a reader's account of its letters."""

from collections.abc import Iterator
from typing import Any


def strings_in(content: Any) -> Iterator[str]:
    """Every string that is a value, at any depth. The names of fields are not."""
    if isinstance(content, str):
        yield content
    elif isinstance(content, dict | list):
        for item in content.values() if isinstance(content, dict) else content:
            yield from strings_in(item)
