"""The words of one OSIS verse, whether it has an element for each or is plain text."""

import re
from html import escape

from girsa.readers.document import Passage
from girsa.readers.qere import PARAGRAPH_SIGN, Qere, parts_by_brackets, qere_letters, with_qeres
from girsa.readers.typed_brackets import TypedBrackets
from girsa.readers.xml import (
    Element,
    all_text,
    line_of,
    source_of,
    take_out_content,
    text_beside,
    text_of,
)
from girsa.text.account import LetterAccount
from girsa.text.builder import WordBuilder
from girsa.text.letters import HEBREW_LETTER
from girsa.text.references import numbers
from girsa.text.spelling import numeral_value

VERSE_NUMBERS = "the Hebrew numeral that begins each verse is its number"
LATIN_IN_HEBREW = "Latin letters within a Hebrew verse"

_PARAGRAPH_SIGNS = {"x-samekh", "x-pe", "x-reversednun"}
"""The types of the letters that stand for the divisions of the text, and are no words."""
_BETWEEN_MORPHEMES = "/"
_STRIPPED_TAG = re.compile(r" /?(?:big|small|sup) ")
"""What a converter left of the HTML around a large, small or raised letter."""
_LATIN = re.compile(r"(?:\[\s*)?\(\w* ?[A-Za-z][^()א-ת]*\)|[A-Za-z]+")
"""A word, or another numbering such as `[ (Genesis 32:33)`, whose bracket restores nothing."""
_SHARE_OF_NUMBERED_VERSES = 0.9
_FEWEST_NUMBERED_VERSES = 3


def is_paragraph_sign(element: Element) -> bool:
    return element.get("type") in _PARAGRAPH_SIGNS


class OpenVerse:
    """The verse that is being read.

    A verse either contains its text, or is a milestone with an `sID`, whose text follows it as far
    as another with an `eID`.
    """

    def __init__(self, ref: str, element: Element, account: LetterAccount) -> None:
        self._ref = ref
        self._account = account
        self._is_milestone = "sID" in element.attrib
        self._source = [] if self._is_milestone else [source_of(element)]
        self._builder = WordBuilder()
        self._brackets = TypedBrackets(self._builder, account)
        self._ketiv_start: int | None = None
        """The index of the first of the latest words, if they wait for a qere."""
        self._qeres: list[Qere] = []
        account.line = line_of(element)

    def add_text(self, text: str) -> None:
        if self._is_milestone:
            self._source.append(escape(text, quote=False))
        if text.isspace():
            self._builder.split()
        elif HEBREW_LETTER.search(text):
            self._add_hebrew(text)
        else:
            self._brackets.write(text)

    def _add_hebrew(self, text: str) -> None:
        for pattern, replacement in ((PARAGRAPH_SIGN, " "), (_STRIPPED_TAG, "")):
            self._account.markup("".join(pattern.findall(text)))
            text = pattern.sub(replacement, text)
        for latin in _LATIN.findall(text):
            self._account.left_out(latin, LATIN_IN_HEBREW)
        for part in parts_by_brackets(_LATIN.sub(" ", text), self._account):
            if part.qere is None:
                self._brackets.write(part.text)
                continue
            self._builder.split()
            start = self._builder.count
            self._builder.write(part.text)
            self._keep_qere(part.qere, start)

    def pass_over(self, element: Element) -> None:
        """For an element that only parts the words around it."""
        if self._is_milestone:
            self._source.append(source_of(element))
        self._builder.split()

    def add_word(self, word: Element) -> None:
        self.pass_over(word)
        index = self._builder.count
        self._brackets.write(self._text_of_word(word))
        self._builder.annotate(index, lemma=word.get("lemma"), morphology=word.get("morph"))
        self._builder.split()
        if word.get("type") != "x-ketiv":
            self._ketiv_start = None
        elif self._ketiv_start is None:
            self._ketiv_start = index

    def _text_of_word(self, word: Element) -> str:
        notes = word.findall("{*}note") if len(word) else []
        for note in notes:
            self._account.left_out(all_text(note), "notes", line_of(note))
            take_out_content(note)
        return all_text(word).replace(_BETWEEN_MORPHEMES, "")

    def add_qere(self, note: Element, reading: Element) -> None:
        """The rest of the note repeats the ketiv."""
        self.pass_over(note)
        self._account.markup(text_beside(note, [reading]))
        words = list(reading.iter("{*}w"))
        texts = [text_of(word) or "" for word in words or [reading]]
        self._account.markup(text_beside(reading, words) if words else "")
        start = self._builder.count if self._ketiv_start is None else self._ketiv_start
        self._keep_qere(" ".join(texts).replace(_BETWEEN_MORPHEMES, ""), start)
        self._ketiv_start = None

    def _keep_qere(self, text: str, ketiv_start: int) -> None:
        self._builder.split()
        self._account.markup(text)
        self._qeres.append(Qere(qere_letters(text), range(ketiv_start, self._builder.count)))

    def finish(self) -> Passage | None:
        """The verse as a passage, if it has any words."""
        words = with_qeres(self._builder.take(), self._qeres)
        if not words:
            return None
        return Passage(self._ref, "".join(self._source).strip(), words)


def without_verse_numbers(verses: list[Passage], account: LetterAccount) -> list[Passage]:
    """Some Hebrew Bibles begin the text of every verse with its number in letters."""
    are_numbered = list(map(_begins_with_its_number, verses))
    if sum(are_numbered) < max(len(verses) * _SHARE_OF_NUMBERED_VERSES, _FEWEST_NUMBERED_VERSES):
        return verses
    account.assumed(VERSE_NUMBERS)
    kept = []
    for verse, is_numbered in zip(verses, are_numbered, strict=True):
        if is_numbered:
            account.markup(verse.words[0].signs)
            verse = verse._replace(words=verse.words[1:])
        kept.append(verse)
    return kept


def _begins_with_its_number(verse: Passage) -> bool:
    return [numeral_value(verse.words[0].letters)] == numbers(verse.ref)[-1:]
