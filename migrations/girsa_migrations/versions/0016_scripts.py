"""Words of every script get search keys of their own

Their letters were stored with capitals, accents and vowels. Each passage that has such a word is
left without keys here, and `girsa.corpus.storing.other_scripts` then rewrites it.
"""

from alembic import op

revision = "0016"
down_revision = "0015"

_NOT_HEBREW = """'[^א-ת ''"◦?…-]'"""

EMPTY_THE_KEYS = f"""
    DELETE FROM store.term WHERE key ~ {_NOT_HEBREW};

    -- A passage's ink lacks the letters that were restored or deleted, which all have marks.
    UPDATE store.passage SET keys = '' WHERE ink ~ {_NOT_HEBREW};
    UPDATE store.passage SET keys = ''
    WHERE id IN (SELECT passage_id FROM store.word
                 WHERE marks IS NOT NULL AND coalesce(signs, letters) ~ {_NOT_HEBREW});

    -- These get their excerpts again, from the new letters.
    UPDATE store.anchor SET excerpt = 'null'
    WHERE holds
      AND passage_id IN (SELECT id FROM store.passage WHERE keys = '' AND ink ~ {_NOT_HEBREW})"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(EMPTY_THE_KEYS)
