"""Grounds: the things in the database that results can rest on.

Each has a fingerprint, which changes when the thing does. A result set records the fingerprints
that it saw, and is no longer current once one of them differs.

To add a kind, subclass `Ground` in the module where it belongs, and list it in `storage`. The names
of the classes and of their fields are stored, so changing them takes a migration.
"""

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
from girsa.corpus.grounds.storage import KINDS, kinds_following, stored_ground

__all__ = [
    "KINDS",
    "CorpusSize",
    "Description",
    "Event",
    "Ground",
    "LongestWitness",
    "Members",
    "ModelChoice",
    "Naming",
    "Records",
    "Results",
    "ReviewsAndRecords",
    "StandingReviews",
    "Texts",
    "Unrecorded",
    "Version",
    "Wording",
    "kinds_following",
    "stored_ground",
]
