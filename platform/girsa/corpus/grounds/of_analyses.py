"""Grounds besides the texts: models, analyzers' versions, and what an analyzer's own SQL read."""

from dataclasses import dataclass

from girsa.corpus.catalogue import Catalogue
from girsa.corpus.grounds.base import Event, Ground
from girsa.db.database import Connection, column, value

_IS_TRAINED = "fingerprint = ''"
"""Tells the models that a user trained from those that analyzers fit for themselves."""


@dataclass(frozen=True)
class ModelChoice(Ground):
    """Which stored model a name or id means or, without one, which model is in use."""

    follows = frozenset([Event.MODELS])

    kind: str
    name: str | None

    def facts(self, catalogue: Catalogue) -> object:
        is_chosen = "in_use" if self.name is None else "%(name)s IN (name, id::text)"
        return value(
            catalogue.connection,
            f"""SELECT max(id) FROM store.model
                WHERE analyzer = %(kind)s AND {_IS_TRAINED} AND {is_chosen}""",
            {"kind": self.kind, "name": self.name},
        )

    def if_changed(self, catalogue: Catalogue) -> str:
        if self.name is None:
            return f"the {self.kind} model in use has changed"
        return f"the {self.kind} model {self.name!r} has changed"


@dataclass(frozen=True)
class Version(Ground):
    """The version of an analyzer. The database learns it whenever a run or a refresh is planned."""

    follows = frozenset([Event.MODELS])

    analyzer: str

    def facts(self, catalogue: Catalogue) -> object:
        query = "SELECT version FROM store.analyzer WHERE name = %s"
        return value(catalogue.connection, query, [self.analyzer])

    def if_changed(self, catalogue: Catalogue) -> str:
        return f"another version of {self.analyzer} is installed"


@dataclass(frozen=True)
class ReviewsAndRecords(Ground):
    """All reviews, stored models, and facts about manuscripts and files.

    An analyzer whose SQL does not say what it reads may have read any of them.
    """

    follows = frozenset([Event.TEXTS, Event.REVIEWS, Event.MODELS])

    def facts(self, catalogue: Catalogue) -> object:
        query = f"""SELECT
            (SELECT (count(*), count(withdrawn_at))::text FROM store.review),
            (SELECT sum(hashtext((id, in_use)::text)) FROM store.model WHERE {_IS_TRAINED}),
            (SELECT sum(hashtext(m::text)) FROM store.manuscript m),
            (SELECT sum(hashtext((id, path, licence, credit)::text)) FROM store.source)"""
        return catalogue.connection.execute(query).fetchone()

    def if_changed(self, catalogue: Catalogue) -> str:
        return "reviews, models or records that its SQL may have read have changed"


@dataclass(frozen=True)
class Results(Ground):
    """All results of some analyzers, for an analyzer whose SQL has read them.

    The renewals of another such reader do not count, or two of them would make each other
    improvable for ever.
    """

    follows = frozenset([Event.RESULTS])

    reader: str
    """The analyzer whose SQL it was."""
    analyzers: tuple[str, ...]
    """Those whose results it read. With none named, they are all but the reader."""
    tables: tuple[str, ...] = ()
    """Whichever analyzer has rows in one of these tables of `store` counts as named."""

    def facts(self, catalogue: Catalogue) -> object:
        connection = catalogue.connection
        analyzers = self._analyzers_now(connection)
        computed_chunks = value(
            connection,
            """SELECT count(*) FROM store.chunk c JOIN store.run r ON r.id = c.run_id
               WHERE c.state = 'done' AND r.analyzer = ANY(%s)
                 AND (r.renewal_of IS NULL OR r.analyzer NOT IN (
                     SELECT subject ->> 'reader' FROM store.ground WHERE kind = 'Results'))""",
            [analyzers],
        )
        return computed_chunks, _precedence(connection, analyzers)

    def _analyzers_now(self, connection: Connection) -> list[str]:
        names = set(self.analyzers or column(connection, "SELECT analyzer FROM store.run"))
        for table in self.tables:
            query = f"""SELECT analyzer FROM store.run r
                        WHERE EXISTS (SELECT FROM store.{table} WHERE run_id = r.id OFFSET 0)"""
            names.update(column(connection, query))
        return sorted(names - {self.reader})

    def if_changed(self, catalogue: Catalogue) -> str:
        return "results that its SQL read have changed"


def _precedence(connection: Connection, analyzers: list[str]) -> object:
    """Which results the views show where several compete. Asking again changes that alone."""
    overlapping = column(
        connection,
        """SELECT array_agg(coalesce(r.renewal_of, r.id) ORDER BY s.asked_in, s.id)
           FROM store.result_set s JOIN store.run r ON r.id = s.run_id
           WHERE s.analyzer = ANY(%s) AND s.portion IS NOT NULL AND s.basis_id IS NOT NULL
           GROUP BY s.analyzer, s.unit_id HAVING count(*) > 1 ORDER BY s.analyzer, s.unit_id""",
        [analyzers],
    )
    classifiers = column(
        connection,
        """SELECT r.analyzer FROM store.collation_set c
           JOIN store.run r ON r.id = c.classes_run_id
           WHERE r.analyzer = ANY(%s) ORDER BY c.set_id""",
        [analyzers],
    )
    return overlapping, classifiers


@dataclass(frozen=True)
class Unrecorded(Ground):
    """Stands for the grounds of results that were stored without any. They are never current."""

    follows = frozenset()

    def facts(self, catalogue: Catalogue) -> object:
        return None

    def if_changed(self, catalogue: Catalogue) -> str:
        return "an earlier Girsa computed it, and did not record from what"
