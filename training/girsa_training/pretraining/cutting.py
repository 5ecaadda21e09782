"""Cuts the training texts into sequences of tokens, and drops those that would teach nothing."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.corpus.index.tokens import Integers
from girsa_analyzers.encoder.vocabulary import Vocabulary
from girsa_training.pretraining.sequences import Sequences
from girsa_training.pretraining.texts import FIRST_WORD, TrainingTexts
from girsa_training.pretraining.witnesses import TextKind

_FEWEST_WORDS = 3
_DUPLICATE_SHARE = 0.8
"""A sequence is a duplicate if this share of it repeats earlier text."""


class _Tokenized(NamedTuple):
    """The training texts as tokens. A gap counts as a word here."""

    tokens: Integers
    tokens_before: NDArray[np.int64]
    """Where each word's tokens begin, and where the last word's end."""
    is_whole: NDArray[np.bool_]
    """Whether each word is a single token that the model can be asked for."""


def _tokenize(texts: TrainingTexts, vocabulary: Vocabulary, room: int) -> _Tokenized:
    """Tokenizes each distinct form once, and gathers the tokens of the text from those."""
    form_pieces = [vocabulary.pieces(form)[:room] for form in texts.forms]
    form_tokens = np.concatenate(form_pieces).astype(np.int32)
    form_sizes = np.array([len(pieces) for pieces in form_pieces], np.int32)
    form_starts = form_sizes.cumsum() - form_sizes
    form_is_whole = np.array(
        [len(pieces) == 1 and pieces != [vocabulary.unknown] for pieces in form_pieces]
    )
    form_is_whole[:FIRST_WORD] = False

    word_sizes = form_sizes[texts.words]
    tokens_before = np.append(0, word_sizes.cumsum())
    # All the tokens of a word lie at the same distance from their places in `form_tokens`.
    distances = form_starts[texts.words] - tokens_before[:-1]
    places = np.repeat(distances, word_sizes) + np.arange(tokens_before[-1])
    return _Tokenized(form_tokens[places], tokens_before, form_is_whole[texts.words])


def _pieces_that_fit(
    tokens_before: NDArray[np.int64], start: int, end: int, room: int
) -> Iterator[slice]:
    """Divides the words from `start` to `end` into the longest runs of at most `room` tokens."""
    while start < end:
        furthest = int(tokens_before.searchsorted(tokens_before[start] + room, "right")) - 1
        stop = min(furthest, end)
        yield slice(start, stop)
        start = stop


def _reason_to_drop(
    words: Integers, is_whole: NDArray[np.bool_], is_repeated: NDArray[np.bool_]
) -> str | None:
    real_words = np.count_nonzero(words >= FIRST_WORD)
    if real_words < _FEWEST_WORDS or not is_whole.any():
        return "too few words"
    if 2 * real_words < len(words):
        return "mostly gaps"
    if np.count_nonzero(is_repeated) >= _DUPLICATE_SHARE * len(words):
        return "duplicate"
    return None


def cut_sequences(
    texts: TrainingTexts, vocabulary: Vocabulary, window_size: int
) -> tuple[Sequences, Counter[str]]:
    """Sequences that fit in a window and split no word, and how many were dropped, by reason."""
    room = vocabulary.room_in(window_size)
    tokens, tokens_before, is_whole = _tokenize(texts, vocabulary, room)
    is_repeated = texts.repeated()
    # The held-out text comes first, and is left out of the sequences' tokens.
    skipped = tokens_before[texts.held_out_end]
    spans = []
    dropped = Counter[str]()
    for start, end, kind in texts.stretches():
        if kind == TextKind.HELD_OUT:
            continue
        for piece in _pieces_that_fit(tokens_before, start, end, room):
            reason = _reason_to_drop(texts.words[piece], is_whole[piece], is_repeated[piece])
            if reason:
                dropped[reason] += 1
                continue
            first_token = tokens_before[piece.start] - skipped
            end_token = tokens_before[piece.stop] - skipped
            spans.append((first_token, end_token, kind))
    token_is_whole = np.repeat(is_whole, np.diff(tokens_before))
    sequences = Sequences(
        tokens=tokens[skipped:], whole=token_is_whole[skipped:], spans=np.array(spans, np.int64)
    )
    return sequences, dropped
