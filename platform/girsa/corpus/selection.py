"""Which texts a command is about.

A `Selection` has the names that the user gave. It asks a `Portion` of each work that it reaches,
and a portion comes to a `Scope`, which has the ids of the witnesses and passages as they are now.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any

from psycopg.types.json import Jsonb

from girsa.corpus.catalogue import Catalogue, ListedWitness, grouped_by_work
from girsa.corpus.scope import Extent, Scope
from girsa.db.database import Connection
from girsa.errors import GirsaError
from girsa.text.ranges import parse_range
from girsa.text.references import Title, title

_MOST_CHOICES_SHOWN = 15
"""With more names than this to choose from, an error suggests only those that are alike."""


class UnknownName(GirsaError):
    """A selection names a collection, work or witness that the database does not have."""

    def __init__(self, kind: str, name: str, suggestions: Sequence[str]) -> None:
        super().__init__(kind, name, suggestions)
        self.kind = kind
        """One of "collection", "work" and "witness"."""
        self.name = name
        self.suggestions = suggestions

    def __str__(self) -> str:
        message = f"there is no {self.kind} {self.name!r}"
        if self.suggestions:
            message += f"; try {', '.join(self.suggestions)}"
        return message


@dataclass(frozen=True)
class Portion:
    """What a selection asks of one work. It is stored with results, to be asked again later.

    Its witnesses are those in any of the collections, together with those that it names. With
    neither collections nor sigla, it has all witnesses of the work.
    """

    work_id: int
    collections: tuple[str, ...] = ()
    sigla: tuple[str, ...] = ()
    extent: Extent = field(default_factory=Extent)

    def witnesses(self, catalogue: Catalogue, also: Sequence[str] = ()) -> list[ListedWitness]:
        """`also` are further sigla, such as those that an analyzer's parameters name."""
        of_work = catalogue.by_work.get(self.work_id, [])
        if not (self.collections or self.sigla):
            return of_work
        sigla = {catalogue.siglum_now(siglum, self.work_id) for siglum in (*self.sigla, *also)}
        return _named_or_collected(of_work, sigla, self.collections)

    def including(self, catalogue: Catalogue, sigla: Sequence[str]) -> Portion:
        """The portion that also has these witnesses, as far as they are witnesses of its work."""
        without = {witness.siglum for witness in self.witnesses(catalogue)}
        with_them = {witness.siglum for witness in self.witnesses(catalogue, sigla)}
        added = with_them - without
        return replace(self, sigla=tuple(sorted({*self.sigla, *added})))

    def scope(self, catalogue: Catalogue, also: Sequence[str] = ()) -> Scope:
        witnesses = self.witnesses(catalogue, also)
        if not witnesses:
            return {}
        witness_ids = [witness.id for witness in witnesses]
        return self.extent.scope(catalogue.connection, witnesses[0].work, witness_ids)

    def to_json(self) -> dict[str, Any]:
        return {
            "work_id": self.work_id,
            "collections": list(self.collections),
            "sigla": list(self.sigla),
            "extent": {
                "divisions": list(self.extent.divisions),
                "ranges": list(self.extent.ranges),
            },
        }

    def as_parameter(self) -> Jsonb:
        """As a parameter of a query."""
        return Jsonb(self.to_json())

    @staticmethod
    def from_json(stored: dict[str, Any]) -> Portion:
        return Portion(
            work_id=stored["work_id"],
            collections=tuple(stored["collections"]),
            sigla=tuple(stored["sigla"]),
            extent=Extent(
                divisions=tuple(stored["extent"]["divisions"]),
                ranges=tuple(stored["extent"]["ranges"]),
            ),
        )


