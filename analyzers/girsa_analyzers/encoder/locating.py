"""Finds an encoder in the database, in a folder or on the Hugging Face Hub.

A run pins its encoder to one revision, so that every worker uses the same one.
"""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from pydantic import AfterValidator
lazy from huggingface_hub import snapshot_download
lazy from huggingface_hub.utils.tqdm import disable_progress_bars

from girsa import Context, GirsaError
from girsa.analysis.models import CARD, digest_of, files_in, read_card

ENCODER = "encoder"
"""The kind under which encoders are stored."""
DEFAULT = "default"
NONE = "none"
MSBERT = "dicta-il/MsBERT"
CHOICES = (
    "A stored encoder, a folder, a model on the Hub, default (the one in use, or else MsBERT), "
    "or none."
)

_CONFIGURATION = "config.json"
_DATA_FILES = ["*.json", "*.txt", "*.model", "*.safetensors"]
_LONGEST_CAUSE = 100


def absolute_if_folder(name: str) -> str:
    """An encoder's name as workers can use it, who do not share the user's working folder."""
    if not name or name.lower() in (NONE, DEFAULT):
        return name.lower()
    path = Path(name).expanduser()
    is_folder = (path / _CONFIGURATION).is_file() or (path.is_dir() and "/" in name)
    return str(path.resolve()) if is_folder else name


EncoderName = Annotated[str, AfterValidator(absolute_if_folder)]
"""The type of an analyzer's parameter that names an encoder."""


def files_of(name: str) -> list[Path]:
    """The files of an encoder that is a folder. Any other has none."""
    folder = Path(name)
    if folder.is_absolute() and folder.is_dir():
        return list(files_in(folder).values())
    return []


class Pinned(TypedDict):
    """One revision of an encoder, as a run records it."""

    name: str
    """A stored encoder's name, a folder's absolute path, or OWNER/NAME on the Hub."""
    revision: str
    """The digest of its files, or its commit on the Hub."""
    id: NotRequired[int]
    """Its number, if it is stored."""


def _download(name: str, revision: str | None) -> Path:
    """Fetches the data of a model on the Hub. The folder is named after the commit."""
    if not sys.stderr.isatty():
        disable_progress_bars()
    snapshot = snapshot_download(
        name, revision=revision, allow_patterns=_DATA_FILES, ignore_patterns="*/*"
    )
    folder = Path(str(snapshot))
    if not any(folder.glob("*.safetensors")):
        snapshot_download(name, revision=folder.name, allow_patterns="pytorch_model*.bin")
    return folder


def pin(name: str, context: Context) -> Pinned | None:
    """Returns None if no encoder is wanted, or if the default cannot be had, which is announced."""
    if name == NONE:
        return None
    if Path(name).is_absolute():
        return _pin_folder(name)
    stored_name = None if name == DEFAULT else name
    stored = context.trained(ENCODER, stored_name, required=False)
    if stored:
        return Pinned(name=stored.name, revision=stored.details["digest"], id=stored.id)
    if name == DEFAULT:
        return _pin_msbert_if_possible(context)
    return _pin_on_hub(name)


def _pin_folder(name: str) -> Pinned:
    if not (Path(name) / _CONFIGURATION).is_file():
        raise GirsaError(f"{name} is not a model's folder: it has no config.json")
    return Pinned(name=name, revision=digest_of(files_in(Path(name))))


def _pin_on_hub(name: str) -> Pinned:
    # A bare name is never looked up on the Hub, where a mistyped one could be a stranger's model.
    if "/" not in name:
        raise GirsaError(
            f"{name!r} is neither a stored encoder, which `girsa model list` shows, nor a folder "
            "with a config.json, nor a model on the Hub, which is named OWNER/NAME"
        )
    try:
        return Pinned(name=name, revision=_download(name, revision=None).name)
    except Exception as error:
        raise GirsaError(
            f"the encoder {name!r} is not a folder, and the Hub does not give it: {_cause(error)}"
        ) from None


def _pin_msbert_if_possible(context: Context) -> Pinned | None:
    try:
        return Pinned(name=MSBERT, revision=_download(MSBERT, revision=None).name)
    except Exception as error:
        context.notice(
            f"The encoder {MSBERT} could not be downloaded ({_cause(error)}); "
            "going on with the corpus alone."
        )
        return None


def _cause(error: Exception) -> str:
    """The beginning of one of the Hub's long messages."""
    first_line = str(error).partition("\n")[0]
    shortened = " ".join(first_line.split())[:_LONGEST_CAUSE]
    return shortened.rstrip(".") or type(error).__name__


def folder_of(pinned: Pinned, context: Context) -> Path:
    """The encoder's files on this machine, which are fetched if need be."""
    if "id" in pinned:
        return context.folder(pinned["id"])
    folder = Path(pinned["name"])
    if not folder.is_absolute():
        return _download(pinned["name"], pinned["revision"])
    if not folder.is_dir() or digest_of(files_in(folder)) != pinned["revision"]:
        raise GirsaError(
            f"this machine does not have the encoder that the run began with in {folder}; "
            "`girsa model add` gives it to every worker"
        )
    return folder


def _details_of(pinned: Pinned, context: Context) -> dict[str, Any]:
    """What Girsa recorded about an encoder when it was trained or added."""
    if "id" in pinned:
        stored = context.trained(ENCODER, str(pinned["id"]))
        return stored.details if stored else {}
    folder = Path(pinned["name"])
    if folder.is_absolute() and (folder / CARD).is_file():
        _, details = read_card(folder)
        return details
    return {}


def witnesses_of(
    pinned: Pinned, context: Context, part: Literal["witnesses", "held_out"]
) -> list[list[str]]:
    """The work and siglum of each witness that it was trained on, or that it held out.

    Only encoders that Girsa has trained say so.
    """
    data = _details_of(pinned, context).get("data", {})
    return list(data.get(part, []))


def required(name: str, context: Context) -> tuple[Pinned, Path]:
    """Pins and fetches an encoder, for work that cannot go on without one."""
    if name == DEFAULT and not context.trained(ENCODER):
        # Once it is named, a failure to download it is an error and not a notice.
        pinned = pin(MSBERT, context)
    else:
        pinned = pin(absolute_if_folder(name), context)
    if pinned is None:
        raise GirsaError("this needs an encoder: name one, or make one with `girsa train encoder`")
    return pinned, folder_of(pinned, context)
