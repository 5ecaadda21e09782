"""The optimiser LAMB (You et al., 2020), which torch lacks.

It is Adam, with each matrix's step scaled to the size of that matrix.
"""

from typing import Any

import torch

# How much a step keeps of the running means of the gradient and of its square: Adam's two betas.
_MEAN_KEPT = 0.9
_SQUARE_KEPT = 0.98
_EPSILON = 1e-6


class Lamb:
    def __init__(self, model: Any, weight_decay: float) -> None:
        self._weights = dict(model.named_parameters())
        self._weight_decay = weight_decay
        self.state = {}
        """The two running means of each weight, by the names that they have in a checkpoint."""
        for name, weight in self._weights.items():
            self.state[f"mean/{name}"] = torch.zeros_like(weight)
            self.state[f"square/{name}"] = torch.zeros_like(weight)

    def step(self, rate: float, step_number: int) -> None:
        """Moves the weights, and uses up their gradients. Steps are numbered from 1."""
        # The running means begin at zero, so Adam divides them by these.
        mean_correction = 1 - _MEAN_KEPT**step_number
        root_correction = (1 - _SQUARE_KEPT**step_number) ** 0.5
        # They are applied as one number, which saves two passes over every tensor.
        correction = root_correction / mean_correction
        with torch.no_grad():
            for name, weight in self._weights.items():
                if weight.grad is None:
                    continue
                update = self._uncorrected_update(name, weight.grad, _EPSILON * root_correction)
                if weight.ndim > 1:
                    self._move_matrix(weight, update, rate, correction)
                else:
                    # Biases and layer norms take Adam's own step, without decay.
                    weight.add_(update, alpha=-rate * correction)
                weight.grad = None

    def _uncorrected_update(self, name: str, gradient: Any, epsilon: float) -> Any:
        """The mean gradient over the root of its mean square, written over the gradient itself."""
        mean = self.state[f"mean/{name}"]
        mean_square = self.state[f"square/{name}"]
        mean.lerp_(gradient, 1 - _MEAN_KEPT)
        mean_square.lerp_(gradient.square_(), 1 - _SQUARE_KEPT)
        root = torch.sqrt(mean_square, out=gradient).add_(epsilon)
        return torch.div(mean, root, out=gradient)

    def _move_matrix(self, weight: Any, update: Any, rate: float, correction: float) -> None:
        """Moves it by the share `rate` of its own norm, or by Adam's step if a norm is zero."""
        update.add_(weight, alpha=self._weight_decay / correction)
        weight_norm = weight.norm()
        update_norm = update.norm()
        trust = torch.where(weight_norm * update_norm > 0, weight_norm / update_norm, correction)
        weight.addcmul_(update, trust, value=-rate)
