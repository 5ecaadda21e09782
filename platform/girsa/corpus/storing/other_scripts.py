"""Completes the migration that gave the words of other scripts than Hebrew their bare letters.

The text itself is as it was, so no passage gets a revision. Its lacunae and segments keep their
ids, and with them their results.
"""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import batched

from girsa.corpus import word_rows
from girsa.corpus.storing.drafts import encode_text
from girsa.corpus.storing.running_text import renew_keys
from girsa.corpus.texts import StoredPassage, load_passages_by_id
from girsa.db.bulk import copy_text
from girsa.db.database import Connection, column
from girsa.db.result_rows import withhold
from girsa.text.assembly import assemble
from girsa.text.scripts import script_of_letter
from girsa.text.word import DOUBTFUL, UNREAD, Word, is_damaged

_PASSAGES_AT_ONCE = 5000
_OTHER_LETTER = r"(?![\u0591-\u05f4\ufb1d-\ufb4f])[[:alpha:]]"
_NOT_HEBREW_INK = re.compile(f"""[^א-ת '"{UNREAD}]""")


def renew_other_scripts(connection: Connection) -> None:
    """Rewrites the passages that the migration has left without keys, and what quotes them."""
    by_witness = column(
        connection,
        """SELECT array_agg(id ORDER BY id) FROM store.passage
           WHERE keys = '' AND ordinal IS NOT NULL GROUP BY witness_id""",
    )
    rewritten_ids = []
    for passage_ids in by_witness:
        for batch in batched(passage_ids, _PASSAGES_AT_ONCE, strict=False):
            _rewrite_words(connection, load_passages_by_id(connection, batch))
        # Keys run on into the next passage, whose words must be rewritten by then.
        for batch in batched(passage_ids, _PASSAGES_AT_ONCE, strict=False):
            renew_keys(connection, batch)
        rewritten_ids += passage_ids
    if rewritten_ids:
        _void_collations(connection, rewritten_ids)
        _rewrite_readings(connection, rewritten_ids)


@lru_cache(maxsize=1 << 16)
def _with_bare_letters(word: Word) -> Word:
    if not _NOT_HEBREW_INK.search(word.signs):
        return word
    fragments = []
    for sign, marks in word.marked_signs():
        script = script_of_letter(sign)
        if script and script.never_doubt and script.doubt not in word.text:
            # A dot of its spelling was taken for an editor's.
            marks &= ~DOUBTFUL
        fragments.append((sign, marks))
    renewed = assemble(tuple(fragments))
    if renewed is None:
        # It has no letter after all, but keeps its place, by which reviews know the next words.
        return word
    return word._replace(
        letters=renewed.letters, signs=renewed.signs, state=renewed.state, marks=renewed.marks
    )


def _rewrite_words(connection: Connection, passages: Sequence[StoredPassage]) -> None:
    changed = {}
    for passage in passages:
        words = [_with_bare_letters(word) for word in passage.words]
        if words != list(passage.words):
            changed[passage.id] = words
    sources = connection.execute(
        """SELECT p.id, r.source FROM store.passage p
           JOIN store.revision r ON (r.passage_id, r.number) = (p.id, p.revision)
           WHERE p.id = ANY(%s::int[])""",
        [list(changed)],
    )
    texts = {passage_id: encode_text(source, changed[passage_id]) for passage_id, source in sources}

    connection.execute("DELETE FROM store.word WHERE passage_id = ANY(%s::int[])", [list(texts)])
    word_lines = []
    lacunae = []
    for passage_id, text in texts.items():
        for position, (word, cells) in enumerate(zip(text.words, text.cells, strict=True), 1):
            word_lines.append(f"{passage_id}\t{position}\t{cells}\n")
            if is_damaged(word.ink()):
                lacunae.append((word.ink(), word.proposal, passage_id, position))
    copy_text(
        connection, "word", f"passage_id, position, {word_rows.COLUMNS}", ["".join(word_lines)]
    )
    connection.cursor().executemany(
        """UPDATE store.lacuna SET (surviving, proposal) = (%s, %s)
           WHERE (passage_id, position) = (%s, %s)""",
        lacunae,
    )
    # With the new digest, the next import of the file sees that the passage is unchanged.
    connection.execute(
        """WITH renewed AS (
               UPDATE store.passage p SET ink = new.ink
               FROM unnest(%s::int[], %s::text[], %s::uuid[]) AS new(id, ink, digest)
               WHERE p.id = new.id RETURNING p.id, p.revision, new.digest)
           UPDATE store.revision r SET digest = renewed.digest FROM renewed
           WHERE (r.passage_id, r.number) = (renewed.id, renewed.revision)""",
        [
            list(texts),
            [" ".join(text.ink) for text in texts.values()],
            [text.digest for text in texts.values()],
        ],
    )


