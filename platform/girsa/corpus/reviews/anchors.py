"""Anchors: how a review holds on to its words while the text around them changes."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from psycopg.types.json import Jsonb

from girsa.corpus.texts import Passage, load_around, stretches
from girsa.corpus.word_rows import ABSENT
from girsa.db.database import Connection, column, value
from girsa.text import carrying
from girsa.text.carrying import NEAR, Excerpt, Written

_MOST_KEPT = 1000
"""Words on each side, of a very long passage."""
_PHRASE = 2


class _Anchor(NamedTuple):
    id: int
    passage_id: int | None
    ref: str
    position: int
    holds: bool
    excerpt: Excerpt
    reading: str
    """What a review of a gap says that it held. Of any other anchor it is empty."""


@dataclass
class Followed:
    """The ids of the reviews that a change affected."""

    carried: set[int] = field(default_factory=set)
    """They stand, although their passage has changed."""
    outdated: set[int] = field(default_factory=set)
    returned: set[int] = field(default_factory=set)

    def include(self, later: "Followed") -> None:
        gone_and_back = self.outdated & later.returned
        self.outdated = (self.outdated - later.returned) | later.outdated
        self.returned = ((self.returned | later.returned) - gone_and_back) - self.outdated
        self.carried = (
            (self.carried | later.carried | gone_and_back) - self.outdated - self.returned
        )


class _Stretch:
    """Passages that run on, as one list of words."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.words = [word for passage in passages for word in passage.words]
        self.starts: dict[int, int] = {}
        self.owners: list[Passage] = []
        for passage in passages:
            self.starts[passage.id] = len(self.owners)
            self.owners += [passage] * len(passage.words)

    def window(self, passage: Passage, length: int) -> range:
        """The passage with its margins, which leave room for `length` words that begin at its end."""
        start = self.starts[passage.id]
        return range(
            max(start - NEAR, 0),
            min(start + len(passage.words) + length - 1 + NEAR, len(self.words)),
        )

    def written(self, window: range) -> list[Written]:
        return [carrying.written(self.words[at]) for at in window]

    def signs(self, window: range) -> list[str]:
        return [self.words[at].signs for at in window]


class _Location(NamedTuple):
    stretch: _Stretch
    start: int

    @property
    def passage(self) -> Passage:
        return self.stretch.owners[self.start]

    @property
    def position(self) -> int:
        return self.start - self.stretch.starts[self.passage.id] + 1

    def excerpt(self, length: int) -> Excerpt:
        window, end = self.stretch.window(self.passage, length), self.start + length
        before = self.stretch.signs(range(max(window.start, self.start - _MOST_KEPT), self.start))
        after = self.stretch.signs(range(end, min(window.stop, end + _MOST_KEPT)))
        own_before = min(self.position - 1, len(before))
        own_after = min(max(len(self.passage.words) - self.position + 1 - length, 0), len(after))
        return Excerpt(
            before, self.stretch.written(range(self.start, end)), after, own_before, own_after
        )


class _Passages:
    """Some passages of a witness, in their running text."""

    def __init__(self, connection: Connection, passage_ids: Collection[int], longest: int) -> None:
        self._stretches: dict[int, _Stretch] = {}
        self.passages: dict[int, Passage] = {}
        asked = set(passage_ids)
        # Words may be found in a margin, and then need margins of their own.
        for passages in stretches(
            load_around(connection, asked, longest + 4 * NEAR) if asked else []
        ):
            stretch = _Stretch(passages)
            for passage in passages:
                self._stretches[passage.id] = stretch
                if passage.id in asked:
                    self.passages[passage.id] = passage

    def stretch_of(self, passage: Passage) -> _Stretch:
        return self._stretches[passage.id]

    @cached_property
    def having(self) -> dict[str, list[Passage]]:
        """The passages in which each word occurs, by its signs."""
        found = defaultdict(list)
        for passage in self.passages.values():
            for signs in {word.signs for word in passage.words}:
                found[signs].append(passage)
        return found


def _stored(excerpt: Excerpt) -> Jsonb:
    return Jsonb(excerpt._asdict())


def _excerpt(stored: dict[str, Any]) -> Excerpt:
    words = [Written(signs, tuple(marks), extent) for signs, marks, extent in stored["words"]]
    return Excerpt(
        stored["before"], words, stored["after"], stored["own_before"], stored["own_after"]
    )


def _excerpt_at(
    connection: Connection, passage_id: int, position: int, inked_words: int
) -> Excerpt:
    text = _Passages(connection, [passage_id], 2 * inked_words)
    stretch = text.stretch_of(text.passages[passage_id])
    start = stretch.starts[passage_id] + position - 1
    inked = [at for at in range(start + 1, len(stretch.words)) if stretch.words[at].ink()]
    last = [start, *inked][:inked_words][-1]
    return _Location(stretch, start).excerpt(last - start + 1)


