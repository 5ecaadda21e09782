"""Trains the small networks of `girsa_analyzers.networks.dense`, with PyTorch."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import torch

from girsa_analyzers.networks.dense import Layers

Tensor = Any
"""PyTorch's types are not checked."""
Scorer = Callable[[Tensor], Tensor]
"""The network that is being trained. It gives one score for each row of features."""

_BATCH = 256


def fresh(sizes: Sequence[int]) -> Layers:
    """Random layers, the same each time. `sizes` goes from the features to the one output."""
    torch.manual_seed(0)
    layers = [torch.nn.Linear(inputs, outputs) for inputs, outputs in pairwise(sizes)]
    return [(layer.weight.detach().numpy().T, layer.bias.detach().numpy()) for layer in layers]


def train(
    start: Layers,
    loss: Callable[[Scorer, Tensor], Tensor],
    examples: int,
    epochs: int,
    rate: float,
    decay: float = 0.0,
    tether: float = 0.0,
) -> Layers:
    """Trains with AdamW, at a learning rate that rises to `rate` and falls again.

    `loss` is given the network and the indices of a batch of the examples. `decay` draws the
    weights towards 0, and `tether` towards their start.
    """
    torch.manual_seed(0)
    layers = [
        (torch.tensor(weight, requires_grad=True), torch.tensor(bias, requires_grad=True))
        for weight, bias in start
    ]
    parameters = [parameter for layer in layers for parameter in layer]
    anchors = [parameter.detach().clone() for parameter in parameters]

    def network(features: Tensor) -> Tensor:
        *hidden_layers, (weight, bias) = layers
        for hidden_weight, hidden_bias in hidden_layers:
            features = (features @ hidden_weight + hidden_bias).relu()
        return (features @ weight + bias)[..., 0]

    def drift() -> Tensor:
        pairs = zip(parameters, anchors, strict=True)
        return sum(((parameter - anchor) ** 2).sum() for parameter, anchor in pairs)

    optimiser = torch.optim.AdamW(parameters, weight_decay=decay)
    steps = epochs * math.ceil(examples / _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps)
    for _ in range(epochs):
        for batch in torch.randperm(examples).split(_BATCH):
            optimiser.zero_grad()
            penalty = tether * drift()
            (loss(network, batch) + penalty).backward()
            optimiser.step()
            schedule.step()
    return [(weight.detach().numpy(), bias.detach().numpy()) for weight, bias in layers]
