"""A lacuna's context in the numbers of the corpus index, which is how compiled code reads it."""

from typing import NamedTuple

from girsa.compiled import compiled_inner
from girsa.corpus.index.building import BREAK
from girsa.corpus.index.tokens import Integers
from girsa.text.letter_codes import Codes
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.restore.evidence.scribe import ScribeProfile

REACH = 24
"""How many words on each side are aligned with parallels."""
MARGIN = REACH + 2
"""The open slots at each end of a context, which spare the code from checking its bounds."""

LEFT = -1
"""The step towards earlier words. Left and right are those of an array, and not of the page."""
RIGHT = 1

# What a slot has in place of a skeleton.
DAMAGED = -1
"""One word that is wholly or partly lost."""
OPEN = -2
"""A gap of unknown length, or the margin."""
UNSEEN = -3
"""An intact word that the corpus lacks."""


class TokenRange(NamedTuple):
    start: int
    end: int
    """The first token after the range."""


class IndexedContext(NamedTuple):
    """The first five fields have a slot for each word of the context, in reading order."""

    skeletons: Integers
    """The word's skeleton without scribes' habits, or else DAMAGED, OPEN or UNSEEN."""
    forms: Integers
    """Its form, or 0 if the corpus lacks it."""
    cores: Integers
    """Its rough root: see `Statistics.cores`."""
    weights: Floats
    """What a match with it is worth, in nats: the rarer the word, the more."""
    inks: Codes
    lacuna: int
    """The lacuna's own slot."""
    hidden: TokenRange
    """The part of the corpus that is no evidence."""
    own_work: TokenRange
    scripture: TokenRange
    same_reference: Integers
    """The passages of the index that have the lacuna's own reference."""
    scribe: ScribeProfile


@compiled_inner
def within(tokens: TokenRange, token: int) -> bool:
    return tokens.start <= token < tokens.end


@compiled_inner
def is_intact(skeleton: int) -> bool:
    """Whether a slot of the context has a whole word."""
    return skeleton > 0 or skeleton == UNSEEN


@compiled_inner
def is_evidence(skeletons: Integers, hidden: TokenRange, token: int) -> bool:
    """Whether the corpus with these skeletons has an intact word here that is not hidden."""
    return 0 <= token < len(skeletons) and skeletons[token] > BREAK and not within(hidden, token)
