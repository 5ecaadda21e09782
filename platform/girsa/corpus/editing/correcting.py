"""Corrects the transcription of one passage, as a new revision."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from girsa.corpus.storing.concluding import conclude
from girsa.corpus.storing.passages import Changes, revise_passage
from girsa.corpus.texts import Passage, load_passage
from girsa.corpus.word_rows import ABSENT
from girsa.db.database import Connection, value
from girsa.errors import Conflict, GirsaError
from girsa.readers.document import check_length
from girsa.text.conventions import Convention, convention, convention_names
from girsa.text.markup import parse
from girsa.text.word import Word
from girsa.text.writing import essence, write_words


class Editable(NamedTuple):
    text: str
    convention: Convention


def editable(connection: Connection, passage: Passage) -> Editable:
    """The source itself, with its punctuation, if it is text in a convention. Otherwise the words, in djd."""
    query = "SELECT source, convention FROM store.revision WHERE passage_id = %s AND number = %s"
    source, name = connection.execute(query, [passage.id, passage.revision]).fetchall()[0]
    if name in convention_names():
        try:
            if essence(parse(source, convention(name))) == essence(passage.words):
                return Editable(source, convention(name))
        except GirsaError:
            pass  # It has tags, or a mark that began on another line.
    return Editable(write_words(passage.words, convention("djd"), checked=False), convention("djd"))


def _carried_over(old: Sequence[Word], before: Editable, new: Sequence[Word]) -> Iterator[Word]:
    """An untouched word keeps its hand, lemma and the rest. A new one takes the page and line of its place."""
    shown = parse(*before)
    shown = shown if len(shown) == len(old) else list(old)
    for kind, start, end, first, last in SequenceMatcher(
        None, shown, new, autojunk=False
    ).get_opcodes():
        if kind == "equal":
            yield from old[start:end]
            continue
        for at, word in enumerate(new[first:last], start):
            near = old[max(min(at, end - 1), 0)]
            yield word._replace(folio=near.folio, line=near.line, language=near.language)


def correct(
    connection: Connection, passage_id: int, revision: int, text: str, author: str, note: str | None
) -> bool:
    """`revision` is the one that the editor saw. Returns whether anything changed."""
    check_length(text := " ".join(text.split()))
    with connection.transaction():
        # An import takes the same lock.
        witness = """SELECT id FROM store.witness WHERE id = (SELECT witness_id FROM store.passage WHERE id = %s)
                     FOR NO KEY UPDATE"""
        witness_id, passage = (
            value(connection, witness, [passage_id]),
            load_passage(connection, passage_id),
        )
        if passage.revision != revision:
            query = "SELECT coalesce(author, 'an import') FROM store.revision WHERE passage_id = %s AND number = %s"
            other = value(connection, query, [passage_id, passage.revision])
            raise Conflict(
                f"{other} changed this passage after you opened it, so your text was not saved"
            )
        before = editable(connection, passage)
        if text == " ".join(before.text.split()):
            return False
        if not (
            words := list(_carried_over(passage.words, before, parse(text, before.convention)))
        ):
            raise GirsaError("a passage needs at least one word or gap")
        revise_passage(connection, passage, words, (text, before.convention.name, author, note))
        ink = " ".join(word.ink() or ABSENT for word in passage.words)
        conclude(
            connection, {witness_id: Changes(changed=[passage.id], former_ink=[(passage.id, ink)])}
        )
    return True
