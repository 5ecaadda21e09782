"""Moves models between folders and the store."""

import shutil
import tempfile
from pathlib import Path

from girsa import Context, Girsa, GirsaError
from girsa.analysis import models
from girsa.analysis.models import CARD, Model
from girsa_analyzers.encoder.locating import ENCODER, required

TOKENIZER = "tokenizer"
_DATA = (".json", ".txt", ".model", ".safetensors", ".npz")


def _data_in(folder: Path) -> dict[str, Path]:
    return {name: path for name, path in models.files_in(folder).items() if path.suffix in _DATA}


def store_folder(girsa: Girsa, name: str, folder: Path) -> Model:
    """Stores a folder that has a card. Only files of data are taken."""
    kind, details = models.read_card(folder)
    files = _data_in(folder)
    with girsa.database.connect() as connection:
        return models.named_model(
            connection, str(models.save_model(connection, kind, name, files, details=details))
        )


def add_model(girsa: Girsa, name: str, source: str) -> Model:
    """From a folder that Girsa exported, or an encoder in a folder or on the Hub, which is checked by loading it."""
    models.check_name(name)
    exported = Path(source).expanduser()
    kind, details = models.read_card(exported) if (exported / CARD).is_file() else (ENCODER, {})
    if kind != ENCODER:
        if details.get("digest") != models.digest_of(_data_in(exported)):
            raise GirsaError(
                f"the files in {exported} are not all as `girsa model export` wrote them"
            )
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
