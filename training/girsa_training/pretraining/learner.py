"""One step of pretraining, which any number of processes share.

Every process is given the whole batch, cuts it into the same parts, and takes its turn of them.
Accelerate wraps the model in torch's DistributedDataParallel, which exchanges the gradients.
"""

import math
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs

from girsa import GirsaError
from girsa_analyzers.encoder import loading
from girsa_analyzers.encoder.batches import by_length, padded, tokens_at_once
from girsa_training.pretraining.lamb import Lamb
from girsa_training.pretraining.recipe import Recipe
from girsa_training.pretraining.sequences import MaskedSequence

_LARGEST_GRADIENT = 1.0
_BLANK_TOKENS = 8
"""The length of the shortest sequence that a recipe may ask for."""


class _MaskedWordLoss(torch.nn.Module):  # type: ignore[misc]
    """The summed loss of the masked words. It is a module so that accelerate can wrap it."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, inputs: dict[str, Any], places: Sequence[Any], answers: Any) -> Any:
        logits = loading.logits_at(self.model, inputs, places)
        # The softmax works in float32 within, so autocast's copy of the logits would be wasted.
        with torch.autocast(logits.device.type, enabled=False):
            log_probabilities = logits.log_softmax(-1)
        of_the_answers = log_probabilities[np.arange(len(logits)), answers]
        return -of_the_answers.float().sum()


class Learner:
    """A model with its optimiser, in one of the processes that train it."""

    def __init__(self, model: Any, recipe: Recipe, pad: int, continued: bool = False) -> None:
        """A `continued` model is of any architecture, and may have weights that it never uses."""
        device = loading.best_device()
        exchange = DistributedDataParallelKwargs(
            find_unused_parameters=continued, gradient_as_bucket_view=True
        )
        self.accelerator = Accelerator(
            mixed_precision="bf16" if loading.gains_from_bfloat16(device) else "no",
            cpu=device.type == "cpu",
            kwargs_handlers=[exchange],
        )
        self.model = loading.for_training(model, self.accelerator.device)
        self._summed_loss = self.accelerator.prepare(_MaskedWordLoss(self.model))
        self._optimiser = Lamb(self.model, recipe.weight_decay)
        self._recipe = recipe
        self._pad = pad
        if self.accelerator.num_processes > 1:
            # Torch regroups the gradients after its first exchange, which changes how their sums
            # are rounded. If that exchange were a real step, a resumed run would differ.
            self._add_nothing()
            self.model.zero_grad()

    def tensors(self) -> dict[str, Any]:
        """All that a checkpoint must hold, by name."""
        weights = {name: weight.data for name, weight in self.model.named_parameters()}
        return weights | self._optimiser.state

    def step(self, step: int, batch: Sequence[MaskedSequence]) -> float:
        """Learns from a batch, and returns the mean loss of a masked word."""
        self.model.train()
        loss = self._compute_gradients(step, batch)
        norm = torch.nn.utils.clip_grad_norm_(self.model.parameters(), _LARGEST_GRADIENT)
        if not norm.isfinite():
            raise GirsaError(
                f"the training diverged at step {step + 1}; start again with a lower rate"
            )
        self._optimiser.step(self._recipe.rate_at(step), step_number=step + 1)
        return loss

    def _compute_gradients(self, step: int, batch: Sequence[MaskedSequence]) -> float:
        """Leaves every process with the gradient of the whole batch's mean loss, and returns it."""
        accelerator = self.accelerator
        parts = self._parts(batch)
        turns = range(accelerator.process_index, len(parts), accelerator.num_processes)
        masked_words = sum(len(sequence.places) for sequence in batch)
        total = torch.zeros((), device=accelerator.device)
        for number in turns:
            # Dropout depends on the part alone, whichever process takes it and whenever.
            seeds = np.random.SeedSequence([self._recipe.seed, step, number])
            torch.manual_seed(seeds.generate_state(1)[0])
            # Gradients add up within this process, and are exchanged with its last part.
            is_last = number == turns[-1]
            with nullcontext() if is_last else accelerator.no_sync(self._summed_loss):
                loss = self._loss_of(parts[number]) / masked_words
                # The exchange takes the mean of the processes, where their sum is wanted.
                (loss * accelerator.num_processes).backward()
            total += loss.detach()
        if not turns:
            self._add_nothing()
        return float(accelerator.reduce(total, "sum"))

    def _parts(self, batch: Sequence[MaskedSequence]) -> list[list[MaskedSequence]]:
        """Cuts a batch into parts that fit in memory.

        The parts are of equal size, and as many for each process, so that none waits for another.
        """
        lengths = [len(sequence.tokens) for sequence in batch]
        longest = max(lengths)
        most_tokens = self._recipe.tokens_at_once or tokens_at_once(self.accelerator.device)
        sequences_per_process = math.ceil(len(batch) / self.accelerator.num_processes)
        parts_per_process = math.ceil(sequences_per_process * longest / most_tokens)
        sequences_per_part = math.ceil(sequences_per_process / parts_per_process)
        parts = by_length(lengths, sequences_per_part * longest)
        return [[batch[index] for index in part] for part in parts]

    def _loss_of(self, part: Sequence[MaskedSequence]) -> Any:
        rows = [sequence.tokens for sequence in part]
        return self._summed_loss(
            inputs=padded(rows, self._pad, self.accelerator.device),
            places=[sequence.places for sequence in part],
            answers=np.concatenate([sequence.answers for sequence in part]),
        )

    def _add_nothing(self) -> None:
        """Takes part in an exchange with gradients of zero, since it waits for every process."""
        tokens = np.full(_BLANK_TOKENS, self._pad, np.int32)
        blank = MaskedSequence(tokens, places=np.array([0]), answers=tokens[:1])
        (self._loss_of([blank]) * 0).backward()
