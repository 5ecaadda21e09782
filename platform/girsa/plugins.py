"""Entry points, through which analyzers and all that they own arrive.

Each kind has its group: `girsa.analyzers`, `girsa.views`, `girsa.topics`, `girsa.pages`,
`girsa.exports`, `girsa.commands`, `girsa.methods` and `girsa.readers`.
"""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from girsa.errors import BrokenPlugin, UnknownPlugin


@cache
def installed(kind: str) -> dict[str, EntryPoint]:
    """By name. `kind` is the group's own word in the singular, such as `analyzer`."""
    return {point.name: point for point in sorted(entry_points(group=f"girsa.{kind}s"))}


def load(kind: str, name: str) -> Any:
    points = installed(kind)
    if name not in points:
        choices = ", ".join(points)
        raise UnknownPlugin(f"there is no {kind} named {name!r}; the choices are {choices}")
    try:
        return points[name].load()
    except Exception as error:
        raise BrokenPlugin(f"the {kind} {name!r} does not load: {error!r}") from error


def folder_of(entry_point: EntryPoint) -> Path:
    """The folder that has the entry point's module, which is not imported."""
    module = find_spec(entry_point.module)
    if module is None or module.origin is None:
        raise BrokenPlugin(
            f"{entry_point.name!r} names {entry_point.module}, which is not installed"
        )
    return Path(module.origin).parent


def summary(plugin: object) -> str:
    """The first line of its docstring."""
    return (plugin.__doc__ or "").strip().partition("\n")[0]
