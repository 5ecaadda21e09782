"""Chooses the text that a user's model is fitted on, and the text that it is tested on."""

from collections.abc import Collection, Sequence
from typing import NamedTuple
from zlib import crc32

from girsa import Context, GirsaError, Selection, Witness
from girsa.corpus.texts import StoredPassage
from girsa.text.language import ARAMAIC, HEBREW
from girsa_analyzers.restore.damage.masking import MaskableWords

NO_HOLD_OUT = "none"
FEWEST_WORDS_TO_FIT = 1000
FEWEST_WORDS_TO_TEST = 200

_PASSAGES_PER_HELD_OUT = 5
_EVERYTHING = Selection()


class DividedTexts(NamedTuple):
    """Each list has an entry for each witness. One that is divided by passage is in both."""

    fitted: list[MaskableWords]
    tested: list[MaskableWords]
    held_out_ids: set[int]
    """The witnesses that are wholly held out."""


def divide_texts(context: Context, selection: Selection, hold_out: Sequence[str]) -> DividedTexts:
    """`hold_out` has sigla, works or collections, or is `none`.

    If it is empty, a fifth of the passages of every witness is held out.
    """
    held_out_ids = _witnesses_named(context, [name for name in hold_out if name != NO_HOLD_OUT])
    witnesses = _load(context, selection, _selected_ids(context, selection) - held_out_ids)
    if hold_out:
        held_out = _load(context, _EVERYTHING, held_out_ids)
        fitted = [MaskableWords(witness, acronyms=True) for witness in witnesses]
        tested = [MaskableWords(witness, acronyms=True) for witness in held_out]
    else:
        fitted = [MaskableWords(witness, acronyms=True, within=_is_fitted) for witness in witnesses]
        tested = [MaskableWords(witness, acronyms=True, within=_is_tested) for witness in witnesses]

    _check_enough(fitted, FEWEST_WORDS_TO_FIT, "fit on", "select more witnesses")
    if held_out_ids or not hold_out:
        _check_enough(tested, FEWEST_WORDS_TO_TEST, "test on", "name more with --hold-out")
    return DividedTexts(
        fitted=[text for text in fitted if text],
        tested=[text for text in tested if text],
        held_out_ids=held_out_ids,
    )


def _is_tested(passage: StoredPassage) -> bool:
    """It goes by the reference, so that no witness is fitted on a verse that another tests."""
    return crc32(passage.ref.encode()) % _PASSAGES_PER_HELD_OUT == 0


def _is_fitted(passage: StoredPassage) -> bool:
    return not _is_tested(passage)


def _selected_ids(context: Context, selection: Selection) -> set[int]:
    """If nothing is named, the manuscripts are taken, since they are what is restored."""
    selected = context.selected(selection)
    if selection.is_everything:
        manuscripts = [witness for witness in selected if witness["kind"] == "manuscript"]
        selected = manuscripts or selected
    return {witness["id"] for witness in selected}


def _witnesses_named(context: Context, names: Sequence[str]) -> set[int]:
    ids = set()
    for name in names:
        # A remembered selection is empty, and no error, if there is no such collection.
        named = context.selected(Selection(collections=[name], remembered=True))
        named += [
            witness
            for witness in context.selected(_EVERYTHING)
            if name in (witness["witness"], witness["work"])
        ]
        if not named:
            raise GirsaError(f"there is no witness, work or collection {name!r} to hold out")
        ids |= {witness["id"] for witness in named}
    return ids


def _load(context: Context, selection: Selection, ids: Collection[int]) -> list[Witness]:
    """The selected text of those of these witnesses whose language the index has."""
    others = {witness["id"] for witness in context.selected(selection)}.difference(ids)
    witnesses = context.hiding(others).witnesses(selection)
    return [witness for witness in witnesses if witness.language in (HEBREW, ARAMAIC)]


def _check_enough(texts: Sequence[MaskableWords], fewest: int, purpose: str, remedy: str) -> None:
    words = sum(len(text) for text in texts)
    if words < fewest:
        raise GirsaError(
            f"there is too little text to {purpose}: {words:,} intact Hebrew or Aramaic words, "
            f"where {fewest:,} are needed; {remedy}"
        )


def word_quotas(texts: Sequence[MaskableWords], words: int) -> list[int]:
    """Divides the words to mask among the texts, by the square roots of their sizes.

    A long witness then does not drown the short ones. What a short one lacks goes to the others.
    """
    quotas = [0] * len(texts)
    shortest_first = sorted(range(len(texts)), key=lambda number: len(texts[number]))
    weight_left = sum(len(text) ** 0.5 for text in texts)
    for number in shortest_first:
        size = len(texts[number])
        quotas[number] = min(size, round(words * size**0.5 / weight_left))
        words -= quotas[number]
        weight_left -= size**0.5
    return quotas
