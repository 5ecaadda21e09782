from girsa import Girsa, Signature, Spot
from girsa.db.database import known_revisions
from girsa.db.schema import upgrade
from girsa_analyzers.collate.topics import review_pair


def test_an_old_review_of_a_word_with_a_supplied_letter_still_applies(
    girsa, add, run_here, connection
):
    add("A", "1:1\tמי שמחזיק בשדה חברו")
    add("B", "1:1\tמי ש<ה>חֲזיק בשדה חברו")
    run_here("collate", {"base": "A"})
    review_pair(connection, [Spot(2, 1, 2)], "A", "lexical", Signature("me"))
    # The released version stored the word as the editor prints it.
    connection.execute(
        """UPDATE store.review SET quoted = (SELECT text FROM words WHERE state = 'partial');
           UPDATE store.word_pair SET word = (SELECT text FROM words WHERE state = 'partial')
           WHERE alignment = 'different';
           UPDATE store.alembic_version SET version_num = '0013'"""
    )
    query = "SELECT word_b, category FROM word_pairs WHERE alignment = 'different'"
    upgrade(girsa.database.url, "0014")
    connection.execute("UPDATE store.alembic_version SET version_num = %s", [known_revisions()[-1]])
    upgraded = Girsa()
    assert upgraded.sql(query) == [{"word_b": "שחזיק", "category": "lexical"}]
    run_here("collate", {"base": "A"}, force=True)
    assert upgraded.sql(query) == [{"word_b": "שחזיק", "category": "lexical"}]
