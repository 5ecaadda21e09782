"""The short hash by which stored things are told from their earlier states."""

from hashlib import md5


def digest(text: str) -> str:
    """Returns 32 hexadecimal digits, which fit a column of the type uuid."""
    return md5(text.encode(), usedforsecurity=False).hexdigest()
