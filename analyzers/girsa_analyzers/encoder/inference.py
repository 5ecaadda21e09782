"""Asks a masked language model which whole word stands at a place."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from tokenizers import Tokenizer

from girsa import GirsaError
from girsa.text.word import GAP, is_damaged

_WHOLE_WORD = re.compile(r""" ([א-ת]+"?[א-ת]+)""")
_LONGEST_WINDOW = 256
_TOKENS_A_BATCH = 4096

Window = tuple[list[int], int]
"""Token ids, and the index of the masked one."""


class Encoder:
    def __init__(self, folder: Path) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            wrapper = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            model, report = transformers.AutoModelForMaskedLM.from_pretrained(
                folder, trust_remote_code=False, output_loading_info=True
            )
        except Exception as error:
            raise GirsaError(f"{folder} does not load as a masked language model: {error}".splitlines()[0]) from None
        if report["missing_keys"] or wrapper.mask_token is None:
            raise GirsaError(f"{folder} is not a masked language model: it lacks a trained head or a mask token")
        # AutoTokenizer may rebuild the pre-tokenizer, and then splits הקב"ה at the quote.
        saved = folder / "tokenizer.json"
        self._tokenizer = Tokenizer.from_file(str(saved)) if saved.exists() else wrapper.backend_tokenizer
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._mask, self._pad = wrapper.mask_token_id, wrapper.pad_token_id or 0
        self._first = [token for token in [wrapper.cls_token_id] if token is not None]
        self._last = [token for token in [wrapper.sep_token_id] if token is not None]
        self._gap = self._tokenizer.token_to_id("[GAP]")
        self._one_gap = self._tokenizer.token_to_id("[ONEGAP]") or self._mask
        self._reach = (min(getattr(model.config, "max_position_embeddings", 512) - 2, _LONGEST_WINDOW) - 3) // 2
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._model = model.to(self.device).eval()
        self._places: Any = None
        self._model.base_model.register_forward_hook(self._keep_masked_places)
        self.words, ids = self._whole_words(model.config.vocab_size)
        """The Hebrew words that are single tokens."""
        self._word_ids = torch.tensor(ids, dtype=torch.long, device=self.device)

    def _keep_masked_places(self, module: Any, inputs: Any, output: Any) -> Any:
        """The vocabulary head is the largest layer, and is wanted at one place of each window."""
        if self._places is not None:
            output["last_hidden_state"] = output[0][torch.arange(len(self._places)), self._places].unsqueeze(1)
        return output

    def _whole_words(self, size: int) -> tuple[list[str], list[int]]:
        # Whatever the kind of tokenizer, a token begins a word if it decodes with a space after another.
        ids = range(min(size, self._tokenizer.get_vocab_size()))
        lead = len(self._tokenizer.decode([self._mask], skip_special_tokens=False))
        texts = self._tokenizer.decode_batch([[self._mask, id] for id in ids], skip_special_tokens=False)
        found = {id: match[1] for id in ids if (match := _WHOLE_WORD.fullmatch(texts[id], lead))}
        return list(found.values()), list(found)

    def _side(self, inks: Sequence[str], outward: int) -> list[int]:
        """Tokens from the masked word outward. A model without [GAP] sees no further than a gap."""
        tokens: list[int] = []
        for ink in inks:
            if not is_damaged(ink):
                tokens += self._tokenizer.encode(f" {ink}", add_special_tokens=False).ids[::outward]
            elif GAP not in ink:
                tokens.append(self._one_gap)
            elif self._gap is None:
                break
            elif tokens[-1:] != [self._gap]:
                tokens.append(self._gap)
        return tokens[: self._reach]

    def window(self, before: Sequence[str], after: Sequence[str]) -> Window:
        """`before` and `after` hold the ink of each word, nearest first."""
        left = [*self._first, *self._side(before, -1)[::-1]]
        return [*left, self._mask, *self._side(after, 1), *self._last], len(left)

    def _batches(self, windows: Sequence[Window]) -> Iterator[tuple[list[int], dict[str, Any]]]:
        """Windows of like length together: their indices, and the model's input."""
        order = sorted(range(len(windows)), key=lambda at: -len(windows[at][0]))
        while order:
            width = len(windows[order[0]][0])
            size = max(_TOKENS_A_BATCH // width, 1)
            batch, order = order[:size], order[size:]
            ids = torch.tensor([windows[at][0] + [self._pad] * (width - len(windows[at][0])) for at in batch])
            attended = torch.arange(width) < torch.tensor([len(windows[at][0]) for at in batch])[:, None]
            yield batch, {"input_ids": ids.to(self.device), "attention_mask": attended.to(self.device)}

    def probabilities(self, windows: Sequence[Window]) -> Iterator[tuple[int, NDArray[np.float32]]]:
        """Each window's index, in no fixed order, with the probability there of each of `words`."""
        for batch, inputs in self._batches(windows):
            self._places = torch.tensor([windows[at][1] for at in batch], device=self.device)
            with torch.inference_mode():
                chances = self._model(**inputs).logits[:, 0].float().softmax(-1)[:, self._word_ids].cpu().numpy()
            yield from zip(batch, chances, strict=True)

    def embed(self, texts: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        """The mean of the last layer over each text's tokens, as far as one window holds them."""
        encoded = self._tokenizer.encode_batch([" ".join(text) for text in texts], add_special_tokens=False)
        windows = [([*self._first, *each.ids[: 2 * self._reach], *self._last], 0) for each in encoded]
        vectors, self._places = np.zeros((len(texts), self._model.config.hidden_size), np.float32), None
        for batch, inputs in self._batches(windows):
            with torch.inference_mode():
                states, attended = self._model.base_model(**inputs)[0], inputs["attention_mask"][..., None]
                vectors[batch] = ((states * attended).sum(1) / attended.sum(1)).float().cpu().numpy()
        return vectors
