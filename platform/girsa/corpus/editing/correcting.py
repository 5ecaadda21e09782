"""Corrects the transcription of one passage, as a new revision."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from girsa.corpus.storing.concluding import conclude
from girsa.corpus.storing.revising import TypedRevision, revise_passage
from girsa.corpus.texts import StoredPassage, load_passage
from girsa.db.database import Connection, value
from girsa.errors import Conflict, GirsaError
from girsa.readers.document import check_length
from girsa.text.conventions import Convention, convention, convention_names
from girsa.text.markup import parse
from girsa.text.word import Word
from girsa.text.writing import signs_and_marks_of_words, write_words


class PassageWasChanged(Conflict):
    """The passage got another revision while it was being corrected."""

    def __init__(self, author: str | None, revision: int) -> None:
        super().__init__(author, revision)
        self.author = author
        """Who made that revision, or None if an import did."""
        self.revision = revision

    def __str__(self) -> str:
        who = "an import" if self.author is None else self.author
        return f"{who} changed this passage after you opened it, so your text was not saved"


class Editable(NamedTuple):
    """A passage as a corrector is shown it."""

    text: str
    convention: Convention


def editable(connection: Connection, passage: StoredPassage) -> Editable:
    """The source itself, with its punctuation, if that is plain text in a built-in convention.

    Otherwise it is the bare words, in the djd convention.
    """
    source, convention_name = connection.execute(
        "SELECT source, convention FROM store.revision WHERE passage_id = %s AND number = %s",
        [passage.id, passage.revision],
    ).fetchall()[0]
    if convention_name in convention_names():
        as_in_source = Editable(source, convention(convention_name))
        if _reads_as(as_in_source, passage.words):
            return as_in_source
    djd = convention("djd")
    return Editable(write_words(passage.words, djd, checked=False), djd)


def correct(
    connection: Connection, passage_id: int, revision: int, text: str, author: str, note: str | None
) -> bool:
    """Gives a passage the text that a corrector made of its `editable` one.

    `revision` is the one that they saw. Returns whether anything changed.
    """
    text = _single_spaced(text)
    check_length(text)
    with connection.transaction():
        witness_id = _lock_witness_of(connection, passage_id)
        passage = load_passage(connection, passage_id)
        if passage.revision != revision:
            query = "SELECT author FROM store.revision WHERE passage_id = %s AND number = %s"
            other_author = value(connection, query, [passage_id, passage.revision])
            raise PassageWasChanged(other_author, passage.revision)

        shown = editable(connection, passage)
        if text == _single_spaced(shown.text):
            return False
        words = _with_annotations(parse(text, shown.convention), passage.words, shown)
        if not words:
            raise GirsaError("a passage needs at least one word or gap")
        typed = TypedRevision(text, shown.convention.name, words, author, note)
        changes = revise_passage(connection, passage, typed)
        conclude(connection, {witness_id: changes})
    return True


def _single_spaced(text: str) -> str:
    return " ".join(text.split())


def _reads_as(shown: Editable, words: Sequence[Word]) -> bool:
    try:
        return signs_and_marks_of_words(
            parse(shown.text, shown.convention)
        ) == signs_and_marks_of_words(words)
    except GirsaError:
        return False  # It has tags, or a mark that began on another line.


def _lock_witness_of(connection: Connection, passage_id: int) -> int:
    """Returns the witness's id. An import takes the same lock."""
    witness_id: int = value(
        connection,
        """SELECT id FROM store.witness
           WHERE id = (SELECT witness_id FROM store.passage WHERE id = %s)
           FOR NO KEY UPDATE""",
        [passage_id],
    )
    return witness_id


def _with_annotations(typed: Sequence[Word], stored: Sequence[Word], shown: Editable) -> list[Word]:
    """Gives typed words what cannot be typed.

    An untouched word keeps its hand, lemma and the rest. A new one takes the folio, line and
    language of the word that stood in its place, or else before it.
    """
    # Parsed as the typed words are, the old ones lack the same things and can be compared.
    before: Sequence[Word] = parse(shown.text, shown.convention)
    if len(before) != len(stored):
        before = stored
    differences = SequenceMatcher(None, before, typed, autojunk=False).get_opcodes()
    words: list[Word] = []
    for operation, old_start, old_end, new_start, new_end in differences:
        if operation == "equal":
            words += stored[old_start:old_end]
            continue
        last_old = max(old_end - 1, 0)
        for index, word in enumerate(typed[new_start:new_end], start=old_start):
            old = stored[min(index, last_old)]
            words.append(word._replace(folio=old.folio, line=old.line, language=old.language))
    return words
