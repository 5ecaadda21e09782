"""The folder of one pretraining run: all that the loop needs, and what it has done so far."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel
lazy from safetensors import safe_open
lazy from safetensors.torch import save_file

from girsa_training.pretraining.recipe import Recipe

JsonName = Literal["plan", "held_out", "data"]
"""The folder's JSON files: the plan, the held-out text, and a record of the text trained on."""


class PretrainingPlan(BaseModel):
    """What the user asked for. A run resumes only under the same plan."""

    recipe: Recipe
    collections: list[str] = []
    """The collections to train on. With none, every witness is used."""
    late: list[str] = []
    """Collections of later texts, which only a phase for all texts reads."""
    hold_out: list[str] = []
    """The sigla, works and collections to test on."""
    start: str | None = None
    """An encoder to continue from."""
    tokenizer: str | None = None
    """A stored tokenizer to use for a new model."""


class SavedProgress(NamedTuple):
    steps_done: int
    history: list[dict[str, Any]]
    """The step, loss and held-out scores of each checkpoint so far."""


@dataclass(frozen=True)
class PretrainingFolder:
    path: Path

    @property
    def start(self) -> Path:
        """The model and tokenizer before the first step."""
        return self.path / "start"

    @property
    def model(self) -> Path:
        """The model and tokenizer after the last step."""
        return self.path / "model"

    @property
    def checkpoint(self) -> Path:
        return self.path / "checkpoint.safetensors"

    def json_file(self, name: JsonName) -> Path:
        return self.path / f"{name}.json"

    def read(self, name: JsonName) -> Any:
        return json.loads(self.json_file(name).read_text("utf-8"))

    def write(self, name: JsonName, content: Any) -> None:
        self.json_file(name).write_text(json.dumps(content, ensure_ascii=False), "utf-8")

    def plan(self) -> PretrainingPlan | None:
        """The plan is written last, so a folder has none until it is fully prepared."""
        if not self.json_file("plan").exists():
            return None
        return PretrainingPlan.model_validate(self.read("plan"))

    def save_checkpoint(self, tensors: dict[str, Any], progress: SavedProgress) -> None:
        """A kill at any moment leaves either the old checkpoint or the new one."""
        draft = self.checkpoint.with_suffix(".draft")
        metadata = {"step": str(progress.steps_done), "history": json.dumps(progress.history)}
        save_file(tensors, draft, metadata)
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.replace(self.checkpoint)

    def load_checkpoint(self, tensors: dict[str, Any]) -> SavedProgress:
        """Fills the tensors from the checkpoint, if there is one."""
        if not self.checkpoint.exists():
            return SavedProgress(steps_done=0, history=[])
        with safe_open(self.checkpoint, "pt") as file:
            for name, tensor in tensors.items():
                tensor.copy_(file.get_tensor(name))
            metadata = file.metadata()
        return SavedProgress(int(metadata["step"]), json.loads(metadata["history"]))
