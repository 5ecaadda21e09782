"""Turns ink into an encoder's tokens, in the same way for training and for inference."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, Self

from tokenizers import Tokenizer

from girsa import GirsaError
from girsa.text.word import GAP, is_damaged

LARGE_GAP, ONE_GAP = "[GAP]", "[ONEGAP]"
REACH = 40
"""How many words on each side of a mask are read."""
ROLES = ("pad_token", "unk_token", "cls_token", "sep_token", "mask_token")

_WHOLE_WORD = re.compile(r""" ([א-ת]+"?[א-ת]+)""")
_MOST_SINGLE_GAPS = 4


def with_gap_tokens(inks: Iterable[str]) -> Iterator[str]:
    """A damaged word becomes [ONEGAP]; a long run of them, or one of unknown length, becomes [GAP]."""
    for damaged, group in groupby(inks, is_damaged):
        if not damaged:
            yield from group
        elif len(run := list(group)) > _MOST_SINGLE_GAPS or GAP in "".join(run):
            yield LARGE_GAP
        else:
            yield from [ONE_GAP] * len(run)


class Vocabulary:
    def __init__(self, tokenizer: Tokenizer, roles: dict[str, str]) -> None:
        """`roles` names the special tokens, as transformers does."""
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer, self.roles = tokenizer, roles
        ids: dict[str, Any] = {role: tokenizer.token_to_id(token) for role, token in roles.items()}
        self.mask: int = ids["mask_token"]
        self.pad: int = ids.get("pad_token") or 0
        self.unknown: int | None = ids.get("unk_token")
        self.first, self.last = (
            [ids[role]] if role in ids else [] for role in ("cls_token", "sep_token")
        )
        self.pieces = lru_cache(maxsize=1 << 17)(self._pieces)

    @classmethod
    def load(cls, folder: Path) -> Self:
        import transformers

        try:
            wrapper = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        except Exception as error:
            raise GirsaError(
                f"{folder} has no tokenizer that loads: {error}".splitlines()[0]
            ) from None
        if wrapper.mask_token is None:
            raise GirsaError(
                f"{folder} is not a masked language model: its tokenizer has no mask token"
            )
        # AutoTokenizer may rebuild the pre-tokenizer, and then splits הקב"ה at the quote.
        saved = folder / "tokenizer.json"
        tokenizer = Tokenizer.from_file(str(saved)) if saved.exists() else wrapper.backend_tokenizer
        return cls(
            tokenizer, {role: str(token) for role in ROLES if (token := getattr(wrapper, role))}
        )

    def save(self, folder: Path, **settings: Any) -> None:
        """Under the generic class, which AutoTokenizer loads as it is."""
        from transformers import TokenizersBackend

        TokenizersBackend(
            tokenizer_object=self.tokenizer, **self.roles, **settings
        ).save_pretrained(folder)

    def __len__(self) -> int:
        return int(self.tokenizer.get_vocab_size())

    @property
    def knows_gaps(self) -> bool:
        return self.tokenizer.token_to_id(LARGE_GAP) is not None

    def _pieces(self, word: str) -> list[int]:
        if word in (LARGE_GAP, ONE_GAP):
            return [self.mask if (id := self.tokenizer.token_to_id(word)) is None else id]
        return list(self.tokenizer.encode(f" {word}", add_special_tokens=False).ids)

    def tokens(self, words: Sequence[str]) -> list[int]:
        return [token for word in words for token in self.pieces(word)]

    @cached_property
    def whole_words(self) -> dict[int, str]:
        """The Hebrew words that are single tokens, truncated ones apart."""
        # Whatever the kind of tokenizer, a token begins a word if it decodes with a space after another.
        lead = len(self.tokenizer.decode([self.mask], skip_special_tokens=False))
        texts = self.tokenizer.decode_batch(
            [[self.mask, id] for id in range(len(self))], skip_special_tokens=False
        )
        return {
            id: match[1]
            for id, text in enumerate(texts)
            if (match := _WHOLE_WORD.fullmatch(text, lead))
        }
