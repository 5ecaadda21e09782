"""Groups windows of like length, so that little time goes to padding."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch


def tokens_at_once(device: Any) -> int:
    """A processor is fastest while a batch stays in its cache."""
    return 32768 if device.type == "cuda" else 2048


def by_length(lengths: Sequence[int], tokens: int) -> list[list[int]]:
    """Batches of indices, longest first, each of at most `tokens` with its padding."""
    order, batches, start = sorted(range(len(lengths)), key=lambda at: -lengths[at]), [], 0
    while start < len(order):
        batches.append(order[start : start + max(tokens // lengths[order[start]], 1)])
        start += len(batches[-1])
    return batches


def padded(windows: Sequence[Any], pad: int, device: Any) -> dict[str, Any]:
    """A model's input."""
    lengths = np.array([len(window) for window in windows])
    attended = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(attended.shape, pad, np.int64)
    ids[attended] = np.concatenate(windows)
    return {
        "input_ids": torch.from_numpy(ids).to(device),
        "attention_mask": torch.from_numpy(attended).to(device),
    }
