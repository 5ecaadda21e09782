"""Numbers for words, in the order in which they are first seen."""

from collections import defaultdict
from itertools import count


def numbering() -> dict[str, int]:
    """An empty dictionary that gives a new word the next number when it is looked up.

    A lookup runs no Python code, which matters over the millions of words of a corpus.
    """
    return defaultdict(count().__next__)
