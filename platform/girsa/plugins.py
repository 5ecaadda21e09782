"""Entry points, through which analyzers, readers and commands arrive."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from girsa.errors import GirsaError


@cache
def installed(kind: str) -> dict[str, EntryPoint]:
    return {point.name: point for point in sorted(entry_points(group=f"girsa.{kind}s"))}


def load(kind: str, name: str) -> Any:
    points = installed(kind)
    if name not in points:
        raise GirsaError(f"there is no {kind} named {name!r}; the choices are {', '.join(points)}")
    try:
        return points[name].load()
    except Exception as error:
        raise GirsaError(f"the {kind} {name!r} does not load: {error!r}") from error