def fill_in_excerpts(connection: Connection) -> None:
    """Of anchors that a migration has placed by their positions alone."""
    rows = connection.execute(
        "SELECT id, passage_id, position, length FROM store.anchor WHERE excerpt = 'null'"
    )
    for anchor_id, *place in rows.fetchall():
        excerpt = _excerpt_at(connection, *place)
        query = "UPDATE store.anchor SET (excerpt, length) = (%s, %s) WHERE id = %s"
        connection.execute(query, [_stored(excerpt), len(excerpt.words), anchor_id])


def new_anchor(connection: Connection, passage_id: int, position: int, inked_words: int = 1) -> int:
    """Holds on to the word at this position, and to those that follow until so many have ink."""
    excerpt = _excerpt_at(connection, passage_id, position, inked_words)
    anchor_id: int = value(
        connection,
        """INSERT INTO store.anchor (work_id, witness_id, passage_id, sigla, ref, position, length, holds, excerpt)
           SELECT work_id, witness_id, id, ARRAY[witness], ref, %s, %s, true, %s FROM store.place WHERE id = %s
           RETURNING id""",
        [position, len(excerpt.words), _stored(excerpt), passage_id],
    )
    return anchor_id


class _Candidate(NamedTuple):
    neighbours: int
    location: _Location | None
    """None where the passage is there, and the words are not."""


def _in_own_passage(anchor: _Anchor, text: _Passages, passage: Passage) -> _Candidate:
    stretch = text.stretch_of(passage)
    window = stretch.window(passage, len(anchor.excerpt.words))
    if not carrying.is_same_passage(anchor.excerpt, [word.signs for word in passage.words]):
        return _Candidate(0, None)
    if found := carrying.in_new_version(anchor.excerpt, stretch.written(window)):
        location = _Location(stretch, window.start + found.start)
        if location.passage is passage:
            # Words that went, and then come in at another place, are other words.
            is_credible = anchor.holds or not found.transposed
        else:
            is_credible = not found.transposed and carrying.is_among_neighbours(
                anchor.excerpt, found, anchor.holds
            )
        if is_credible:
            return _Candidate(found.neighbours, location)
    return _Candidate(carrying.surroundings_left(anchor.excerpt, stretch.signs(window)), None)


def _was_there_before(location: _Location, former_ink: str) -> bool:
    """Whether a passage had this phrase before it changed. It is then a twin of the reviewed one, and not that one."""
    at = location.position - 1
    phrase = [
        word.ink() or ABSENT
        for word in location.passage.words[max(at - _PHRASE, 0) : at + _PHRASE + 1]
    ]
    return f" {' '.join(phrase)} " in f" {former_ink} "


def _in_other_passages(
    anchor: _Anchor, changed: _Passages, own_ids: Collection[int], former_ink: Mapping[int, str]
) -> Iterator[_Candidate]:
    for passage in changed.having.get(anchor.excerpt.words[0].signs, ()):
        if passage.id in own_ids:
            continue
        stretch = changed.stretch_of(passage)
        window = stretch.window(passage, len(anchor.excerpt.words))
        # A verse that arrives later under another reference is likelier a repetition than the verse that was reviewed.
        expected = anchor.holds or (anchor.passage_id is None and not passage.referenced)
        for found in carrying.elsewhere(anchor.excerpt, stretch.written(window), expected):
            location = _Location(stretch, window.start + found.start)
            if location.passage is passage and not _was_there_before(
                location, former_ink.get(passage.id, "")
            ):
                yield _Candidate(found.neighbours, location)


def _best(candidates: Sequence[_Candidate]) -> _Candidate:
    """Between two places that are as good as each other, there is no telling."""
    most = max((candidate.neighbours for candidate in candidates), default=0)
    leading = [candidate for candidate in candidates if candidate.neighbours == most]
    return leading[0] if len(leading) == 1 else _Candidate(most, None)


def _reviews_standing(connection: Connection, anchor_ids: Collection[int]) -> dict[int, bool]:
    query = """SELECT id, NOT outdated FROM store.decision
               WHERE withdrawn_at IS NULL AND (anchor_id = ANY(%(ids)s) OR counterpart_anchor_id = ANY(%(ids)s))"""
    return dict(connection.execute(query, {"ids": list(anchor_ids)}).fetchall())


def reviews_standing_in(connection: Connection, passage_ids: Collection[int]) -> set[int]:
    anchor_ids = column(
        connection, "SELECT id FROM store.anchor WHERE passage_id = ANY(%s)", [list(passage_ids)]
    )
    return {
        review for review, stands in _reviews_standing(connection, anchor_ids).items() if stands
    }


