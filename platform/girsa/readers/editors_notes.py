"""What an editor types among the lines of a transcription, and which is not the scribe's."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from girsa.readers.main_script import LATIN_LETTER, NOT_LATIN
from girsa.text.account import LetterAccount
from girsa.text.conventions import Convention
from girsa.text.letters import visible
from girsa.text.word import UNKNOWN_STRETCH, Word

LATIN_NOTES = "notes and labels in Latin script"
HEBREW_NOTES = "an editor's notes in modern Hebrew"
OFFERED_READINGS = "readings that a note in Latin script offers"
MIXED_WORDS = "words that mix Latin letters with others are text, as they were typed"

_IN_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|//.*?//")
_LONGEST_LABEL = 80
_ENDS_AS_A_SENTENCE = re.compile(r"[\w'\")\]]\.\s*$")
_PUNCTUATED = re.compile(r"[\w'\")][,:;] ")
_LABEL_BEFORE_TEXT = re.compile(r"[A-Za-z)]: *[^A-Za-z]*$")
_OFFERS_A_READING = re.compile(
    r"\b(?:or|perhaps|maybe|possibly|probably|reads|lege|cf|(?<!to )(?<!be )read|instead of)$"
)
_NAMES_A_LOSS = re.compile(
    r"\b(?:illegible|unreadable|torn|tear|hole|lacuna|lost|(?<!nothing is )missing)\b"
)
_UNREAD_LETTERS = re.compile("xx+")
"""In capitals they are a Roman numeral."""
_OMISSION = "om"
_MOST_WORDS_IN_AN_ENTRY = 8
"""Of an apparatus. A longer line is a passage into which an entry has strayed."""
_SHARE_OF_PUNCTUATED_LINES = 0.2
"""A transcription that has more has been punctuated by its editor."""
_SIGN_OF_DAMAGE = re.compile(r"[\[\]]|\. ?\.")


def without_latin(text: str, words: list[Word], account: LetterAccount, number: int) -> list[Word]:
    """The words of a line less those in Latin script, and none if the whole line is a note."""
    if _is_latin_note(text, words):
        account.left_out(" ".join(word.signs for word in words), LATIN_NOTES, number)
        return []
    kept = []
    offers_a_reading = False
    for are_latin, neighbours in groupby(words, key=_is_latin):
        run = list(neighbours)
        if are_latin:
            note = " ".join(word.signs for word in run)
            account.left_out(note, LATIN_NOTES, number)
            if _stands_for_a_loss(run, text):
                kept.append(UNKNOWN_STRETCH)
            offers_a_reading = bool(_OFFERS_A_READING.search(note))
            continue
        if offers_a_reading and run[0].letters:
            account.left_out(run.pop(0).signs, OFFERED_READINGS, number)
        kept += run
    for word in kept:
        if LATIN_LETTER.search(word.signs):
            account.assumed(MIXED_WORDS, word.text, number)
    return kept


def _stands_for_a_loss(note: list[Word], line: str) -> bool:
    """Such as `illegible`, or anything in the brackets of a lacuna, but not a mere remark."""
    if _NAMES_A_LOSS.search(" ".join(word.signs for word in note)):
        return True
    if _UNREAD_LETTERS.fullmatch(note[0].text):
        return True
    is_in_parentheses = f"({note[0].letters}" in line.lower()
    return any(word.proposal for word in note) and not is_in_parentheses


def _is_latin(word: Word) -> bool:
    return bool(LATIN_LETTER.search(word.signs)) and not NOT_LATIN.letter.search(word.signs)


def _is_latin_note(text: str, words: Sequence[Word]) -> bool:
    """Whether a line only quotes the other script, as a sentence or an apparatus does."""
    written = [word for word in words if word.letters]
    latin = [word.letters for word in written if _is_latin(word)]
    if _OMISSION in latin and len(written) <= _MOST_WORDS_IN_AN_ENTRY:
        return True
    if len(latin) <= len(written) / 2 or not _is_latin(written[0]):
        return False
    return not _LABEL_BEFORE_TEXT.search(text[-_LONGEST_LABEL * 2 :])


def is_label(line: str, rules: Convention) -> bool:
    """Whether a line only says where on the page the text goes on, in the convention's words."""
    if not rules.labels or len(line) > _LONGEST_LABEL:
        return False
    rest, count = re.subn(rules.labels, "", visible(line))
    return count > 0 and not NOT_LATIN.letter.search(rest) and not _is_torn(line)


def _is_torn(line: str) -> bool:
    return line.count("[") != line.count("]") or ".." in line or ". ." in line


def hebrew_notes(lines: dict[int, str], remarks: dict[int, str], rules: Convention) -> set[int]:
    """The numbers of those `lines` that are an editor's notes, in the script of the text.

    A note is told by its words, by a heading among the `remarks`, or by being a modern sentence
    that stands beside other notes, or apart from a transcription without punctuation.
    """
    if not rules.note_words:
        return set()
    note_words = re.compile(rules.note_words)
    bare_lines = {number: _IN_BRACKETS.sub("()", line) for number, line in lines.items()}
    notes = {number for number, line in bare_lines.items() if note_words.search(line)}
    sentences = {number for number, line in lines.items() if _ENDS_AS_A_SENTENCE.search(line)}
    punctuated = {number for number, line in bare_lines.items() if _PUNCTUATED.search(line)}

    notes |= _under_heading(lines, remarks, rules, telling=notes | sentences | punctuated)
    if len(punctuated) <= max(1, len(lines) * _SHARE_OF_PUNCTUATED_LINES):
        notes |= {number for number in sentences & punctuated if _stands_apart(number, lines)}
    numbers = list(lines)
    _spread(notes, numbers, among=sentences | punctuated)
    _spread(notes, numbers[::-1], among=sentences & punctuated)
    return notes


def _stands_apart(number: int, lines: dict[int, str]) -> bool:
    has_neighbour = number - 1 in lines or number + 1 in lines
    return not has_neighbour and len(lines) > 1 and not _SIGN_OF_DAMAGE.search(lines[number])


def is_notes_heading(line: str, rules: Convention) -> bool:
    if not rules.notes_heading or len(line) > _LONGEST_LABEL:
        return False
    heading = re.match(rules.notes_heading, visible(line).strip())
    rest = re.sub(rules.notes_heading, "", line)
    return heading is not None and not NOT_LATIN.letter.search(rest)


def _under_heading(
    lines: dict[int, str], remarks: dict[int, str], rules: Convention, telling: set[int]
) -> set[int]:
    """Notes have labels too, such as Verso. They end where one has no `telling` line below it."""
    notes: set[int] = set()
    are_notes = False
    for is_remark, neighbours in groupby(sorted(lines | remarks), key=remarks.__contains__):
        numbers = set(neighbours)
        if is_remark:
            are_notes |= any(is_notes_heading(remarks[number], rules) for number in numbers)
        elif are_notes and (len(numbers) == 1 or numbers & telling):
            notes |= numbers
        else:
            are_notes = False
    return notes


def _spread(notes: set[int], numbers: list[int], among: set[int]) -> None:
    """Adds to the notes each line of `among` that comes right after one."""
    for before, number in pairwise(numbers):
        if before in notes and number in among:
            notes.add(number)
