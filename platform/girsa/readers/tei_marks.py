"""The marks, hands and languages that TEI elements give to the letters within them."""

import re
from enum import Enum, auto

from girsa.readers.tei_meanings import is_by_editor, kind_of_reading, pointer
from girsa.readers.xml import XML_LANG, Element, name_of
from girsa.text.language import HEBREW, language_code
from girsa.text.word import (
    ADDED,
    ADDED_LATER,
    DELETED,
    DELETED_LATER,
    DOUBTFUL,
    EXPANDED,
    RESTORED,
    SUPPLIED,
    SURPLUS,
)

UNNAMED_CORRECTOR = "later"
"""The hand of a correction of which the file says only that it is not the scribe's."""

_FIRST_HAND = re.compile(
    r"""
    (?: .* \. )?                                # the witness's id, as in S01719.h1,
    (?: h1 | 1h | m1 | hand_?1 | manus_?1       # and a name for its scribe, or none
      | scribe | main | first_?hand
    )?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_STRUCK = re.compile(r"strike|struck|line-through", re.IGNORECASE)
_PLAIN_MARKS = {"unclear": DOUBTFUL, "surplus": SURPLUS, "secl": SURPLUS, "ex": EXPANDED}


class Stage(Enum):
    """Which state of a manuscript a reading belongs to."""

    UNCORRECTED = auto()
    PLAIN = auto()
    CORRECTED = auto()
    """By a later hand."""


def is_first_hand(hand: str) -> bool:
    """Whether the id of a hand is one that editions give to a manuscript's own scribe."""
    return bool(_FIRST_HAND.fullmatch(hand))


def hand_of(element: Element) -> str:
    """The hand that an element names, or else the `subst` or the group of readings around it."""
    hand = pointer(element, "hand")
    parent = element.getparent()
    if not hand and parent is not None and name_of(parent) in ("subst", "rdgGrp"):
        return hand_of(parent)
    return hand


def stage_of(reading: Element) -> Stage:
    """What the `type`, `hand` and `varSeq` of a reading say of it."""
    kind = kind_of_reading(reading)
    if kind == "uncorrected":
        return Stage.UNCORRECTED
    if hand := hand_of(reading):
        return Stage.PLAIN if is_first_hand(hand) else Stage.CORRECTED
    if kind == "corrected" or reading.get("varSeq", "1") not in ("0", "1"):
        return Stage.CORRECTED
    return Stage.PLAIN


def mark_of(element: Element, name: str) -> int:
    """The mark that an element puts on the letters within it, or 0."""
    if name in ("add", "del"):
        return mark_of_correction(element, name)
    if name == "supplied":
        was_never_written = element.get("reason") in ("omitted", "subaudible")
        return SUPPLIED if was_never_written else RESTORED
    if name in ("corr", "reg") or (name == "expan" and len(element) == 0):
        # These are read only where the file does not give what the scribe wrote.
        return SUPPLIED
    if name == "hi" and _STRUCK.search(" ".join(map(str, element.attrib.values()))):
        return DELETED
    return _PLAIN_MARKS.get(name, 0)


def mark_of_correction(element: Element, name: str) -> int:
    is_by_scribe = is_first_hand(hand_of(element))
    if name in ("del", "delSpan"):
        return DELETED if is_by_scribe else DELETED_LATER
    if element.get("type") == "edit" or is_by_editor(element):
        return SUPPLIED
    return ADDED if is_by_scribe else ADDED_LATER


def language_of(element: Element, name: str) -> str | None:
    """Editions tag Aramaic in Hebrew script as Hebrew, so that tag counts only on `foreign`."""
    tag = element.get(XML_LANG)
    if not tag:
        return None
    language = language_code(tag)
    return language if language != HEBREW or name == "foreign" else None
