"""A differing reading is its ink, also where an editor has supplied a letter

Such a word was stored as the editor's text. Its pairs, their classes and their reviews are known
by that text, so all three are rewritten together.
"""

from alembic import op

revision = "0014"
down_revision = "0013"

_REWRITE = r"""
    -- Drops what was supplied or deleted, and then the other brackets, the points and the accents.
    CREATE FUNCTION pg_temp.ink(shown text) RETURNS text LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN strpos(shown, '<') = 0 THEN shown ELSE regexp_replace(
        regexp_replace(shown, '<[^>]*>|\{\{[^}]*\}\}', '', 'g'),
        '[{}^\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]', '', 'g') END;

    UPDATE store.word_pair SET word_a = pg_temp.ink(word_a), word = pg_temp.ink(word)
    WHERE alignment = 'different' AND strpos(word_a || word, '<') > 0;

    INSERT INTO store.pair_class
        (run_id, unit_id, word_a, word_b, category, subcategory, probability, reason)
    SELECT run_id, unit_id, pg_temp.ink(word_a), pg_temp.ink(word_b),
           category, subcategory, probability, reason
    FROM store.pair_class WHERE strpos(word_a || word_b, '<') > 0 ON CONFLICT DO NOTHING;
    DELETE FROM store.pair_class WHERE strpos(word_a || word_b, '<') > 0;

    UPDATE store.review SET quoted = pg_temp.ink(quoted), counterpart = pg_temp.ink(counterpart)
    WHERE topic = 'variants' AND strpos(quoted || counterpart, '<') > 0;

    DROP FUNCTION pg_temp.ink"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(_REWRITE)
