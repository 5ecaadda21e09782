"""What a user waits for. Usage: interfaces.py questions|pages|scaling|workers|backup ...

Needs the development corpus in the local database, and `girsa demo` for the sample. `scaling`
leaves the results that `pages` shows, so it comes first.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import httpx
from reuse import peak_megabytes
from timing import GIRSA, command, once, seconds

from girsa import Girsa
from girsa.demo import demo_girsa

DAMAGED = "ואהבת את יהוה אלהיך בכל [?] ובכל נפשך"
FRAGMENT = "משה קבל תורה מסיני ומסרה ליהושע ויהושע לזקנים וזקנים לנביאים"
PHRASE = "על שלשה דברים"
QUERIES = [
    "SELECT ref, text FROM words WHERE witness = '1QIsaa' AND key = normalise('ירושלם')",
    f"SELECT * FROM search('{PHRASE}') LIMIT 100",
    "SELECT ref, text FROM words WHERE key = normalise('ליהושע') LIMIT 100",
]
PAGES = [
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
    "/stemma?work=Mishnah",
    "/search?query=אמר",
    "/search?query=אמר רבי יוחנן",
]
# For each analyzer: a usual selection, a large one, and any further options.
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


class Question(NamedTuple):
    """One thing that a user asks, in each interface."""

    arguments: list[str]
    in_python: Callable[[], object]
    in_console: Callable[[], object]


@contextmanager
def console(girsa):
    """A client that is logged in to a console of its own."""
    settings = os.environ | {"GIRSA_DATABASE_URL": girsa.database.url}
    serve = [*GIRSA, "serve", "--port=0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True, env=settings) as process:
        try:
            login_link = process.stdout.readline().split()[-1]
            address = login_link.partition("/login")[0]
            with httpx.Client(base_url=address, follow_redirects=True, timeout=600) as client:
                client.get(login_link)
                yield client
        finally:
            process.terminate()


def get(client, path, **query):
    return client.get(path, params=query or None).raise_for_status().text


@contextmanager
def scratch_database():
    """Gives the setting that makes a command use an empty database."""
    girsa = Girsa()
    with girsa.database.connect() as connection:
        connection.execute("CREATE DATABASE girsa_benchmark")
        try:
            yield {"GIRSA_DATABASE_URL": f"{girsa.database.url}_benchmark"}
        finally:
            connection.execute("DROP DATABASE girsa_benchmark WITH (FORCE)")


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def usual_questions(girsa, client):
    csrf = re.search(r'name="csrf" value="(\w+)"', get(client, "/sql"))[1]

    def post(path, **fields):
        client.post(path, data=fields | {"csrf": csrf}).raise_for_status()

    for query in QUERIES:
        yield Question(
            ["sql", query],
            partial(girsa.sql, query),
            partial(post, "/sql", action="run", statement=query),
        )
    yield Question(
        ["search", PHRASE],
        partial(girsa.search, PHRASE),
        partial(get, client, "/search", query=PHRASE),
    )
    yield Question(
        ["restore", DAMAGED, "--encoder=none"],
        partial(girsa.restore, DAMAGED, encoder="none"),
        partial(post, "/scratch", action="restore", text=DAMAGED, convention="djd"),
    )
    yield Question(
        ["identify", FRAGMENT],
        partial(girsa.identify, FRAGMENT),
        partial(post, "/scratch", action="identify", text=FRAGMENT, convention="djd"),
    )


def questions():
    print(f"girsa --help: {1000 * seconds(partial(command, '--help')):.0f} ms")
    for name, girsa in (("sample", demo_girsa()), ("corpus", Girsa())):
        print(f"| ms, {name} | Command | Python | Console |\n|---|---|---|---|")
        run = partial(command, GIRSA_DATABASE_URL=girsa.database.url)
        with console(girsa) as client:
            for question in usual_questions(girsa, client):
                calls = [partial(run, *question.arguments), question.in_python, question.in_console]
                times = [f"{1000 * seconds(call):,.0f}" for call in calls]
                print_row(question.arguments[0], *times)


def paths_of_texts(connection):
    """Pages of three large witnesses, at their start and near their end, and of one lacuna."""
    late_passages = connection.execute(
        """SELECT witness_id, percentile_disc(0.9) WITHIN GROUP (ORDER BY id) FROM store.place
           WHERE witness IN ('1QIsaa', 'S07326') OR work = 'Yalkut Shimoni on Torah' GROUP BY 1"""
    )
    for witness_id, passage_id in late_passages.fetchall():
        for ending in ("", f"?start={passage_id}", "/style", "/record"):
            yield f"/witnesses/{witness_id}{ending}"
        yield f"/passages/{passage_id}/parallels"
        yield f"/passages/{passage_id}/correct"
    for passage_id, position in connection.execute(
        "SELECT passage_id, position FROM restorations LIMIT 1"
    ):
        yield f"/passages/{passage_id}?position={position}"


def pages():
    girsa = Girsa()
    paths = list(PAGES)
    with girsa.database.connect() as connection:
        paths += paths_of_texts(connection)
    with console(girsa) as client:
        synopsis = re.search(r'href="(/synopsis/\d+)', get(client, "/collations"))[1]
        paths += [synopsis, f"{synopsis}?ref=Bava Metzia 2:1", f"{synopsis}?show=inversion"]
        for path in paths:
            taken = seconds(partial(get, client, path), 3)
            print(f"{1000 * taken:5.0f} ms  {path}", flush=True)


def measured(*arguments, **settings):
    """The time and the peak memory of a command, in words."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [*GIRSA, *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | settings,
    )
    peak = peak_megabytes(process)
    if process.returncode:
        sys.exit(f"girsa {arguments} failed")
    return f"{time.perf_counter() - start:.1f} s, {peak} MB"


