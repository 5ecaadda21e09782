"""Finds the cores and GPUs that this process may use, without the wait of importing torch."""

import os
import shutil
import subprocess
import sys


def core_count() -> int:
    if sys.platform == "linux":
        # A container or a scheduler may allow only some of the machine's cores.
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def visible_gpus() -> list[str]:
    """Each GPU's name, as CUDA_VISIBLE_DEVICES takes it."""
    listed = os.environ.get("CUDA_VISIBLE_DEVICES")
    if listed is not None:
        return [gpu for gpu in listed.split(",") if gpu not in ("", "-1")]
    if not shutil.which("nvidia-smi"):
        return []
    listing = subprocess.run(
        ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"], capture_output=True, text=True
    )
    return listing.stdout.split() if listing.returncode == 0 else []
