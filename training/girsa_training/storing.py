"""Moves models between folders and the store."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

from girsa import Context, Girsa, GirsaError
from girsa.analysis import models
from girsa.analysis.models import CARD, Model
from girsa_analyzers.encoder.locating import ENCODER, required

TOKENIZER = "tokenizer"
_DATA = (".json", ".txt", ".model", ".safetensors", ".npz")


def _card(folder: Path) -> tuple[str, dict[str, Any]]:
    try:
        card = json.loads((folder / CARD).read_bytes())
        return str(card["kind"]), dict(card["details"])
    except (ValueError, KeyError, TypeError):
        raise GirsaError(f"{folder / CARD} is not as `girsa model export` wrote it") from None


def store_folder(girsa: Girsa, name: str, folder: Path) -> Model:
    """Stores a folder that has a card. Only files of data are taken."""
    kind, details = _card(folder)
    files = {file: path for file, path in models.files_in(folder).items() if path.suffix in _DATA}
    with girsa.database.connect() as connection:
        return models.named_model(connection, str(models.save_model(connection, kind, name, files, details=details)))


def add_model(girsa: Girsa, name: str, source: str) -> Model:
    """From a folder that Girsa exported, or an encoder in a folder or on the Hub, which is checked by loading it."""
    models.check_name(name)
    exported = Path(source).expanduser()
    kind, details = _card(exported) if (exported / CARD).is_file() else (ENCODER, {})
    if kind != ENCODER:
        return store_folder(girsa, name, exported)
    from girsa_analyzers.encoder import loading
    from girsa_analyzers.encoder.vocabulary import Vocabulary

    pinned, folder = required(source, Context(girsa.database, print))
    with tempfile.TemporaryDirectory() as draft:
        loading.load(folder).save_pretrained(draft)
        Vocabulary.load(folder).save(Path(draft))
        models.write_card(Path(draft), kind, details or {"source": pinned})
        return store_folder(girsa, name, Path(draft))


def export_model(girsa: Girsa, name: str, folder: Path) -> Model:
    with girsa.database.connect() as connection:
        model = models.named_model(connection, name)
        if folder.exists() and any(folder.iterdir()):
            raise GirsaError(f"{folder} is not empty")
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as draft:
            models.write_files(connection, model.id, Path(draft))
            models.write_card(Path(draft), model.kind, model.details)
            for path in Path(draft).iterdir():
                shutil.move(path, folder)
    return model
