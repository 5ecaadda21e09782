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

from girsa import Context
from girsa.analysis.models import files_in, save_model
from girsa.db.database import Connection
from girsa_analyzers.encoder import loading
from girsa_analyzers.encoder.batches import padded
from girsa_analyzers.encoder.heads import MIXING
from girsa_analyzers.encoder.inference import Encoder, Window
from girsa_analyzers.encoder.locating import required, witnesses_of
from girsa_analyzers.encoder.vocabulary import Vocabulary

IGNORED = -100
BATCH = 32
_REPORT_SECONDS = 30

Example = tuple[Window, Sequence[int]]
"""A window with a label for each of its places, or else with one for itself."""


class Head:
    def __init__(self, encoder: str, context: Context, task: Any, labels: Sequence[str]) -> None:
        self.pinned, folder = required(encoder, context)
        self._pretrained_on = witnesses_of(self.pinned, context, "witnesses")
        torch.manual_seed(0)
        names = {
            "id2label": dict(enumerate(labels)),
            "label2id": {label: at for at, label in enumerate(labels)},
        }
        model = loading.for_training(loading.load(folder, task, **names), loading.best_device())
        self.encoder, self._tell = (
            Encoder(model, Vocabulary.load(folder), reduced=False),
            context.notice,
        )

    def warn_if_pretrained_on(self, works: set[str]) -> None:
        if seen := sorted(works & {work for work, _ in self._pretrained_on}):
            self._tell(
                f"The encoder was pretrained on test text, though not on its labels: {', '.join(seen[:8])}."
            )

    def of_text(self, words: Sequence[str]) -> Window:
        return next(self.encoder.covering(words))[1]._replace(places=())

    def learn(self, examples: Sequence[Example], steps: int, weights: Any = None) -> None:
        """`weights` say how often to draw each example."""
        model, device, random = (
            self.encoder.model.train(),
            self.encoder.device,
            np.random.default_rng(0),
        )
        # The paper's rate for BERT-base. Narrower models need a higher one.
        rate = min(5e-5 * (768 / model.config.hidden_size) ** 2, 2e-3)
        optimiser = torch.optim.AdamW(model.parameters(), rate, fused=True)
        schedule = get_linear_schedule_with_warmup(optimiser, steps // 10, steps)
        chances, reported = None if weights is None else weights / weights.sum(), time.monotonic()
        for step, drawn in enumerate(random.choice(len(examples), (steps, BATCH), p=chances), 1):
            windows, labels = zip(*(examples[at] for at in drawn), strict=True)
            inputs = padded(
                [window.tokens for window in windows], self.encoder.vocabulary.pad, device
            )
            with torch.autocast(device.type, torch.bfloat16, loading.gains_from_bfloat16(device)):
                places = [window.places for window in windows]
                logits = (
                    loading.logits_at(model, inputs, places)
                    if any(places)
                    else model(**inputs).logits
                )
            answers = torch.from_numpy(np.concatenate(labels).astype(np.int64)).to(device)
            loss = torch.nn.functional.cross_entropy(logits.float(), answers, ignore_index=IGNORED)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            if time.monotonic() > reported + _REPORT_SECONDS:
                reported = time.monotonic()
                self._tell(f"Step {step:,} of {steps:,}: loss {loss.item():.3f}.")
        self.encoder = Encoder(model, self.encoder.vocabulary)

    def store(
        self,
        connection: Connection,
        kind: str,
        name: str,
        details: Mapping[str, Any],
        beside: Mapping[str, bytes],
    ) -> None:
        """`beside` are the files of the model that it joins."""
        with tempfile.TemporaryDirectory() as folder:
            self.encoder.model.save_pretrained(folder)
            self.encoder.vocabulary.save(Path(folder))
            files: dict[str, bytes | Path] = {**files_in(Path(folder)), **beside}
            save_model(connection, kind, name, files, details={"encoder": self.pinned, **details})


def mixing(
    plain: NDArray[Any], head: NDArray[Any], truth: NDArray[Any], balanced: bool = False
) -> tuple[list[float], dict[str, bytes]]:
    """Weights for the two models' logits on held-out examples, and their file. With few, the head gets little."""
    counts = np.bincount(truth)[truth] if balanced else np.ones(len(truth))

    def loss(weights: NDArray[np.float64]) -> float:
        right = log_softmax(weights[0] * plain + weights[1] * head, axis=1)[
            np.arange(len(truth)), truth
        ]
        return float(-(right * counts.mean() / counts).sum() + ((weights - [1, 0]) ** 2).sum())

    weights: list[float] = minimize(loss, [0.5, 0.5], bounds=[(0, None)] * 2).x.round(3).tolist()
    return weights, {MIXING: json.dumps(weights).encode()}
