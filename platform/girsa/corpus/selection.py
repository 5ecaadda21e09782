"""Which texts a command is about."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any

from psycopg.types.json import Jsonb

from girsa.corpus.catalogue import Catalogue, Listed, grouped_by_work
from girsa.corpus.scope import Extent, Scope
from girsa.db.database import Connection
from girsa.errors import GirsaError
from girsa.text.ranges import parse_range
from girsa.text.references import Title, title

_MOST_CHOICES_SHOWN = 15


@dataclass(frozen=True)
class Portion:
    """What a selection asks of one work. It is stored with results, and can be asked again when the texts change.

    Its witnesses are those in any of the collections together with those named. With neither, it has them all.
    """

    work_id: int
    collections: tuple[str, ...] = ()
    sigla: tuple[str, ...] = ()
    extent: Extent = field(default_factory=Extent)

    def witnesses(self, catalogue: Catalogue, also: Sequence[str] = ()) -> list[Listed]:
        own = catalogue.by_work.get(self.work_id, [])
        if not (self.collections or self.sigla):
            return own
        sigla = {catalogue.siglum_now(siglum, self.work_id) for siglum in (*self.sigla, *also)}
        return [
            witness
            for witness in own
            if witness.siglum in sigla or _is_in(witness, self.collections)
        ]

    def including(self, catalogue: Catalogue, sigla: Sequence[str]) -> "Portion":
        """With those of these witnesses that the work has and it lacks."""
        own = {witness.siglum for witness in self.witnesses(catalogue)}
        added = {witness.siglum for witness in self.witnesses(catalogue, sigla)} - own
        return replace(self, sigla=tuple(sorted({*self.sigla, *added})))

    def scope(self, catalogue: Catalogue, also: Sequence[str] = ()) -> Scope:
        """`also` are sigla to add, such as a collation's base."""
        witnesses = self.witnesses(catalogue, also)
        if not witnesses:
            return {}
        return self.extent.scope(
            catalogue.connection, witnesses[0].work, [witness.id for witness in witnesses]
        )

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
        return Jsonb(self.to_json())

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "Portion":
        extent = Extent(tuple(stored["extent"]["divisions"]), tuple(stored["extent"]["ranges"]))
        return Portion(
            stored["work_id"], tuple(stored["collections"]), tuple(stored["sigla"]), extent
        )


