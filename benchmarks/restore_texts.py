"""The texts on which restoration is fitted and tested. They are apart, and neither is in the evidence."""

from collections.abc import Callable

from girsa import Girsa, Selection, Witness
from girsa.analysis.context import Context

Rule = Callable[[dict], bool]

# Each test: the witness, and which other witnesses are hidden from the evidence with it.
TESTS: dict[str, tuple[str, str, Rule]] = {
    "Mishnah, Kaufmann, printed parallels only": (
        "Mishnah",
        "S07326",
        lambda w: w["work"] == "Mishnah" and w["kind"] == "manuscript",
    ),
    "Isaiah scroll": ("Hebrew Bible", "1QIsaa", lambda w: False),
    "Shir HaShirim Rabbah, every edition removed": (
        "Shir HaShirim Rabbah",
        "Daat Shir Hashirim Rabbah",
        lambda w: w["work"] == "Shir HaShirim Rabbah",
    ),
    "Ben Sira A, no other Ben Sira": ("Ben Sira", "A", lambda w: w["work"] == "Ben Sira"),
}


def context_without(girsa: Girsa, hidden: Rule, *also: tuple[str, str]) -> Context:
    with girsa.database.connect() as connection:
        rows = connection.execute(
            """SELECT w.id, work.name, siglum, kind FROM store.witness w JOIN store.work ON work.id = w.work_id"""
        ).fetchall()
    ids = {
        id
        for id, work, siglum, kind in rows
        if (work, siglum) in also or hidden({"work": work, "siglum": siglum, "kind": kind})
    }
    return Context(girsa.database, print, ids)


def load(girsa: Girsa, work: str, siglum: str) -> Witness:
    return Context(girsa.database, print).witnesses(Selection(works=[work], witnesses=[siglum]))[0]
