"""Writes the rows of passages, and of their revisions, words, lacunae and segments."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from girsa.corpus import word_rows
from girsa.corpus.digests import digest
from girsa.corpus.storing.drafts import Draft, EncodedText, PassageRow, SourceFile
from girsa.corpus.storing.languages import renew_languages
from girsa.corpus.storing.recutting import PassageInk, recut
from girsa.corpus.storing.terms import add_terms, running_keys, searched_letters
from girsa.db.bulk import copy_rows, copy_text, new_ids
from girsa.db.database import Connection
from girsa.text.word import is_damaged

_PASSAGES_IN_A_BLOCK = 200
"""The words of so many passages are sent at once, which is much faster than row by row."""


class _PassageRow(NamedTuple):
    """The columns of the table `passage` that an import sets."""

    ordinal: int
    division: str
    ref: str
    continues: bool
    revision: int
    style_class: str | None
    word_count: int
    ink: str
    keys: str
    language: str


_PASSAGE_COLUMNS = ", ".join(_PassageRow._fields)


def write_file(
    connection: Connection,
    source: SourceFile,
    drafts: Sequence[Draft],
    withdrawn: Sequence[PassageRow],
) -> None:
    """Makes the drafts the passages of their file, and gives the new ones their ids."""
    new = [draft for draft in drafts if draft.stored is None]
    for draft, passage_id in zip(new, new_ids(connection, "passage", len(new)), strict=True):
        draft.id = passage_id
    changed = [draft for draft in drafts if draft.is_changed]
    revised_ids = [draft.id for draft in changed if draft.stored]
    withdrawn_ids = [passage.id for passage in withdrawn]

    inks = {draft.id: " ".join(draft.text.ink) for draft in drafts}
    languages = renew_languages(connection, source.id, inks)

    _write_passages(connection, source, drafts, languages)
    _withdraw_passages(connection, withdrawn_ids)
    _write_revisions(connection, source, changed, withdrawn)
    delete_words(connection, revised_ids + withdrawn_ids)
    write_words(connection, {draft.id: draft.text for draft in changed})
    recut(connection, source.id, [_passage_ink(draft, languages[draft.id]) for draft in drafts])


def delete_words(connection: Connection, passage_ids: list[int]) -> None:
    """Deletes the words of these passages, and the lacunae among them."""
    if passage_ids:
        connection.execute("DELETE FROM store.word WHERE passage_id = ANY(%s)", [passage_ids])
        connection.execute("DELETE FROM store.lacuna WHERE passage_id = ANY(%s)", [passage_ids])


def write_words(connection: Connection, texts: Mapping[int, EncodedText]) -> None:
    """Writes the words and lacunae of passages that have none. `texts` is by the passage's id."""
    word_columns = f"passage_id, position, {word_rows.COLUMNS}"
    copy_text(connection, "word", word_columns, _word_blocks(texts))
    lacuna_columns = "passage_id, position, surviving, extent, proposal"
    copy_rows(connection, "lacuna", lacuna_columns, _lacuna_rows(texts))


def _write_passages(
    connection: Connection,
    source: SourceFile,
    drafts: Sequence[Draft],
    languages: Mapping[int, str],
) -> None:
    """Writes the unchanged ones too, since their places and search keys depend on the others."""
    keys = running_keys(
        letters=[searched_letters(draft.text.words) for draft in drafts],
        continues=[draft.continues for draft in drafts],
    )
    add_terms(connection, keys)

    inserted = []
    updated = []
    for draft, passage_keys in zip(drafts, keys, strict=True):
        row = _passage_row(draft, passage_keys, languages[draft.id])
        if draft.stored:
            updated.append((*row, draft.id))
        else:
            inserted.append((*row, draft.id, source.witness_id, source.id))
    copy_rows(connection, "passage", f"{_PASSAGE_COLUMNS}, id, witness_id, source_id", inserted)
    if updated:
        placeholders = ", ".join("%s" for _ in _PassageRow._fields)
        statement = f"""UPDATE store.passage SET ({_PASSAGE_COLUMNS}) = ({placeholders})
                        WHERE id = %s"""
        connection.cursor().executemany(statement, updated)


def _passage_row(draft: Draft, keys: str, language: str) -> _PassageRow:
    return _PassageRow(
        ordinal=draft.ordinal,
        division=draft.reference.division,
        ref=str(draft.reference),
        continues=draft.continues,
        revision=draft.revision,
        style_class=draft.style_class,
        word_count=len(draft.text.words),
        ink=" ".join(draft.text.ink),
        keys=keys,
        language=language,
    )


def _passage_ink(draft: Draft, language: str) -> PassageInk:
    return PassageInk(
        id=draft.id,
        revision=draft.revision,
        ink=draft.text.ink,
        continues=draft.continues,
        locator=draft.reference.locator,
        language=language,
    )


def _withdraw_passages(connection: Connection, passage_ids: list[int]) -> None:
    if passage_ids:
        connection.execute(
            """UPDATE store.passage
               SET ordinal = NULL, revision = revision + 1, word_count = 0, ink = '', keys = ''
               WHERE id = ANY(%s)""",
            [passage_ids],
        )


def _write_revisions(
    connection: Connection,
    source: SourceFile,
    changed: Sequence[Draft],
    withdrawn: Sequence[PassageRow],
) -> None:
    """A withdrawal is a revision with an empty text."""
    revisions = [
        (draft.id, draft.revision, draft.text.source, draft.text.digest) for draft in changed
    ]
    revisions += [(passage.id, passage.revision + 1, "", digest("")) for passage in withdrawn]
    copy_rows(
        connection,
        "revision",
        "passage_id, number, source, digest, format, convention",
        ((*revision, source.format, source.convention) for revision in revisions),
    )


def _word_blocks(texts: Mapping[int, EncodedText]) -> Iterator[str]:
    remaining = iter(texts.items())
    while block := list(islice(remaining, _PASSAGES_IN_A_BLOCK)):
        lines = [
            f"{passage_id}\t{position}\t{cells}\n"
            for passage_id, text in block
            for position, cells in enumerate(text.cells, start=1)
        ]
        yield "".join(lines)


def _lacuna_rows(texts: Mapping[int, EncodedText]) -> Iterator[tuple[object, ...]]:
    for passage_id, text in texts.items():
        if not is_damaged("".join(text.ink)):
            continue  # Most passages are whole, and one search of them all is enough to tell.
        for position, (word, ink) in enumerate(zip(text.words, text.ink, strict=True), start=1):
            if is_damaged(ink):
                yield passage_id, position, ink, word.extent, word.proposal
