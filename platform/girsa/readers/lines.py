"""Turns the lines of a transcription into a document, whatever kind of file they came from."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from girsa.errors import InputError
from girsa.readers.document import Document, Options, Passage
from girsa.readers.editors_notes import without_latin
from girsa.readers.formatting import has_signs, with_formatting
from girsa.readers.headings import HEBREW_NUMERAL
from girsa.readers.main_script import LATIN_LETTER, MainScript, main_script
from girsa.readers.web_markup import without_codes
from girsa.text.account import LetterAccount
from girsa.text.brackets import Bracket
from girsa.text.conventions import BRACKETS, Convention, convention, convention_names
from girsa.text.markup import parse_standard_signs
from girsa.text.markup_tokens import tokenise
from girsa.text.references import work_of
from girsa.text.run_on_marks import closed_on_each_line
from girsa.text.strays import undefined_pairs
from girsa.text.variant_signs import in_standard_signs
from girsa.text.word import ILLEGIBLE, RESTORED, Word
from girsa.text.writing import DOUBT_MARKS

SQUARE_BRACKETS_RESTORE = "square brackets hold restorations, since no convention was named"

_EDITORIAL_SIGN = re.compile(
    rf"""
      [{re.escape(BRACKETS)}{ILLEGIBLE}○∘^]
    | [{DOUBT_MARKS}] (?<! [\u0600-\u074f] . ) (?<! [\u0600-\u074f] [\u0300-\u036f] . )
    """,
    re.VERBOSE,
)
"""On a letter of Syriac or Arabic, a dot is spelling."""
_VERSE_NUMBER = re.compile(r"\([\d⁰¹²³⁴-⁹]+[a-z]?\)")
_BARE_NUMBER = re.compile(rf"\d+\w?|{HEBREW_NUMERAL}")
_SQUARE_BRACKETS = re.compile(r"\[[^\[\]]*\]")
_SHARE_OF_SLIPS = 0.25


@dataclass
class Lines:
    """One witness's lines. Each is known by its number in the file, which errors give."""

    referenced: bool
    """False where the references only count the lines."""
    refs: dict[int, str] = field(default_factory=dict)
    texts: dict[int, str] = field(default_factory=dict)
    sources: dict[int, str] = field(default_factory=dict)
    """The lines that the file gives otherwise than `texts` does, as with tags of HTML."""
    script: MainScript | None = None
    """That of the whole file. If none is given, the lines themselves show it."""

    def add(self, number: int, ref: str, text: str) -> None:
        self.refs[number] = ref
        self.texts[number] = text


def document_of(
    lines: Lines,
    options: Options,
    headings: dict[int, str] | None = None,
    machine_read: bool = False,
    adapt: Callable[[Convention], Convention] = lambda rules: rules,
) -> Document:
    """Reads the editorial signs of each line. `headings` has what each line stands under.

    It accounts for the letters of `lines.texts`. The caller says what the file holds, and accounts
    for references and headings. In `machine_read` text a bracket may be an error of recognition,
    so it needs no convention. `adapt` may add signs of the reader's own to the convention.
    """
    if not headings or not headings_divide(lines, headings):
        headings = {}
    rules = adapt(_convention_for(lines, options, machine_read))
    account = options.account

    script = lines.script or main_script(lines.texts.values(), options.language)
    has_latin_notes = not script.is_latin and not machine_read

    texts = lines.texts
    if not machine_read:
        texts = {
            number: without_codes(text, rules, account, number) for number, text in texts.items()
        }
    texts = in_standard_signs(texts, rules.variant_signs, account)

    passages: list[Passage] = []
    previous_heading = ""
    for number, text in closed_on_each_line(texts, rules, account).items():
        words = _words_of(text, rules, number, account)
        if has_latin_notes and LATIN_LETTER.search(text):
            words = without_latin(text, words, account, number)
        heading = headings.get(number, "")
        ref = lines.refs[number]
        if heading:
            ref = f"{heading}, {ref}"
        after_break = bool(passages) and heading != previous_heading
        source = lines.sources.get(number, lines.texts[number])
        passages.append(Passage(ref, source, words, after_break))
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


def headings_divide(lines: Lines, headings: dict[int, str]) -> bool:
    """Headings are part of the references only if there are several, above bare numbers."""
    if len(set(headings.values())) < 2:
        return False
    return all(_BARE_NUMBER.fullmatch(ref) for ref in lines.refs.values())


def _convention_for(lines: Lines, options: Options, machine_read: bool) -> Convention:
    if options.convention:
        rules = convention(options.convention)
        if not machine_read:
            _check_convention_fits(lines, rules)
    elif machine_read:
        rules = _for_machine_read(lines, options.account)
    else:
        check_no_editorial_signs(lines.texts)
        rules = convention("printed")
    if any(map(has_signs, lines.texts.values())):
        return with_formatting(rules)
    return rules


def _for_machine_read(lines: Lines, account: LetterAccount) -> Convention:
    """A pair of square brackets shows an editor's hand, and then a single one may be a tear."""
    rules = Convention("printed", illegible=f"{ILLEGIBLE}+")
    for number, text in lines.texts.items():
        if pair := _SQUARE_BRACKETS.search(text):
            account.assumed(SQUARE_BRACKETS_RESTORE, pair.group(), number)
            return replace(rules, brackets=(Bracket(RESTORED, "[", "]"),))
    return rules


def _check_convention_fits(lines: Lines, rules: Convention) -> None:
    """Brackets that it does not define are a slip on a few lines, and on many another notation."""
    defined = {sign for bracket in rules.brackets for sign in (bracket.opening, bracket.closing)}
    undefined = set(BRACKETS) - defined
    misfits: dict[int, str] = {}
    for number, text in lines.texts.items():
        if any(sign in text for sign in undefined):
            tokens = tokenise(text, rules)
            for start, _ in undefined_pairs(tokens):
                misfits[number] = tokens[start].text
    if len(misfits) > len(lines.texts) * _SHARE_OF_SLIPS:
        number, sign = next(iter(misfits.items()))
        raise InputError(f"the {rules.name} convention gives no meaning to {sign!r}", number)


def check_no_editorial_signs(texts: dict[int, str]) -> None:
    """For lines, by their numbers, whose convention has not been named."""
    for number, text in texts.items():
        if sign := _EDITORIAL_SIGN.search(_VERSE_NUMBER.sub("", text)):
            raise InputError(
                f"has editorial signs such as {sign.group()!r}, whose meaning differs between "
                f"editors; name one with --convention: {', '.join(convention_names())}",
                line=number,
            )


def _words_of(text: str, rules: Convention, number: int, account: LetterAccount) -> list[Word]:
    account.line = number
    try:
        return parse_standard_signs(text, rules, account)
    except InputError as error:
        raise InputError(error.cause, line=number) from None
    finally:
        account.line = None
