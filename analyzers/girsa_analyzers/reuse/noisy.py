"""Places a text by its letters alone, for a transcription whose letters and spaces are unsure.

Each run of seven consonants that opens a word of the corpus, give or take one, votes for where the
text would then begin. The places with most votes are aligned with the text, letter by letter.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from girsa.compiled import compiled
from girsa.corpus.index.openings import LETTER_BITS, OPENING_LENGTH, TOKEN_BITS, consonants
from girsa.corpus.index.tokens import CorpusIndex
from girsa.text.letter_codes import LAST_LETTER, encode
from girsa.text.letters import normalise
from girsa.text.scripts import HEBREW_SCRIPT

FEWEST_LETTERS = 14

# Turns a count of consonants, which leaves out vav and yod, into a count of words.
_CONSONANTS_PER_HEBREW_WORD = 3.1
_SAMPLED_TOKENS = 10_000
_LETTER_MASK = (1 << LETTER_BITS) - 1
_TOKEN_MASK = (1 << TOKEN_BITS) - 1

# An opening with more places than this is too common to tell much.
_MOST_PLACES = 150
# What a vote gains if none of its seven letters had to be changed.
_EXACT_BONUS = 3.0
# Votes are counted in bins of so many tokens, and so many bins are tried.
_BIN = 16
_MOST_BINS = 40

# A text is aligned in pieces of at most so many letters, so that an omission spoils only one.
_PIECE_LETTERS = 60
# The passage may be longer than the text: by this factor, and by the words lost around each piece.
_LENGTH_ALLOWANCE = 1.3
_WORDS_BEFORE_PER_PIECE = 4
_WORDS_AFTER_PER_PIECE = 8
# A piece helps to say where the passage begins and ends only if it has so many letters, and is
# this similar in percent of the whole text's similarity. Others may have matched by chance.
_TELLING_LETTERS = 10
_TELLING_PERCENT = 85


class Placement(NamedTuple):
    """A passage of the corpus that a text may come from."""

    similarity: float
    """The share of the text's letters that agree."""
    first: int
    last: int
    """Its first and last token."""
    weakest: float
    """The similarity of the text's worst piece."""

    def overlaps(self, other: Placement) -> bool:
        return self.first <= other.last and other.first <= self.last


class _PieceAlignment(NamedTuple):
    """Where one piece of a text fits best among the letters of a passage."""

    letters: int
    """The length of the piece."""
    percent: float
    """How similar it is to the passage's letters from `start` up to `end`."""
    start: int
    end: int


def chance_similarity(letters: int) -> float:
    """What the best of many unrelated places reaches, with a margin. Measured on shuffled text."""
    return float(0.56 + 1.55 / letters**0.6)


def placements(index: CorpusIndex, stretches: Sequence[str]) -> list[Placement]:
    """The places that are more like a text than chance allows, best first.

    `stretches` are the parts of the text between its gaps, without spaces.
    """
    pieces = _pieces(stretches)
    if not pieces:
        return []
    text_consonants = consonants(encode(list("".join(pieces)), index.script))
    per_word = _consonants_per_word(index)
    most_words = int(len(text_consonants) / per_word * _LENGTH_ALLOWANCE)
    tokens_before = 2 * _BIN + _WORDS_BEFORE_PER_PIECE * len(pieces)
    tokens_after = _BIN + most_words + _WORDS_AFTER_PER_PIECE * len(pieces)

    tried: list[Placement] = []
    for start in _likely_starts(index, text_consonants, per_word):
        if any(other.first - _BIN <= start <= other.last for other in tried):
            continue
        placement = _aligned(index, pieces, max(start - tokens_before, 0), start + tokens_after)
        if not any(placement.overlaps(other) for other in tried):
            tried.append(placement)

    # Each piece is free to fit where it can, so many short ones prove less than one long one.
    lengths = [len(piece) for piece in pieces]
    least_similarity = chance_similarity(min(sum(lengths), 3 * max(lengths)))
    likely = [placement for placement in tried if placement.similarity >= least_similarity]
    return sorted(likely, key=lambda placement: (-placement.similarity, placement.first))


