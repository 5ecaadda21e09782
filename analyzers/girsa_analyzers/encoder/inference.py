"""The one path by which analyzers run an encoder: for masked words, vectors, and labels of texts or words."""

import copy
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import torch

from girsa_analyzers.encoder import loading
from girsa_analyzers.encoder.batches import by_length, padded, tokens_at_once
from girsa_analyzers.encoder.vocabulary import LARGE_GAP, REACH, Vocabulary, with_gap_tokens
from girsa_analyzers.networks.dense import Floats

_CLOSE_CALL = 0.06
"""In reduced precision, two first choices whose logits are this near may have changed places."""


class Window(NamedTuple):
    tokens: list[int]
    places: Sequence[int] = ()
    """The tokens about which it asks."""


def _is_out_of_memory(error: Exception) -> bool:
    return isinstance(
        error, MemoryError | torch.OutOfMemoryError
    ) or "can't allocate memory" in str(error)


def _asked(model: Any, inputs: dict[str, Any], windows: Sequence[Window]) -> Any:
    return loading.logits_at(model, inputs, [window.places for window in windows])


class Encoder:
    def __init__(self, model: Any, vocabulary: Vocabulary, reduced: bool = True) -> None:
        """`reduced` allows bfloat16, where the hardware gains from it."""
        self.model, self.vocabulary, self.device = model.eval(), vocabulary, model.device
        self.room = loading.window_of(model) - len(vocabulary.first + vocabulary.last)
        self.tokens_at_once = tokens_at_once(self.device)
        self._quick = model
        if reduced and loading.gains_from_bfloat16(self.device):
            self._quick = copy.deepcopy(model).to(torch.bfloat16)

    @classmethod
    def load(cls, folder: Path, task: Any = loading.MASKED_WORDS) -> Self:
        return cls(loading.load(folder, task).to(loading.best_device()), Vocabulary.load(folder))

    def _run(
        self,
        windows: Sequence[Window],
        answer: Callable[[Any, dict[str, Any], list[Window]], Any],
        model: Any,
    ) -> Iterator[tuple[list[int], Any]]:
        """The indices of each batch, with its answer. Batches are halved after running out of memory."""
        waiting = by_length([len(window.tokens) for window in windows], self.tokens_at_once)[::-1]
        while waiting:
            batch = waiting.pop()
            own = [windows[at] for at in batch]
            if len(batch) > 1 and len(batch) * len(own[0].tokens) > self.tokens_at_once:
                waiting += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
                continue
            try:
                with torch.inference_mode():
                    inputs = padded(
                        [window.tokens for window in own], self.vocabulary.pad, self.device
                    )
                    found = answer(model, inputs, own).float()
            except (RuntimeError, MemoryError) as error:
                if len(batch) == 1 or not _is_out_of_memory(error):
                    raise
                self.tokens_at_once = len(batch) * len(own[0].tokens) // 2
                waiting.append(batch)
            else:
                yield batch, found

    @cached_property
    def _words(self) -> dict[int, str]:
        return {
            id: word
            for id, word in self.vocabulary.whole_words.items()
            if id < self.model.config.vocab_size
        }

    @cached_property
    def words(self) -> list[str]:
        """The words that it can propose."""
        return list(self._words.values())

    def _side(self, inks: Sequence[str], outward: int) -> list[int]:
        """Tokens from the masked word outward. A model without [GAP] sees no further than a gap."""
        words = list(with_gap_tokens(inks[:REACH]))
        if LARGE_GAP in words and not self.vocabulary.knows_gaps:
            del words[words.index(LARGE_GAP) :]
        return self.vocabulary.tokens(words[::outward])[::outward]

    def window(self, before: Sequence[str], after: Sequence[str]) -> Window:
        """For one masked word. `before` and `after` hold the ink of each word, nearest first."""
        left, right, room = self._side(before, -1), self._side(after, 1), self.room - 1
        left = left[: max(room // 2, room - len(right))]
        opening = [*self.vocabulary.first, *left[::-1]]
        closing = [*right[: room - len(left)], *self.vocabulary.last]
        return Window([*opening, self.vocabulary.mask, *closing], [len(opening)])

    def probabilities(self, windows: Sequence[Window]) -> Iterator[tuple[int, Floats]]:
        """Each window's index, in no fixed order, with the probability at its mask of each of `words`."""
        ids, close = (
            torch.tensor(list(self._words), dtype=torch.long, device=self.device),
            list[int](),
        )
        for batch, logits in self._run(windows, _asked, self._quick):
            near = [False] * len(batch)
            if self._quick is not self.model and len(ids) > 1:
                near = (logits[:, ids].topk(2).values.diff()[:, 0] >= -_CLOSE_CALL).tolist()
            for at, chances, again in zip(
                batch, logits.softmax(-1)[:, ids].cpu().numpy(), near, strict=True
            ):
                if again:
                    close.append(at)
                else:
                    yield at, chances
        for batch, logits in self._run([windows[at] for at in close], _asked, self.model):
            yield from zip(
                [close[at] for at in batch], logits.softmax(-1)[:, ids].cpu().numpy(), strict=True
            )

    def covering(self, words: Sequence[str], overlap: bool = False) -> Iterator[tuple[int, Window]]:
        """Windows over a text, each with the index of its first word. Their places are the words' first tokens."""
        pieces = [
            self.vocabulary.pieces(word)[: self.room] or [self.vocabulary.mask] for word in words
        ]
        ends, start = np.cumsum([0, *map(len, pieces)]), 0
        while True:
            end = int(ends.searchsorted(ends[start] + self.room, "right")) - 1
            tokens = [
                *self.vocabulary.first,
                *(token for own in pieces[start:end] for token in own),
            ]
            places = ends[start:end] - ends[start] + len(self.vocabulary.first)
            yield start, Window([*tokens, *self.vocabulary.last], places.tolist())
            if end == len(words):
                return
            start = (start + end + 1) // 2 if overlap else end

    def _averaged(
        self, texts: Sequence[Sequence[str]], answer: Callable[..., Any], size: int
    ) -> Floats:
        """For each text, the mean answer of its windows, by their lengths."""
        owned = [(at, window) for at, text in enumerate(texts) for _, window in self.covering(text)]
        owners = np.array([at for at, _ in owned], int)
        weights = np.array([len(window.places) + 1e-3 for _, window in owned], np.float32)
        weights /= np.bincount(owners, weights)[owners]
        means = np.zeros((len(texts), size), np.float32)
        for batch, found in self._run([window for _, window in owned], answer, self._quick):
            np.add.at(means, owners[batch], found.cpu().numpy() * weights[batch, None])
        return means

    def embed(self, texts: Sequence[Sequence[str]]) -> Floats:
        """The mean of the last layer over each text's tokens."""

        def mean(model: Any, inputs: dict[str, Any], _: object) -> Any:
            attended = inputs["attention_mask"][..., None]
            return (model.base_model(**inputs)[0].float() * attended).sum(1) / attended.sum(1)

        return self._averaged(texts, mean, self.model.config.hidden_size)

    def label_texts(self, texts: Sequence[Sequence[str]]) -> Floats:
        """A fine-tuned head's logits for each text."""
        return self._averaged(
            texts, lambda model, inputs, _: model(**inputs).logits, self.model.config.num_labels
        )

    def label_words(self, texts: Sequence[Sequence[str]]) -> list[Floats]:
        """A fine-tuned head's logits for each word of each text. Windows overlap, and count most at their middle."""
        starts = np.cumsum([0, *map(len, texts)])
        spans = [
            (starts[at] + first, window)
            for at, text in enumerate(texts)
            for first, window in (self.covering(text, overlap=True) if text else ())
        ]
        sums, weights = (
            np.zeros((starts[-1], self.model.config.num_labels), np.float32),
            np.zeros((starts[-1], 1)),
        )
        for batch, found in self._run([window for _, window in spans], _asked, self._quick):
            for at, logits in zip(
                batch, found.cpu().split([len(spans[at][1].places) for at in batch]), strict=True
            ):
                own, weight = (
                    slice(spans[at][0], spans[at][0] + len(logits)),
                    np.bartlett(len(logits) + 2)[1:-1, None],
                )
                sums[own] += logits.numpy() * weight
                weights[own] += weight
        return np.split((sums / weights).astype(np.float32), starts[1:-1])
