"""Makes one word of the two parts that a hyphen at the end of a line divides."""

import re
from collections.abc import Sequence
from itertools import pairwise

from girsa.readers.layout_parts import TextLine
from girsa.text.account import LetterAccount
from girsa.text.letters import FINALS, visible

HYPHEN_JOINS = "a hyphen at the end of a line divides one word"
HYPHEN_JOINS_NOTHING = "a divided word stays divided where the page has no next line with text"

_HYPHENS = "-‐‑=⸗¬\N{SOFT HYPHEN}"
_ALSO_A_MAQAF = "-"
_ENDS_IN_HYPHEN = re.compile(
    rf"(?P<part>.*?)(?P<hyphen>[{_HYPHENS}]{{1,2}})(?P<brackets>[\]>}})⟧]*)"
)
_DIVIDES_A_TYPED_WORD = re.compile(
    r"""
    (?: [כמנפצ]                                 # a form that ends no word,
      | [^\W\d_ς\u0590-\u08ff] [\u0300-\u036f]*   # or a letter of a script such as Greek,
      | [^\W\d_] (?= [¬⸗] )                     # or any letter before a sign that is no dash
    )
    \]? [-‐¬⸗] \]? \s* $
    """,
    re.VERBOSE,
)
_LONGEST_ENDING = 10
_DIRECTION_MARKS = "\N{LEFT-TO-RIGHT MARK}\N{RIGHT-TO-LEFT MARK}"


def joined_over_lines(
    texts: Sequence[str], lines: Sequence[TextLine], account: LetterAccount
) -> list[str]:
    """The `texts` of lines that follow each other, with each divided word whole on one of them.

    That is the line on which it begins, unless the other would be left with nothing.
    """
    tokens = [[token for token in text.split() if token.strip(_DIRECTION_MARKS)] for text in texts]
    for index, line in enumerate(lines):
        first_part = _first_part(tokens[index][-1], line) if tokens[index] else None
        if first_part is None:
            continue
        following = tokens[index + 1] if index + 1 < len(lines) else []
        if not following or not _letters(following[0]):
            account.assumed(HYPHEN_JOINS_NOTHING, first_part, line.line_in_file)
            continue
        word = first_part + following[0]
        if not line.is_hyphenated:
            account.assumed(HYPHEN_JOINS, word, line.line_in_file)
        _join(word, tokens[index], following)
    return [" ".join(of_line) for of_line in tokens]


def joined_in_typed_lines(texts: dict[int, str], account: LetterAccount) -> dict[int, str]:
    """The lines of a text file, by their numbers, with each divided word whole on one of them.

    A typed hyphen is as often a dash or a maqaf, so the letter before it must show what it is.
    """
    joined = dict(texts)
    for number, next_number in pairwise(texts):
        ending = _DIVIDES_A_TYPED_WORD.search(joined[number][-_LONGEST_ENDING:])
        if not ending or next_number != number + 1:
            continue
        tokens = joined[number].split()
        following = joined[next_number].split()
        first_part = _ENDS_IN_HYPHEN.fullmatch(tokens[-1])
        if first_part and following and _letters(following[0]):
            word = first_part["part"] + first_part["brackets"] + following[0]
            account.assumed(HYPHEN_JOINS, word, number)
            _join(word, tokens, following)
            joined[number] = " ".join(tokens)
            joined[next_number] = " ".join(following)
    return joined


def _join(word: str, tokens: list[str], following: list[str]) -> None:
    """Puts a word in the place of its two parts."""
    if len(following) > 1:
        tokens[-1] = word
        del following[0]
    else:
        following[0] = word
        del tokens[-1]


def _first_part(last_token: str, line: TextLine) -> str | None:
    """The end of a line without its hyphen, if it is the beginning of a word."""
    ending = _ENDS_IN_HYPHEN.fullmatch(last_token.rstrip(_DIRECTION_MARKS))
    part = ending["part"] + ending["brackets"] if ending else last_token
    letters = _letters(part)
    if not letters:
        return None
    if line.is_hyphenated:
        return part
    if not ending or ending["hyphen"] == "--":
        return None  # Two hyphens are a dash, or a gap.
    # After a final letter the word is complete, and the hyphen only binds it to the next.
    is_maqaf = ending["hyphen"] == _ALSO_A_MAQAF and letters[-1] in FINALS
    return None if is_maqaf else part


def _letters(token: str) -> str:
    return "".join(filter(str.isalpha, visible(token)))
