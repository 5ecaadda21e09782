"""Decides what an evaluation hides, and runs its two tests."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from girsa import Context, GirsaError, Report, Selection, Witness
from girsa_analyzers.restore.damage.masking import MaskableWords
from girsa_analyzers.restore.evaluation.harder_damage import report_on_harder_damage
from girsa_analyzers.restore.evaluation.whole_words import report_on_whole_words
from girsa_analyzers.restore.restorer import Restorer

Hiding = Literal["witness", "manuscripts", "work"]

_FEWEST_HARDER_CASES = 10


def witnesses_to_hide(context: Context, selection: Selection, hide: Hiding) -> list[dict[str, Any]]:
    """The tested witnesses and the others that `hide` asks for, as `context.selected` has them."""
    tested = context.selected(selection)
    if selection.is_everything:
        raise GirsaError("name the witness to test on, with --witness")
    works = context.works(selection)
    if selection.witnesses and len(works) > 1:
        raise GirsaError(f"several works have that siglum; add --work: {', '.join(works)}")
    if hide == "witness":
        return tested
    of_same_works = context.selected(Selection(works=works))
    if hide == "work":
        return tested + of_same_works
    return tested + [witness for witness in of_same_works if witness["kind"] == "manuscript"]


def evaluate(restorer: Restorer, witnesses: Sequence[Witness], words: int) -> list[Report]:
    """Masks so many whole words, and a third as many cases of each harder kind of damage."""
    passages = [passage for witness in witnesses for passage in witness.passages]
    text = MaskableWords(replace(witnesses[0], passages=passages)) if witnesses else None
    if not text:
        raise GirsaError("the selection has no intact word to mask")
    return [
        report_on_whole_words(restorer.ranker, text, words),
        report_on_harder_damage(restorer, text, max(words // 3, _FEWEST_HARDER_CASES)),
    ]
