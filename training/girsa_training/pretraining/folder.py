"""The folder of one pretraining run: all that the loop needs, and what it has done so far."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from girsa_training.pretraining.recipe import Recipe


class Plan(BaseModel):
    """What the user asked for. A run resumes only under the same plan."""

    recipe: Recipe
    collections: list[str] = []
    late: list[str] = []
    hold_out: list[str] = []
    start: str | None = None
    tokenizer: str | None = None


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def start(self) -> Path:
        """The model and tokenizer before the first step."""
        return self.path / "start"

    @property
    def model(self) -> Path:
        """The same after the last step."""
        return self.path / "model"

    @property
    def checkpoint(self) -> Path:
        return self.path / "checkpoint.safetensors"

    def read(self, name: str) -> Any:
        return json.loads((self.path / f"{name}.json").read_text("utf-8"))

    def write(self, name: str, content: Any) -> None:
        (self.path / f"{name}.json").write_text(json.dumps(content, ensure_ascii=False), "utf-8")

    def plan(self) -> Plan | None:
        return (
            Plan.model_validate(self.read("plan")) if (self.path / "plan.json").exists() else None
        )

    def save_checkpoint(
        self, tensors: dict[str, Any], step: int, history: list[dict[str, Any]]
    ) -> None:
        """A kill at any moment leaves the old checkpoint or the new one."""
        from safetensors.torch import save_file

        draft = self.checkpoint.with_suffix(".draft")
        save_file(tensors, draft, {"step": str(step), "history": json.dumps(history)})
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.replace(self.checkpoint)

    def load_checkpoint(self, tensors: dict[str, Any]) -> tuple[int, list[dict[str, Any]]]:
        """Fills the tensors, and returns the steps done and the reports on them."""
        from safetensors import safe_open

        if not self.checkpoint.exists():
            return 0, []
        with safe_open(self.checkpoint, "pt") as file:
            for name, tensor in tensors.items():
                tensor.copy_(file.get_tensor(name))
            return int(file.metadata()["step"]), json.loads(file.metadata()["history"])
