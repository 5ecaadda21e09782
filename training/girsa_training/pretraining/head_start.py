"""First weights that spare a short run what BERT is slowest to learn: which words are alike, and to look next door."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from girsa.corpus.index.tokens import Integers

_SCALE, _SHARPNESS = 0.05, 1.0


def _word_vectors(tokens: Integers, size: int, width: int, seed: int) -> NDArray[np.float32]:
    """The leading components of positive mutual information with the tokens on each side."""
    blocks = []
    for distance in (1, 2):
        ones = np.ones(len(tokens) - distance, np.float32)
        pairs = sparse.csr_array((ones, (tokens[:-distance], tokens[distance:])), (size, size))
        for counts in (pairs.tocoo(), pairs.T.tocoo()):
            rows, columns = counts.sum(1), counts.sum(0) ** 0.75
            information = np.log(
                counts.data * columns.sum() / rows[counts.row] / columns[counts.col]
            )
            blocks.append(
                sparse.csr_array((information.clip(0) / distance, counts.coords), (size, size))
            )
    left, values, _ = randomized_svd(sparse.hstack(blocks), width, n_iter=3, random_state=seed)
    vectors = np.zeros((size, width), np.float32)
    vectors[:, : len(values)] = left * values**0.5
    vectors -= vectors.mean(0)
    vectors *= width**0.5 / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    return vectors


def give_head_start(model: Any, tokens: Integers, whole: NDArray[np.bool_], seed: int) -> None:
    """The first dimensions hold waves of position, and each head's query turns them by an offset of its own."""
    config, embeddings = model.config, model.bert.embeddings
    width = config.hidden_size // config.num_attention_heads
    waves = min(width, config.hidden_size // 4) // 2
    speeds = torch.pi * (torch.arange(waves) + 0.5) ** 1.5 / waves**1.5

    def turned(offset: int) -> Any:
        cosine, sine = torch.diag((speeds * offset).cos()), torch.diag((speeds * offset).sin())
        return torch.cat([torch.cat([cosine, -sine], 1), torch.cat([sine, cosine], 1)])

    with torch.no_grad():
        words = embeddings.word_embeddings.weight
        words[:, 2 * waves :] += _SCALE * torch.from_numpy(
            _word_vectors(tokens, config.vocab_size, config.hidden_size - 2 * waves, seed)
        )
        words[:, : 2 * waves] = 0
        angles = torch.arange(config.max_position_embeddings)[:, None] * speeds
        embeddings.position_embeddings.weight[:, : 2 * waves] = (
            2 * _SCALE * torch.cat([angles.cos(), angles.sin()], 1)
        )
        for layer in model.bert.encoder.layer:
            attention = layer.attention.self
            for head in range(config.num_attention_heads * 3 // 4):
                own = slice(head * width, head * width + 2 * waves), slice(2 * waves)
                attention.query.weight[own] += _SHARPNESS * turned((head // 2 + 1) * (-1) ** head)
                attention.key.weight[own] += _SHARPNESS * turned(0)
        counts = np.bincount(tokens[whole], minlength=config.vocab_size) + 0.01
        model.get_output_embeddings().bias[:] = torch.from_numpy(np.log(counts / counts.sum()))
