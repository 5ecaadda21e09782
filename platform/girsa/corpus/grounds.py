"""Grounds: the things in the database that results can rest on.

Each has a fingerprint, which changes when the thing does. A result set records the fingerprints that it saw, and
is no longer current once one of them differs. The fields of each class are stored, so changing them takes a migration.
"""

import json
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from enum import Enum, auto
from functools import cache
from typing import ClassVar, Literal

from pydantic import TypeAdapter

from girsa.corpus.catalogue import Catalogue, Listed
from girsa.corpus.scope import IN_SCOPE, Extent, bounds, passages_in
from girsa.corpus.selection import Portion, Selection
from girsa.corpus.storing.recutting import digest
from girsa.db.database import column, value
from girsa.text.language import ARAMAIC, HEBREW


class Event(Enum):
    """What a transaction has changed."""

    TEXTS = auto()
    REVIEWS = auto()
    MODELS = auto()
    RESULTS = auto()


class Ground(ABC):
    follows: ClassVar[frozenset[Event]] = frozenset([Event.TEXTS])
    """The events that can change it."""

    @abstractmethod
    def facts(self, catalogue: Catalogue) -> object:
        """Whatever tells one state of it from another, as plain values."""

    @abstractmethod
    def if_changed(self, catalogue: Catalogue) -> str:
        """The reason that a set gives when it has changed."""

    def fingerprint(self, catalogue: Catalogue) -> str:
        return self.fingerprint_of(self.facts(catalogue))

    @staticmethod
    def fingerprint_of(facts: object) -> str:
        return digest(repr(facts))

    @property
    def of_work(self) -> int | None:
        """The id of the only work whose changes can affect it, if there is one."""
        return None

    @property
    def of_witness(self) -> int | None:
        return None

    @property
    def subject(self) -> str:
        return json.dumps(asdict(self), sort_keys=True)  # type: ignore[call-overload]

    @property
    def key(self) -> str:
        return digest(type(self).__name__ + self.subject)


def _listed(selection: Selection, catalogue: Catalogue) -> list[Listed]:
    return Selection.from_json(selection.to_json()).listed(catalogue)


@dataclass(frozen=True)
class Texts(Ground):
    """The whole texts of the witnesses that a selection has now, less the works of `outside`."""

    selection: Selection
    only: Literal["any", "evidence", "annotated", "labelled"] = "any"
    """Hebrew and Aramaic witnesses are evidence. Annotated ones have lemmas, and labelled ones a style class."""
    outside: Selection | None = None

    def _counts(self, witness: Listed) -> bool:
        counts = {
            "any": True,
            "evidence": witness.language in (HEBREW, ARAMAIC),
            "annotated": witness.annotated,
            "labelled": witness.labelled,
        }
        return counts[self.only]

    def facts(self, catalogue: Catalogue) -> object:
        left_out = (
            {witness.work_id for witness in _listed(self.outside, catalogue)}
            if self.outside
            else set()
        )
        witnesses = _listed(self.selection, catalogue)
        return [
            each.stamp for each in witnesses if each.work_id not in left_out and self._counts(each)
        ]

    def if_changed(self, catalogue: Catalogue) -> str:
        if self.only == "annotated":
            return "the texts with lemmas have changed"
        if self.only == "labelled":
            return "the texts with a style class have changed"
        names = self.selection.witnesses or self.selection.collections
        if names:
            return f"the texts that it searched have changed: {', '.join(names)}"
        return "the corpus has changed"


@dataclass(frozen=True)
class Records(Ground):
    """Which witnesses a selection has, with their names, kinds and collections."""

    selection: Selection

    def facts(self, catalogue: Catalogue) -> object:
        witnesses = _listed(self.selection, catalogue)
        return [
            (each.id, each.work, each.siglum, each.kind, each.collections) for each in witnesses
        ]

    def if_changed(self, catalogue: Catalogue) -> str:
        return "witnesses have been added, removed or catalogued otherwise"


@dataclass(frozen=True)
class LongestWitness(Ground):
    """Which witness of a work has most words."""

    work: str

    def facts(self, catalogue: Catalogue) -> object:
        own = [witness for witness in catalogue.witnesses if witness.work == self.work]
        return max(own, key=lambda witness: witness.words).siglum if own else None

    def if_changed(self, catalogue: Catalogue) -> str:
        return f"another witness of {self.work} is now the longest"


