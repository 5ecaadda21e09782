"""LAMB (You et al., 2020): Adam, with each matrix's step scaled to the size of that matrix."""

from typing import Any

import torch

_MOMENTUM, _SQUARES, _EPSILON = 0.9, 0.98, 1e-6


class Lamb:
    def __init__(self, model: Any, weight_decay: float) -> None:
        self._weights, self._decay = dict(model.named_parameters()), weight_decay
        self.state = {
            f"{moment}/{name}": torch.zeros_like(weight)
            for name, weight in self._weights.items()
            for moment in ("mean", "square")
        }

    def step(self, rate: float, count: int) -> None:
        """`count` numbers the steps from 1. The gradients are used up."""
        with torch.no_grad():
            for name, weight in self._weights.items():
                if (gradient := weight.grad) is None:
                    continue
                mean = self.state[f"mean/{name}"].lerp_(gradient, 1 - _MOMENTUM)
                square = self.state[f"square/{name}"].lerp_(gradient.square_(), 1 - _SQUARES)
                correction = (1 - _SQUARES**count) ** 0.5
                update = torch.div(
                    mean, torch.sqrt(square, out=gradient).add_(_EPSILON * correction), out=gradient
                )
                scale = correction / (1 - _MOMENTUM**count)
                if weight.ndim > 1:  # Biases and layer norms take Adam's own step, without decay.
                    update.add_(weight, alpha=self._decay / scale)
                    sizes = weight.norm(), update.norm()
                    weight.addcmul_(
                        update,
                        torch.where(sizes[0] * sizes[1] > 0, sizes[0] / sizes[1], scale),
                        value=-rate,
                    )
                else:
                    weight.add_(update, alpha=-rate * scale)
                weight.grad = None