def _void_collations(connection: Connection, passage_ids: list[int]) -> None:
    """Voids what was said of a work in which two words of other scripts were compared.

    Their letters all counted as one. That did no harm against a Hebrew word, or the same word.
    """
    voided = column(
        connection,
        """UPDATE store.result_set SET changed = 'its script is now compared by its own letters'
           WHERE unit = 'work' AND basis_id IS NOT NULL AND changed IS NULL
             AND passages && ARRAY(
                 SELECT min(passage_id) FROM store.word_pair
                 WHERE passage_id = ANY(%(ids)s::int[])
                   AND word ~ %(other_letter)s AND word_a ~ %(other_letter)s
                   AND NOT (alignment = 'same' AND word = word_a)
                 GROUP BY run_id, unit_id)
           RETURNING id""",
        {"ids": passage_ids, "other_letter": _OTHER_LETTER},
    )
    withhold(connection, voided)


def _rewrite_readings(connection: Connection, passage_ids: Collection[int]) -> None:
    """Differing words, their classes and their reviews find each other by their ink."""
    of_these_passages = "(passage_id = ANY(%(ids)s::int[]) OR passage_a = ANY(%(ids)s::int[]))"
    readings = column(
        connection,
        f"""SELECT * FROM (
                SELECT unnest(ARRAY[word, word_a]) FROM store.word_pair
                WHERE alignment = 'different' AND {of_these_passages}
                UNION
                SELECT unnest(ARRAY[quoted, counterpart]) FROM store.review WHERE subject = 'pair'
            ) readings(reading) WHERE reading ~ %(pattern)s""",
        {"ids": list(passage_ids), "pattern": _NOT_HEBREW_INK.pattern},
    )
    old = [reading for reading in readings if _ink_of(reading) != reading]
    connection.execute(
        """CREATE TEMPORARY TABLE renewed_reading AS
           SELECT * FROM unnest(%s::text[], %s::text[]) AS readings(old_ink, new_ink)""",
        [old, [_ink_of(reading) for reading in old]],
    )
    if old:
        _replace_readings(connection, "review", "subject = 'pair'", "quoted", "counterpart")
        _replace_readings(connection, "word_pair", "alignment = 'different'", "word_a", "word")
        _replace_classified_readings(connection)
    connection.execute("DROP TABLE renewed_reading")


def _ink_of(reading: str) -> str:
    words = [assemble(((signs, 0),)) for signs in reading.split()]
    return " ".join(word.signs for word in words if word) or reading


def _replace_readings(connection: Connection, table: str, condition: str, *columns: str) -> None:
    for name in columns:
        connection.execute(
            f"""UPDATE store.{table} SET {name} = new_ink FROM renewed_reading
                WHERE {name} = old_ink AND {condition}"""
        )


def _replace_classified_readings(connection: Connection) -> None:
    """Two pairs may now be one, and then one of their classes stays."""
    connection.execute(
        """WITH removed AS (
               DELETE FROM store.pair_class
               WHERE word_a IN (SELECT old_ink FROM renewed_reading)
                  OR word_b IN (SELECT old_ink FROM renewed_reading)
               RETURNING *)
           INSERT INTO store.pair_class
               (run_id, unit_id, word_a, word_b, category, subcategory, probability, reason)
           SELECT run_id, unit_id, coalesce(a.new_ink, word_a), coalesce(b.new_ink, word_b),
                  category, subcategory, probability, reason
           FROM removed
           LEFT JOIN renewed_reading a ON a.old_ink = word_a
           LEFT JOIN renewed_reading b ON b.old_ink = word_b
           ON CONFLICT DO NOTHING"""
    )
