"""What is tagged on a line of a page, as signs that can be read together with any convention's.

The signs are among the code points that Unicode keeps for a program's own use.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from girsa.readers.layout_parts import TaggedSpan, TextLine
from girsa.text.account import LetterAccount
from girsa.text.brackets import Bracket
from girsa.text.conventions import Convention
from girsa.text.letters import QUOTES, unpointed
from girsa.text.word import ADDED, DELETED, DOUBTFUL, EXPANDED, RESTORED, SUPPLIED, SURPLUS, Word

IN_A_GAP = "letters that are tagged as a gap"
UNPLACED_EXPANSION = "an expansion whose abbreviation is not a word of its line"

_MARKS = (DELETED, ADDED, SURPLUS, SUPPLIED, RESTORED, DOUBTFUL, EXPANDED)
_BRACKETS = tuple(
    Bracket(mark, opening=chr(0xFDD0 + index), closing=chr(0xFDE0 + index))
    for index, mark in enumerate(_MARKS)
)
_GAP = "\ufdef"
_TOKEN = re.compile(r"[^\s־-]+")


def with_tag_signs(convention: Convention) -> Convention:
    """The same convention, reading these signs too."""
    gap = f"{_GAP}|{convention.gap}" if convention.gap else _GAP
    return replace(convention, brackets=(*convention.brackets, *_BRACKETS), gap=gap)


def signed_text(line: TextLine, account: LetterAccount) -> str:
    """Only runs of letters are put in brackets, which then never cross those that were typed."""
    if not line.spans:
        return line.text
    characters = list(line.text)
    marks = [0] * len(characters)
    for span in line.spans:
        for index in range(span.start, span.end):
            marks[index] |= span.mark
    for index, character in enumerate(characters):
        if _is_point(character) and index:
            marks[index] = marks[index - 1]
        elif not character.isalpha() and character not in QUOTES:
            marks[index] = 0

    # A gap that the editor has filled shows itself by its restoration.
    gaps = {
        span.start
        for span in line.spans
        if span.is_gap and not any(mark & RESTORED for mark in marks[span.start : span.end])
    }
    _empty_the_gaps(characters, marks, line, account)
    text = ""
    for mark, run in groupby(range(len(characters)), key=marks.__getitem__):
        piece = "".join((_GAP if index in gaps else "") + characters[index] for index in run)
        for bracket in _BRACKETS:
            if mark & bracket.mark:
                piece = bracket.around(piece)
        text += piece
    return text + _GAP if len(characters) in gaps else text


def _is_point(character: str) -> bool:
    return unicodedata.category(character) in ("Mn", "Mc", "Cf")


def _empty_the_gaps(
    characters: list[str], marks: list[int], line: TextLine, account: LetterAccount
) -> None:
    """What a gap covers only holds its place, unless it is also tagged as restored."""
    for span in line.spans:
        if not span.is_gap:
            continue
        covered = ""
        for index in range(span.start, span.end):
            if not marks[index] & RESTORED and not characters[index].isspace():
                covered += characters[index]
                characters[index] = ""
                marks[index] = 0
        if any(map(str.isalpha, covered)):
            account.left_out(covered, IN_A_GAP, line.line_in_file)


def with_expansions(words: Sequence[Word], line: TextLine, account: LetterAccount) -> list[Word]:
    """Gives each abbreviation's expansion to its word, or to the first of its words."""
    expanded = list(words)
    for span in dict.fromkeys(line.spans):
        if not span.expansion:
            continue
        tokens = [token for token in _TOKEN.finditer(line.text) if token.start() < span.end]
        covered = [token for token in tokens if token.end() > span.start]
        index = _index_of_token(covered[0], tokens, words) if covered else None
        if index is None:
            account.holds(span.expansion)
            account.left_out(span.expansion, UNPLACED_EXPANSION, line.line_in_file)
        else:
            expanded[index] = words[index]._replace(expansion=_expansion(span, covered, line.text))
    return expanded


def _expansion(span: TaggedSpan, covered: Sequence[re.Match[str]], text: str) -> str:
    """A prefix or an ending that the tag does not cover belongs to the word too."""
    prefix = _letters(text[covered[0].start() : span.start])
    ending = _letters(text[span.end : covered[-1].end()])
    return f"{prefix}{span.expansion}{ending}"


def _index_of_token(
    token: re.Match[str], tokens: Sequence[re.Match[str]], words: Sequence[Word]
) -> int | None:
    """If the line has the same word several times, they are counted."""
    letters = _letters(token.group())
    same_before = sum(_letters(other.group()) == letters for other in tokens[: tokens.index(token)])
    same_words = [index for index, word in enumerate(words) if _letters(word.signs) == letters]
    return same_words[same_before] if same_before < len(same_words) else None


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, unpointed(text)))
