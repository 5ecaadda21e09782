"""What a user waits for, through each interface. Usage: interfaces.py questions|pages|scaling|workers|backup ...

Needs the development corpus in the local database, and `girsa demo` for the sample. `scaling` leaves the results that
`pages` shows, so it comes first.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import httpx
from reuse import peak_megabytes

from girsa import Girsa
from girsa.demo import demo_girsa

GIRSA = [sys.executable, "-m", "girsa"]
DAMAGED, FRAGMENT, PHRASE = (
    "ואהבת את יהוה אלהיך בכל [?] ובכל נפשך",
    "משה קבל תורה מסיני ומסרה ליהושע ויהושע לזקנים וזקנים לנביאים",
    "על שלשה דברים",
)
QUERIES = [
    "SELECT ref, text FROM words WHERE witness = '1QIsaa' AND key = normalise('ירושלם')",
    f"SELECT * FROM search('{PHRASE}') LIMIT 100",
    "SELECT ref, text FROM words WHERE key = normalise('ליהושע') LIMIT 100",
]
SIZES = {
    "restore": ("--witness=4Q22", "--collection=scrolls", "--set=encoder=none"),
    "proofread": ("--witness=4Q22", "--collection=scrolls"),
    "variants": ("--work=Mishnah Bava Metzia", "--work=Mishnah"),
    "stemma": ("--work=Mishnah Bava Metzia", "--work=Mishnah"),
    "morphology": ("--collection=ben-sira", "--collection=scrolls"),
    "reuse": ("--work=Shir HaShirim Rabbah", "--collection=yalkut"),
    "quotations": ("--work=Shir HaShirim Rabbah", "--collection=yalkut"),
    "style": ("--work=Shir HaShirim Rabbah", "--collection=yalkut"),
    "embed": ("--work=Shir HaShirim Rabbah", "--collection=yalkut"),
}


def seconds(work, times=5):
    """The median, after one call that fills the caches."""
    taken = []
    for _ in range(times + (times > 1)):
        start = time.perf_counter()
        work()
        taken.append(time.perf_counter() - start)
    return median(taken[-times:])


def command(*arguments, **settings):
    return subprocess.run(
        [*GIRSA, *map(str, arguments)], check=True, capture_output=True, env=os.environ | settings
    )


@contextmanager
def console(girsa):
    settings = os.environ | {"GIRSA_DATABASE_URL": girsa.database.url}
    with subprocess.Popen(
        [*GIRSA, "serve", "--port=0"], stdout=subprocess.PIPE, text=True, env=settings
    ) as process:
        try:
            link = process.stdout.readline().split()[-1]
            with httpx.Client(
                base_url=link.partition("/login")[0], follow_redirects=True, timeout=600
            ) as client:
                client.get(link)
                yield client
        finally:
            process.terminate()


@contextmanager
def scratch_database():
    girsa = Girsa()
    with girsa.database.connect() as connection:
        connection.execute("CREATE DATABASE girsa_benchmark")
        try:
            yield {"GIRSA_DATABASE_URL": f"{girsa.database.url}_benchmark"}
        finally:
            connection.execute("DROP DATABASE girsa_benchmark WITH (FORCE)")


def questions():
    print(f"girsa --help: {1000 * seconds(lambda: command('--help')):.0f} ms")
    for name, girsa in (("sample", demo_girsa()), ("corpus", Girsa())):
        print(f"| ms, {name} | Command | Python | Console |\n|---|---|---|---|")
        with console(girsa) as client:
            csrf = client.get("/sql").text.split('name="csrf" value="')[1][:64]

            def post(path, **fields):
                client.post(path, data=fields | {"csrf": csrf}).raise_for_status()

            for arguments, *calls in (
                *(
                    (
                        ["sql", query],
                        partial(girsa.sql, query),
                        partial(post, "/sql", action="run", statement=query),
                    )
                    for query in QUERIES
                ),
                (
                    ["search", PHRASE],
                    lambda: girsa.search(PHRASE),
                    lambda: client.get("/search", params={"query": PHRASE}).raise_for_status(),
                ),
                (
                    ["restore", DAMAGED, "--encoder=none"],
                    lambda: girsa.restore(DAMAGED, encoder="none"),
                    lambda: post("/scratch", action="restore", text=DAMAGED, convention="djd"),
                ),
                (
                    ["identify", FRAGMENT],
                    lambda: girsa.identify(FRAGMENT),
                    lambda: post("/scratch", action="identify", text=FRAGMENT, convention="djd"),
                ),
            ):
                calls = [lambda: command(*arguments, GIRSA_DATABASE_URL=girsa.database.url), *calls]
                print(
                    f"| {arguments[0]} | {' | '.join(f'{1000 * seconds(call):,.0f}' for call in calls)} |",
                    flush=True,
                )


def pages():
    girsa = Girsa()
    paths = [
        "/",
        "/witnesses",
        "/collations",
        "/jobs",
        "/reviews",
        "/lost",
        "/sql",
        "/upload",
        "/export/synopsis",
        "/scratch",
    ]
    paths += ["/stemma?work=Mishnah", "/search?query=אמר", "/search?query=אמר רבי יוחנן"]
    with girsa.database.connect() as connection:
        for id, passage in connection.execute(
            """SELECT witness_id, percentile_disc(0.9) WITHIN GROUP (ORDER BY id) FROM store.place
               WHERE witness IN ('1QIsaa', 'S07326') OR work = 'Yalkut Shimoni on Torah' GROUP BY 1"""
        ):
            paths += [
                f"/witnesses/{id}{rest}" for rest in ("", f"?start={passage}", "/style", "/record")
            ]
            paths += [f"/passages/{passage}/{page}" for page in ("parallels", "correct")]
        for id, position in connection.execute(
            "SELECT passage_id, position FROM restorations LIMIT 1"
        ):
            paths.append(f"/passages/{id}?position={position}")
    with console(girsa) as client:
        synopsis = (
            "/synopsis/"
            + client.get("/collations").text.split('href="/synopsis/')[1].partition('"')[0]
        )
        paths += [synopsis, f"{synopsis}?ref=Bava Metzia 2:1", f"{synopsis}?show=inversion"]
        for path in paths:
            print(
                f"{1000 * seconds(lambda: client.get(path).raise_for_status(), 3):5.0f} ms  {path}",
                flush=True,
            )


def measured(*arguments, **settings):
    start, output = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen(
        [*GIRSA, *map(str, arguments)], stdout=output, stderr=output, env=os.environ | settings
    )
    peak = peak_megabytes(process)
    if process.returncode:
        sys.exit(f"girsa {arguments} failed")
    return f"{time.perf_counter() - start:.1f} s, {peak} MB"


def scaling():
    girsa = Girsa()
    print("| Feature | Usual input | Large input |\n|---|---|---|")
    rows = girsa.sql(
        "SELECT text FROM passages WHERE work = 'Yalkut Shimoni on Torah' ORDER BY passage_id"
    )
    with tempfile.TemporaryDirectory() as folder, scratch_database() as settings:
        command("sql", "SELECT 1", **settings)
        cells = {"import": [], "export": []}
        for name, own in (("usual", rows[: len(rows) // 10]), ("large", rows)):
            (path := Path(folder, f"{name}.txt")).write_text(
                text := "\n".join(row["text"] for row in own)
            )
            words = f"{len(text.split()):,} words"
            cells["import"].append(
                f"{words}: {measured('import', path, '--convention=djd', **settings)}"
            )
            export = [
                "export",
                "transcription",
                f"--witness={name}",
                "-o",
                path.with_suffix(".xml"),
            ]
            cells["export"].append(f"{words}: {measured(*export, **settings)}")
    for name, own in cells.items():
        print(f"| {name} | {' | '.join(own)} |", flush=True)
    for analyzer, (usual, large, *settings) in SIZES.items():
        command("run", analyzer, usual, *settings)  # compiles, and fits what is fitted once
        own = []
        for selection in (usual, large):
            taken = measured("run", analyzer, selection, "--force", *settings)
            (run,) = girsa.sql(
                "SELECT results FROM runs WHERE analyzer = %s ORDER BY run_id DESC LIMIT 1",
                [analyzer],
            )
            own.append(f"{run['results']:,} results: {taken}")
        print(f"| {analyzer} | {' | '.join(own)} |", flush=True)


def workers():
    (count,) = Girsa().sql(
        "SELECT count(*) FROM lacunae JOIN witnesses USING (work, witness) WHERE 'scrolls' = ANY(collections)"
    )
    taken = []
    for processes in "12":
        time.sleep(10)  # idle workers end
        run = ["run", "restore", "--collection=scrolls", "--set=encoder=none", "--force"]
        taken.append(seconds(lambda: command(*run, GIRSA_WORKERS=processes), 1))
        print(
            f"{processes} workers: {taken[-1]:.0f} s, {count['count'] / taken[-1]:.0f} lacunae a second",
            flush=True,
        )
    print(f"Two are {taken[0] / taken[1]:.2f} times as fast")


def backup():
    with tempfile.TemporaryDirectory() as folder, scratch_database() as settings:
        print(
            f"Backup: {measured('db', 'backup', path := Path(folder, 'all.zip'))}; {path.stat().st_size >> 20} MB"
        )
        print(f"Restore: {measured('db', 'restore', path, **settings)}")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        {part.__name__: part for part in (questions, pages, scaling, workers, backup)}[name]()
