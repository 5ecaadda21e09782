"""What it costs to keep results true. Usage: refreshing.py corrections|reruns|views ...

Needs the development corpus in the local database. `corrections` changes one verse in each of four scrolls, and then
puts it back.
"""

import sys
import time

import psycopg
from interfaces import command, seconds

from girsa import Girsa
from girsa.corpus.editing.correcting import correct, editable
from girsa.corpus.texts import load_passage
from girsa.db.reader import reader_url

RUNS = [
    ("restore", "--collection=scrolls", "--set=encoder=none"),
    ("proofread", "--witness=4Q22"),
    ("morphology", "--collection=ben-sira"),
    ("collate", "--work=Mishnah"),
    ("variants", "--work=Mishnah"),
    ("stemma", "--work=Mishnah"),
    ("variants", "--work=Isaiah"),
    *((analyzer, "--collection=yalkut") for analyzer in ("quotations", "style", "embed", "lost")),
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


def once(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def corrections():
    girsa = Girsa()
    command("run", *RUNS[0])
    print(
        "| Witness | Lacunae | Correction | Index | refresh | refresh --only-void |\n|---|---|---|---|---|---|"
    )
    for siglum in ("1QIsaa", "4Q41", "4Q56", "4Q22"):
        lacunae = girsa.sql(
            "SELECT passage_id FROM lacunae WHERE witness = %s ORDER BY 1", [siglum]
        )
        passage_id, cells = lacunae[len(lacunae) // 2]["passage_id"], []
        with girsa.database.connect() as connection:
            original = editable(connection, load_passage(connection, passage_id)).text
            for text, options in ((f"ויהי {original}", []), (original, ["--only-void"])):
                revision = load_passage(connection, passage_id).revision
                correcting = once(
                    lambda: correct(connection, passage_id, revision, text, "benchmark", None)
                )
                indexing = once(lambda: command("restore", "שמע [?]", "--encoder=none"))
                time.sleep(3)  # idle workers end
                refreshing = once(
                    lambda: command(
                        "refresh", f"--witness={siglum}", "--analyzer=restore", *options
                    )
                )
                cells += [refreshing] if options else [correcting, indexing, refreshing]
        print(
            f"| {siglum} | {len(lacunae):,} | {' | '.join(f'{taken:.1f}' for taken in cells)} |",
            flush=True,
        )


def reruns():
    for arguments in RUNS:
        command("run", *arguments)
        time.sleep(3)
        print(
            f"{seconds(lambda: command('run', *arguments), 3):4.1f} s  {' '.join(arguments)}",
            flush=True,
        )


def views():
    with psycopg.connect(
        reader_url(Girsa().database), autocommit=True, prepare_threshold=None
    ) as connection:
        for query in QUERIES:
            print(
                f"{1000 * seconds(lambda: connection.execute(query)):6.0f} ms  {query}", flush=True
            )


if __name__ == "__main__":
    for name in sys.argv[1:]:
        {part.__name__: part for part in (corrections, reruns, views)}[name]()
