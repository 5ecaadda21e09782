"""Brackets: the pairs of signs with which an edition puts a mark on the letters between them."""

from typing import NamedTuple


class Bracket(NamedTuple):
    mark: int
    """One of the marks of `girsa.text.word`."""
    opening: str
    closing: str

    @property
    def is_symmetrical(self) -> bool:
        """Whether one sign both opens and closes it, as in ^x^."""
        return self.opening == self.closing

    def around(self, text: str) -> str:
        return f"{self.opening}{text}{self.closing}"


def change_brackets(current: list[Bracket], wanted: list[Bracket]) -> str:
    """The signs that lead from within some brackets to within others, properly nested.

    Both lists begin with the outermost bracket. Those that they begin with alike stay open.
    """
    signs = ""
    depth = len(current)
    while current[:depth] != wanted[:depth]:
        depth -= 1
        signs += current[depth].closing
    for bracket in wanted[depth:]:
        signs += bracket.opening
    return signs