@dataclass(frozen=True)
class Selection:
    """Names of one kind add up, and different kinds narrow each other.

    Naming nothing means everything. If a witness is named that lies in none of the named
    collections, the named witnesses are added to the collections instead of narrowing them.
    """

    collections: Sequence[str] = ()
    works: Sequence[str] = ()
    witnesses: Sequence[str] = ()
    ranges: Sequence[str] = ()
    remembered: bool = False
    """It was stored with a run. Its names may since have changed or gone, which is no error."""

    @property
    def is_everything(self) -> bool:
        return not (self.collections or self.works or self.witnesses or self.ranges)

    def to_json(self) -> dict[str, list[str]]:
        names = {
            "collections": list(self.collections),
            "works": list(self.works),
            "witnesses": list(self.witnesses),
        }
        if self.ranges:
            names["ranges"] = list(self.ranges)
        return names

    @staticmethod
    def from_json(stored: dict[str, list[str]]) -> Selection:
        return Selection(
            collections=stored["collections"],
            works=stored["works"],
            witnesses=stored["witnesses"],
            ranges=stored.get("ranges", []),
            remembered=True,
        )

    def check(self, catalogue: Catalogue, also: Sequence[str] = ()) -> None:
        """Refuses a name that the database does not have. `also` are further sigla to check."""
        witnesses = catalogue.witnesses
        if not witnesses:
            raise GirsaError("the database has no texts yet; import some first")
        known_collections = {name for witness in witnesses for name in witness.collections}
        known_works = {witness.work for witness in witnesses}
        known_sigla = {witness.siglum for witness in witnesses}
        _refuse_unknown("collection", self.collections, known_collections)
        _refuse_unknown("work", [title(work).work for work in self.works], known_works)
        _refuse_unknown("witness", [*self.witnesses, *also], known_sigla)

    def sigla_outside_collections(self, catalogue: Catalogue) -> list[str]:
        """The named witnesses that are in none of the named collections."""
        if not self.collections:
            return []
        known = {witness.siglum for witness in catalogue.witnesses}
        collected = {
            witness.siglum
            for witness in self._witnesses_of_works(catalogue)
            if _is_in(witness, self.collections)
        }
        return sorted((self._sigla(catalogue) & known) - collected)

    def listed(self, catalogue: Catalogue) -> list[ListedWitness]:
        """The chosen witnesses, whether or not they have the books and ranges that are named."""
        witnesses = self._witnesses_of_works(catalogue)
        sigla = self._sigla(catalogue)
        if self.sigla_outside_collections(catalogue):
            return _named_or_collected(witnesses, sigla, self.collections)
        if self.collections:
            witnesses = [witness for witness in witnesses if _is_in(witness, self.collections)]
        if sigla:
            witnesses = [witness for witness in witnesses if witness.siglum in sigla]
        return witnesses

    def portions(self, catalogue: Catalogue) -> list[Portion]:
        """What is asked of each work that has a chosen witness."""
        titles = self._titles(catalogue)
        sigla = self._sigla(catalogue)
        collections = tuple(sorted(set(self.collections)))
        if sigla and not self.sigla_outside_collections(catalogue):
            # The sigla narrow the collections, whereas a portion would add the two up.
            collections = ()
        portions = []
        for work_id, witnesses in grouped_by_work(self.listed(catalogue)).items():
            named = sorted(witness.siglum for witness in witnesses if witness.siglum in sigla)
            extent = self._extent(witnesses[0].work, titles)
            portions.append(Portion(work_id, collections, tuple(named), extent))
        return portions

    def scopes(self, catalogue: Catalogue, also: Sequence[str] = ()) -> dict[Portion, Scope]:
        """For each chosen work that has text, what is asked of it and what that comes to."""
        if not self.remembered:
            self.check(catalogue, also)
            self._check_each_range(catalogue, also)
        portions = [portion.including(catalogue, also) for portion in self.portions(catalogue)]
        scopes = {}
        for portion in portions:
            if scope := portion.scope(catalogue, also):
                scopes[portion] = scope
        if scopes or self.remembered:
            return scopes
        if not portions:
            raise GirsaError("no witness matches all of the collections, works and witnesses named")
        asked_for = ", ".join(self.ranges or self.works)
        raise GirsaError(f"no selected witness has any text in {asked_for}")

    def scope(self, connection: Connection, also: Sequence[str] = ()) -> Scope:
        """`also` are sigla to add in every chosen work that has them."""
        return whole_scope(self.scopes(Catalogue(connection), also).values())

    def _check_each_range(self, catalogue: Catalogue, also: Sequence[str]) -> None:
        """Refuses a range that has no text, which would go unnoticed beside one that has."""
        if len(self.ranges) > 1:
            for text in self.ranges:
                replace(self, ranges=[text]).scopes(catalogue, also)

    def _titles(self, catalogue: Catalogue) -> list[Title]:
        if self.remembered:
            return [title(catalogue.work_now(work)) for work in self.works]
        return [title(work) for work in self.works]

    def _sigla(self, catalogue: Catalogue) -> set[str]:
        if self.remembered:
            return {catalogue.siglum_now(siglum) for siglum in self.witnesses}
        return set(self.witnesses)

    def _witnesses_of_works(self, catalogue: Catalogue) -> list[ListedWitness]:
        works = {named.work for named in self._titles(catalogue)}
        return [witness for witness in catalogue.witnesses if not works or witness.work in works]

    def _extent(self, work: str, titles: Sequence[Title]) -> Extent:
        divisions = {named.division for named in titles if named.work == work}
        if "" in divisions:
            # The whole work is named, and takes in any of its books that are named too.
            divisions = set()
        ranges = {str(parse_range(work, text)) for text in self.ranges}
        return Extent(divisions=tuple(sorted(divisions)), ranges=tuple(sorted(ranges)))


def whole_scope(scopes: Iterable[Scope]) -> Scope:
    """Joins scopes that have no witness in common."""
    whole: Scope = {}
    for scope in scopes:
        whole.update(scope)
    return whole


def _is_in(witness: ListedWitness, collections: Sequence[str]) -> bool:
    return any(name in collections for name in witness.collections)


def _named_or_collected(
    witnesses: Iterable[ListedWitness], sigla: set[str], collections: Sequence[str]
) -> list[ListedWitness]:
    return [
        witness for witness in witnesses if witness.siglum in sigla or _is_in(witness, collections)
    ]


def _refuse_unknown(kind: str, names: Sequence[str], known: set[str]) -> None:
    for name in names:
        if name not in known:
            suggestions = sorted(known)
            if len(suggestions) > _MOST_CHOICES_SHOWN:
                suggestions = get_close_matches(name, suggestions, n=5, cutoff=0.4)
            raise UnknownName(kind, name, suggestions)