def _consonants_per_word(index: CorpusIndex) -> float:
    if index.script is HEBREW_SCRIPT:
        return _CONSONANTS_PER_HEBREW_WORD
    tokens = index.arrays.tokens
    sample = tokens[:: len(tokens) // _SAMPLED_TOKENS + 1]
    return max(len(consonants(index.arrays.form_codes[sample])) / len(sample), 1.0)


def _pieces(stretches: Sequence[str]) -> list[str]:
    pieces = []
    for stretch in stretches:
        letters = normalise(stretch)
        for start in range(0, len(letters), _PIECE_LETTERS):
            pieces.append(letters[start : start + _PIECE_LETTERS])
    return pieces


def _likely_starts(
    index: CorpusIndex, text_consonants: NDArray[np.uint8], per_word: float
) -> list[int]:
    """The tokens near which the text may begin, from the one with most votes."""
    starts, weights = _votes(index.openings, text_consonants, per_word)
    # A vote counts for the bin boundary on each side of it, so that no cluster is cut in two.
    voted_bins = np.concatenate([starts // _BIN, starts // _BIN + 1])
    bins, bin_of_vote = np.unique(voted_bins, return_inverse=True)
    totals = np.bincount(bin_of_vote, weights=np.tile(weights, 2), minlength=len(bins))
    best_bins = bins[np.argsort(-totals, kind="stable")[:_MOST_BINS]]
    return [number * _BIN for number in best_bins.tolist()]


@compiled
def _votes(
    openings: NDArray[np.int64], letters: NDArray[np.uint8], consonants_per_word: float
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """For each vote, the token at which the text would begin, and the vote's weight."""
    starts: list[int] = []
    weights: list[float] = []
    for offset in range(len(letters) - OPENING_LENGTH + 1):
        written = _as_opening(letters[offset : offset + OPENING_LENGTH])
        words_before = int(offset / consonants_per_word)
        for opening in _with_one_letter_changed(written):
            first = np.searchsorted(openings, opening << TOKEN_BITS)
            nearby = openings[first : first + _MOST_PLACES + 1]
            count = np.searchsorted(nearby, (opening + 1) << TOKEN_BITS)
            # If a very common opening is just as written, its first places vote all the same, so
            # that a stock phrase is still placed.
            if count == 0 or (count > _MOST_PLACES and opening != written):
                continue
            weight = np.log(2 * _MOST_PLACES / count)
            if opening == written:
                weight += _EXACT_BONUS
            for entry in nearby[:count]:
                token = entry & _TOKEN_MASK
                starts.append(max(token - words_before, 0))
                weights.append(weight)
    return np.array(starts), np.array(weights)


@compiled
def _as_opening(letters: NDArray[np.uint8]) -> int:
    opening = 0
    for letter in letters:
        opening = (opening << LETTER_BITS) | letter
    return opening


@compiled
def _with_one_letter_changed(written: int) -> list[int]:
    """Every opening that differs from this one in at most one letter, each once."""
    openings = []
    for shift in range(0, OPENING_LENGTH * LETTER_BITS, LETTER_BITS):
        without_letter = written & ~(_LETTER_MASK << shift)
        for letter in range(1, LAST_LETTER + 1):
            opening = without_letter | (letter << shift)
            if opening != written or shift == 0:
                openings.append(opening)
    return openings


def _aligned(index: CorpusIndex, pieces: Sequence[str], start: int, end: int) -> Placement:
    """Where the pieces fit best among the tokens from `start` up to `end`."""
    words = [normalise(index.forms[form]) for form in index.arrays.tokens[start:end].tolist()]
    passage = "".join(words)
    alignments = [_align_piece(piece, passage) for piece in pieces]
    letters = sum(piece.letters for piece in alignments)
    similarity = sum(piece.letters * piece.percent for piece in alignments) / letters / 100

    telling = _telling(alignments, similarity)
    first_letter = min((piece.start for piece in telling), default=0)
    last_letter = max((piece.end for piece in telling), default=1) - 1
    word_ends = np.cumsum([len(word) for word in words])
    first_word = int(word_ends.searchsorted(first_letter, "right"))
    # A word that has only its first letter in the alignment is left out.
    last_word = int(word_ends.searchsorted(last_letter))
    last_word = min(max(first_word, last_word), len(words) - 1)
    return Placement(
        similarity=round(similarity, 3),
        first=start + min(first_word, last_word),
        last=start + last_word,
        weakest=min(piece.percent for piece in alignments) / 100,
    )


def _align_piece(piece: str, passage: str) -> _PieceAlignment:
    # Given a shorter passage, RapidFuzz would look for the passage within the piece.
    best = fuzz.partial_ratio_alignment(piece, passage.ljust(len(piece)))
    assert best is not None, "there is always an alignment when no least score is asked for"
    return _PieceAlignment(len(piece), best.score, best.dest_start, best.dest_end)


def _telling(alignments: Sequence[_PieceAlignment], similarity: float) -> list[_PieceAlignment]:
    fewest_letters = min(max(piece.letters for piece in alignments), _TELLING_LETTERS)
    least_percent = _TELLING_PERCENT * similarity
    return [
        piece
        for piece in alignments
        if piece.letters >= fewest_letters and piece.percent >= least_percent
    ]
