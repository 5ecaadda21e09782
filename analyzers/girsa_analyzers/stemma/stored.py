"""Finds the trees that runs have stored."""

from typing import NamedTuple

from girsa import Connection, Missing, rows
from girsa.analysis.stored_results import WorkSet, work_sets


class StoredTree(NamedTuple):
    result_set: WorkSet
    summary: str | None
    svg: str | None
    """Both are None if the set is void, or the witnesses gave no tree."""


def stored_tree(connection: Connection, work: str, run_id: int | None) -> StoredTree:
    """The tree that a run was asked for, also once it is renewed, or else the work's latest."""
    tree_sets = [found for found in work_sets(connection, work) if found.analyzer == "stemma"]
    if not tree_sets:
        raise Missing(f"{work} has no tree; run stemma")

    def preference(tree_set: WorkSet) -> tuple[bool, bool, int]:
        is_of_the_run = run_id in (tree_set.run_id, tree_set.first_run_id)
        return is_of_the_run, tree_set.abstention is None, tree_set.asked_in

    chosen = max(tree_sets, key=preference)
    query = "SELECT summary, content ->> 'svg' AS svg FROM artifacts WHERE set_id = %s"
    artifacts = rows(connection, query, [chosen.id])
    if not artifacts:
        return StoredTree(chosen, summary=None, svg=None)
    return StoredTree(chosen, **artifacts[0])
