"""Trains the small networks of `girsa_analyzers.networks.dense`."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import torch

from girsa_analyzers.networks.dense import Layers


def fresh(sizes: Sequence[int]) -> Layers:
    torch.manual_seed(0)
    layers = [torch.nn.Linear(*shape) for shape in pairwise(sizes)]
    return [(layer.weight.detach().numpy().T, layer.bias.detach().numpy()) for layer in layers]


def train(
    start: Layers,
    loss: Callable[[Callable[[Any], Any], Any], Any],
    examples: int,
    epochs: int,
    rate: float,
    decay: float = 0.0,
    tether: float = 0.0,
) -> Layers:
    """`loss` is given the network and the indices of a batch. `tether` holds the weights near their start."""
    torch.manual_seed(0)
    anchors = [torch.tensor(array) for layer in start for array in layer]
    weights = [anchor.clone().requires_grad_() for anchor in anchors]

    def network(features: Any) -> Any:
        for at in range(0, len(weights), 2):
            features = (features.relu() if at else features) @ weights[at] + weights[at + 1]
        return features[..., 0]

    size = 256
    optimiser = torch.optim.AdamW(weights, weight_decay=decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, total_steps=epochs * -(-examples // size)
    )
    for _ in range(epochs):
        for batch in torch.randperm(examples).split(size):
            optimiser.zero_grad()
            drift = sum(
                ((weight - anchor) ** 2).sum()
                for weight, anchor in zip(weights, anchors, strict=True)
            )
            (loss(network, batch) + tether * drift).backward()
            optimiser.step()
            schedule.step()
    arrays = [weight.detach().numpy() for weight in weights]
    return list(zip(arrays[::2], arrays[1::2], strict=True))
