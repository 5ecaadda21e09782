"""The one way in which analyzers run an encoder: for masked words, vectors and labels."""

import copy
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch

from girsa_analyzers.encoder import loading
from girsa_analyzers.encoder.batches import by_length, padded, tokens_at_once
from girsa_analyzers.encoder.vocabulary import Vocabulary
from girsa_analyzers.encoder.windows import Window, window_around_mask, windows_covering
from girsa_analyzers.networks.dense import Floats

_CLOSE_CALL = 0.06
"""In reduced precision, two first choices whose logits are this near may have changed places."""

_LEAST_WEIGHT = 1e-3
"""Is added to the weight of a window, so that a text without words has a mean too."""

_Output = Callable[[Any, dict[str, Any], Sequence[Window]], Any]
"""Computes a tensor from a model, its input, and the windows that the input was made of."""


def _logits_at_places(model: Any, inputs: dict[str, Any], windows: Sequence[Window]) -> Any:
    return loading.logits_at(model, inputs, [window.places for window in windows])


def _logits_of_windows(model: Any, inputs: dict[str, Any], windows: Sequence[Window]) -> Any:
    return model(**inputs).logits


def _mean_of_last_layer(model: Any, inputs: dict[str, Any], windows: Sequence[Window]) -> Any:
    last_layer = model.base_model(**inputs)[0].float()
    attended = inputs["attention_mask"].unsqueeze(-1)
    return (last_layer * attended).sum(dim=1) / attended.sum(dim=1)


def _is_out_of_memory(error: Exception) -> bool:
    if isinstance(error, MemoryError | torch.OutOfMemoryError):
        return True
    # On a processor, torch raises a plain RuntimeError.
    return "can't allocate memory" in str(error)