@dataclass(frozen=True)
class CorpusSize(Ground):
    """The number of words in the corpus, to within a factor of four."""

    def facts(self, catalogue: Catalogue) -> object:
        return sum(witness.words for witness in catalogue.witnesses).bit_length() // 2

    @staticmethod
    def fingerprint_of(facts: object) -> str:
        """Stored models are known by it."""
        return str(facts)

    def if_changed(self, catalogue: Catalogue) -> str:
        return "the corpus has grown or shrunk several times over"


@dataclass(frozen=True)
class _OfWitness(Ground, ABC):
    witness_id: int

    @property
    def of_witness(self) -> int:
        return self.witness_id

    def _siglum(self, catalogue: Catalogue) -> str:
        witness = catalogue.by_id.get(self.witness_id)
        return witness.siglum if witness else "a witness"


@dataclass(frozen=True)
class Wording(_OfWitness):
    """One witness's passages within an extent, in their order."""

    extent: Extent

    def facts(self, catalogue: Catalogue) -> object:
        if (witness := catalogue.by_id.get(self.witness_id)) is None:
            return None
        scope = self.extent.scope(catalogue.connection, witness.work, [witness.id])
        query = f"""SELECT md5(string_agg(concat_ws(' ', id, revision, continues, ref), ',' ORDER BY sequence))
                    FROM store.place p WHERE {IN_SCOPE} AND ordinal IS NOT NULL"""
        return value(catalogue.connection, query, bounds(scope)), witness.language

    def if_changed(self, catalogue: Catalogue) -> str:
        return f"the text of {self._siglum(catalogue)} has changed"


@dataclass(frozen=True)
class Naming(_OfWitness):
    """A witness's siglum, and the name of its work."""

    def facts(self, catalogue: Catalogue) -> object:
        witness = catalogue.by_id.get(self.witness_id)
        return witness and (witness.work, witness.siglum)

    def if_changed(self, catalogue: Catalogue) -> str:
        return f"{self._siglum(catalogue)} or its work has been renamed or removed"


@dataclass(frozen=True)
class Description(_OfWitness):
    """What a unit tells an analyzer about its witness: its names, kind, language and style classes."""

    def facts(self, catalogue: Catalogue) -> object:
        if (witness := catalogue.by_id.get(self.witness_id)) is None:
            return None
        query = "SELECT sum(hashtext(id || style_class)) FROM store.passage WHERE witness_id = %s"
        classes = value(catalogue.connection, query, [witness.id]) if witness.labelled else None
        return witness.work, witness.siglum, witness.kind, witness.language, classes

    def if_changed(self, catalogue: Catalogue) -> str:
        return f"the names, kind, language or style class of {self._siglum(catalogue)} have changed"


@dataclass(frozen=True)
class _OfPortion(Ground, ABC):
    portion: Portion
    also: tuple[str, ...]

    @property
    def of_work(self) -> int:
        return self.portion.work_id


@dataclass(frozen=True)
class Members(_OfPortion):
    """Which witnesses a portion of a work has."""

    def facts(self, catalogue: Catalogue) -> object:
        query = f"SELECT DISTINCT witness_id FROM store.passage p WHERE {IN_SCOPE} AND ordinal IS NOT NULL ORDER BY 1"
        with_text = column(
            catalogue.connection, query, bounds(self.portion.scope(catalogue, self.also))
        )
        witnesses = [catalogue.by_id[witness_id] for witness_id in with_text]
        return [(witness.id, witness.work, witness.siglum, witness.kind) for witness in witnesses]

    def if_changed(self, catalogue: Catalogue) -> str:
        return "the selection has other witnesses now, or they have other names"


@dataclass(frozen=True)
class StandingReviews(_OfPortion):
    """The standing reviews of one topic whose words all lie in a portion of a work."""

    follows = frozenset([Event.TEXTS, Event.REVIEWS])

    topic: str

    def facts(self, catalogue: Catalogue) -> object:
        rows = catalogue.connection.execute(
            """SELECT passage_id, counterpart_passage_id, position, counterpart_position, quoted, counterpart, value
               FROM store.standing WHERE work_id = %s AND topic = %s ORDER BY id""",
            [self.portion.work_id, self.topic],
        ).fetchall()
        if not rows:
            return []
        within = {
            None,
            *passages_in(catalogue.connection, self.portion.scope(catalogue, self.also)),
        }
        # A category holds against any witness that has the counterpart's reading.
        by_reading = self.topic == "variants"
        return [row for row in rows if row[0] in within and (by_reading or row[1] in within)]

    def if_changed(self, catalogue: Catalogue) -> str:
        return f"its reviews of {self.topic} have changed"


