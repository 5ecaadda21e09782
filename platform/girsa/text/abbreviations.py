"""What abbreviations stand for, from data/abbreviations.tsv."""

from functools import cache
from importlib.resources import files

from girsa.text.letters import GERESH, GERSHAYIM, normalise

PREFIX_LETTERS = "ובכלמשהד"
"""The conjunction, the article, and the prepositions and relatives that are joined to a word."""

_LONGEST_PREFIX = 3


def expansions(form: str) -> tuple[str, ...]:
    """The known expansions of an unpointed word, the most usual first.

    A word that is not listed is looked up again without its prefixes, which its expansions keep.
    """
    key = _lookup_key(form)
    table = _expansions_by_key()
    for prefix_length in range(min(_LONGEST_PREFIX + 1, len(key))):
        prefix = key[:prefix_length]
        if prefix and prefix[-1] not in PREFIX_LETTERS:
            break
        listed = table.get(key[prefix_length:])
        if listed:
            return tuple(prefix + expansion for expansion in listed)
    return ()


def _lookup_key(form: str) -> str:
    """Scribes put the marks where they like, so all that counts is whether there is one."""
    if GERESH in form or GERSHAYIM in form:
        return normalise(form) + GERESH
    return normalise(form)


@cache
def _expansions_by_key() -> dict[str, tuple[str, ...]]:
    content = (files("girsa.text") / "data" / "abbreviations.tsv").read_text("utf-8")
    table = {}
    for line in content.splitlines():
        if not line.startswith("#"):
            abbreviation, *meanings = line.split("\t")
            table[_lookup_key(abbreviation)] = tuple(meanings)
    return table
