"""A request for results, and the stored sets that answer it."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from psycopg.types.json import Jsonb

from girsa.analysis.analyzer import Analyzer, Need, configured
from girsa.analysis.runs import Series
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.digests import digest
from girsa.corpus.selection import Portion, Selection
from girsa.db.database import Connection

ANSWERS_REQUEST = """
    (s.analyzer, s.question) = (%(analyzer)s, %(question)s) AND s.purpose IN ('', %(purpose)s)
    AND s.run_id = ANY(%(runs)s::int[])
    AND (s.run_id = ANY(%(same_selection)s::int[]) OR s.purpose <> '' OR NOT s.reads_selection)"""
"""A condition on `store.set_state s`, which takes the parameters from `ResultRequest.terms`."""


def portion_of_set(unit: str, portion: Portion) -> Portion | None:
    """What tells two sets about one unit apart, when this portion of its work is asked for.

    A set about a witness is the same whichever other witnesses are selected, and one about a
    lacuna or segment is the same under any selection.
    """
    if unit == "work":
        return portion
    if unit == "witness":
        return Portion(portion.work_id, extent=portion.extent)
    return None


@dataclass(frozen=True)
class ResultRequest:
    """An analyzer's results for a selection, which a user or another analyzer asks for."""

    analyzer: Analyzer
    selection: Selection
    required: Collection[str] | None = None
    """The parameters that earlier results must agree in. With None, all of them."""
    purpose: str = ""
    """Empty unless the results are kept aside for another analyzer."""

    @property
    def series(self) -> Series:
        return Series(self.analyzer.name, self.analyzer.asked, self.purpose)

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(self.analyzer.parameters.model_dump(mode="json"))

    @property
    def outside_files(self) -> str:
        """A fingerprint of the files that the parameters name. It is empty if they name none."""
        facts = []
        for path in self.analyzer.outside_files():
            status = path.stat()
            facts.append((str(path), status.st_size, status.st_mtime_ns))
        return digest(repr(facts)) if facts else ""

    def agrees_with(self, parameters: dict[str, Any]) -> bool:
        """Whether results that were computed with these parameters will do."""
        for name, wanted in self.parameters.items():
            is_required = self.required is None or name in self.required
            if is_required and (name not in parameters or parameters[name] != wanted):
                return False
        return True

    def is_met_by(self, other: ResultRequest) -> bool:
        """Whether the results of another request will do for this one."""
        if other.analyzer.name != self.analyzer.name or other.analyzer.asked != self.analyzer.asked:
            return False
        # What is wanted aside need not be computed where the user asks for the very same.
        user_asks_the_same = not other.purpose and other.selection == self.selection
        if other.purpose != self.purpose and not user_asks_the_same:
            return False
        return self.agrees_with(other.parameters)

    def terms(self, connection: Connection) -> dict[str, Any]:
        """The parameters of `ANSWERS_REQUEST`, with the earlier runs whose results will do."""
        rows = connection.execute(
            """SELECT id, parameters, selection = %(selection)s, outside_files FROM store.run
               WHERE (analyzer, version, question) = (%(analyzer)s, %(version)s, %(question)s)""",
            {
                **self.series._asdict(),
                "version": self.analyzer.version,
                "selection": Jsonb(self.selection.to_json()),
            },
        )
        required_files = self.outside_files if self.required is None else None
        runs = []
        same_selection = []
        for run_id, parameters, is_same_selection, outside_files in rows:
            if required_files is not None and outside_files != required_files:
                continue
            if not self.agrees_with(parameters):
                continue
            runs.append(run_id)
            if is_same_selection:
                same_selection.append(run_id)
        return {**self.series._asdict(), "runs": runs, "same_selection": same_selection}

    def of_need(self, need: Need, catalogue: Catalogue, renewing: bool) -> ResultRequest:
        """The request for the results of an analyzer that this one needs."""
        needed = configured(need.analyzer, need.parameters)
        if need.aside:
            purpose = self._purpose_of(needed, catalogue)
            return ResultRequest(needed, self.selection, purpose=purpose)
        # A renewal takes the user's results as it finds them. It must not undo a later run that
        # had other parameters.
        required = [] if renewing else list(need.parameters)
        return ResultRequest(needed, self.selection, required)

    def _purpose_of(self, needed: Analyzer, catalogue: Catalogue) -> str:
        """Names results that are kept aside by who needs them, with what and for which works."""
        work_ids = sorted({witness.work_id for witness in self.selection.listed(catalogue)})
        parameters = needed.parameters.model_dump(mode="json")
        key = digest(json.dumps([parameters, work_ids], sort_keys=True))
        return f"{self.analyzer.name} {key}"
