"""What can be said of two differing readings in a script for which there is no lexicon or model.

The letters show whether they are spellings of one word, and some kinds of slip. They do not show
whether the two are forms of one word or different words, so that is left to the scholar.
"""

from rapidfuzz.distance import Prefix

from girsa.text.letters import normalise
from girsa.text.scripts import HEBREW_SCRIPT, script_of
from girsa.text.spelling import SHORT_FORMS, in_both_orders
from girsa_analyzers.variants.differences import Difference, interchanged_letters

SUBSTITUTION = "substitution"
"""The category of a difference that is more than spelling, and may be lexical or morphological."""

_FEWEST_LETTERS_OF_STEM = 3
_MOST_LETTERS_OF_ENDING = 3


def are_hebrew(first: str, second: str) -> bool:
    """Whether both readings are in the Hebrew script, which is all that the models know."""
    return script_of(first) is script_of(second) is HEBREW_SCRIPT


def why_spelled_alike(first: str, second: str) -> str:
    if normalise(first) in SHORT_FORMS or normalise(second) in SHORT_FORMS:
        return "an elided or contracted form"
    return "a habit of spelling"


def substitution(first: str, second: str) -> Difference:
    script = script_of(first)
    if script is None or script is not script_of(second):
        return Difference(None, "words in different scripts")
    first = normalise(first)
    second = normalise(second)
    if sorted(first) == sorted(second):
        return Difference("metathesis", "the same letters in another order")

    letters = interchanged_letters(first, second) or ""
    if letters in in_both_orders(script.look_alikes):
        return Difference("letter_interchange", f"{' and '.join(letters)} look alike")
    if letters in in_both_orders(script.sound_alikes):
        return Difference("phonetic_affinity", f"{' and '.join(letters)} sound alike")

    shared = Prefix.similarity(first, second)
    longer_ending = max(len(first), len(second)) - shared
    if shared >= _FEWEST_LETTERS_OF_STEM and longer_ending <= _MOST_LETTERS_OF_ENDING:
        return Difference(None, "only the last letters differ")
    return Difference(None, "the letters differ")
