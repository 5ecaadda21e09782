"""Trains a tokenizer or an encoder from the database, and stores it there.

The modules that need torch are imported late, so that a mistake is reported without that wait.
"""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock, Timeout
lazy import torch

from girsa import Context, Girsa, GirsaError
from girsa.allocation import many_objects
from girsa.analysis.model_cache import cached_folder
from girsa.analysis.models import (
    Model,
    check_name,
    files_in,
    named_model,
    save_model,
)
from girsa_analyzers.encoder.locating import required, witnesses_of
from girsa_training.pretraining.folder import PretrainingFolder, PretrainingPlan
from girsa_training.pretraining.texts import read_texts
from girsa_training.pretraining.tokenizer import train_tokenizer
from girsa_training.pretraining.witnesses import choose_witnesses
from girsa_training.storing import TOKENIZER, check_is_empty, store_folder
lazy from girsa_training.pretraining.loop import pretrain
lazy from girsa_training.pretraining.preparing import StartingEncoder, prepare


def train_and_store_tokenizer(
    girsa: Girsa,
    name: str,
    size: int,
    collections: Sequence[str] = (),
    hold_out: Sequence[str] = (),
) -> int:
    """Returns the size of its vocabulary."""
    check_name(name)
    with girsa.database.connect() as connection, tempfile.TemporaryDirectory() as folder:
        witnesses = choose_witnesses(connection, collections, late=(), hold_out=hold_out)
        word_counts = read_texts(connection, witnesses).word_counts()
        vocabulary = train_tokenizer(word_counts, size)
        vocabulary.save(Path(folder))
        details = {
            "collections": list(collections),
            "tokens": len(vocabulary),
            "data": {"held_out": [witness.name for witness in witnesses if witness.is_held_out]},
        }
        save_model(connection, TOKENIZER, name, files_in(Path(folder)), details=details)
    return len(vocabulary)


@many_objects()
def prepare_folder(
    girsa: Girsa, plan: PretrainingPlan, path: Path, tell: Callable[[str], None]
) -> None:
    """Writes all that training needs, so that a machine without the database can do it."""
    check_is_empty(path)
    path.mkdir(parents=True, exist_ok=True)
    if plan.start and plan.tokenizer:
        raise GirsaError(
            "an encoder that is continued keeps its own tokenizer; leave out --tokenizer"
        )

    start = None
    if plan.start:
        context = Context(girsa.database, tell)
        pinned, start_folder = required(plan.start, context)
        start = StartingEncoder(start_folder, pinned, witnesses_of(pinned, context, "witnesses"))
    with girsa.database.connect() as connection:
        tokenizer_folder = None
        if plan.tokenizer:
            tokenizer = named_model(connection, plan.tokenizer, TOKENIZER)
            tokenizer_folder = cached_folder(girsa.database, tokenizer.id)
        tell("Reading the texts.")
        prepare(connection, plan, PretrainingFolder(path), start, tokenizer_folder, tell)


def train_encoder(
    girsa: Girsa,
    plan: PretrainingPlan,
    name: str = "encoder",
    processes: int | None = None,
    restart: bool = False,
    tell: Callable[[str], None] = print,
) -> Model:
    """Trains and stores an encoder. An unfinished run of this name is resumed, unless `restart`."""
    check_name(name)
    runs = _folder_for_runs(girsa)
    folder = PretrainingFolder(runs / name)
    try:
        with FileLock(runs / f".{name}.lock", blocking=False):
            if folder.checkpoint.exists() and not restart:
                _check_is_same_plan(folder, plan, name)
            else:
                shutil.rmtree(folder.path, ignore_errors=True)
                prepare_folder(girsa, plan, folder.path, tell)
            _train_in_processes(folder, processes, tell)
            model = store_folder(girsa, name, folder.model)
            shutil.rmtree(folder.path)
    except Timeout:
        raise GirsaError(f"an encoder named {name!r} is being trained already") from None
    return model


def _folder_for_runs(girsa: Girsa) -> Path:
    """Each database has its own, so that a run is never resumed for another."""
    settings = girsa.database.settings
    address = urlsplit(girsa.database.url)
    # The local server may come back on another port.
    server = f"{address.hostname}:{address.port}" if settings.database_url else "local"
    digest = sha256(f"{server}{address.path}".encode()).hexdigest()
    folder = settings.home / "training" / digest[:8]
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder


def _check_is_same_plan(folder: PretrainingFolder, plan: PretrainingPlan, name: str) -> None:
    if folder.plan() != plan:
        raise GirsaError(
            f"an unfinished run named {name!r} has other settings: repeat its command to resume "
            "it, choose another name, or discard it with --restart. "
            f"Its settings are in {folder.json_file('plan')}"
        )


def _train_in_processes(
    folder: PretrainingFolder, processes: int | None, tell: Callable[[str], None]
) -> None:
    """By default there is a process for each GPU. If one is enough, it is this one."""
    processes = processes or max(torch.cuda.device_count(), 1)
    if processes == 1:
        pretrain(folder, tell)
        return
    torchrun = [sys.executable, "-P", "-m", "torch.distributed.run"]
    options = ["--standalone", "--local-addr=127.0.0.1", f"--nproc-per-node={processes}"]
    program = ["-m", "girsa_training.pretraining", str(folder.path)]
    if subprocess.run([*torchrun, *options, *program]).returncode:
        raise GirsaError("a training process failed; its error is above")
