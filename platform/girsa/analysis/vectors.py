"""Keeps a search by vectors from passing over text that has none."""

from girsa.analysis.analyzer import configured
from girsa.analysis.planning import Planner, Renewal
from girsa.analysis.requests import ResultRequest
from girsa.analysis.runs import Run, get_run
from girsa.analysis.units import UNITS
from girsa.corpus.catalogue import Catalogue
from girsa.corpus.grounds import CorpusSize
from girsa.corpus.revision import corpus_revision
from girsa.corpus.scope import Scope, bounds
from girsa.corpus.selection import Selection, whole_scope
from girsa.db.database import Connection, column, value
from girsa.errors import Missing

_MOST_AT_ONCE = 2000
"""Segments. The corpus's own model embeds so many in about a second."""


def last_run(connection: Connection, analyzer: str, question: str | None) -> Run:
    """The analyzer's last run that has vectors, with this question if one is given."""
    run_id = value(
        connection,
        """SELECT id FROM store.run r WHERE analyzer = %s AND question = coalesce(%s, question)
           AND EXISTS (SELECT FROM store.embedding WHERE run_id = r.id OFFSET 0)
           ORDER BY coalesce(renewal_of, id) DESC, id DESC LIMIT 1""",
        [analyzer, question],
    )
    if run_id is None:
        raise Missing(f"there are no vectors of that model yet; `girsa run {analyzer}` makes them")
    return get_run(connection, run_id)


def _count_lacking(connection: Connection, run: Run, scope: Scope) -> int:
    """The segments that have not been given to the model of this run."""
    same_model = """SELECT id FROM store.run WHERE (analyzer, resolved) = (
                        SELECT analyzer, resolved FROM store.run WHERE id = %s)"""
    run_ids = column(connection, same_model, [run.id])
    query = f"""SELECT count(*) FROM ({UNITS["segment"].listing}) u WHERE NOT EXISTS (
                    SELECT FROM store.result_set s
                    WHERE (s.analyzer, s.unit_id) = (%(analyzer)s, u.id)
                      AND s.run_id = ANY(%(runs)s::int[]) AND s.basis_id IS NOT NULL)"""
    parameters = bounds(scope) | {"analyzer": run.analyzer, "runs": run_ids}
    ((count,),) = connection.execute(query, parameters, prepare=False).fetchall()
    return int(count)


def plan_catching_up(connection: Connection, last: Run) -> list[int]:
    """Runs that embed the few segments which have come into the selections of earlier runs."""
    query = "SELECT corpus_revision FROM store.run WHERE id = %s"
    if value(connection, query, [last.id]) == corpus_revision(connection):
        return []
    with connection.transaction():
        planner = Planner(connection)
        if _is_due_for_refitting(planner.catalogue, last):
            return []
        for selection in _selections_asked_for(connection, last):
            scopes = selection.scopes(planner.catalogue)
            lacking = _count_lacking(connection, last, whole_scope(scopes.values()))
            if 0 < lacking <= _MOST_AT_ONCE:
                request = ResultRequest(configured(last.analyzer, last.parameters), selection)
                planner.plan(request, scopes, Renewal(last.renewal_of or last.id))
        return planner.run_ids


def _selections_asked_for(connection: Connection, like: Run) -> list[Selection]:
    query = """SELECT selection FROM store.run
               WHERE (analyzer, question) = (%s, %s) AND renewal_of IS NULL AND NOT cancelled
               GROUP BY selection ORDER BY max(id)"""
    selections = column(connection, query, [like.analyzer, like.question])
    return [Selection.from_json(selection) for selection in selections]


def _is_due_for_refitting(catalogue: Catalogue, run: Run) -> bool:
    """New vectors would then be of another model than the old."""
    query = "SELECT ledger FROM store.run WHERE id = %s"
    seen = {entry["seen"] for entry in value(catalogue.connection, query, [run.id])["general"]}
    return CorpusSize().fingerprint(catalogue) not in seen


def lacking_notice(connection: Connection, run: Run, selection: Selection) -> str | None:
    lacking = _count_lacking(connection, run, selection.scope(connection))
    if not lacking:
        return None
    return (
        f"{lacking:,} segments of the selection have no vector and were not searched; "
        f"`girsa run {run.analyzer}` makes them."
    )
