"""The lines and cells of a transcription that are not its text: headings and remarks."""

import re

from girsa.readers.main_script import LATIN_LETTER, NOT_LATIN, MainScript
from girsa.text.letters import visible
from girsa.text.references import known_title

TITLES = "titles"
HEADINGS = "headings that are no part of a reference"

HEBREW_NUMERAL = r"""(?x:
    (?= [א-ת] )
    (?:
        ט ["״]? [וז]            # fifteen or sixteen
      | [ק-ת]? ["״]?            # or hundreds,
        [יכלמנסעפצ]? ["״]?      # tens
        [א-ט]?                  # and units, of which any may be lacking
    )
    ['׳]?
)"""
"""A pattern for a number in Hebrew letters, to be put within others."""

_SECTION_HEADING = re.compile(
    rf"""
      (?P<hebrew> קטע | טור | עמוד | דף | פרק ) [ ] (?: \d+ \w? | {HEBREW_NUMERAL} )
    | (?P<english> fr | co | ch | cap | fo )    # a fragment, column, chapter or folio,
      (?: a?g | agment | l | lumn | ap | apter | ut | lio )? \.? [ ]?    # in full or abbreviated,
      (?: \d+ \w? | [ivxl]+ )                   # and its number
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LONGEST_SECTION_HEADING = 39
_LONGEST_HEADING_IN_A_REFERENCE = 60
_BLANK_LINE_REMARKS = ("vacat", "vac")

_NAME_OF_A_BOOK = re.compile(r"(?P<kind>ספר|מסכת|מגילת|משנה מסכת) (?P<name>\S+(?: \S+)?)")
_MARKED_TITLE = re.compile(r"\s*(?:[$~^@!]|#{1,6}) +(?P<title>(?:[^\s^]+\s*){1,8}+)")
"""As in Markdown and in the files of electronic libraries, which begin it with a sign."""
_NOTE_OF_LACK = re.compile(r"\W*(?:om|omits?|omitted|deest|desunt|missing|lac|lacuna|n/a)\W*", re.I)
"""What an editor writes in place of a passage. Even a witness in Latin script does not say it."""
_SIGN_OF_LOSS = re.compile(r"[\[\]<>◦…]|\.\.")
_ESTIMATE = re.compile(r"\bca?\.? ?\d+")
"""The size of a gap, as in [ca. 5]."""


def is_remark(line: str, script: MainScript = NOT_LATIN) -> bool:
    """Whether a line has none of the main script, as a title, "Frg. 2" or "om.", or is empty."""
    if script.is_latin and _NOTE_OF_LACK.fullmatch(line.split("\t")[-1]):
        return True
    return not script.letter.search(line) and not _is_all_lost(line)


def marked_title(line: str) -> str | None:
    """The title of a line such as `# פרק א`."""
    marked = _MARKED_TITLE.fullmatch(line)
    return marked["title"] if marked else None


def names_a_book(line: str) -> bool:
    """Whether a line is only a title that says what it is, such as ספר בראשית."""
    if len(line) > _LONGEST_SECTION_HEADING:
        return False
    title = _NAME_OF_A_BOOK.fullmatch(visible(line).strip())
    if not title:
        return False
    return "מסכת" in title["kind"] or known_title(title["name"]) is not None


def _is_all_lost(line: str) -> bool:
    """Whether a line without text, after any reference, stands for text that is lost."""
    text = _ESTIMATE.sub("", line.split("\t")[-1])
    return bool(_SIGN_OF_LOSS.search(text)) and not LATIN_LETTER.search(text)


def section_kind(line: str) -> str | None:
    """What a heading such as "Frg. 2" or "פרק ב" counts. None if the line is no such heading."""
    if len(line) > _LONGEST_SECTION_HEADING:
        return None
    heading = _SECTION_HEADING.fullmatch(visible(line).strip().rstrip(":"))
    if not heading:
        return None
    return heading["hebrew"] or heading["english"].lower()


class Headings:
    """The headings that a line stands under: a column's is within a fragment's.

    As a string it is their part of a reference, such as `Frg. 1, Col. i`.
    """

    def __init__(self) -> None:
        self._by_kind: dict[str | None, str] = {}
        """The outermost comes first. A heading that counts nothing, such as a title, is None's."""

    def add(self, line: str) -> None:
        """Opens a heading, which ends the last one of its kind and all within that."""
        heading = " ".join(visible(line).split()).rstrip(":")
        heading = heading[:_LONGEST_HEADING_IN_A_REFERENCE]
        if heading.lower().strip(".") in _BLANK_LINE_REMARKS:
            return
        kind = section_kind(line)
        self._by_kind = self._outside(kind)
        self._by_kind[kind] = heading

    def _outside(self, kind: str | None) -> dict[str | None, str]:
        """The headings that stay open. One that counts nothing neither nests nor is nested in."""
        if kind is None:
            return {}
        outer: dict[str | None, str] = {}
        for open_kind, heading in self._by_kind.items():
            if open_kind in (kind, None):
                break
            outer[open_kind] = heading
        return outer

    def __str__(self) -> str:
        return ", ".join(self._by_kind.values())