@dataclass(frozen=True)
class Selection:
    """Names of one kind add up, and different kinds narrow each other. Nothing named means everything.

    A witness that is named but lies in none of the named collections is added to them.
    """

    collections: Sequence[str] = ()
    works: Sequence[str] = ()
    witnesses: Sequence[str] = ()
    ranges: Sequence[str] = ()
    remembered: bool = False
    """It was stored with a run. Its names may since have changed or gone, which is then no error."""

    @property
    def is_everything(self) -> bool:
        return not (self.collections or self.works or self.witnesses or self.ranges)

    def to_json(self) -> dict[str, list[str]]:
        names = {"collections": self.collections, "works": self.works, "witnesses": self.witnesses}
        if self.ranges:
            names["ranges"] = self.ranges
        return {kind: list(own) for kind, own in names.items()}

    @staticmethod
    def from_json(stored: dict[str, list[str]]) -> "Selection":
        ranges = stored.get("ranges", [])
        return Selection(
            stored["collections"], stored["works"], stored["witnesses"], ranges, remembered=True
        )

    def check(self, catalogue: Catalogue, also: Sequence[str] = ()) -> None:
        """Refuses a name that the database does not have."""
        everyone = catalogue.witnesses
        if not everyone:
            raise GirsaError("the database has no texts yet; import some first")
        _check(
            "collection",
            self.collections,
            (name for witness in everyone for name in witness.collections),
        )
        _check(
            "work",
            [title(work).work for work in self.works],
            (witness.work for witness in everyone),
        )
        _check("witness", [*self.witnesses, *also], (witness.siglum for witness in everyone))

    def _titles(self, catalogue: Catalogue) -> list[Title]:
        return [title(catalogue.work_now(work) if self.remembered else work) for work in self.works]

    def _of_works(self, catalogue: Catalogue) -> list[Listed]:
        works = {named.work for named in self._titles(catalogue)}
        return [witness for witness in catalogue.witnesses if not works or witness.work in works]

    def _sigla(self, catalogue: Catalogue) -> set[str]:
        return {
            catalogue.siglum_now(siglum) if self.remembered else siglum for siglum in self.witnesses
        }

    def strangers(self, catalogue: Catalogue) -> list[str]:
        """The named witnesses that are in none of the named collections."""
        if not self.collections:
            return []
        collected = {
            witness.siglum
            for witness in self._of_works(catalogue)
            if _is_in(witness, self.collections)
        }
        known = {witness.siglum for witness in catalogue.witnesses}
        return sorted((self._sigla(catalogue) & known) - collected)

    def listed(self, catalogue: Catalogue) -> list[Listed]:
        """The chosen witnesses, whether or not they have the books and ranges that are named."""
        witnesses, sigla = self._of_works(catalogue), self._sigla(catalogue)
        if self.strangers(catalogue):
            return [
                each for each in witnesses if each.siglum in sigla or _is_in(each, self.collections)
            ]
        if self.collections:
            witnesses = [witness for witness in witnesses if _is_in(witness, self.collections)]
        return [witness for witness in witnesses if not sigla or witness.siglum in sigla]

    def portions(self, catalogue: Catalogue) -> list[Portion]:
        titles, sigla = self._titles(catalogue), self._sigla(catalogue)
        narrowed = bool(sigla) and not self.strangers(catalogue)
        portions = []
        for work_id, witnesses in grouped_by_work(self.listed(catalogue)).items():
            work = witnesses[0].work
            divisions = {named.division for named in titles if named.work == work}
            ranges = {str(parse_range(work, text)) for text in self.ranges}
            extent = Extent(
                () if "" in divisions else tuple(sorted(divisions)), tuple(sorted(ranges))
            )
            collections = () if narrowed else tuple(sorted(set(self.collections)))
            named = tuple(
                sorted(witness.siglum for witness in witnesses if witness.siglum in sigla)
            )
            portions.append(Portion(work_id, collections, named, extent))
        return portions

    def scopes(self, catalogue: Catalogue, also: Sequence[str] = ()) -> dict[Portion, Scope]:
        """For each chosen work, what is asked of it and what that comes to."""
        if not self.remembered:
            self.check(catalogue, also)
            for text in self.ranges if len(self.ranges) > 1 else ():
                replace(self, ranges=[text]).scopes(catalogue, also)  # refuses one that has no text
        portions = [portion.including(catalogue, also) for portion in self.portions(catalogue)]
        scopes = {
            portion: scope for portion in portions if (scope := portion.scope(catalogue, also))
        }
        if scopes or self.remembered:
            return scopes
        if not portions:
            raise GirsaError("no witness matches all of the collections, works and witnesses named")
        raise GirsaError(
            f"no selected witness has any text in {', '.join(self.ranges or self.works)}"
        )

    def scope(self, connection: Connection, also: Sequence[str] = ()) -> Scope:
        """`also` are sigla to add in every chosen work that has them, such as a collation's base."""
        return whole_scope(self.scopes(Catalogue(connection), also).values())


def whole_scope(scopes: Iterable[Scope]) -> Scope:
    """Of scopes that have no witness in common."""
    return {witness_id: passages for scope in scopes for witness_id, passages in scope.items()}


def _is_in(witness: Listed, collections: Sequence[str]) -> bool:
    return any(name in collections for name in witness.collections)


def _check(kind: str, names: Sequence[str], known: Iterable[str]) -> None:
    choices = sorted(set(known)) if names else []
    for name in names:
        if name not in choices:
            near = (
                choices
                if len(choices) <= _MOST_CHOICES_SHOWN
                else get_close_matches(name, choices, 5, 0.4)
            )
            raise GirsaError(
                f"there is no {kind} {name!r}" + (f"; try {', '.join(near)}" if near else "")
            )
