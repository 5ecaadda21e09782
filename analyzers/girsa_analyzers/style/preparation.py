"""The style paper's preparation: labelled blocks of 50 words, with abbreviations expanded and spelling levelled."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple

from girsa import Context, GirsaError
from girsa.text.abbreviations import expansions
from girsa.text.letters import GERESH, GERSHAYIM, HEBREW_LETTER, normalise, skeleton
from girsa.text.spelling import levelled
from girsa.text.word import is_damaged

BLOCK = 50
FEWEST_BLOCKS = 2

_DATA = tomllib.loads((files("girsa_analyzers.style") / "preparation.toml").read_text("utf-8"))
_LONGEST_MISHNAH, _OF_THE_MISHNAH = 700, 0.33
_MARKERS = frozenset(_DATA["mishnah"]["opening"] + _DATA["mishnah"]["closing"])


class Block(NamedTuple):
    words: list[str]
    style_class: str
    work: str
    witness: str
    number: int
    """Its order among the blocks of its witness."""


@lru_cache(maxsize=1 << 19)
def levelled_words(ink: str) -> tuple[str, ...]:
    """What a word comes to. An abbreviation that cannot be expanded keeps its mark."""
    if not HEBREW_LETTER.match(ink):
        return ()
    marked = GERESH in ink or GERSHAYIM in ink
    if not (full := expansions(ink)) and marked:
        return (normalise(ink) + GERESH,)
    words = (_DATA["spellings"].get(word, word) for word in (full[0].split() if full else [ink]))
    return tuple(skeleton(levelled(word)) for word in words if word)


def levelled_text(inks: Sequence[str]) -> list[str]:
    """For an encoder, which needs real spellings: abbreviations are expanded, since they betray the edition."""
    full = (word for ink in inks for word in next(iter(expansions(ink)), ink).split())
    return [_DATA["spellings"].get(word, word) for word in full]


def without_mishnah(words: Sequence[str]) -> list[str]:
    """The opening word is an ordinary one too, so a Mishnah begins at the last of them before a closing word."""
    kept: list[str] = []
    opened = None
    for word in words:
        if (
            word in _DATA["mishnah"]["closing"]
            and opened is not None
            and len(kept) - opened <= _LONGEST_MISHNAH
        ):
            del kept[opened:]
            opened = None
            continue
        if word in _DATA["mishnah"]["opening"]:
            opened = len(kept)
        kept.append(word)
    return kept


def _phrases(ink: str) -> set[int]:
    words = [word for written in ink.split() for word in levelled_words(written)]
    return set(map(hash, zip(words, words[1:], words[2:], words[3:], strict=False)))


def labelled_blocks(context: Context, collections: Sequence[str] = ()) -> list[Block]:
    rows = context.sql(
        """SELECT work, witness, style_class, array_agg(ink ORDER BY sequence) AS inks
           FROM passages JOIN witnesses USING (work, witness)
           WHERE style_class IS NOT NULL AND (cardinality(%s::text[]) = 0 OR collections && %s::text[])
           GROUP BY 1, 2, 3 ORDER BY 1, 2, 3""",
        [list(collections)] * 2,
    )
    mishnah = _phrases(
        " ".join(ink for row in rows if row["work"] == "Mishnah" for ink in row["inks"])
    )

    def unmarked_mishnah(ink: str) -> bool:
        phrases = _phrases(ink)
        return len(phrases & mishnah) > _OF_THE_MISHNAH * len(phrases) and _MARKERS.isdisjoint(
            ink.split()
        )

    blocks: list[Block] = []
    for row in rows:
        is_talmud = row["work"] in _DATA["mishnah"]["works"]
        text = " ".join(ink for ink in row["inks"] if not (is_talmud and unmarked_mishnah(ink)))
        words = [
            word
            for word in text.split()
            if word != "-" and (word.isalpha() or not is_damaged(word))
        ]
        blocks += _blocks(
            without_mishnah(words) if is_talmud else words,
            row["style_class"],
            row["work"],
            row["witness"],
        )
    return blocks


def _blocks(words: list[str], style_class: str, work: str, witness: str) -> Iterator[Block]:
    for number, start in enumerate(range(0, len(words) - BLOCK // 2 + 1, BLOCK)):
        yield Block(words[start : start + BLOCK], style_class, work, witness, number)


def check_enough(blocks: Sequence[Block]) -> None:
    sizes = {
        name: len(list(group))
        for name, group in groupby(sorted(block.style_class for block in blocks))
    }
    if len(sizes) < 2:
        found = f"only {next(iter(sizes))!r} has enough" if sizes else "no text has a class"
        raise GirsaError(
            f"style needs text of at least two classes, and {found}; give texts a style class when you import them"
        )
    if short := [name for name, size in sizes.items() if size < FEWEST_BLOCKS]:
        raise GirsaError(
            f"each class needs at least {BLOCK * FEWEST_BLOCKS} words, and these have fewer: {', '.join(short)}"
        )
