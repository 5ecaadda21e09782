"""Words of other scripts that were stored with their accents and vowels get their bare letters."""

from importlib import import_module

from girsa import Signature
from girsa.corpus.reviews.service import spots_at
from girsa.corpus.storing.upgrading import catch_up
from girsa_analyzers.collate.topics import review_pair

MIGRATION = import_module("girsa_migrations.versions.0016_scripts")

# The ink of each word now, and as it was stored.
FORMER_INK = {"λογος": "Λόγος", "νοτα": "Νότα", "ܐܡܪ": "ܐܶܡܰܪ", "πολ?": "πόλ?", "αλλ": "αλλ'"}
AS_THEY_WERE = r"""
    UPDATE store.word SET (letters, text) = (text, NULL) WHERE text IN ('Λόγος', 'Νότα', 'ܐܶܡܰܪ');
    UPDATE store.word SET letters = 'πόλις' WHERE letters = 'πολις';
    UPDATE store.word SET (state, marks) = ('uncertain', '{0,1}') WHERE letters = 'ܠܗ';
    UPDATE store.word SET signs = 'αλλ''' WHERE letters = 'αλλ';
    UPDATE store.term SET key = 'Λόγος' WHERE key = 'λογοσ'"""
QUOTING_INK = {
    "passage": ["ink"],
    "lacuna": ["surviving"],
    "word_pair": ["word", "word_a"],
    "pair_class": ["word_a", "word_b"],
    "review": ["quoted", "counterpart"],
}


def store_as_before(connection):
    connection.execute(AS_THEY_WERE)
    for table, columns in QUOTING_INK.items():
        for column in columns:
            for inks in FORMER_INK.items():
                statement = f"UPDATE store.{table} SET {column} = replace({column}, %s, %s)"
                connection.execute(statement, inks)


def test_they_are_found_and_only_their_own_collations_go_void(add, connection, rows, run_here):
    add("A", "1:1\tἀλλ’ ὁ Λόγος ἦν πόλ[ις]\n1:2\tܐܶܡܰܪ ܠܗ̇", work="Greek")
    add("B", "1:1\tἀλλ’ ὁ νόμος ἦν πόλ[ις]\n1:2\tܐܶܡܰܪ ܠܗ̇", work="Greek")
    add("A", "1:1\tויאמר המלך אל עבדיו לכו העירה", work="Hebrew")
    add("B", "1:1\tויאמר המלך אל Νότα לכו העירה", work="Hebrew")
    run_here("variants", {"base": "A"})
    spots = spots_at(connection, "Hebrew", "B", "1:1", 4)
    review_pair(connection, spots, None, "unclassifiable", Signature("me", None))
    queries = [
        "SELECT * FROM words ORDER BY passage_id, position",
        "SELECT * FROM lacunae ORDER BY passage_id, position",
        "SELECT * FROM reviews",
        "SELECT * FROM word_pairs WHERE work = 'Hebrew' ORDER BY number",
        "SELECT * FROM pair_classes WHERE work = 'Hebrew'",
        "SELECT * FROM search('ΛΟΓΟΣ ην')",
        "SELECT * FROM search('πολις ܐܡܪ') ORDER BY witness",
    ]
    expected = [rows(query) for query in queries]
    assert all(expected)

    store_as_before(connection)
    with connection.transaction():
        connection.execute(MIGRATION.EMPTY_THE_KEYS)
        catch_up(connection)

    assert [rows(query) for query in queries] == expected
    states = rows("SELECT DISTINCT work, state = 'void' FROM result_sets ORDER BY work")
    assert states == [("Greek", True), ("Hebrew", False)]
