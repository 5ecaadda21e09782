"""Trains a tokenizer or an encoder from the database, and stores it there."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from girsa import Context, Girsa, GirsaError
from girsa.analysis.models import (
    Model,
    cached_folder,
    check_name,
    files_in,
    named_model,
    save_model,
)
from girsa_analyzers.encoder.locating import required, witnesses_of
from girsa_training.pretraining.folder import Folder, Plan
from girsa_training.pretraining.texts import HELD_OUT, choose, read_texts
from girsa_training.pretraining.tokenizer import train_tokenizer
from girsa_training.storing import TOKENIZER, store_folder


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
        sources = choose(connection, collections, (), hold_out)
        vocabulary = train_tokenizer(read_texts(connection, sources).counts(), size)
        vocabulary.save(Path(folder))
        held = [[source.work, source.siglum] for source in sources if source.kind == HELD_OUT]
        details = {
            "collections": list(collections),
            "tokens": len(vocabulary),
            "data": {"held_out": held},
        }
        save_model(connection, TOKENIZER, name, files_in(Path(folder)), details=details)
    return len(vocabulary)


def _prepare(girsa: Girsa, plan: Plan, folder: Folder, tell: Callable[[str], None]) -> None:
    from girsa_training.pretraining.preparing import Start, prepare

    if plan.start and plan.tokenizer:
        raise GirsaError(
            "an encoder that is continued keeps its own tokenizer; leave out --tokenizer"
        )
    start, context = None, Context(girsa.database, tell)
    if plan.start:
        pinned, path = required(plan.start, context)
        start = Start(path, pinned, witnesses_of(pinned, context, "witnesses"))
    with girsa.database.connect() as connection:
        tokenizer = named_model(connection, plan.tokenizer, TOKENIZER) if plan.tokenizer else None
        tell("Reading the texts.")
        prepare(
            connection,
            plan,
            folder,
            start,
            tokenizer and cached_folder(girsa.database, tokenizer.id),
            tell,
        )


def prepare_folder(girsa: Girsa, plan: Plan, path: Path, tell: Callable[[str], None]) -> None:
    """For training on a machine that cannot reach the database."""
    if path.exists() and any(path.iterdir()):
        raise GirsaError(f"{path} is not empty")
    path.mkdir(parents=True, exist_ok=True)
    _prepare(girsa, plan, Folder(path), tell)


def _run(folder: Folder, processes: int | None, tell: Callable[[str], None]) -> None:
    import torch

    from girsa_training.pretraining.loop import pretrain

    if (processes := processes or max(torch.cuda.device_count(), 1)) == 1:
        pretrain(folder, tell)
        return
    launch = [
        sys.executable,
        "-P",
        "-m",
        "torch.distributed.run",
        "--standalone",
        "--local-addr=127.0.0.1",
    ]
    command = [
        *launch,
        f"--nproc-per-node={processes}",
        "-m",
        "girsa_training.pretraining",
        str(folder.path),
    ]
    if subprocess.run(command).returncode:
        raise GirsaError("a training process failed; its error is above")


def train_encoder(
    girsa: Girsa,
    plan: Plan,
    name: str = "encoder",
    processes: int | None = None,
    restart: bool = False,
    tell: Callable[[str], None] = print,
) -> Model:
    """Resumes an unfinished run of this name, if there is one."""
    check_name(name)
    address = urlsplit(girsa.database.url)
    server = (
        f"{address.hostname}:{address.port}" if girsa.database.settings.database_url else "local"
    )
    runs = (
        girsa.database.settings.home
        / "training"
        / sha256(f"{server}{address.path}".encode()).hexdigest()[:8]
    )
    runs.mkdir(parents=True, exist_ok=True, mode=0o700)
    folder = Folder(runs / name)
    try:
        with FileLock(runs / f".{name}.lock", blocking=False):
            if folder.checkpoint.exists() and folder.plan() != plan and not restart:
                raise GirsaError(
                    f"an unfinished run named {name!r} has other settings: repeat its command to resume it, "
                    f"choose another name, or discard it with --restart. Its settings are in {folder.path}/plan.json"
                )
            if restart or not folder.checkpoint.exists():
                shutil.rmtree(folder.path, ignore_errors=True)
                prepare_folder(girsa, plan, folder.path, tell)
            _run(folder, processes, tell)
            model = store_folder(girsa, name, folder.model)
            shutil.rmtree(folder.path)
    except Timeout:
        raise GirsaError(f"an encoder named {name!r} is being trained already") from None
    return model
