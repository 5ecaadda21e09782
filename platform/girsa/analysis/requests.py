"""A request for results, and the stored sets that answer it."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from psycopg.types.json import Jsonb

from girsa.analysis.analyzer import Analyzer, Need, configured
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.selection import Selection
from girsa.corpus.storing.recutting import digest
from girsa.db.database import Connection

ANSWERS = """(s.analyzer, s.question) = (%(analyzer)s, %(question)s) AND s.purpose IN ('', %(purpose)s)
             AND s.run_id = ANY(%(runs)s::int[])
             AND (s.run_id = ANY(%(same_selection)s::int[]) OR s.purpose <> '' OR NOT s.reads_selection)"""
"""A condition on `store.set_state s`, which takes the parameters that `ResultRequest.terms` gives."""


@dataclass(frozen=True)
class ResultRequest:
    analyzer: Analyzer
    selection: Selection
    required: Collection[str] | None = None
    """The parameters that earlier results must agree in. With None, all of them."""
    purpose: str = ""
    """Empty unless the results are kept aside for another analyzer."""

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(self.analyzer.parameters.model_dump(mode="json"))

    @property
    def required_parameters(self) -> dict[str, Any]:
        return {
            name: own
            for name, own in self.parameters.items()
            if self.required is None or name in self.required
        }

    @property
    def outside_files(self) -> str:
        facts = [
            (str(path), path.stat().st_size, path.stat().st_mtime_ns)
            for path in self.analyzer.outside_files()
        ]
        return digest(repr(facts)) if facts else ""

    def agrees_with(self, parameters: dict[str, Any]) -> bool:
        return all(
            name in parameters and parameters[name] == own
            for name, own in self.required_parameters.items()
        )

    def is_met_by(self, other: "ResultRequest") -> bool:
        """Whether the results of another request will do for this one."""
        same_question = (other.analyzer.name, other.analyzer.asked) == (
            self.analyzer.name,
            self.analyzer.asked,
        )
        same_purpose = other.purpose == self.purpose or (
            not other.purpose and other.selection == self.selection
        )
        return same_question and same_purpose and self.agrees_with(other.parameters)

    def terms(self, connection: Connection) -> dict[str, Any]:
        rows = connection.execute(
            """SELECT id, parameters, selection = %s, outside_files FROM store.run
               WHERE (analyzer, version, question) = (%s, %s, %s)""",
            [
                Jsonb(self.selection.to_json()),
                self.analyzer.name,
                self.analyzer.version,
                self.analyzer.asked,
            ],
        )
        outside_files = self.outside_files if self.required is None else None
        runs, same_selection = [], []
        for run_id, parameters, is_same_selection, files in rows:
            if self.agrees_with(parameters) and outside_files in (None, files):
                runs.append(run_id)
                if is_same_selection:
                    same_selection.append(run_id)
        names = {
            "analyzer": self.analyzer.name,
            "question": self.analyzer.asked,
            "purpose": self.purpose,
        }
        return names | {"runs": runs, "same_selection": same_selection}

    def of_need(self, need: Need, catalogue: Catalogue, renewing: bool) -> "ResultRequest":
        """A renewal takes the user's results as it finds them: it must not undo a later run with other parameters."""
        needed = configured(need.analyzer, need.parameters)
        if not need.aside:
            return ResultRequest(needed, self.selection, () if renewing else list(need.parameters))
        work_ids = sorted({witness.work_id for witness in self.selection.listed(catalogue)})
        key = digest(
            json.dumps([needed.parameters.model_dump(mode="json"), work_ids], sort_keys=True)
        )
        return ResultRequest(needed, self.selection, purpose=f"{self.analyzer.name} {key}")
