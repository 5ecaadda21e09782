"""The context of an export, which keeps it from writing a file that silently lacks results."""

from collections.abc import Callable, Sequence
from typing import Any

from girsa.analysis.context import Context
from girsa.analysis.states import void_notice
from girsa.analysis.units import Work, passage_revisions
from girsa.corpus.grounds import Ground
from girsa.db import reader
from girsa.db.database import Database
from girsa.errors import GirsaError


class ExportContext(Context):
    def __init__(self, database: Database, notice: Callable[[str], None], work: Work) -> None:
        super().__init__(database, notice)
        self._passage_ids = list(passage_revisions(work))

    def sql(
        self,
        query: str,
        parameters: Sequence[Any] | None = None,
        reads: Sequence[Ground] | None = None,
    ) -> list[dict[str, Any]]:
        """Refuses to read a view that lacks void results about the exported text.

        With `reads`, the caller has said what the answer depends on, and nothing is checked.
        """
        if reads is not None:
            return super().sql(query, parameters, reads)
        with reader.query(self._database, query, parameters) as table:
            records = table.records()
            views = table.views()
        with self._database.connect() as connection:
            if notice := void_notice(connection, views, query, self._passage_ids):
                raise GirsaError(f"nothing was exported: {notice}")
        return records
