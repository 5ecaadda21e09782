"""Follows the page, column and line breaks of a TEI transcription."""

from girsa.readers.tei_meanings import MOST_DIGITS
from girsa.readers.xml import Element


class Foliation:
    """The folio and line that reading has reached. Each is None until the file gives one."""

    def __init__(self) -> None:
        self.folio: str | None = None
        """The page with its column, such as 3rA."""
        self.line: str | None = None
        self.has_text = False
        """Whether anything has been read since the page or column began."""
        self._page = ""
        self._numbers_line_that_ends = False
        """Some editions number the line that ends at a break, and not the one that begins."""

    def follow(self, milestone: Element, name: str) -> None:
        """Moves past a `pb`, a `cb` or an `lb`."""
        label = milestone.get("n", "")
        if name == "pb":
            self._page = label
            self._begin_column("")
        elif name == "cb":
            self._begin_column(label)
        elif label:
            self._begin_labelled_line(label)
        elif not _is_within_addition(milestone):
            self._begin_next_line()

    def _begin_column(self, column: str) -> None:
        names_its_page = column.startswith(self._page)
        folio = column if names_its_page else self._page + column
        self.folio = folio or None
        self.line = "1"
        self.has_text = False
        self._numbers_line_that_ends = False

    def _begin_labelled_line(self, label: str) -> None:
        if label == "1" and self.has_text:
            self._numbers_line_that_ends = True
        if not label.isdecimal():
            self.line = label
            return
        number = int(label[:MOST_DIGITS])
        if self._numbers_line_that_ends:
            number += 1
        self.line = str(number)

    def _begin_next_line(self) -> None:
        """A break before any text only begins the first line."""
        self.line = self.line or "1"
        if self.has_text and self.line.isdecimal():
            self.line = str(int(self.line) + 1)


def _is_within_addition(line_break: Element) -> bool:
    """The lines of a note in the margin are not those of the page."""
    return next(line_break.iterancestors("{*}add"), None) is not None
