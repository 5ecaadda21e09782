"""Moves models between folders and the database."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

from girsa import Context, Girsa, GirsaError
from girsa.analysis import models
from girsa.analysis.models import CARD, Model
from girsa_analyzers.encoder.locating import ENCODER, required
lazy from girsa_analyzers.encoder import loading
lazy from girsa_analyzers.encoder.vocabulary import Vocabulary

TOKENIZER = "tokenizer"
"""The kind under which tokenizers are stored."""

_DATA_SUFFIXES = (".json", ".txt", ".model", ".safetensors", ".npz")


def _data_files(folder: Path) -> dict[str, Path]:
    """A model's files by name, without any code or pickle that lies beside them."""
    files = models.files_in(folder)
    return {name: path for name, path in files.items() if path.suffix in _DATA_SUFFIXES}


def check_is_empty(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise GirsaError(f"{folder} is not empty")


def store_folder(girsa: Girsa, name: str, folder: Path) -> Model:
    """Stores the data in a folder, as the kind of model that its card says it is."""
    kind, details = models.read_card(folder)
    with girsa.database.connect() as connection:
        model_id = models.save_model(connection, kind, name, _data_files(folder), details=details)
        return models.named_model(connection, str(model_id))


def add_model(girsa: Girsa, name: str, source: str) -> Model:
    """Stores a model that Girsa has exported, or any encoder from a folder or the Hub."""
    models.check_name(name)
    folder = Path(source).expanduser()
    if not (folder / CARD).is_file():
        return _add_encoder(girsa, name, source, details={})
    kind, details = models.read_card(folder)
    if kind == ENCODER:
        return _add_encoder(girsa, name, source, details)
    if details.get("digest") != models.digest_of(_data_files(folder)):
        raise GirsaError(f"the files in {folder} are not all as `girsa model export` wrote them")
    return store_folder(girsa, name, folder)


def _add_encoder(girsa: Girsa, name: str, source: str, details: dict[str, Any]) -> Model:
    """Loads the encoder and saves it again, which checks it and leaves it as safetensors."""
    pinned, folder = required(source, Context(girsa.database, print))
    with tempfile.TemporaryDirectory() as draft_name:
        draft = Path(draft_name)
        loading.load(folder).save_pretrained(draft)
        Vocabulary.load(folder).save(draft)
        models.write_card(draft, ENCODER, details or {"source": pinned})
        return store_folder(girsa, name, draft)


def export_model(girsa: Girsa, name: str, folder: Path) -> Model:
    """Writes a stored model's files and its card. If that fails, the folder is left empty."""
    with girsa.database.connect() as connection:
        model = models.named_model(connection, name)
        check_is_empty(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as draft_name:
            draft = Path(draft_name)
            models.write_files(connection, model.id, draft)
            models.write_card(draft, model.kind, model.details)
            for path in draft.iterdir():
                shutil.move(path, folder)
    return model
