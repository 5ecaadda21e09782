"""Times calls and commands for the other benchmarks."""

import os
import subprocess
import sys
import time
from statistics import median

GIRSA = [sys.executable, "-m", "girsa"]


def once(work, *arguments):
    """The seconds that one call takes."""
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def seconds(work, times=5):
    """The median, after one call that fills the caches."""
    work()
    return median(once(work) for _ in range(times))


def command(*arguments, **settings):
    """Runs `girsa`, with `settings` added to its environment."""
    subprocess.run(
        [*GIRSA, *map(str, arguments)], check=True, capture_output=True, env=os.environ | settings
    )