class Encoder:
    """A model of transformers with its vocabulary."""

    def __init__(self, model: Any, vocabulary: Vocabulary, reduced: bool = True) -> None:
        """`reduced` allows bfloat16, where the hardware gains from it."""
        self.model = model.eval()
        self.vocabulary = vocabulary
        self.device = model.device
        self.room = vocabulary.room_in(loading.window_of(model))
        """How many tokens of text a window can hold."""
        self.tokens_at_once = tokens_at_once(self.device)
        """The most tokens in a batch. It is lowered whenever memory runs out."""
        self._quick = model
        if reduced and loading.gains_from_bfloat16(self.device):
            self._quick = copy.deepcopy(model).to(torch.bfloat16)

    @classmethod
    def load(cls, folder: Path, task: Any = loading.MASKED_WORDS) -> Self:
        model = loading.load(folder, task).to(loading.best_device())
        return cls(model, Vocabulary.load(folder))

    @cached_property
    def _words_by_token(self) -> dict[int, str]:
        # A tokenizer may have tokens for which its model has no output.
        size = self.model.config.vocab_size
        return {token: word for token, word in self.vocabulary.whole_words.items() if token < size}

    @cached_property
    def words(self) -> list[str]:
        """The words that it can propose."""
        return list(self._words_by_token.values())

    def window(self, before: Sequence[str], after: Sequence[str]) -> Window:
        """For one masked word. `before` and `after` hold the ink of each word, nearest first."""
        return window_around_mask(self.vocabulary, self.room, before, after)

    def covering(self, words: Sequence[str], overlap: bool = False) -> Iterator[tuple[int, Window]]:
        """Windows over a whole text, each after the index of its first word."""
        return windows_covering(self.vocabulary, self.room, words, overlap)

    def probabilities(self, windows: Sequence[Window]) -> Iterator[tuple[int, Floats]]:
        """Each window's index, with the probability at its mask of each of `words`.

        They come in no fixed order. A close call in reduced precision is decided again in full.
        """
        word_tokens = torch.tensor(list(self._words_by_token), dtype=torch.long, device=self.device)

        def of_words(logits: Any) -> Any:
            return logits.softmax(-1)[:, word_tokens].cpu().numpy()

        close_calls = []
        for batch, logits in self._run(self._quick, windows, _logits_at_places):
            are_close = self._are_close_calls(logits, word_tokens)
            for index, row, is_close in zip(batch, of_words(logits), are_close, strict=True):
                if is_close:
                    close_calls.append(index)
                else:
                    yield index, row
        close_windows = [windows[index] for index in close_calls]
        for batch, logits in self._run(self.model, close_windows, _logits_at_places):
            for number, row in zip(batch, of_words(logits), strict=True):
                yield close_calls[number], row

    def _are_close_calls(self, logits: Any, word_tokens: Any) -> list[bool]:
        if self._quick is self.model or len(word_tokens) < 2:
            return [False] * len(logits)
        best, second = logits[:, word_tokens].topk(2).values.unbind(dim=1)
        return list((best - second <= _CLOSE_CALL).tolist())

    def embed(self, texts: Sequence[Sequence[str]]) -> Floats:
        """The mean of the last layer over each text's tokens."""
        return self._mean_of_windows(texts, _mean_of_last_layer, self.model.config.hidden_size)

    def label_texts(self, texts: Sequence[Sequence[str]]) -> Floats:
        """A fine-tuned head's logits for each text."""
        return self._mean_of_windows(texts, _logits_of_windows, self.model.config.num_labels)

    def _mean_of_windows(
        self, texts: Sequence[Sequence[str]], output: _Output, width: int
    ) -> Floats:
        """For each text, the mean output of its windows, weighted by their numbers of words."""
        windows = []
        text_numbers = []
        for number, text in enumerate(texts):
            for _, window in self.covering(text):
                windows.append(window)
                text_numbers.append(number)
        text_of_window = np.array(text_numbers, int)
        weights = np.array([len(window.places) + _LEAST_WEIGHT for window in windows], np.float32)
        weights /= np.bincount(text_of_window, weights)[text_of_window]
        means = np.zeros((len(texts), width), np.float32)
        for batch, outputs in self._run(self._quick, windows, output):
            weighted = outputs.cpu().numpy() * weights[batch, np.newaxis]
            np.add.at(means, text_of_window[batch], weighted)
        return means

    def label_words(self, texts: Sequence[Sequence[str]]) -> list[Floats]:
        """A fine-tuned head's logits for each word of each text.

        Windows overlap, and each counts most at its middle, where a word has context on both sides.
        """
        # Words are numbered through all the texts.
        text_starts = np.cumsum([0, *map(len, texts)])
        word_count = text_starts[-1]
        windows = []
        window_starts = []
        for text_start, text in zip(text_starts[:-1], texts, strict=True):
            if not text:
                continue
            for first_word, window in self.covering(text, overlap=True):
                windows.append(window)
                window_starts.append(text_start + first_word)

        sums = np.zeros((word_count, self.model.config.num_labels), np.float32)
        total_weights = np.zeros((word_count, 1))
        for batch, batch_logits in self._run(self._quick, windows, _logits_at_places):
            sizes = [len(windows[index].places) for index in batch]
            for index, logits in zip(batch, batch_logits.cpu().split(sizes), strict=True):
                words = slice(window_starts[index], window_starts[index] + len(logits))
                # A triangle, without the zeros at its two ends.
                weights = np.bartlett(len(logits) + 2)[1:-1, np.newaxis]
                sums[words] += logits.numpy() * weights
                total_weights[words] += weights
        means = (sums / total_weights).astype(np.float32)
        return np.split(means, text_starts[1:-1])

    def _run(
        self, model: Any, windows: Sequence[Window], output: _Output
    ) -> Iterator[tuple[list[int], Any]]:
        """Runs the windows in batches, and yields the indices of each batch with its output.

        When memory runs out, that batch and all later ones of its size are halved.
        """
        lengths = [len(window.tokens) for window in windows]
        stack = by_length(lengths, self.tokens_at_once)[::-1]
        while stack:
            batch = stack.pop()
            padded_size = len(batch) * lengths[batch[0]]
            if len(batch) > 1 and padded_size > self.tokens_at_once:
                middle = len(batch) // 2
                stack.append(batch[middle:])
                stack.append(batch[:middle])
                continue
            try:
                outputs = self._run_batch(model, [windows[index] for index in batch], output)
            except (RuntimeError, MemoryError) as error:
                if len(batch) == 1 or not _is_out_of_memory(error):
                    raise
                self.tokens_at_once = padded_size // 2
                stack.append(batch)
            else:
                yield batch, outputs

    def _run_batch(self, model: Any, windows: Sequence[Window], output: _Output) -> Any:
        with torch.inference_mode():
            inputs = padded([window.tokens for window in windows], self.vocabulary.pad, self.device)
            return output(model, inputs, windows).float()
