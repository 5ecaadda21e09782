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
        self._places = torch.zeros(0)
        self._model.base_model.register_forward_hook(self._keep_masked_places)
        self.words, ids = self._whole_words(model.config.vocab_size)
        """The Hebrew words that are single tokens."""
        self._word_ids = torch.tensor(ids, dtype=torch.long, device=self.device)

    def _keep_masked_places(self, module: Any, inputs: Any, output: Any) -> Any:
        """The vocabulary head is the largest layer, and is wanted at one place of each window."""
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

    def probabilities(self, windows: Sequence[Window]) -> Iterator[tuple[int, NDArray[np.float32]]]:
        """Each window's index, in no fixed order, with the probability there of each of `words`."""
        order = sorted(range(len(windows)), key=lambda at: -len(windows[at][0]))
        while order:
            size = max(_TOKENS_A_BATCH // len(windows[order[0]][0]), 1)
            batch, order = order[:size], order[size:]
            yield from zip(batch, self._predict([windows[at] for at in batch]), strict=True)

    def _predict(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        lengths = torch.tensor([len(tokens) for tokens, _ in windows])
        width = int(lengths.max())
        ids = torch.tensor([tokens + [self._pad] * (width - len(tokens)) for tokens, _ in windows])
        attended = torch.arange(width) < lengths[:, None]
        self._places = torch.tensor([place for _, place in windows], device=self.device)
        with torch.inference_mode():
            logits = self._model(input_ids=ids.to(self.device), attention_mask=attended.to(self.device)).logits
            chances: NDArray[np.float32] = logits[:, 0].float().softmax(-1)[:, self._word_ids].cpu().numpy()
        return chances