def _anchors_to_follow(
    connection: Connection, witness_id: int, changed_ids: Collection[int]
) -> list[_Anchor]:
    # Several words may run on into another passage than their own.
    rows = connection.execute(
        """SELECT a.id, passage_id, ref, position, holds, excerpt, coalesce(r.value, '')
           FROM store.anchor a LEFT JOIN store.review r ON r.anchor_id = a.id AND r.topic = 'restore'
           WHERE witness_id = %s AND (NOT holds OR length > 1 OR passage_id = ANY(%s::int[])) ORDER BY a.id""",
        [witness_id, list(changed_ids)],
    )
    return [
        _Anchor(anchor_id, passage_id, ref, position, holds, _excerpt(excerpt), reading)
        for anchor_id, passage_id, ref, position, holds, excerpt, reading in rows.fetchall()
    ]


def _own_passages(connection: Connection, witness_id: int, anchor: _Anchor) -> list[int]:
    """Its passage or, if that went with a removed witness, those that have its reference now."""
    query = """SELECT id FROM store.passage WHERE ordinal IS NOT NULL
               AND (id = %(id)s OR (%(id)s::int IS NULL AND witness_id = %(witness)s AND ref = %(ref)s))"""
    return column(
        connection, query, {"id": anchor.passage_id, "witness": witness_id, "ref": anchor.ref}
    )


def follow_words(
    connection: Connection,
    witness_id: int,
    changed_ids: Collection[int],
    former_ink: Mapping[int, str] | None = None,
) -> Followed:
    """Moves a witness's anchors to where their words are now that these passages have come, changed or gone.

    `former_ink` is that of the passages that have changed.
    """
    if not changed_ids or not (anchors := _anchors_to_follow(connection, witness_id, changed_ids)):
        return Followed()
    stood = _reviews_standing(connection, [anchor.id for anchor in anchors])
    longest = max(len(anchor.excerpt.words) for anchor in anchors)
    own_ids = {anchor.id: _own_passages(connection, witness_id, anchor) for anchor in anchors}
    own_text = _Passages(
        connection, {passage_id for ids in own_ids.values() for passage_id in ids}, longest
    )
    changed_text: _Passages | None = None
    changed = set(changed_ids)
    touched = []
    for anchor in anchors:
        own = own_ids[anchor.id]
        best = _best(
            [_in_own_passage(anchor, own_text, own_text.passages[passage_id]) for passage_id in own]
        )
        if not (best.location and best.neighbours == carrying.count_neighbours(anchor.excerpt)):
            changed_text = changed_text or _Passages(connection, changed, longest)
            other = _best(list(_in_other_passages(anchor, changed_text, own, former_ink or {})))
            if other.neighbours > best.neighbours:
                best = other
        _move(connection, anchor, best.location)
        if anchor.passage_id in changed:
            touched.append(anchor.id)

    stand = _reviews_standing(connection, [anchor.id for anchor in anchors])
    return Followed(
        carried={
            review
            for review in _reviews_standing(connection, touched)
            if stood.get(review) and stand[review]
        },
        outdated={review for review, stands in stand.items() if stood.get(review) and not stands},
        returned={review for review, stands in stand.items() if stands and not stood.get(review)},
    )


def _move(connection: Connection, anchor: _Anchor, location: _Location | None) -> None:
    excerpt = location.excerpt(len(anchor.excerpt.words)) if location else None
    if (
        location is None
        or excerpt is None
        or carrying.has_been_read(anchor.reading, anchor.excerpt, excerpt)
    ):
        connection.execute("UPDATE store.anchor SET holds = false WHERE id = %s", [anchor.id])
        return
    connection.execute(
        "UPDATE store.anchor SET (passage_id, ref, position, holds, excerpt) = (%s, %s, %s, true, %s) WHERE id = %s",
        [location.passage.id, location.passage.ref, location.position, _stored(excerpt), anchor.id],
    )


def let_go(connection: Connection, witness_ids: Collection[int]) -> None:
    """Before witnesses are removed. Their anchors wait for one with the same siglum, or with the file's."""
    connection.execute(
        """UPDATE store.anchor a SET holds = false, ref = p.ref, sigla = w.siglum || ARRAY(
               SELECT DISTINCT given ->> 'siglum' FROM store.source WHERE witness_id = w.id
               AND given ->> 'siglum' NOT IN (SELECT siglum FROM store.witness WHERE work_id = w.work_id))
           FROM store.passage p JOIN store.witness w ON w.id = p.witness_id
           WHERE p.id = a.passage_id AND w.id = ANY(%s)""",
        [list(witness_ids)],
    )


def adopt(connection: Connection, witness_id: int) -> bool:
    """Gives a witness that is new, or newly named, the anchors that wait for its siglum. Returns whether any did."""
    query = """UPDATE store.anchor a SET witness_id = w.id FROM store.witness w
               WHERE w.id = %s AND a.work_id = w.work_id AND a.passage_id IS NULL
                 AND (w.siglum = a.sigla[1] OR (a.witness_id IS NULL AND w.siglum = ANY(a.sigla)))"""
    return connection.execute(query, [witness_id]).rowcount > 0
