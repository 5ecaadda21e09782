"""The names of TEI's elements, types and units, from data/tei.toml."""

import tomllib
from importlib.resources import files

_DATA = tomllib.loads((files("girsa.readers") / "data" / "tei.toml").read_text("utf-8"))

PHRASES = frozenset(_DATA["elements"]["phrases"].split())
BLOCKS = frozenset(_DATA["elements"]["blocks"].split())
WHY_LEFT_OUT: dict[str, str] = {
    name: reason for reason, names in _DATA["left_out"].items() for name in names.split()
}
"""For each element that is no part of the text, what the report calls it."""

NOT_THE_TEXT = frozenset(_DATA["types"]["not_the_text"])
PARATEXT_TYPES = frozenset(_DATA["types"]["paratext"])

LEVEL_OF_UNIT: dict[str, str] = {
    unit: level for level, units in _DATA["units"].items() for unit in units
}
"""Whether a milestone's unit is like a `book`, a `chapter` or a `verse`."""

KIND_OF_READING: dict[str, str] = {
    name: kind for kind, names in _DATA["readings"].items() for name in names
}
