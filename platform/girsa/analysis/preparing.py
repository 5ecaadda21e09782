"""Makes a run's analyzer ready in one worker, with the models that all its workers share."""

from functools import partial
from typing import NamedTuple

from psycopg.types.json import Jsonb

from girsa.analysis.analyzer import Analyzer, configured
from girsa.analysis.ledger import Ledger, Seen
from girsa.analysis.needs import Needs
from girsa.analysis.requests import ResultRequest
from girsa.analysis.run_context import RunContext
from girsa.analysis.runs import Run
from girsa.corpus.grounds import Version
from girsa.corpus.selection import Selection
from girsa.db.database import Connection, Database, value
from girsa.errors import GirsaError


class PreparedRun(NamedTuple):
    run_id: int
    analyzer: Analyzer
    context: RunContext
    stamps: dict[int, str]
    """Those of the run's witnesses, from before the analyzer opened any index of them."""

    def is_older_than(self, stamps: dict[int, str]) -> bool:
        """Whether any of these witnesses has changed since."""
        return any(
            self.stamps.get(witness_id, stamp) != stamp for witness_id, stamp in stamps.items()
        )


def prepare_run(database: Database, connection: Connection, run: Run, worker: str) -> PreparedRun:
    analyzer = configured(run.analyzer, run.parameters)
    if analyzer.version != run.version:
        raise GirsaError(
            f"the run is of {run.analyzer} {run.version}, but {worker} has {analyzer.version}"
        )
    query = "SELECT id, stamp::text FROM store.witness WHERE id = ANY(%s)"
    stamps = dict(connection.execute(query, [list(run.scope)]).fetchall())

    ledger = Ledger(connection)
    version = Version(run.analyzer)
    ledger.add_for_run([Seen(version, version.fingerprint_of(run.version), voids=False)])
    request = ResultRequest(analyzer, Selection.from_json(run.selection), purpose=run.purpose)
    needs = Needs(connection, request, renewing=run.renewal_of is not None, ledger=ledger)
    context = RunContext(database, partial(_record_notice, connection, run.id), needs)

    _resolve_once(database, run.id, analyzer, context)
    analyzer.prepare(context)
    return PreparedRun(run.id, analyzer, context, stamps)


def _record_notice(connection: Connection, run_id: int, notice: str) -> None:
    """Every worker may have the same to say, and it is recorded once."""
    connection.execute(
        """UPDATE store.run SET notices = notices || %(notice)s::text
           WHERE id = %(run)s AND %(notice)s <> ALL(notices)""",
        {"notice": notice, "run": run_id},
    )


def _resolve_once(database: Database, run_id: int, analyzer: Analyzer, context: RunContext) -> None:
    """The first worker chooses the run's models, and the others take its word."""
    # The lock lasts as long as this connection.
    with database.connect() as connection:
        connection.execute("SELECT pg_advisory_lock(hashtext('resolve'), %s::int)", [run_id])
        query = "SELECT resolved, ledger FROM store.run WHERE id = %s"
        resolved, ledger = connection.execute(query, [run_id]).fetchall()[0]
        if resolved is not None:
            context.ledger.take_over(ledger)
            context.resolved = resolved
            return
        context.resolve(analyzer)
        # It is read back so that this worker, like the others, has it as JSON gives it.
        context.resolved = value(
            connection,
            """UPDATE store.run SET resolved = %s, ledger = coalesce(ledger, '{}') || %s
               WHERE id = %s RETURNING resolved""",
            [Jsonb(context.resolved), Jsonb(context.ledger.to_json()), run_id],
        )
