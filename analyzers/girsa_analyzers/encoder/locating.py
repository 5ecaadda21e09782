"""Finds an encoder in the database, in a folder or on the Hub, and pins it so that every worker uses the same one."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from pydantic import AfterValidator

from girsa import Context, GirsaError
from girsa.analysis.models import CARD, digest_of, files_in, read_card

ENCODER = "encoder"
DEFAULT, NONE, MSBERT = "default", "none", "dicta-il/MsBERT"
CHOICES = "A stored encoder, a folder, a model on the Hub, default (the one in use, or else MsBERT), or none."
_FILES = ["*.json", "*.txt", "*.model", "*.safetensors"]


def absolute_if_folder(name: str) -> str:
    """Workers do not share the user's working folder."""
    if name.lower() in (NONE, DEFAULT):
        return name.lower()
    path = Path(name).expanduser()
    is_folder = (path / "config.json").is_file() or (path.is_dir() and "/" in name)
    return str(path.resolve()) if name and is_folder else name


EncoderName = Annotated[str, AfterValidator(absolute_if_folder)]


def files_of(name: str) -> list[Path]:
    """Those of an encoder that is a folder."""
    return (
        list(files_in(Path(name)).values())
        if Path(name).is_absolute() and Path(name).is_dir()
        else []
    )


class Pinned(TypedDict):
    name: str
    revision: str
    id: NotRequired[int]
    """In the model store."""


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if not sys.stderr.isatty():
        disable_progress_bars()
    folder = Path(
        str(
            snapshot_download(name, revision=revision, allow_patterns=_FILES, ignore_patterns="*/*")
        )
    )
    if not any(folder.glob("*.safetensors")):
        snapshot_download(name, revision=folder.name, allow_patterns="pytorch_model*.bin")
    return folder


def pin(name: str, context: Context) -> Pinned | None:
    """None means no encoder: none was wanted, or the default cannot be had, which the user is told."""
    if name == NONE:
        return None
    if Path(name).is_absolute():
        if not (Path(name) / "config.json").is_file():
            raise GirsaError(f"{name} is not a model's folder: it has no config.json")
        return Pinned(name=name, revision=digest_of(files_in(Path(name))))
    if stored := context.trained(ENCODER, None if name == DEFAULT else name, required=False):
        return Pinned(name=stored.name, revision=stored.details["digest"], id=stored.id)
    # A bare name is never looked up on the Hub, where a mistyped one could be a stranger's model.
    if name != DEFAULT and "/" not in name:
        raise GirsaError(
            f"{name!r} is neither a stored encoder, which `girsa model list` shows, nor a folder with a config.json, "
            "nor a model on the Hub, which is named OWNER/NAME"
        )
    published = MSBERT if name == DEFAULT else name
    try:
        return Pinned(name=published, revision=_download(published, None).name)
    except Exception as error:
        cause = (
            " ".join(str(error).split("\n")[0].split())[:100].rstrip(".") or type(error).__name__
        )
        if name != DEFAULT:
            raise GirsaError(
                f"the encoder {name!r} is not a folder, and the Hub does not give it: {cause}"
            ) from None
        context.notice(
            f"The encoder {MSBERT} could not be downloaded ({cause}); going on with the corpus alone."
        )
        return None


def folder_of(pinned: Pinned, context: Context) -> Path:
    if "id" in pinned:
        return context.folder(pinned["id"])
    if not Path(pinned["name"]).is_absolute():
        return _download(pinned["name"], pinned["revision"])
    folder = Path(pinned["name"])
    if not folder.is_dir() or digest_of(files_in(folder)) != pinned["revision"]:
        raise GirsaError(
            f"this machine does not have the encoder that the run began with in {folder}; "
            "`girsa model add` gives it to every worker"
        )
    return folder


def witnesses_of(
    pinned: Pinned, context: Context, part: Literal["witnesses", "held_out"]
) -> list[list[str]]:
    """The work and siglum of those that it was trained on, or was not. Only Girsa's own encoders say."""
    details: dict[str, Any] = {}
    if "id" in pinned and (stored := context.trained(ENCODER, str(pinned["id"]))):
        details = stored.details
    elif Path(pinned["name"]).is_absolute() and (Path(pinned["name"]) / CARD).is_file():
        details = read_card(Path(pinned["name"]))[1]
    return list(details.get("data", {}).get(part, []))


def required(name: str, context: Context) -> tuple[Pinned, Path]:
    """For work that cannot go on without an encoder."""
    name = MSBERT if name == DEFAULT and not context.trained(ENCODER) else absolute_if_folder(name)
    if (pinned := pin(name, context)) is None:
        raise GirsaError("this needs an encoder: name one, or make one with `girsa train encoder`")
    return pinned, folder_of(pinned, context)
