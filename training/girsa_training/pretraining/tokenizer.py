"""Trains a WordPiece tokenizer for manuscripts, which keeps their abbreviations whole."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tokenizers import (
    Regex,
    Tokenizer,
    decoders,
    models,
    normalizers,
    pre_tokenizers,
    processors,
    trainers,
)

from girsa.text.letters import ALPHABET, FINALS, GERESH, GERSHAYIM, INVISIBLE, MAQAF, POINTS, QUOTES
from girsa_analyzers.encoder.vocabulary import LARGE_GAP, ONE_GAP, Vocabulary

_ROLES = {
    "pad_token": "[PAD]",
    "unk_token": "[UNK]",
    "cls_token": "[CLS]",
    "sep_token": "[SEP]",
    "mask_token": "[MASK]",
}
_SPECIAL_TOKENS = [*_ROLES.values(), LARGE_GAP, ONE_GAP]

# A geresh after a letter, and gershayim between two, are part of a Hebrew word.
_HEBREW_WORD = r"""[א-ת](?:[א-ת]|'|"(?=[א-ת]))*"""
_OTHER_WORD = r"[^\Wא-ת]+"
_WORD_OR_SIGN = rf"{_HEBREW_WORD}|{_OTHER_WORD}|\S"


def _look_alikes_replaced_by(mark: str) -> Any:
    look_alikes = "".join(character for character, meant in QUOTES.items() if meant == mark)
    return normalizers.Replace(Regex(f"[{look_alikes}]"), mark)


def _normalizer() -> Any:
    """Leaves a text unpointed, with one character each for geresh and gershayim."""
    return normalizers.Sequence(
        [
            _look_alikes_replaced_by(GERESH),
            _look_alikes_replaced_by(GERSHAYIM),
            normalizers.NFKD(),
            normalizers.Replace(Regex(f"[{POINTS}{INVISIBLE}]"), ""),
            normalizers.Replace(MAQAF, " "),
        ]
    )


def _tokenizer_of(tokens: Sequence[str]) -> Tokenizer:
    ids = {token: number for number, token in enumerate(tokens)}
    tokenizer = Tokenizer(models.WordPiece(ids, unk_token=_ROLES["unk_token"]))
    tokenizer.normalizer = _normalizer()
    # Inverted, it keeps what the pattern matches and removes the rest.
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_WORD_OR_SIGN), "removed", invert=True)
    return tokenizer


def _letters_for(words: Iterable[str]) -> list[str]:
    """The Hebrew alphabet, and whatever other characters these words have."""
    characters = {character for word in words for character in word}
    normalised = _normalizer().normalize_str("".join(characters))
    return sorted({*normalised, *ALPHABET, *FINALS, GERESH, GERSHAYIM} - {" "})


def _learn_tokens(word_counts: Mapping[str, int], size: int) -> list[str]:
    """The tokens, in the order of their ids."""
    letters = _letters_for(word_counts)
    inner_letters = [f"##{letter}" for letter in letters]
    # Listed in advance, the letters get fixed ids, so the trainer breaks ties alike each time.
    trainer = trainers.WordPieceTrainer(
        vocab_size=size,
        special_tokens=[*_SPECIAL_TOKENS, *letters, *inner_letters],
        show_progress=False,
    )
    # The trainer takes only text, so each word is repeated as often as it occurs.
    texts = (f"{word} " * count for word, count in word_counts.items())
    draft = _tokenizer_of([])
    draft.train_from_iterator(texts, trainer)
    ids = draft.get_vocab()
    return sorted(ids, key=lambda token: ids[token])


def train_tokenizer(word_counts: Mapping[str, int], size: int) -> Vocabulary:
    """Learns from how often each word occurs. A small corpus gives fewer than `size` tokens."""
    real_words = {word: count for word, count in word_counts.items() if word not in _SPECIAL_TOKENS}
    tokens = _learn_tokens(real_words, size)
    # It is made afresh, since the one that was trained has the letters as special tokens.
    tokenizer = _tokenizer_of(tokens)
    tokenizer.add_special_tokens(_SPECIAL_TOKENS)
    closing = ("[SEP]", tokens.index("[SEP]"))
    opening = ("[CLS]", tokens.index("[CLS]"))
    tokenizer.post_processor = processors.BertProcessing(closing, opening)
    tokenizer.decoder = decoders.WordPiece(cleanup=False)
    return Vocabulary(tokenizer, _ROLES)
