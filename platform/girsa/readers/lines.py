"""Turns the lines of a transcription into a document, whatever kind of file they came from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from girsa.errors import InputError
from girsa.readers.document import Document, Options, Passage
from girsa.readers.formatting import has_signs, with_formatting
from girsa.readers.headings import HEBREW_NUMERAL, LATIN_LETTER
from girsa.text.conventions import BRACKETS, Convention, convention, convention_names
from girsa.text.markup import parse
from girsa.text.references import work_of
from girsa.text.run_on_marks import closed_on_each_line
from girsa.text.word import ILLEGIBLE, Word
from girsa.text.writing import DOUBT_MARKS

_EDITORIAL_SIGN = re.compile(f"[{re.escape(BRACKETS)}{ILLEGIBLE}^{DOUBT_MARKS}]")
_BARE_NUMBER = re.compile(rf"\d+\w?|{HEBREW_NUMERAL}")
_LATIN_WORDS_TOLERATED = 2


@dataclass
class Lines:
    """One witness's lines. Each is known by its number in the file, which errors give."""

    referenced: bool
    """False where the references only count the lines."""
    refs: dict[int, str] = field(default_factory=dict)
    texts: dict[int, str] = field(default_factory=dict)

    def add(self, number: int, ref: str, text: str) -> None:
        self.refs[number] = ref
        self.texts[number] = text


def document_of(lines: Lines, options: Options, headings: dict[int, str] | None = None) -> Document:
    """Reads the editorial signs of each line. `headings` has what each line stands under."""
    if not headings or not _headings_divide(lines, headings):
        headings = {}
    rules = _convention_for(lines, options.convention)

    passages: list[Passage] = []
    previous_heading = ""
    for number, text in closed_on_each_line(lines.texts, rules).items():
        words = _words_of(text, rules, number)
        heading = headings.get(number, "")
        ref = lines.refs[number]
        if heading:
            ref = f"{heading}, {ref}"
        after_break = bool(passages) and heading != previous_heading
        passages.append(Passage(ref, lines.texts[number], words, after_break))
        previous_heading = heading

    return Document(
        passages,
        referenced=lines.referenced,
        work=work_of(passages[0].ref) if passages else None,
        kind="edition" if options.convention == "printed" else "manuscript",
        convention=rules.name,
    )


def of_one_work(documents: list[Document], path: Path) -> list[Document]:
    """Gives a file's witnesses one work: the one that references name, or else the file's name."""
    named_works = [document.work for document in documents if document.work]
    work = named_works[0] if named_works else path.stem
    for document in documents:
        if document.witness:
            document.work = work
    return documents


def _headings_divide(lines: Lines, headings: dict[int, str]) -> bool:
    """Headings are part of the references only if there are several, above bare numbers."""
    if len(set(headings.values())) < 2:
        return False
    return all(_BARE_NUMBER.fullmatch(ref) for ref in lines.refs.values())


def _convention_for(lines: Lines, name: str | None) -> Convention:
    if not name:
        _check_no_editorial_signs(lines)
    rules = convention(name or "printed")
    if any(map(has_signs, lines.texts.values())):
        return with_formatting(rules)
    return rules


def _check_no_editorial_signs(lines: Lines) -> None:
    for number, text in lines.texts.items():
        if sign := _EDITORIAL_SIGN.search(text):
            raise InputError(
                f"has editorial signs such as {sign.group()!r}, whose meaning differs between "
                f"editors; name one with --convention: {', '.join(convention_names())}",
                line=number,
            )


def _words_of(text: str, rules: Convention, number: int) -> list[Word]:
    try:
        words = parse(text, rules)
    except InputError as error:
        raise InputError(error.cause, line=number) from None
    if LATIN_LETTER.search(text) and _is_editors_note(words):
        raise InputError(
            "seems to be a note, in Latin script and Hebrew; remove it, or its Hebrew", line=number
        )
    return words


def _is_editors_note(words: Sequence[Word]) -> bool:
    """Whether most words are in Latin script, or one is the "om." of an apparatus."""
    latin = [word.letters for word in words if LATIN_LETTER.match(word.letters)]
    return "om" in latin or len(latin) > max(len(words) / 2, _LATIN_WORDS_TOLERATED)