def scale_import_and_export(girsa):
    query = "SELECT text FROM passages WHERE work = 'Yalkut Shimoni on Torah' ORDER BY passage_id"
    lines = [row["text"] for row in girsa.sql(query)]
    texts = {"usual": "\n".join(lines[: len(lines) // 10]), "large": "\n".join(lines)}
    imports = []
    exports = []
    with tempfile.TemporaryDirectory() as folder, scratch_database() as settings:
        command("sql", "SELECT 1", **settings)
        for siglum, text in texts.items():
            path = Path(folder, f"{siglum}.txt")
            path.write_text(text, "utf-8")
            size = f"{len(text.split()):,} words"
            imports.append(f"{size}: {measured('import', path, '--convention=djd', **settings)}")
            export = ["export", "transcription", f"--witness={siglum}"]
            exports.append(f"{size}: {measured(*export, '-o', f'{path}.xml', **settings)}")
    print_row("import", *imports)
    print_row("export", *exports)


def scaling():
    girsa = Girsa()
    print("| Feature | Usual input | Large input |\n|---|---|---|")
    scale_import_and_export(girsa)
    last_run = "SELECT results FROM runs WHERE analyzer = %s ORDER BY run_id DESC LIMIT 1"
    for analyzer, (usual, large, *options) in SIZES.items():
        command("run", analyzer, usual, *options)  # Compiles, and fits what is fitted once.
        cells = []
        for selection in (usual, large):
            taken = measured("run", analyzer, selection, "--force", *options)
            (run,) = girsa.sql(last_run, [analyzer])
            cells.append(f"{run['results']:,} results: {taken}")
        print_row(analyzer, *cells)


def workers():
    (lacunae,) = Girsa().sql(
        """SELECT count(*) FROM lacunae JOIN witnesses USING (work, witness)
           WHERE 'scrolls' = ANY(collections)"""
    )
    run = ["run", "restore", "--collection=scrolls", "--set=encoder=none", "--force"]
    taken = {}
    for count in (1, 2):
        time.sleep(10)  # Idle workers end.
        taken[count] = once(partial(command, *run, GIRSA_WORKERS=str(count)))
        rate = lacunae["count"] / taken[count]
        print(f"{count} workers: {taken[count]:.0f} s, {rate:.0f} lacunae a second", flush=True)
    print(f"Two are {taken[1] / taken[2]:.2f} times as fast")


def backup():
    with tempfile.TemporaryDirectory() as folder, scratch_database() as settings:
        path = Path(folder, "all.zip")
        taken = measured("db", "backup", path)
        print(f"Backup: {taken}; {path.stat().st_size // 2**20} MB")
        print(f"Restore: {measured('db', 'restore', path, **settings)}")


PARTS = {part.__name__: part for part in (questions, pages, scaling, workers, backup)}

if __name__ == "__main__":
    for name in sys.argv[1:]:
        PARTS[name]()
