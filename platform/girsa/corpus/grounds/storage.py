"""Makes grounds again from the table `ground`, which has each one's kind and subject."""

from functools import cache

from pydantic import TypeAdapter

from girsa.corpus.grounds.base import Event, Ground
from girsa.corpus.grounds.of_analyses import (
    ModelChoice,
    Results,
    ReviewsAndRecords,
    Unrecorded,
    Version,
)
from girsa.corpus.grounds.of_corpus import CorpusSize, LongestWitness, Records, Texts
from girsa.corpus.grounds.of_portions import Members, StandingReviews
from girsa.corpus.grounds.of_witnesses import Description, Naming, Wording

_KINDS_OF_THIS_PACKAGE: list[type[Ground]] = [
    Texts,
    Records,
    LongestWitness,
    CorpusSize,
    Wording,
    Naming,
    Description,
    Members,
    StandingReviews,
    ModelChoice,
    Version,
    ReviewsAndRecords,
    Results,
    Unrecorded,
]
KINDS = {kind.__name__: kind for kind in _KINDS_OF_THIS_PACKAGE}
"""Every kind of ground, by its stored name. One that is defined elsewhere adds itself."""


def kinds_following(event: Event) -> list[str]:
    """The names of the kinds of ground that an event can change."""
    return [name for name, kind in KINDS.items() if event in kind.follows]


def stored_ground(kind: str, subject: str) -> Ground:
    """The ground whose class has the name `kind`, and whose `subject` this is."""
    return _adapter(kind).validate_json(subject)


@cache
def _adapter(kind: str) -> TypeAdapter[Ground]:
    return TypeAdapter(KINDS[kind])
