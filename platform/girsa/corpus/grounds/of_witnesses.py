"""Grounds that are about one witness. Once it has been removed, their facts are None."""

from abc import ABC
from dataclasses import dataclass

from girsa.corpus.catalogue import Catalogue
from girsa.corpus.grounds.base import Ground
from girsa.corpus.scope import IN_SCOPE, Extent, bounds
from girsa.db.database import value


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
        witness = catalogue.by_id.get(self.witness_id)
        if witness is None:
            return None
        scope = self.extent.scope(catalogue.connection, witness.work, [witness.id])
        passages = value(
            catalogue.connection,
            f"""SELECT md5(string_agg(concat_ws(' ', id, revision, continues, ref), ','
                                      ORDER BY sequence))
                FROM store.place p WHERE {IN_SCOPE} AND ordinal IS NOT NULL""",
            bounds(scope),
        )
        return passages, witness.language

    def if_changed(self, catalogue: Catalogue) -> str:
        return f"the text of {self._siglum(catalogue)} has changed"


@dataclass(frozen=True)
class Naming(_OfWitness):
    """A witness's siglum, and the name of its work."""

    def facts(self, catalogue: Catalogue) -> object:
        witness = catalogue.by_id.get(self.witness_id)
        if witness is None:
            return None
        return witness.work, witness.siglum

    def if_changed(self, catalogue: Catalogue) -> str:
        return f"{self._siglum(catalogue)} or its work has been renamed or removed"


@dataclass(frozen=True)
class Description(_OfWitness):
    """What a unit tells an analyzer about its witness: names, kind, language and style classes."""

    def facts(self, catalogue: Catalogue) -> object:
        witness = catalogue.by_id.get(self.witness_id)
        if witness is None:
            return None
        style_classes = None
        if witness.labelled:
            style_classes = value(
                catalogue.connection,
                "SELECT sum(hashtext(id || style_class)) FROM store.passage WHERE witness_id = %s",
                [witness.id],
            )
        return witness.work, witness.siglum, witness.kind, witness.language, style_classes

    def if_changed(self, catalogue: Catalogue) -> str:
        return f"the names, kind, language or style class of {self._siglum(catalogue)} have changed"
