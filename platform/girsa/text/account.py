"""A reader's account of a file: what became of its letters, and what had to be assumed."""

from typing import Literal, NamedTuple

NoteKind = Literal["left out", "assumed"]


class AccountEntry(NamedTuple):
    """One place at which a reader left something out, or assumed something."""

    kind: NoteKind
    reason: str
    text: str
    line: int | None


class LetterAccount:
    """Every letter of a file must end up as text, as markup or as left out.

    A reader says which letters the file holds, and which it takes for markup or leaves out. Those
    that became text are counted from its words. `girsa.readers.balance` reports any that remain.

        account.holds("1:1 שמע (דברים ו) vacat")
        account.left_out("דברים ו", "what stands in parentheses")
        account.markup("vacat")
    """

    def __init__(self) -> None:
        self.line: int | None = None
        """The line of the file that is being read, if the reader knows it."""
        self.content: list[str] = []
        self.understood: list[str] = []
        self.entries: list[AccountEntry] = []

    def holds(self, text: str) -> None:
        """Text that the file has. Take it from the format's parser, before any of it is chosen."""
        self.content.append(text)

    def markup(self, text: str) -> None:
        """Letters that were understood as something other than words, such as a reference."""
        self.understood.append(text)

    def left_out(self, text: str, reason: str, line: int | None = None) -> None:
        """`reason` names the kind of thing, in the same words each time: "notes in English"."""
        self.entries.append(AccountEntry("left out", reason, text, line or self.line))

    def assumed(self, reason: str, text: str = "", line: int | None = None) -> None:
        """`reason` is a clause: "the lines run from right to left". `text` is only an example."""
        self.entries.append(AccountEntry("assumed", reason, text, line or self.line))
