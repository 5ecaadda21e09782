"""Lets a scholar overrule the language that was told from a text."""

from girsa.corpus import changes
from girsa.corpus.scope import IN_SCOPE, Scope, bounds
from girsa.corpus.storing.concluding import conclude
from girsa.corpus.storing.passage_changes import PassageChanges
from girsa.corpus.storing.recutting import recut_witness
from girsa.db.bulk import update_row
from girsa.db.database import Connection, column
from girsa.text.language import stated_language


def state_language(connection: Connection, scope: Scope, name: str) -> set[int]:
    """Gives whole witnesses or single passages a language, or with `auto` leaves it to the model.

    `auto` for a whole witness also undoes what was stated of its passages. Returns the ids of the
    works.
    """
    language = stated_language(name)
    with connection.transaction():
        work_ids = column(
            connection,
            "SELECT work_id FROM store.witness WHERE id = ANY(%s) ORDER BY id FOR NO KEY UPDATE",
            [list(scope)],
        )
        for witness_id, passage_ids in scope.items():
            if passage_ids is None:
                _state_of_witness(connection, witness_id, language)
            else:
                statement = "UPDATE store.passage SET stated_language = %s WHERE id = ANY(%s)"
                connection.execute(statement, [language, passage_ids])
            recut_witness(connection, witness_id)
        conclude(connection, {witness_id: PassageChanges() for witness_id in scope})
    return set(work_ids)


def _state_of_witness(connection: Connection, witness_id: int, language: str | None) -> None:
    update_row(connection, "witness", witness_id, {"stated_language": language})
    if language is None:
        connection.execute(
            """UPDATE store.passage SET stated_language = NULL
               WHERE witness_id = %s AND stated_language IS NOT NULL""",
            [witness_id],
        )


def state_original_language(connection: Connection, scope: Scope, name: str) -> set[int]:
    """Says in what language the works of these witnesses were written. Returns their ids."""
    language = stated_language(name)
    with connection.transaction():
        work_ids = column(
            connection,
            """UPDATE store.work SET stated_language = %s
               WHERE id IN (SELECT work_id FROM store.witness WHERE id = ANY(%s)) RETURNING id""",
            [language, list(scope)],
        )
        changes.witnesses_changed(connection, work_ids, list(scope))
    return set(work_ids)


def passages_by_language(connection: Connection, scope: Scope) -> dict[str, int]:
    query = f"""SELECT language, count(*) FROM store.passage p
                WHERE {IN_SCOPE} AND ordinal IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1"""
    return dict(connection.execute(query, bounds(scope)).fetchall())
