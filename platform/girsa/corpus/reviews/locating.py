"""Looks for an anchor's words in a witness that has changed.

They are looked for in their own passage first. Unless they are there with all their old neighbours,
they are looked for in the other passages that have changed too. The place with most of the old
neighbours wins. `girsa.text.carrying` does the aligning.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from girsa.corpus.reviews.excerpts import PassagesInContext, WordLocation
from girsa.corpus.texts import StoredPassage
from girsa.corpus.word_rows import stored_ink
from girsa.db.database import Connection, column
from girsa.text import carrying
from girsa.text.carrying import Excerpt, Sighting

_PHRASE_MARGIN = 2
"""A word is known as an old one of its passage by so many words on each side of it."""


class Anchor(NamedTuple):
    id: int
    passage_id: int | None
    """It is None if the passage went with a witness that was removed."""
    ref: str
    holds: bool
    """Whether its words were in the text until this change."""
    excerpt: Excerpt
    proposed_reading: str
    """What its review says that the word reads. It is empty if the review says something else."""


class _Sighting(NamedTuple):
    neighbours: int
    """How many of the words' old neighbours are at the place."""
    location: WordLocation | None
    """It is None where the words are not there, or could be in either of two places."""


class AnchorLocator:
    """Finds the words of some anchors of one witness, after some of its passages have changed."""

    def __init__(
        self,
        connection: Connection,
        witness_id: int,
        anchors: Sequence[Anchor],
        changed_ids: Collection[int],
        former_ink: Mapping[int, str],
    ) -> None:
        self._connection = connection
        self._changed_ids = changed_ids
        self._former_ink = former_ink
        self._longest = max(len(anchor.excerpt.words) for anchor in anchors)
        self._home_ids = {
            anchor.id: _home_passage_ids(connection, witness_id, anchor) for anchor in anchors
        }
        all_home_ids = {passage_id for ids in self._home_ids.values() for passage_id in ids}
        self._homes = PassagesInContext(connection, all_home_ids, self._longest)

    @cached_property
    def _changed(self) -> PassagesInContext:
        """These may be a whole witness, so they are loaded only if some words have left home."""
        return PassagesInContext(self._connection, self._changed_ids, self._longest)

    def locate(self, anchor: Anchor) -> WordLocation | None:
        """Where the anchor's words are now, if that can be told."""
        homes = [self._homes.passages[passage_id] for passage_id in self._home_ids[anchor.id]]
        at_home = _best([self._sighting_at_home(anchor, passage) for passage in homes])
        if at_home.location and at_home.neighbours == carrying.count_neighbours(anchor.excerpt):
            return at_home.location
        elsewhere = _best(list(self._sightings_elsewhere(anchor)))
        if elsewhere.neighbours > at_home.neighbours:
            return elsewhere.location
        return at_home.location

    def _sighting_at_home(self, anchor: Anchor, passage: StoredPassage) -> _Sighting:
        excerpt = anchor.excerpt
        if not carrying.is_same_passage(excerpt, [word.signs for word in passage.words]):
            return _Sighting(neighbours=0, location=None)
        text = self._homes.text_around(passage)
        window = text.window(passage, len(excerpt.words))
        match = carrying.in_new_version(excerpt, text.written(window))
        if match:
            location = WordLocation(text, window.start + match.start)
            if _is_credible(anchor, match, is_in_margin=location.passage is not passage):
                return _Sighting(match.neighbours, location)
        # The words have gone from among their neighbours. Another place must have more of those.
        return _Sighting(carrying.surroundings_left(excerpt, text.signs(window)), location=None)

    def _sightings_elsewhere(self, anchor: Anchor) -> Iterator[_Sighting]:
        excerpt = anchor.excerpt
        first_word = excerpt.words[0].signs
        for passage in self._changed.by_word.get(first_word, ()):
            if passage.id in self._home_ids[anchor.id]:
                continue
            text = self._changed.text_around(passage)
            window = text.window(passage, len(excerpt.words))
            expected = _may_have_moved_to(anchor, passage)
            for match in carrying.elsewhere(excerpt, text.written(window), expected):
                location = WordLocation(text, window.start + match.start)
                if location.passage is passage and not self._was_there_before(location):
                    yield _Sighting(match.neighbours, location)

    def _was_there_before(self, location: WordLocation) -> bool:
        """Whether a passage had this phrase before it changed.

        The phrase is then a twin of the one that was reviewed, and not that one.
        """
        passage = location.passage
        index = location.position - 1
        phrase = passage.words[max(index - _PHRASE_MARGIN, 0) : index + _PHRASE_MARGIN + 1]
        former_ink = self._former_ink.get(passage.id, "")
        return f" {stored_ink(phrase)} " in f" {former_ink} "


def _home_passage_ids(connection: Connection, witness_id: int, anchor: Anchor) -> list[int]:
    """The anchor's passage or, if that went with its witness, those that have its reference now."""
    present = "SELECT id FROM store.passage WHERE ordinal IS NOT NULL"
    if anchor.passage_id is None:
        query = f"{present} AND witness_id = %s AND ref = %s"
        return column(connection, query, [witness_id, anchor.ref])
    return column(connection, f"{present} AND id = %s", [anchor.passage_id])


def _is_credible(anchor: Anchor, match: Sighting, is_in_margin: bool) -> bool:
    """Whether words that were found in or beside their own passage are the reviewed ones."""
    if is_in_margin:
        if match.transposed:
            return False
        return carrying.is_among_neighbours(anchor.excerpt, match, anchor.holds)
    # Words that went, and then come in at another place, are other words.
    return anchor.holds or not match.transposed


def _may_have_moved_to(anchor: Anchor, passage: StoredPassage) -> bool:
    """Whether it would be no surprise to find the anchor's words in this other passage.

    A verse that arrives later under another reference is likelier a repetition than the verse that
    was reviewed. But a witness that returns may well count its lines otherwise.
    """
    if anchor.holds:
        return True
    return anchor.passage_id is None and not passage.referenced


def _best(sightings: Sequence[_Sighting]) -> _Sighting:
    """Between two places that are as good as each other, there is no telling."""
    most = max((sighting.neighbours for sighting in sightings), default=0)
    leading = [sighting for sighting in sightings if sighting.neighbours == most]
    if len(leading) == 1:
        return leading[0]
    return _Sighting(most, location=None)
