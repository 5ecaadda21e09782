"""The corpus as memory-mapped arrays of tokens."""

from girsa.corpus.index.tokens import CorpusIndex

__all__ = ["CorpusIndex"]
