"""WordPiece for manuscripts: gershayim between letters and a geresh after one stay within the word."""

from collections.abc import Iterator, Mapping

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
from girsa_analyzers.encoder.vocabulary import LARGE_GAP, ONE_GAP, ROLES, Vocabulary

_ROLES = dict(zip(ROLES, ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"), strict=True))
_SPECIAL = [*_ROLES.values(), LARGE_GAP, ONE_GAP]
_WORD = r"""[א-ת](?:[א-ת]|'|"(?=[א-ת]))*|[^\Wא-ת]+|\S"""


def _tokenizer(tokens: list[str]) -> Tokenizer:
    tokenizer = Tokenizer(
        models.WordPiece({token: id for id, token in enumerate(tokens)}, unk_token="[UNK]")
    )
    quotes = {
        mark: "".join(char for char in QUOTES if QUOTES[char] == mark)
        for mark in (GERESH, GERSHAYIM)
    }
    tokenizer.normalizer = normalizers.Sequence(
        [
            *(normalizers.Replace(Regex(f"[{chars}]"), mark) for mark, chars in quotes.items()),
            normalizers.NFKD(),
            normalizers.Replace(Regex(f"[{POINTS}{INVISIBLE}]"), ""),
            normalizers.Replace(MAQAF, " "),
        ]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_WORD), "removed", invert=True)
    return tokenizer


def train_tokenizer(counts: Mapping[str, int], size: int) -> Vocabulary:
    """From how often each word occurs. A small corpus gives fewer than `size` tokens."""

    def texts() -> Iterator[str]:
        for word, count in counts.items():
            if word not in _SPECIAL:
                yield f"{word} " * count

    learner = _tokenizer([])
    seen = learner.normalizer.normalize_str(
        "".join({char for word in counts if word not in _SPECIAL for char in word})
    )
    letters = sorted({*seen, *ALPHABET, *FINALS, GERESH, GERSHAYIM} - {" "})
    # Listed in advance, the letters get fixed ids, and the trainer then breaks ties the same way each time.
    given = [*_SPECIAL, *letters, *(f"##{letter}" for letter in letters)]
    trainer = trainers.WordPieceTrainer(vocab_size=size, special_tokens=given, show_progress=False)
    learner.train_from_iterator(texts(), trainer)
    ids = learner.get_vocab()
    tokenizer = _tokenizer(sorted(ids, key=ids.__getitem__))
    tokenizer.add_special_tokens(_SPECIAL)
    tokenizer.post_processor = processors.BertProcessing(
        ("[SEP]", ids["[SEP]"]), ("[CLS]", ids["[CLS]"])
    )
    tokenizer.decoder = decoders.WordPiece(cleanup=False)
    return Vocabulary(tokenizer, _ROLES)
