"""Turns ink into an encoder's tokens, in the same way for training and for inference."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, Self

from tokenizers import Tokenizer
lazy import transformers
lazy from transformers import TokenizersBackend

from girsa import GirsaError
from girsa.text.word import GAP, is_damaged

LARGE_GAP = "[GAP]"
"""Stands for a gap of unknown length, or for a long run of damaged words."""
ONE_GAP = "[ONEGAP]"
"""Stands for one damaged word."""
REACH = 40
"""How many words on each side of a mask are read."""

_ROLES = ("pad_token", "unk_token", "cls_token", "sep_token", "mask_token")
_SPACE_AND_WORD = re.compile(r' (?P<word>[א-ת]+"?[א-ת]+)')
_MOST_SINGLE_GAPS = 4
_CACHED_WORDS = 2**17


def with_gap_tokens(inks: Iterable[str]) -> Iterator[str]:
    """The words of a text, with `ONE_GAP` and `LARGE_GAP` in place of the damaged ones."""
    for damaged, group in groupby(inks, is_damaged):
        if not damaged:
            yield from group
            continue
        run = list(group)
        if len(run) > _MOST_SINGLE_GAPS or any(GAP in ink for ink in run):
            yield LARGE_GAP
        else:
            yield from [ONE_GAP] * len(run)


class Vocabulary:
    """A tokenizer, and the ids of its special tokens."""

    def __init__(self, tokenizer: Tokenizer, roles: dict[str, str]) -> None:
        """`roles` names the special tokens as transformers does, as in {"mask_token": "[MASK]"}."""
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self.roles = roles
        ids: dict[str, Any] = {role: tokenizer.token_to_id(token) for role, token in roles.items()}
        self.mask: int = ids["mask_token"]
        self.pad: int = ids.get("pad_token") or 0
        self.unknown: int | None = ids.get("unk_token")
        self.opening: list[int] = [ids["cls_token"]] if "cls_token" in ids else []
        """The tokens with which every window begins."""
        self.closing: list[int] = [ids["sep_token"]] if "sep_token" in ids else []
        """The tokens with which every window ends."""
        self.pieces = lru_cache(maxsize=_CACHED_WORDS)(self._pieces)
        """Gives the tokens of one word."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            wrapper = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        except Exception as error:
            message = f"{folder} has no tokenizer that loads: {error}"
            raise GirsaError(message.splitlines()[0]) from None
        if wrapper.mask_token is None:
            raise GirsaError(
                f"{folder} is not a masked language model: its tokenizer has no mask token"
            )
        # AutoTokenizer may rebuild the pre-tokenizer, and then splits הקב"ה at the quote.
        saved = folder / "tokenizer.json"
        tokenizer = Tokenizer.from_file(str(saved)) if saved.exists() else wrapper.backend_tokenizer
        roles = {role: str(getattr(wrapper, role)) for role in _ROLES if getattr(wrapper, role)}
        return cls(tokenizer, roles)

    def save(self, folder: Path, **settings: Any) -> None:
        """Saves it under transformers' generic class, which AutoTokenizer loads as it is."""
        wrapper = TokenizersBackend(tokenizer_object=self.tokenizer, **self.roles, **settings)
        wrapper.save_pretrained(folder)

    def __len__(self) -> int:
        return int(self.tokenizer.get_vocab_size())

    @property
    def knows_gaps(self) -> bool:
        return self.tokenizer.token_to_id(LARGE_GAP) is not None

    def room_in(self, window_size: int) -> int:
        """How many tokens of text fit between the opening and closing ones of such a window."""
        return window_size - len(self.opening) - len(self.closing)

    def _pieces(self, word: str) -> list[int]:
        if word in (LARGE_GAP, ONE_GAP):
            token = self.tokenizer.token_to_id(word)
            return [self.mask if token is None else token]
        # Some tokenizers know the beginning of a word only by the space before it.
        return list(self.tokenizer.encode(f" {word}", add_special_tokens=False).ids)

    def tokens(self, words: Sequence[str]) -> list[int]:
        return [token for word in words for token in self.pieces(word)]

    @cached_property
    def whole_words(self) -> dict[int, str]:
        """The Hebrew words that are single tokens, by token. Truncated words are left out."""
        # In any kind of tokenizer, a token that begins a word decodes with a space after another.
        mask_text = self.tokenizer.decode([self.mask], skip_special_tokens=False)
        after_a_mask = [[self.mask, token] for token in range(len(self))]
        texts = self.tokenizer.decode_batch(after_a_mask, skip_special_tokens=False)
        words = {}
        for token, text in enumerate(texts):
            match = _SPACE_AND_WORD.fullmatch(text, pos=len(mask_text))
            if match:
                words[token] = match["word"]
        return words
