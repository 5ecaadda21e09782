"""Stores a chunk's results as result sets, in place of the earlier sets that have the same keys.

Whatever depends on the kind of result is in `result_kinds`.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from girsa.analysis import annotation_grounds
from girsa.analysis.bases import Bases
from girsa.analysis.citations import find_citations, overtaken
from girsa.analysis.ledger import Ledger
from girsa.analysis.new_sets import NewSet, RivalSet
from girsa.analysis.result_kinds import RESULT_KINDS, Rows
from girsa.analysis.results import Result
from girsa.analysis.runs import Run
from girsa.analysis.subjects import Subject
from girsa.analysis.superseding import displace_rivals, hide_what_is_aside, rivals_by_key
from girsa.analysis.units import UNITS
from girsa.corpus import changes
from girsa.corpus.catalogue import Catalogue
from girsa.db import overlaying
from girsa.db.bulk import copy_rows, new_ids
from girsa.db.database import Connection
from girsa.db.result_rows import withhold


class Publication:
    """The storing of one chunk's results, in two steps of one transaction.

    `store_rows` is slow and blocks nobody. `store_sets` is quick, and takes the lock that every
    change to the corpus waits for.
    """

    def __init__(
        self,
        connection: Connection,
        run: Run,
        subjects: Mapping[int, Subject],
        ledger: Ledger,
        results: Sequence[Result],
    ) -> None:
        self._connection = connection
        self._run = run
        self._subjects = subjects
        self._ledger = ledger
        self._bases = Bases(connection, ledger)
        self._results_by_class: dict[type, list[Result]] = defaultdict(list)
        for result in results:
            self._results_by_class[type(result)].append(result)
        self._sets = self._sorted_into_sets()

    def _sorted_into_sets(self) -> list[NewSet]:
        """Every subject has a set, even with no results. One with parallels has a second."""
        sets = {}
        for unit_id, subject in self._subjects.items():
            # A classifier that was given no pairs still has to classify any that come later.
            classifies = unit_id in self._ledger.nothing_to_classify
            sets[unit_id, False] = NewSet(subject, of_parallels=False, classifies=classifies)

        for result_class, results in self._results_by_class.items():
            of_parallels = RESULT_KINDS[result_class].of_parallels
            for result in results:
                key = (result.unit.id, of_parallels)
                if key not in sets:
                    sets[key] = NewSet(self._subjects[result.unit.id], of_parallels)
                sets[key].results[result_class].append(result)

        for new_set in sets.values():
            for result_class, results in new_set.results.items():
                RESULT_KINDS[result_class].describe(new_set, results)
        return list(sets.values())

    def before_last_chunk(self) -> None:
        """Call it before the transaction, if no other chunk of the run is still to be started."""
        # Earlier chunks may have had kinds of result that this one lacks.
        for result_class, kind in RESULT_KINDS.items():
            results = self._results_by_class.get(result_class, [])
            kind.before_last_chunk(self._connection, self._run.id, results)

    def store_rows(self) -> int:
        """Stores the results themselves, and returns how many rows they came to."""
        find_citations(self._connection, self._sets)
        set_ids = new_ids(self._connection, "result_set", len(self._sets))
        for new_set, set_id in zip(self._sets, set_ids, strict=True):
            new_set.id = set_id
            new_set.basis_id = self._bases.id_of(new_set.subject, new_set.of_parallels)

        stored = 0
        for result_class in self._results_by_class:
            kind = RESULT_KINDS[result_class]
            if kind.table:
                keys = "run_id, unit_id"
                if kind.rows_name_their_set:
                    keys += ", set_id, basis_id"
                rows = self._rows_of(result_class)
                stored += copy_rows(self._connection, kind.table, f"{keys}, {kind.columns}", rows)
        return stored

    def _rows_of(self, result_class: type) -> Rows:
        kind = RESULT_KINDS[result_class]
        for new_set in self._sets:
            if result_class not in new_set.results:
                continue
            keys: tuple[int, ...] = (self._run.id, new_set.unit_id)
            if kind.rows_name_their_set:
                keys += (new_set.id, new_set.basis_id)
            for row in kind.rows(new_set.results[result_class]):
                yield keys + row

    def store_sets(self) -> None:
        """Stores the sets that the rows belong to, which brings the rows into the views."""
        changes.lock_result_sets(self._connection)
        catalogue = Catalogue(self._connection)
        new_sets = displace_rivals(catalogue, self._run, self._sets, self._rivals())
        if new_sets:
            self._insert(new_sets, catalogue)
        if UNITS[self._run.unit].is_whole:
            for unit_id in self._subjects:
                overlaying.arrange(self._connection, self._run.analyzer, self._run.unit, unit_id)
        witness_ids = self._affected_witness_ids(catalogue)
        annotation_grounds.tagger_changed(self._connection, self._run.analyzer, witness_ids)
        changes.results_changed(self._connection)

    def _rivals(self) -> list[RivalSet]:
        rivals = rivals_by_key(self._connection, self._run, self._subjects)
        for result_class, results in self._results_by_class.items():
            rivals += RESULT_KINDS[result_class].rivals(self._connection, self._subjects, results)
        return rivals

    def _affected_witness_ids(self, catalogue: Catalogue) -> list[int]:
        """For a work these are all its witnesses, since a superseded set may have had others."""
        if self._run.unit == "work":
            return [listed.id for listed in catalogue.witnesses if listed.work_id in self._subjects]
        witness_ids = set()
        for subject in self._subjects.values():
            witness_ids.update(subject.witness_ids)
        return list(witness_ids)

    def _insert(self, new_sets: Sequence[NewSet], catalogue: Catalogue) -> None:
        void_reasons = self._void_reasons(new_sets)
        self._bases.store(catalogue)
        rows = [self._set_row(new_set, void_reasons.get(new_set.id)) for new_set in new_sets]
        columns = ", ".join(rows[0])
        copy_rows(self._connection, "result_set", columns, (list(row.values()) for row in rows))
        for new_set in new_sets:
            for result_class, results in new_set.results.items():
                kind = RESULT_KINDS[result_class]
                kind.after_storing(self._connection, self._run.id, new_set, results)
        withhold(self._connection, void_reasons.keys())
        hide_what_is_aside(self._connection, self._run, {new_set.unit_id for new_set in new_sets})

    def _void_reasons(self, new_sets: Sequence[NewSet]) -> dict[int, str]:
        """Why sets are void from the start, by the set's id."""
        reasons = overtaken(self._connection, self._run.unit, new_sets)
        for new_set in new_sets:
            if reason := self._ledger.void_reasons.get(new_set.unit_id):
                reasons.setdefault(new_set.id, reason)
        return reasons

    def _set_row(self, new_set: NewSet, void_reason: str | None) -> dict[str, Any]:
        """A row of `store.result_set`."""
        run = self._run
        subject = new_set.subject
        # A set about a work or witness has a portion, and any other the place where it begins.
        place = None if subject.portion else subject.unit.place
        return {
            "id": new_set.id,
            "run_id": run.id,
            "unit": run.unit,
            "unit_id": new_set.unit_id,
            "of_parallels": new_set.of_parallels,
            "analyzer": run.analyzer,
            "question": run.question,
            "purpose": run.purpose,
            "asked_in": new_set.asked_in,
            "work_id": subject.asked.portion.work_id,
            "witness_id": subject.witness_id,
            "passage_id": place.passage_id if place else None,
            "position": place.position if place else None,
            "portion": subject.portion.as_parameter() if subject.portion else None,
            "scope": subject.label,
            "witness_ids": subject.witness_ids if run.unit == "work" else None,
            "passages": _array_text(subject.passages),
            "cited": _array_text(new_set.cited),
            "basis_id": new_set.basis_id,
            "changed": void_reason,
            "quick": subject.quick,
            "classifies": new_set.classifies,
            "abstention": new_set.abstention,
        }


def _array_text(ids: Iterable[int]) -> str:
    """An array as PostgreSQL reads it. This is several times quicker than the driver's way."""
    return "{" + ",".join(map(str, ids)) + "}"