@dataclass(frozen=True)
class ModelChoice(Ground):
    """Which stored model a name means or, without a name, which is in use."""

    follows = frozenset([Event.MODELS])

    kind: str
    name: str | None

    def facts(self, catalogue: Catalogue) -> object:
        query = """SELECT max(id) FROM store.model WHERE analyzer = %(kind)s AND fingerprint = ''
                   AND CASE WHEN %(name)s::text IS NULL THEN in_use ELSE %(name)s IN (name, id::text) END"""
        return value(catalogue.connection, query, {"kind": self.kind, "name": self.name})

    def if_changed(self, catalogue: Catalogue) -> str:
        return (
            f"the {self.kind} model "
            + ("in use" if self.name is None else repr(self.name))
            + " has changed"
        )


@dataclass(frozen=True)
class Version(Ground):
    """The version of an analyzer. The database learns it whenever a run or a refresh is planned."""

    follows = frozenset([Event.MODELS])

    analyzer: str

    def facts(self, catalogue: Catalogue) -> object:
        return value(
            catalogue.connection,
            "SELECT version FROM store.analyzer WHERE name = %s",
            [self.analyzer],
        )

    def if_changed(self, catalogue: Catalogue) -> str:
        return f"another version of {self.analyzer} is installed"


@dataclass(frozen=True)
class ReviewsAndRecords(Ground):
    """All reviews, stored models, and facts about manuscripts and files, which an analyzer's SQL may have read."""

    follows = frozenset([Event.TEXTS, Event.REVIEWS, Event.MODELS])

    def facts(self, catalogue: Catalogue) -> object:
        return catalogue.connection.execute(
            """SELECT (SELECT (count(*), count(withdrawn_at))::text FROM store.review),
                      (SELECT sum(hashtext((id, in_use)::text)) FROM store.model WHERE fingerprint = ''),
                      (SELECT sum(hashtext(m::text)) FROM store.manuscript m),
                      (SELECT sum(hashtext((id, path, licence, credit)::text)) FROM store.source)"""
        ).fetchone()

    def if_changed(self, catalogue: Catalogue) -> str:
        return "reviews, models or records that its SQL may have read have changed"


@dataclass(frozen=True)
class Results(Ground):
    """All results of some analyzers, for one whose SQL has read them.

    The renewals of another such reader do not count, or two of them would make each other improvable for ever.
    """

    follows = frozenset([Event.RESULTS])

    reader: str
    analyzers: tuple[str, ...]
    """With none named, all but the reader."""

    def facts(self, catalogue: Catalogue) -> object:
        query = """SELECT count(*) FROM store.chunk c JOIN store.run r ON r.id = c.run_id
                   WHERE c.state = 'done' AND r.analyzer <> %(reader)s
                     AND (cardinality(%(analyzers)s::text[]) = 0 OR r.analyzer = ANY(%(analyzers)s))
                     AND (r.renewal_of IS NULL OR r.analyzer NOT IN (
                         SELECT subject ->> 'reader' FROM store.ground WHERE kind = 'Results'))"""
        return value(
            catalogue.connection, query, {"reader": self.reader, "analyzers": list(self.analyzers)}
        )

    def if_changed(self, catalogue: Catalogue) -> str:
        return "results that its SQL read have been computed again"


@dataclass(frozen=True)
class Unrecorded(Ground):
    """Stands for the grounds of results that were stored before grounds were. Its sets are never current."""

    follows = frozenset()

    def facts(self, catalogue: Catalogue) -> object:
        return None

    def if_changed(self, catalogue: Catalogue) -> str:
        return "an earlier Girsa computed it, and did not record from what"


KINDS: dict[str, type[Ground]] = {
    kind.__name__: kind
    for kind in (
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
    )
}


@cache
def _reader(kind: str) -> TypeAdapter[Ground]:
    return TypeAdapter(KINDS[kind])


def stored_ground(kind: str, subject: str) -> Ground:
    return _reader(kind).validate_json(subject)
