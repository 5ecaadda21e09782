"""The loop of pretraining, with its reports and checkpoints, from a prepared folder to a model."""

import shutil
import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any

import numpy as np

from girsa import GirsaError
from girsa.analysis.models import write_card
from girsa_analyzers.encoder import loading
from girsa_analyzers.encoder.accuracy import HeldOutStretch, masked_word_accuracy
from girsa_analyzers.encoder.inference import Encoder
from girsa_analyzers.encoder.locating import ENCODER
from girsa_analyzers.encoder.vocabulary import Vocabulary
from girsa_training.pretraining.folder import PretrainingFolder, PretrainingPlan, SavedProgress
from girsa_training.pretraining.learner import Learner
from girsa_training.pretraining.recipe import SHAPE, Recipe
from girsa_training.pretraining.sequences import MaskedSequence, Sequences

_WORDS_TESTED_AT_A_CHECKPOINT = 400
_WORDS_TESTED_AT_THE_END = 2000
_REPORT_SECONDS = 30


def pretrain(folder: PretrainingFolder, tell: Callable[[str], None]) -> None:
    """Goes on from the checkpoint, if there is one, and leaves the finished model in the folder.

    Of several processes that train together, only the first reports and writes.
    """
    plan = folder.plan()
    if plan is None:
        raise GirsaError(f"{folder.path} was not prepared by `girsa train encoder`")
    _Pretraining(folder, plan, tell).run()


class _StepMeter:
    """Measures the loss and speed since the last report, and the time that is left."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._began_at = time.monotonic()
        self._steps_since_beginning = 0
        self.reset()

    def reset(self) -> None:
        self._reset_at = time.monotonic()
        self._tokens = 0
        self._losses: list[float] = []

    def add(self, batch: Sequence[MaskedSequence], loss: float) -> None:
        self._steps_since_beginning += 1
        self._tokens += sum(len(sequence.tokens) for sequence in batch)
        self._losses.append(loss)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._reset_at

    @property
    def mean_loss(self) -> float:
        return float(np.mean(self._losses))

    def summary(self, step: int) -> str:
        phase_index = self._recipe.locate(step).phase_index
        steps = self._recipe.steps
        seconds_per_step = (time.monotonic() - self._began_at) / self._steps_since_beginning
        time_left = timedelta(seconds=round(seconds_per_step * (steps - step - 1)))
        return (
            f"Phase {phase_index + 1}, step {step + 1:,} of {steps:,}: loss {self.mean_loss:.3f}, "
            f"{self._tokens / self.seconds:,.0f} tokens a second, {time_left} left."
        )


class _Pretraining:
    def __init__(
        self, folder: PretrainingFolder, plan: PretrainingPlan, tell: Callable[[str], None]
    ) -> None:
        self._folder = folder
        self._plan = plan
        self._tell = tell
        self._vocabulary = Vocabulary.load(folder.start)
        self._sequences = Sequences.load(folder.path)
        self._held_out = [HeldOutStretch(*stretch) for stretch in folder.read("held_out")]
        self._learner = Learner(
            loading.load(folder.start),
            plan.recipe,
            self._vocabulary.pad,
            continued=bool(plan.start),
        )
        self._first_step, self._history = folder.load_checkpoint(self._learner.tensors())
        self._saved_at = time.monotonic()
        self._meter = _StepMeter(plan.recipe)

    def run(self) -> None:
        recipe = self._plan.recipe
        accelerator = self._learner.accelerator
        if accelerator.is_main_process:
            self._announce()
        for step in range(self._first_step, recipe.steps):
            batch = self._sequences.batch(recipe, step, self._vocabulary)
            loss = self._learner.step(step, batch)
            if accelerator.is_main_process:
                self._meter.add(batch, loss)
                self._save_and_report_if_due(step)
        if accelerator.is_main_process and not self._folder.model.exists():
            self._write_model()
        accelerator.end_training()

    def _announce(self) -> None:
        accelerator = self._learner.accelerator
        opening = "Resuming after" if self._first_step else "Starting at"
        precision = accelerator.mixed_precision
        if precision == "no":
            precision = "float32"
        self._tell(
            f"{opening} step {self._first_step:,} of {self._plan.recipe.steps:,} "
            f"({accelerator.num_processes} × {accelerator.device.type}, {precision})."
        )

    def _save_and_report_if_due(self, step: int) -> None:
        recipe = self._plan.recipe
        unsaved_seconds = time.monotonic() - self._saved_at
        must_save = recipe.locate(step).ends_phase or unsaved_seconds >= recipe.checkpoint_seconds
        if not must_save and self._meter.seconds < _REPORT_SECONDS:
            return
        line = self._meter.summary(step)
        if must_save:
            scores = self._save_checkpoint(step)
            line += f" Saved; held out: {_in_words(scores)}." if scores["words"] else " Saved."
        self._tell(line)
        self._meter.reset()

    def _save_checkpoint(self, step: int) -> dict[str, float]:
        """Returns the held-out scores that are saved with it."""
        scores = self._held_out_scores(_WORDS_TESTED_AT_A_CHECKPOINT)
        self._history.append({"step": step + 1, "loss": round(self._meter.mean_loss, 3), **scores})
        progress = SavedProgress(steps_done=step + 1, history=self._history)
        self._folder.save_checkpoint(self._learner.tensors(), progress)
        self._saved_at = time.monotonic()
        return scores

    def _held_out_scores(self, most_words: int) -> dict[str, float]:
        encoder = Encoder(self._learner.model, self._vocabulary)
        return masked_word_accuracy(encoder, self._held_out, most_words)

    def _write_model(self) -> None:
        """The model's folder gets its name only when it is whole."""
        scores = self._held_out_scores(_WORDS_TESTED_AT_THE_END)
        details: dict[str, Any] = self._plan.model_dump()
        details["data"] = self._folder.read("data")
        details["history"] = self._history
        details["scores"] = scores if scores["words"] else {}
        if self._plan.start:
            # A continued encoder has kept its own shape, whatever the recipe says.
            for name in SHAPE:
                del details["recipe"][name]
        draft = self._folder.model.with_suffix(".draft")
        shutil.copytree(self._folder.start, draft, dirs_exist_ok=True)
        self._learner.model.save_pretrained(draft)
        write_card(draft, ENCODER, details)
        draft.rename(self._folder.model)


def _in_words(scores: dict[str, float]) -> str:
    return ", ".join(f"{name} {score}%" for name, score in scores.items() if name != "words")
