"""First weights that spare a short run what BERT is slowest to learn.

A new model is told which words are alike, how common each is, and to look at its neighbours. For
that, the first dimensions of its embeddings hold the cosines and then the sines of some waves of
position, and the remaining dimensions hold word vectors.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from girsa.corpus.index.tokens import Integers

_WORD_SCALE = 0.05
_POSITION_SCALE = 0.1
_NEIGHBOUR_DISTANCES = (1, 2)
_CONTEXT_SMOOTHING = 0.75
"""The power to which a neighbour's count is raised, so that rare neighbours count for less."""
_LEAST_LENGTH = 1e-6
_COUNT_OF_UNSEEN_WORD = 0.01


def give_head_start(model: Any, tokens: Integers, whole: NDArray[np.bool_], seed: int) -> None:
    """Changes a new BERT's weights. `whole` says which of the corpus's `tokens` are whole words."""
    config = model.config
    head_width = config.hidden_size // config.num_attention_heads
    # The waves must fit in one attention head, and take at most a quarter of an embedding.
    wave_count = min(head_width, config.hidden_size // 4) // 2
    # In radians for each position, with more slow waves than quick ones.
    frequencies = torch.pi * (torch.arange(wave_count) + 0.5) ** 1.5 / wave_count**1.5
    with torch.no_grad():
        _embed_words(model, tokens, seed, first_dimension=2 * wave_count)
        _embed_positions(model, frequencies)
        _attend_to_neighbours(model, frequencies, head_width)
        _favour_common_words(model, tokens[whole])


def _embed_words(model: Any, tokens: Integers, seed: int, first_dimension: int) -> None:
    width = model.config.hidden_size - first_dimension
    vectors = _word_vectors(tokens, model.config.vocab_size, width, seed)
    embeddings = model.bert.embeddings.word_embeddings.weight
    embeddings[:, :first_dimension] = 0
    embeddings[:, first_dimension:] += _WORD_SCALE * torch.from_numpy(vectors)


def _word_vectors(
    tokens: Integers, vocabulary_size: int, width: int, seed: int
) -> NDArray[np.float32]:
    """The leading components of each token's association with its neighbours on either side."""
    shape = (vocabulary_size, vocabulary_size)
    blocks = []
    for distance in _NEIGHBOUR_DISTANCES:
        earlier = tokens[:-distance]
        later = tokens[distance:]
        pair_counts = sparse.csr_array((np.ones(len(later), np.float32), (earlier, later)), shape)
        for counts in (pair_counts.tocoo(), pair_counts.T.tocoo()):
            association = _positive_mutual_information(counts) / distance
            blocks.append(sparse.csr_array((association, counts.coords), shape))
    components, singular_values, _ = randomized_svd(
        sparse.hstack(blocks), width, n_iter=3, random_state=seed
    )
    # A tiny vocabulary has fewer components than `width`.
    vectors = np.zeros((vocabulary_size, width), np.float32)
    vectors[:, : len(singular_values)] = components * singular_values**0.5
    vectors -= vectors.mean(axis=0)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors *= width**0.5 / np.maximum(lengths, _LEAST_LENGTH)
    return vectors


def _positive_mutual_information(counts: Any) -> Any:
    """A value for each entry of a sparse matrix that counts tokens by their neighbours."""
    token_totals = counts.sum(axis=1)
    neighbour_totals = counts.sum(axis=0) ** _CONTEXT_SMOOTHING
    scaled_counts = counts.data * neighbour_totals.sum()
    ratios = scaled_counts / token_totals[counts.row] / neighbour_totals[counts.col]
    return np.log(ratios).clip(0)


def _embed_positions(model: Any, frequencies: Any) -> None:
    positions = torch.arange(model.config.max_position_embeddings)
    angles = positions.unsqueeze(1) * frequencies
    waves = torch.cat([angles.cos(), angles.sin()], dim=1)
    embeddings = model.bert.embeddings.position_embeddings.weight
    embeddings[:, : 2 * len(frequencies)] = _POSITION_SCALE * waves


def _attend_to_neighbours(model: Any, frequencies: Any, head_width: int) -> None:
    """Makes three heads in four look at the token that is 1, -1, 2, -2 and so on places away.

    A head's key is the waves of its position. Its query is those waves shifted by the head's
    offset, and so is most like the key that lies at that offset.
    """
    wave_width = 2 * len(frequencies)
    for layer in model.bert.encoder.layer:
        attention = layer.attention.self
        for head in range(model.config.num_attention_heads * 3 // 4):
            distance = head // 2 + 1
            offset = distance if head % 2 == 0 else -distance
            rows = slice(head * head_width, head * head_width + wave_width)
            attention.query.weight[rows, :wave_width] += _shift(frequencies, offset)
            attention.key.weight[rows, :wave_width] += _shift(frequencies, offset=0)


def _shift(frequencies: Any, offset: int) -> Any:
    """The rotation that turns the waves of a position into those of one `offset` further on."""
    cosines = torch.diag((frequencies * offset).cos())
    sines = torch.diag((frequencies * offset).sin())
    upper_half = torch.cat([cosines, -sines], dim=1)
    lower_half = torch.cat([sines, cosines], dim=1)
    return torch.cat([upper_half, lower_half])


def _favour_common_words(model: Any, words: Integers) -> None:
    counts = np.bincount(words, minlength=model.config.vocab_size) + _COUNT_OF_UNSEEN_WORD
    model.get_output_embeddings().bias[:] = torch.from_numpy(np.log(counts / counts.sum()))
