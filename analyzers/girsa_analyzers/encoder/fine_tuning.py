"""Fine-tunes any encoder with a new head, and weighs the head against the model that it joins."""

import json
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax
from transformers import get_linear_schedule_with_warmup

from girsa import Connection, Context
from girsa.analysis.models import files_in, save_model
from girsa_analyzers.encoder import loading
from girsa_analyzers.encoder.batches import padded
from girsa_analyzers.encoder.heads import MIXING
from girsa_analyzers.encoder.inference import Encoder
from girsa_analyzers.encoder.locating import required, witnesses_of
from girsa_analyzers.encoder.vocabulary import Vocabulary
from girsa_analyzers.encoder.windows import Window

IGNORED = -100
"""The label of a place from which nothing is learned."""
BATCH = 32
"""The number of examples in a step."""

# MsBERT's paper gives the learning rate for BERT-base. Narrower models need a higher one.
_BERT_BASE_RATE = 5e-5
_BERT_BASE_WIDTH = 768
_HIGHEST_RATE = 2e-3

_LARGEST_GRADIENT = 1.0
_REPORT_SECONDS = 30
_MOST_WORKS_NAMED = 8

Example = tuple[Window, Sequence[int]]
"""A window with a label for each of its places. If it has no places, the one label is its own."""


class Head:
    """An encoder with a new head, from before it is trained until it is stored."""

    def __init__(self, encoder: str, context: Context, task: Any, labels: Sequence[str]) -> None:
        """`task` is `loading.WORD_LABELS` or `loading.TEXT_LABELS`."""
        self.pinned, folder = required(encoder, context)
        pretrained_on = witnesses_of(self.pinned, context, "witnesses")
        self._pretraining_works = {work for work, siglum in pretrained_on}
        self._tell = context.notice
        torch.manual_seed(0)
        model = loading.load(
            folder,
            task,
            id2label=dict(enumerate(labels)),
            label2id={label: number for number, label in enumerate(labels)},
        )
        model = loading.for_training(model, loading.best_device())
        self.encoder = Encoder(model, Vocabulary.load(folder), reduced=False)

    def warn_if_pretrained_on(self, works: set[str]) -> None:
        seen_works = sorted(works & self._pretraining_works)
        if seen_works:
            names = ", ".join(seen_works[:_MOST_WORKS_NAMED])
            self._tell(
                f"The encoder was pretrained on test text, though not on its labels: {names}."
            )

    def of_text(self, words: Sequence[str]) -> Window:
        """The window for an example that labels a whole text. A long text is cut short."""
        _, first_window = next(self.encoder.covering(words))
        return Window(first_window.tokens)

    def learn(self, examples: Sequence[Example], steps: int, weights: Any = None) -> None:
        """Trains on examples drawn at random. `weights` say how often to draw each."""
        model = self.encoder.model.train()
        rate = _BERT_BASE_RATE * (_BERT_BASE_WIDTH / model.config.hidden_size) ** 2
        optimiser = torch.optim.AdamW(model.parameters(), min(rate, _HIGHEST_RATE), fused=True)
        schedule = get_linear_schedule_with_warmup(
            optimiser, num_warmup_steps=steps // 10, num_training_steps=steps
        )
        probabilities = None if weights is None else weights / weights.sum()
        batches = np.random.default_rng(0).choice(len(examples), (steps, BATCH), p=probabilities)
        reported_at = time.monotonic()
        for step, batch in enumerate(batches, start=1):
            loss = self._loss([examples[index] for index in batch])
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), _LARGEST_GRADIENT)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            if time.monotonic() > reported_at + _REPORT_SECONDS:
                reported_at = time.monotonic()
                self._tell(f"Step {step:,} of {steps:,}: loss {loss.item():.3f}.")
        # From here on it only infers, which may be in reduced precision.
        self.encoder = Encoder(model, self.encoder.vocabulary)

    def _loss(self, examples: Sequence[Example]) -> Any:
        model = self.encoder.model
        device = self.encoder.device
        windows, labels = zip(*examples, strict=True)
        inputs = padded([window.tokens for window in windows], self.encoder.vocabulary.pad, device)
        places = [window.places for window in windows]
        labels_words = any(places)
        is_reduced = loading.gains_from_bfloat16(device)
        with torch.autocast(device.type, torch.bfloat16, enabled=is_reduced):
            if labels_words:
                logits = loading.logits_at(model, inputs, places)
            else:
                logits = model(**inputs).logits
        answers = torch.from_numpy(np.concatenate(labels).astype(np.int64)).to(device)
        return torch.nn.functional.cross_entropy(logits.float(), answers, ignore_index=IGNORED)

    def store(
        self,
        connection: Connection,
        kind: str,
        name: str,
        details: Mapping[str, Any],
        beside: Mapping[str, bytes],
    ) -> None:
        """Stores it as a model. `beside` are the files of the model that it joins."""
        with tempfile.TemporaryDirectory() as folder:
            self.encoder.model.save_pretrained(folder)
            self.encoder.vocabulary.save(Path(folder))
            files: dict[str, bytes | Path] = {**files_in(Path(folder)), **beside}
            save_model(connection, kind, name, files, details={"encoder": self.pinned, **details})


def mixing(
    plain: NDArray[Any], head: NDArray[Any], truth: NDArray[Any], balanced: bool = False
) -> tuple[list[float], dict[str, bytes]]:
    """Fits a weight to each model's logits for held-out examples. Returns both, and their file.

    The weights are drawn toward the non-neural model alone, so that a head gets little weight from
    few examples. With `balanced`, every class counts alike, however many examples it has.
    """
    class_sizes = np.bincount(truth)[truth] if balanced else np.ones(len(truth))

    def loss(weights: NDArray[np.float64]) -> float:
        plain_weight, head_weight = weights
        log_probabilities = log_softmax(plain_weight * plain + head_weight * head, axis=1)
        of_the_truth = log_probabilities[np.arange(len(truth)), truth]
        surprise = -(of_the_truth * class_sizes.mean() / class_sizes).sum()
        penalty = (plain_weight - 1) ** 2 + head_weight**2
        return float(surprise + penalty)

    not_negative = (0, None)
    best = minimize(loss, x0=[0.5, 0.5], bounds=[not_negative, not_negative])
    weights: list[float] = best.x.round(3).tolist()
    return weights, {MIXING: json.dumps(weights).encode()}
