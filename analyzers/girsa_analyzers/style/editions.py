"""Finds text that is there twice, which would otherwise be on both sides of a split."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa_analyzers.style.levelled_texts import LevelledTexts, Ngrams, Numbers
from girsa_analyzers.style.preparation import Block

_PHRASE_WORDS = 6
# A text is a repeat of another that has this share of its phrases.
_REPEATED_SHARE = 0.25
# Different works may have many parallels, so under another title it takes more.
_REPEATED_SHARE_UNDER_ANOTHER_TITLE = 0.75


class _KeptWitness(NamedTuple):
    work: str
    phrases: Numbers
    """The hashes of its phrases, sorted."""

    def is_edition_of(self, work: str, phrases: Numbers) -> bool:
        nearest = self.phrases.take(self.phrases.searchsorted(phrases), mode="clip")
        share = float((nearest == phrases).mean())
        if work == self.work:
            return share >= _REPEATED_SHARE
        return share >= _REPEATED_SHARE_UNDER_ANOTHER_TITLE


def _phrases(blocks: Sequence[Block]) -> Ngrams:
    return LevelledTexts.of_blocks(blocks).ngrams(_PHRASE_WORDS)


def is_among(blocks: Sequence[Block], others: Sequence[Block]) -> NDArray[np.bool_]:
    """Whether the others have a good part of each block, word for word."""
    phrases = _phrases(blocks)
    is_shared = np.isin(phrases.hashes, _phrases(others).hashes)
    shared_counts = np.bincount(phrases.texts, weights=is_shared, minlength=len(blocks))
    counts = np.bincount(phrases.texts, minlength=len(blocks))
    return shared_counts > _REPEATED_SHARE * counts


def one_edition(blocks: Sequence[Block]) -> list[Block]:
    """Leaves out a witness whose text a longer one of the same class has, under whatever title."""
    by_witness: dict[tuple[str, str, str], list[Block]] = defaultdict(list)
    for block in blocks:
        by_witness[block.style_class, block.work, block.witness].append(block)

    kept_by_class: dict[str, list[_KeptWitness]] = defaultdict(list)
    kept_blocks = []
    for witness_blocks in sorted(by_witness.values(), key=len, reverse=True):
        work = witness_blocks[0].work
        longer_witnesses = kept_by_class[witness_blocks[0].style_class]
        phrases = np.unique(_phrases(witness_blocks).hashes)
        if len(phrases) == 0:
            continue
        if not any(longer.is_edition_of(work, phrases) for longer in longer_witnesses):
            longer_witnesses.append(_KeptWitness(work, phrases))
            kept_blocks += witness_blocks
    return kept_blocks
