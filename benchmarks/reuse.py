"""A whole `girsa run reuse` of Yalkut on Torah against rabbinic-core, with a new index.

Prints its time and memory, and how much of the text it covers. Arguments go to `girsa run`.
"""

import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

from girsa import Girsa

WORK = "Yalkut Shimoni on Torah"
# Of a page that several processes share, each one's proportional set size has only its part.
PROPORTIONAL_SET_SIZE = re.compile(r"Pss:\s+(?P<kilobytes>\d+)")

WORDS = """
    SELECT ref, position FROM words WHERE work = %s AND state = 'extant'
    ORDER BY passage_id, position
"""
SPANS = "SELECT kind, ref, position, last_ref, last_position FROM parallels WHERE work = %s"


def girsa_kilobytes() -> int:
    """The memory that all of Girsa's processes hold now."""
    total = 0
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if b"-m\0girsa" not in (process / "cmdline").read_bytes():
                continue
            size = PROPORTIONAL_SET_SIZE.search((process / "smaps_rollup").read_text())
        except OSError:
            # The process has ended.
            continue
        if size:
            total += int(size["kilobytes"])
    return total


def time_the_run(arguments: list[str]) -> None:
    command = [sys.executable, "-m", "girsa", "run", "reuse", "--force", "--work", WORK]
    command += ["--set", "sources=rabbinic-core", *arguments]
    start = time.perf_counter()
    run = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    peak_kilobytes = 0
    while run.poll() is None:
        peak_kilobytes = max(peak_kilobytes, girsa_kilobytes())
        time.sleep(0.25)
    print(f"{time.perf_counter() - start:.1f} s, {peak_kilobytes // 1024} MB")


def print_coverage(girsa: Girsa) -> None:
    words = girsa.sql(WORDS, [WORK])
    numbers = {(word["ref"], word["position"]): number for number, word in enumerate(words)}
    spans = girsa.sql(SPANS, [WORK])
    for kinds in (["parallel", "scripture", "formula"], ["parallel"]):
        covered = set()
        for span in spans:
            first = numbers.get((span["ref"], span["position"]))
            last = numbers.get((span["last_ref"], span["last_position"]))
            if span["kind"] in kinds and first is not None and last is not None:
                covered.update(range(first, last + 1))
        share = len(covered) / len(words)
        print(f"{share:.3f} of {len(words):,} words lie in a span of kind {', '.join(kinds)}")


def main() -> None:
    girsa = Girsa()
    shutil.rmtree(girsa.database.settings.home / "cache" / "index", ignore_errors=True)
    time_the_run(sys.argv[1:])
    print_coverage(girsa)


if __name__ == "__main__":
    main()
