"""The whole `girsa run reuse` of Yalkut on Torah against rabbinic-core, with the index built afresh."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

from girsa import Girsa

WORK = "Yalkut Shimoni on Torah"


def peak_megabytes(process: subprocess.Popen) -> int:
    """The most memory that Girsa's processes held together, shared pages counted once."""
    peak = 0
    while process.poll() is None:
        total = 0
        for folder in Path("/proc").glob("[0-9]*"):
            try:
                if b"-m\0girsa" in (folder / "cmdline").read_bytes():
                    total += int((folder / "smaps_rollup").read_text().split("Pss:")[1].split()[0])
            except (OSError, IndexError):
                continue
        peak = max(peak, total >> 10)
        time.sleep(0.25)
    return peak


def main() -> None:
    girsa = Girsa()
    shutil.rmtree(girsa.database.settings.home / "cache" / "index", ignore_errors=True)
    start = time.perf_counter()
    command = [
        sys.executable,
        "-m",
        "girsa",
        "run",
        "reuse",
        "--force",
        "--work",
        WORK,
        "--set",
        "sources=rabbinic-core",
        *sys.argv[1:],
    ]
    peak = peak_megabytes(subprocess.Popen(command, stderr=subprocess.DEVNULL))
    print(f"{time.perf_counter() - start:.1f} s, {peak} MB")
    words = girsa.sql(
        "SELECT ref, position FROM words WHERE work = %s AND state = 'extant' ORDER BY passage_id, 2",
        [WORK],
    )
    order = {(word["ref"], word["position"]): at for at, word in enumerate(words)}
    spans = girsa.sql(
        "SELECT kind, ref, position, last_ref, last_position FROM parallels WHERE work = %s", [WORK]
    )
    for kinds in (("parallel", "scripture", "formula"), ("parallel",)):
        covered = bytearray(len(words))
        for kind, *ends in (span.values() for span in spans):
            first, last = order.get(tuple(ends[:2])), order.get(tuple(ends[2:]))
            if kind in kinds and first is not None and last is not None:
                covered[first : last + 1] = b"\1" * (last + 1 - first)
        print(
            f"{sum(covered) / len(words):.3f} of {len(words):,} words lie in a span of kind {', '.join(kinds)}"
        )


if __name__ == "__main__":
    main()
