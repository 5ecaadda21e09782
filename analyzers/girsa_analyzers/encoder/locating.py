"""Finds an encoder on the Hub or in a folder, and pins it so that every worker uses the same one."""

import hashlib
import sys
from pathlib import Path
from typing import Annotated, TypedDict

from pydantic import AfterValidator

from girsa import Context, GirsaError

DEFAULT, NONE = "dicta-il/MsBERT", "none"
_FILES = ["*.json", "*.txt", "*.model", "*.safetensors"]


def _absolute_if_folder(name: str) -> str:
    """Workers do not share the user's working folder."""
    if name.lower() == NONE:
        return NONE
    path = Path(name).expanduser()
    return str(path.resolve()) if name and path.is_dir() else name


EncoderName = Annotated[str, AfterValidator(_absolute_if_folder)]


class Pinned(TypedDict):
    name: str
    revision: str


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if not sys.stderr.isatty():
        disable_progress_bars()
    folder = Path(str(snapshot_download(name, revision=revision, allow_patterns=_FILES, ignore_patterns="*/*")))
    if not any(folder.glob("*.safetensors")):
        snapshot_download(name, revision=folder.name, allow_patterns="pytorch_model*.bin")
    return folder


def _digest(folder: Path) -> str:
    whole = hashlib.sha256()
    for path in sorted(filter(Path.is_file, folder.iterdir())):
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()


def pin(name: str, context: Context) -> Pinned | None:
    """None means no encoder: none was wanted, or the default cannot be had, which the user is told."""
    if name == NONE:
        return None
    if Path(name).is_absolute():
        if not (Path(name) / "config.json").is_file():
            raise GirsaError(f"{name} is not a model's folder: it has no config.json")
        return Pinned(name=name, revision=_digest(Path(name)))
    try:
        return Pinned(name=name, revision=_download(name, None).name)
    except Exception as error:
        cause = " ".join(str(error).split("\n")[0].split())[:100].rstrip(".") or type(error).__name__
        if name != DEFAULT:
            raise GirsaError(f"the encoder {name!r} is not a folder, and the Hub does not give it: {cause}") from None
        context.notice(f"The encoder {name} could not be downloaded ({cause}); going on with the corpus alone.")
        return None


def folder_of(pinned: Pinned) -> Path:
    if not Path(pinned["name"]).is_absolute():
        return _download(pinned["name"], pinned["revision"])
    folder = Path(pinned["name"])
    if not folder.is_dir() or _digest(folder) != pinned["revision"]:
        raise GirsaError(f"this machine does not have the encoder that the run began with in {folder}")
    return folder
