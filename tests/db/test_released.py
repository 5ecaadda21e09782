"""What a released Girsa stored opens whole.

tests/db/released/write.py made these files with commit a5189b3.
"""

import gzip
import json
import os
import subprocess
from collections import Counter
from importlib.resources import files
from pathlib import Path

import pytest

from girsa import Girsa
from girsa.analysis.models import list_models, load_model
from girsa.console.accounts import is_password
from girsa.corpus.editing.correcting import correct
from girsa.db import backup
from girsa.db.database import value
from girsa.db.schema import upgrade

RELEASED = Path(__file__).parent / "released"
SHOWN = json.loads(gzip.decompress((RELEASED / "views.json.gz").read_bytes()))
"""The rows that each view had."""

COLUMNS_THAT_FOLLOW = {
    "reviews": {"position", "last_position", "outdated"},
    "lacunae": {"accepted", "accepted_by"},
    "restorations": {"verdict", "reviewer"},
}
"""These differ, since one review was outdated by a word put in before its own, and now follows."""


@pytest.fixture(scope="module")
def upgraded_in_place(new_database):
    """The name of a database that was loaded from the dump, and then upgraded."""
    psql = Path(os.environ["GIRSA_HOME"], "postgres/programs/bin/psql")
    with new_database("template1") as url:
        subprocess.run(
            [psql, "--quiet", "--set=ON_ERROR_STOP=1", url],
            input=gzip.decompress((RELEASED / "dump.sql.gz").read_bytes()),
            check=True,
            stdout=subprocess.DEVNULL,
        )
        upgrade(url)
        yield url.rpartition("/")[2]


@pytest.fixture
def girsa(request, new_database, upgraded_in_place, monkeypatch):
    from_a_backup = getattr(request, "param", None) == "from a backup"
    with new_database("template1" if from_a_backup else upgraded_in_place) as url:
        monkeypatch.setenv("GIRSA_DATABASE_URL", url)
        if from_a_backup:
            backup.restore_backup(Girsa().database, RELEASED / "backup.zip")
        yield Girsa()


def counted(rows, columns):
    return Counter(json.dumps([row[name] for name in columns], sort_keys=True) for row in rows)


@pytest.mark.parametrize("girsa", ["in place", "from a backup"], indirect=True)
def test_every_view_shows_what_it_showed(girsa, connection, rows):
    for view in ("restorations", "word_pairs", "stemmata", "parallels", "lost_candidates"):
        assert SHOWN[view]
    for view, before in SHOWN.items():
        now = [row for (row,) in rows(f"SELECT to_jsonb(v) FROM {view} v")]
        if view == "reviews":
            now = [row for row in now if (row["work"], row["position"]) != ("Twice", 6)]
        old_columns = before[0].keys() if before else set()
        columns = sorted(old_columns - COLUMNS_THAT_FOLLOW.get(view, set()))
        assert counted(now, columns) == counted(before, columns), view

    assert rows("SELECT topic, state FROM reviews ORDER BY review_id") == [
        ("restore", "superseded"),
        ("restore", "standing"),
        ("restore", "standing"),
        ("variants", "standing"),
        ("alignment", "standing"),
        ("alignment", "withdrawn"),
        ("alignment", "withdrawn"),
        ("variants", "standing"),
        ("lost", "standing"),
        ("variants", "standing"),
    ]
    # One review held for two equal pairs, and is now a review of each.
    assert rows("SELECT position FROM reviews WHERE work = 'Twice' ORDER BY 1") == [(2,), (6,)]
    accepted = "SELECT ref, position, accepted FROM lacunae WHERE witness = 'Lines' ORDER BY 1"
    assert rows(accepted) == [("1", 4, "שריו"), ("2", 4, "העיר")]

    assert rows("SELECT DISTINCT state FROM result_sets") == [("improvable",)]
    assert [hit["witness"] for hit in girsa.search("דברי החכם הזקן ויכתבם")] == ["Codex"]
    assert is_password(connection, "me", "a long password")
    assert load_model(connection, list_models(connection)[0].id)
    assert value(connection, "SELECT count(*) FROM store.image") == 1
    assert value(connection, "SELECT count(*) FROM store.saved_query") == 1


def test_a_users_own_view_survives_and_old_results_go_void_and_are_renewed(
    connection, rows, refresh_here
):
    best_before = [row for row in SHOWN["restorations"] if row["rank"] == 1]
    assert value(connection, "SELECT count(*) FROM my_best") == len(best_before)

    citing = "SELECT count(*) FROM restorations WHERE evidence LIKE '%Avot 1:1 (Print)%'"
    assert rows(citing) != [(0,)]
    ((passage_id, text),) = rows(
        "SELECT passage_id, source FROM passages WHERE (witness, ref) = ('Print', 'Avot 1:1')"
    )
    correct(connection, passage_id, 1, f"אמר {text}", "me", None)
    assert rows(citing) == [(0,)]
    assert rows("SELECT count(*) FROM stemmata WHERE work = 'Mishnah'") == [(0,)]
    assert rows("SELECT count(*) FROM word_pairs WHERE work = 'Hebrew Bible'") != [(0,)]

    refresh_here()
    states = "SELECT DISTINCT state FROM result_sets WHERE state <> 'superseded'"
    assert rows(states) == [("current",)]
    assert rows(citing) != [(0,)]
    assert rows("SELECT count(*) FROM stemmata WHERE work = 'Mishnah'") == [(1,)]
    assert rows("SELECT count(*) FROM word_pairs WHERE reason = 'reviewed by me'") == [(3,)]
    assert rows("SELECT DISTINCT model FROM embeddings") == [(SHOWN["embeddings"][0]["model"],)]


def test_an_edited_credit_outlives_the_first_import_after_the_upgrade(girsa, write, rows):
    page = write("1.txt", "אלה דברי")
    girsa.import_files(page, work="Pages", witness="Codex", credit="The file's", replace=True)
    assert rows("SELECT credit FROM witnesses WHERE witness = 'Codex'") == [("Edited by me",)]


@pytest.mark.parametrize(
    "name, options, witness, ref",
    [
        # It was imported with --work "Pirkei Avot" --witness A, and its references name no book.
        ("avot-a.txt", {}, "A", "Avot 1:1"),
        ("avot-a.txt", {"work": "Pirkei Avot"}, "A", "Avot 1:1"),
        ("avot-a.txt", {"witness": "A"}, "A", "Avot 1:1"),
        ("bible-scroll.txt", {}, "Scroll", "Gen 1:1"),
        ("bible-scroll.txt", {"work": "Genesis"}, "Scroll", "Gen 1:1"),
        ("2.txt", {}, "Codex", "1"),
    ],
)
def test_a_file_finds_its_witness_without_the_options_of_its_first_import(
    girsa, connection, write, rows, name, options, witness, ref
):
    if name == "2.txt":
        text = "החכם הזקן\n"
    else:
        text = (files("girsa.demo") / "sample" / name).read_text("utf-8")
    path = write(name, text.replace("\n", " גם\n", 1))
    move = "UPDATE store.source SET path = %s WHERE path = %s"
    assert connection.execute(move, [str(path), f"/texts/{name}"]).rowcount == 1
    witnesses = "SELECT work, witness FROM witnesses ORDER BY 1, 2"
    before = rows(witnesses)

    report = girsa.import_files(path, **options)
    assert rows(witnesses) == before
    assert (report.errors, report.added, report.changed, report.withdrawn) == ([], 0, 1, 0)
    revised = "SELECT witness, ref FROM passages WHERE file = %s AND revision = 2"
    assert rows(revised, str(path)) == [(witness, ref)]
