"""What one cell of a table looks like: the name of a column, a place in a work, or text."""

import re
from enum import IntEnum, auto

from girsa.readers.headings import is_remark
from girsa.readers.line_references import is_reference
from girsa.readers.main_script import LATIN_LETTER, NOT_LATIN, MainScript
from girsa.readers.rows import column_name
from girsa.text.references import work_of


class ReferencePart(IntEnum):
    """What a column may add to a reference. The parts are joined in this order."""

    BOOK = auto()
    WHOLE = auto()
    """A reference in one cell, which may still lack its book."""
    CHAPTER = auto()
    VERSE = auto()
    FRAGMENT = auto()
    PAGE = auto()
    COLUMN = auto()
    LINE = auto()
    NUMBER = auto()
    ID = auto()


def _any_name(patterns: str) -> re.Pattern[str]:
    """Matches a `column_name` against any of the patterns, which are parted by spaces."""
    return re.compile("|".join(patterns.split()))


_PART_NAMES = {
    ReferencePart.BOOK: _any_name("book tractate ספר מסכת"),
    ReferencePart.WHOLE: _any_name(
        r"refs?\.? reference location locus passage place מקום מראה_מקום הפניה"
    ),
    ReferencePart.CHAPTER: _any_name("chapter פרשה פרק"),
    ReferencePart.VERSE: _any_name(
        "verse mishnah? hala[ck]hah? section paragraph פסוק משנה הלכה סימן פסקה סעיף"
    ),
    ReferencePart.FRAGMENT: _any_name(r"fr\.? fra?g\.? fra?gment\.? קטע"),
    ReferencePart.PAGE: _any_name(r"folio fol\.? page daf דף עמוד"),
    ReferencePart.COLUMN: _any_name(r"column col\.? טור"),
    ReferencePart.LINE: _any_name("line שורה"),
    ReferencePart.NUMBER: _any_name(r"no\.? number # מספר מס['׳]"),
    ReferencePart.ID: _any_name("id"),
}
_TEXT_NAMES = _any_name("text transcription hebrew hebrew_text content טקסט נוסח תעתיק")
_SIGLUM_NAMES = _any_name(
    'witness siglum manuscript ms source scroll shelfmark עד עד_נוסח כתב_יד כ["״]י מגילה'
)
_REMARK_NAMES = re.compile(
    """
      (?: .* [_/] )?            # any name that has one of these words, such as editor_notes;
      (?: notes? | comments? | commentary | remarks? | translation | english | apparatus | variants
        | הערה | הערות | ביאור | פירוש
      )
      (?: [_/] .* )?
    | תרגום                     # or "translation" alone, since a Targum may be a witness;
    | (?: שינויי | חילופי ) _נוסח
    """,
    re.VERBOSE,
)
_LONGEST_PART_NAME = 40
_LONGEST_PLACE = 60

_SIGN_OF_LOSS = re.compile(r"[\[\]◦…]")
_EDITORIAL_SIGN = re.compile(r"[\[\]◦…<>{}]")
_DIGIT = re.compile(r"\d")


def part_named(cell: str) -> ReferencePart | None:
    """The part of a reference that a cell of a header names, if it names one."""
    name = column_name(cell[:_LONGEST_PART_NAME])
    for part, names in _PART_NAMES.items():
        if names.fullmatch(name):
            return part
    return None


def names_text(cell: str) -> bool:
    """Whether a cell of a header says "text", or the like, and so is no siglum."""
    return bool(_TEXT_NAMES.fullmatch(column_name(cell)))


def names_sigla(cell: str) -> bool:
    """Whether a cell of a header says "witness", or the like."""
    return bool(_SIGLUM_NAMES.fullmatch(column_name(cell)))


def names_remarks(cell: str) -> bool:
    """Whether a cell of a header says "notes", or the like."""
    return bool(_REMARK_NAMES.fullmatch(column_name(cell)))


def is_text(cell: str, script: MainScript = NOT_LATIN) -> bool:
    """Whether a cell has two letters or more of the main script, or stands for lost text."""
    if script.letters_in(cell) > 1:
        return True
    return bool(_SIGN_OF_LOSS.search(cell)) and not is_remark(cell)


def is_place(cell: str) -> bool:
    """Whether a cell is a number, in digits or Hebrew letters, or a reference that has one."""
    if not cell or len(cell) > _LONGEST_PLACE or _EDITORIAL_SIGN.search(cell):
        return False
    if work_of(cell):
        return True
    is_latin_word = LATIN_LETTER.search(cell) and not _DIGIT.search(cell)
    return is_reference(cell) and not is_latin_word
