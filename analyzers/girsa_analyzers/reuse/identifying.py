"""`girsa identify`: the places that a fragment may come from."""

import re
from collections.abc import Sequence
from typing import Any

from girsa import GirsaError, Word
from girsa.corpus.index.tokens import CorpusIndex
from girsa.text.word import GAP, LOST, surviving
from girsa_analyzers.reuse.noisy import FEWEST_LETTERS, Placement, placements

_MOST_WORDS = 150
# One illegible letter is only a wrong letter, but these stand for text of unknown length.
_LOST_TEXT = re.compile(f"[{re.escape(LOST + GAP)}]+")


def identify(index: CorpusIndex, words: Sequence[Word]) -> list[dict[str, Any]]:
    ink = _opening_ink(words)
    legible_letters = len(surviving(ink))
    if legible_letters < FEWEST_LETTERS:
        raise GirsaError(
            f"{legible_letters} legible letters are too few to judge; "
            f"it takes {FEWEST_LETTERS}. Try a search"
        )
    stretches = _LOST_TEXT.split(ink)
    return [_as_row(index, placement) for placement in placements(index, stretches)]


def _opening_ink(words: Sequence[Word]) -> str:
    """The ink of a fragment without spaces, as far as its first legible words reach."""
    inks = [word.ink() for word in words]
    legible = [number for number, ink in enumerate(inks) if surviving(ink)]
    if not legible:
        return ""
    last = max(legible[:_MOST_WORDS])
    return "".join(inks[: last + 1])


def _as_row(index: CorpusIndex, placement: Placement) -> dict[str, Any]:
    place = index.place(placement.first)
    return {
        "work": place.work,
        "witness": place.witness,
        "ref": place.ref,
        "last_ref": index.place(placement.last).ref,
        "similarity": placement.similarity,
        "text": index.text(placement.first, placement.last + 1),
    }
