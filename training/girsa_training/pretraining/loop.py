"""The training loop. Every process makes the same batch and takes its share, whatever their number."""

import math
import shutil
import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator

from girsa import GirsaError
from girsa.analysis.models import write_card
from girsa_analyzers.encoder import loading
from girsa_analyzers.encoder.accuracy import HeldOut, masked_word_accuracy
from girsa_analyzers.encoder.batches import by_length, padded, tokens_at_once
from girsa_analyzers.encoder.inference import Encoder
from girsa_analyzers.encoder.locating import ENCODER
from girsa_analyzers.encoder.vocabulary import Vocabulary
from girsa_training.pretraining.folder import Folder, Plan
from girsa_training.pretraining.lamb import Lamb
from girsa_training.pretraining.recipe import SHAPE, Recipe
from girsa_training.pretraining.sequences import Masked, Sequences

_WORDS_AT_A_CHECKPOINT, _WORDS_AT_THE_END = 400, 2000
_REPORT_SECONDS = 30


class Learner:
    def __init__(self, model: Any, recipe: Recipe, pad: int, reduced: bool = True) -> None:
        device = loading.best_device()
        precision = "bf16" if reduced and loading.gains_from_bfloat16(device) else "no"
        self.accelerator = Accelerator(mixed_precision=precision, cpu=device.type == "cpu")
        self.model, self.recipe, self._pad = (
            loading.for_training(model, self.accelerator.device),
            recipe,
            pad,
        )
        self.optimiser = Lamb(self.model, recipe.weight_decay)

    def tensors(self) -> dict[str, Any]:
        return {
            name: weight.data for name, weight in self.model.named_parameters()
        } | self.optimiser.state

    def step(self, step: int, batch: Sequence[Masked]) -> float:
        """Returns the mean loss of a masked word."""
        accelerator, device, recipe = self.accelerator, self.accelerator.device, self.recipe
        lengths = [len(each.tokens) for each in batch]
        # Parts of equal size, as many for each process, so that none waits for another.
        share = math.ceil(len(batch) / accelerator.num_processes)
        rounds = math.ceil(share * max(lengths) / (recipe.tokens_at_once or tokens_at_once(device)))
        parts = by_length(lengths, math.ceil(share / rounds) * max(lengths))
        masks, total = sum(len(each.places) for each in batch), torch.zeros((), device=device)
        self.model.train()
        for number in range(accelerator.process_index, len(parts), accelerator.num_processes):
            torch.manual_seed(
                np.random.SeedSequence([recipe.seed, step, number]).generate_state(1)[0]
            )
            tokens, places, answers = zip(*(batch[at] for at in parts[number]), strict=True)
            with accelerator.autocast():
                logits = loading.logits_at(self.model, padded(tokens, self._pad, device), places)
            # The softmax works in float32 within; a float32 copy of the logits would only cost time.
            chances = logits.log_softmax(-1)[np.arange(len(logits)), np.concatenate(answers)]
            (loss := -chances.float().sum() / masks).backward()
            total += loss.detach()
        if accelerator.num_processes > 1:
            # One exchange for all the weights: each has a cost of its own.
            weights = list(self.model.parameters())
            flat = torch.cat(
                [
                    (torch.zeros_like(own) if own.grad is None else own.grad).view(-1)
                    for own in weights
                ]
            )
            for weight, own in zip(
                weights, accelerator.reduce(flat).split([w.numel() for w in weights]), strict=True
            ):
                weight.grad = own.view_as(weight)
            total = accelerator.reduce(total)
        if not torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0).isfinite():
            raise GirsaError(
                f"the training diverged at step {step + 1}; start again with a lower rate"
            )
        phase, within = recipe.phase_at(step)
        self.optimiser.step(recipe.phases[phase].rate_at(within, recipe.power), step + 1)
        return float(total)


def _in_words(scores: dict[str, float]) -> str:
    return ", ".join(f"{name} {value}%" for name, value in scores.items() if name != "words")


def pretrain(folder: Folder, tell: Callable[[str], None]) -> None:
    """Goes on from the checkpoint, if there is one, and leaves the finished model in the folder."""
    if (plan := folder.plan()) is None:
        raise GirsaError(f"{folder.path} was not prepared by `girsa train encoder`")
    recipe, vocabulary, sequences = (
        plan.recipe,
        Vocabulary.load(folder.start),
        Sequences.load(folder.path),
    )
    learner = Learner(loading.load(folder.start), recipe, vocabulary.pad)
    held_out = folder.read("held_out")
    done, history = folder.load_checkpoint(learner.tensors())
    leads, began = learner.accelerator.is_main_process, time.monotonic()
    if leads:
        where = f"{learner.accelerator.num_processes} × {learner.accelerator.device.type}"
        precision = learner.accelerator.mixed_precision.replace("no", "float32")
        tell(
            f"{'Resuming after' if done else 'Starting at'} step {done:,} of {recipe.steps:,} ({where}, {precision})."
        )
    saved, reported, tokens, losses = began, began, 0, []
    for step in range(done, recipe.steps):
        batch = sequences.batch(recipe, step, vocabulary)
        losses.append(learner.step(step, batch))
        tokens += sum(len(each.tokens) for each in batch)
        (phase, within), now = recipe.phase_at(step), time.monotonic()
        due = within + 1 == recipe.phases[phase].steps or now - saved >= recipe.checkpoint_seconds
        if not leads or not (due or now - reported >= _REPORT_SECONDS):
            continue
        left = timedelta(
            seconds=round((now - began) / (step + 1 - done) * (recipe.steps - step - 1))
        )
        line = (
            f"Phase {phase + 1}, step {step + 1:,} of {recipe.steps:,}: loss {np.mean(losses):.3f}"
        )
        line += f", {tokens / (now - reported):,.0f} tokens a second, {left} left"
        if due:
            scores = masked_word_accuracy(
                Encoder(learner.model, vocabulary), held_out, _WORDS_AT_A_CHECKPOINT
            )
            history.append({"step": step + 1, "loss": round(float(np.mean(losses)), 3), **scores})
            folder.save_checkpoint(learner.tensors(), step + 1, history)
            line += f". Saved; held out: {_in_words(scores)}" if scores["words"] else ". Saved"
            saved = time.monotonic()
        tell(f"{line}.")
        reported, tokens, losses = time.monotonic(), 0, []
    if leads and not folder.model.exists():
        _finish(folder, plan, Encoder(learner.model, vocabulary), held_out, history)
    learner.accelerator.end_training()


def _finish(
    folder: Folder, plan: Plan, encoder: Encoder, held_out: list[HeldOut], history: list[Any]
) -> None:
    scores = masked_word_accuracy(encoder, held_out, _WORDS_AT_THE_END)
    draft = shutil.copytree(folder.start, folder.model.with_suffix(".draft"), dirs_exist_ok=True)
    encoder.model.save_pretrained(draft)
    details: dict[str, Any] = plan.model_dump() | {"data": folder.read("data"), "history": history}
    for name in SHAPE if plan.start else ():
        del details["recipe"][name]
    write_card(draft, ENCODER, details | {"scores": scores if scores["words"] else {}})
    draft.rename(folder.model)
