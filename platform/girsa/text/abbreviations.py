"""What abbreviations stand for, from data/abbreviations.tsv."""

from functools import cache
from importlib.resources import files

from girsa.text.letters import GERESH, GERSHAYIM, normalise

PREFIX_LETTERS = "ובכלמשהד"
_LONGEST_PREFIX = 3


def _entry(form: str) -> str:
    """Scribes put the marks where they like, so all that counts is whether there is one."""
    return normalise(form) + GERESH * (GERESH in form or GERSHAYIM in form)


@cache
def _table() -> dict[str, tuple[str, ...]]:
    lines = (files("girsa.text") / "data" / "abbreviations.tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {_entry(row[0]): tuple(row[1:]) for row in rows}


def expansions(form: str) -> tuple[str, ...]:
    """The known expansions of an unpointed word, the most usual first."""
    entry, table = _entry(form), _table()
    for cut in range(min(_LONGEST_PREFIX + 1, len(entry))):
        if cut and entry[cut - 1] not in PREFIX_LETTERS:
            break
        if found := table.get(entry[cut:]):
            return tuple(entry[:cut] + expansion for expansion in found)
    return ()
