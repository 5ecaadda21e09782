"""Each passage has a language, and a witness may be a version

The languages are told from the texts in girsa.corpus.storing.upgrading, for each witness whose
`languages` is still empty.
"""

from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.execute(
        """ALTER TABLE store.witness ADD stated_language text,
               ADD languages jsonb NOT NULL DEFAULT '{}',
               ADD is_version boolean NOT NULL DEFAULT false"""
    )
    op.execute("ALTER TABLE store.work ADD stated_language text")
    op.execute("ALTER TABLE store.source ADD declared_language text")
    op.execute(
        """ALTER TABLE store.passage ADD language text NOT NULL DEFAULT 'he',
               ADD stated_language text"""
    )
    # These three were all that could be guessed, so any other came from the user or the file.
    op.execute(
        """UPDATE store.witness SET stated_language = language
           WHERE language NOT IN ('he', 'jrb', 'und')"""
    )
