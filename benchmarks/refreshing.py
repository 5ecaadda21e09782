"""What it costs to keep results true. Usage: refreshing.py corrections|reruns|views ...

Needs the development corpus in the local database. `corrections` changes one verse in each of four
scrolls, and then puts it back.
"""

import sys
import time
from functools import partial

import psycopg
from timing import command, once, seconds

from girsa import Girsa
from girsa.corpus.editing.correcting import correct, editable
from girsa.corpus.texts import load_passage
from girsa.db.reader import reader_url

RESTORE_THE_SCROLLS = ("restore", "--collection=scrolls", "--set=encoder=none")
RUNS = [
    RESTORE_THE_SCROLLS,
    ("proofread", "--witness=4Q22"),
    ("morphology", "--collection=ben-sira"),
    ("collate", "--work=Mishnah"),
    ("variants", "--work=Mishnah"),
    ("stemma", "--work=Mishnah"),
    ("variants", "--work=Isaiah"),
    ("quotations", "--collection=yalkut"),
    ("style", "--collection=yalkut"),
    ("embed", "--collection=yalkut"),
    ("lost", "--collection=yalkut"),
    ("reuse", "--collection=yalkut", "--set=outside=true"),
]
QUERIES = [
    "SELECT * FROM restorations WHERE rank = 1",
    "SELECT * FROM restorations WHERE witness = '4Q41'",
    "SELECT * FROM lacunae",
    "SELECT analyzer, count(*) FROM predictions GROUP BY 1",
    "SELECT category, count(*) FROM word_pairs GROUP BY 1",
    "SELECT * FROM word_pairs WHERE category = 'lexical'",
    "SELECT * FROM word_pairs WHERE work = 'Mishnah' AND ref_a = 'Bava Metzia 2:1'",
    "SELECT * FROM word_pairs WHERE witness_b = '1QIsaa'",
    "SELECT kind, count(*) FROM parallels GROUP BY 1",
    "SELECT * FROM parallels WHERE source_work = 'Tosefta'",
    "SELECT * FROM reuse_scores",
    "SELECT style_class, count(*) FROM style_scores WHERE rank = 1 GROUP BY 1",
    "SELECT * FROM quotations",
    "SELECT * FROM lost_candidates",
]


def let_idle_workers_end():
    time.sleep(3)


def revise_and_refresh(connection, siglum, passage_id, text, *refresh_options):
    """The seconds taken to correct a passage, to rebuild the index, and to refresh its witness."""
    revision = load_passage(connection, passage_id).revision
    correcting = once(correct, connection, passage_id, revision, text, "benchmark", None)
    indexing = once(command, "restore", "שמע [?]", "--encoder=none")
    let_idle_workers_end()
    refresh = ["refresh", f"--witness={siglum}", "--analyzer=restore", *refresh_options]
    return correcting, indexing, once(command, *refresh)


def corrections():
    """How long a scholar waits after correcting one verse of a scroll."""
    girsa = Girsa()
    command("run", *RESTORE_THE_SCROLLS)
    print("| Witness | Lacunae | Correction | Index | refresh | refresh --only-void |")
    print("|---|---|---|---|---|---|")
    for siglum in ("1QIsaa", "4Q41", "4Q56", "4Q22"):
        query = "SELECT passage_id FROM lacunae WHERE witness = %s ORDER BY passage_id"
        lacunae = girsa.sql(query, [siglum])
        passage_id = lacunae[len(lacunae) // 2]["passage_id"]
        with girsa.database.connect() as connection:
            original = editable(connection, load_passage(connection, passage_id)).text
            times = revise_and_refresh(connection, siglum, passage_id, f"ויהי {original}")
            _, _, only_void = revise_and_refresh(
                connection, siglum, passage_id, original, "--only-void"
            )
        cells = " | ".join(f"{taken:.1f}" for taken in (*times, only_void))
        print(f"| {siglum} | {len(lacunae):,} | {cells} |", flush=True)


def reruns():
    """How long a run takes that has nothing to compute."""
    for arguments in RUNS:
        command("run", *arguments)
        let_idle_workers_end()
        taken = seconds(partial(command, "run", *arguments), 3)
        print(f"{taken:4.1f} s  {' '.join(arguments)}", flush=True)


def views():
    """How long queries of the views take, once `reruns` has filled them."""
    url = reader_url(Girsa().database)
    with psycopg.connect(url, autocommit=True, prepare_threshold=None) as connection:
        for query in QUERIES:
            taken = seconds(partial(connection.execute, query))
            print(f"{1000 * taken:6.0f} ms  {query}", flush=True)


PARTS = {"corrections": corrections, "reruns": reruns, "views": views}

if __name__ == "__main__":
    for name in sys.argv[1:]:
        PARTS[name]()
