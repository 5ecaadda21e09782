"""Groups windows of like length into batches, so that little time goes to padding."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

_TOKENS_ON_A_GPU = 32768
_TOKENS_ON_A_PROCESSOR = 2048
"""A processor is fastest while a batch stays in its cache."""


def tokens_at_once(device: Any) -> int:
    """How many tokens a batch should have on this device."""
    return _TOKENS_ON_A_GPU if device.type == "cuda" else _TOKENS_ON_A_PROCESSOR


def by_length(lengths: Sequence[int], most_tokens: int) -> list[list[int]]:
    """Batches of indices into `lengths`, longest first.

    With its padding, a batch has at most `most_tokens`, unless one window alone has more.
    """
    longest_first = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    batches = []
    start = 0
    while start < len(longest_first):
        padded_length = lengths[longest_first[start]]
        size = max(most_tokens // padded_length, 1)
        batches.append(longest_first[start : start + size])
        start += size
    return batches


def padded(rows: Sequence[Any], pad: int, device: Any) -> dict[str, Any]:
    """A model's input for these rows of tokens, with the shorter ones filled out by `pad`."""
    lengths = np.array([len(row) for row in rows])
    attended = np.arange(lengths.max()) < lengths[:, np.newaxis]
    ids = np.full(attended.shape, pad, np.int64)
    ids[attended] = np.concatenate(rows)
    return {
        "input_ids": torch.from_numpy(ids).to(device),
        "attention_mask": torch.from_numpy(attended).to(device),
    }
