"""Reviews record their subject and wording, and runs whether they annotate

The core then need know no topic or tagger by name.
"""

from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.execute("ALTER TABLE store.review ADD subject text, ADD decision text")
    op.execute(
        """UPDATE store.review SET
           subject = CASE topic WHEN 'restore' THEN 'reading' WHEN 'variants' THEN 'pair'
                                WHEN 'lost' THEN 'span' ELSE 'word' END,
           decision = coalesce(CASE
               WHEN topic = 'restore'
                   THEN replace(verdict, 'corrected', 'gave') || ' the reading ' || value
               WHEN topic = 'variants'
                   THEN 'classed the difference from ' || counterpart || ' as ' || value
               WHEN topic = 'alignment' AND verdict = 'rejected'
                   THEN 'left the word to the collation'
               WHEN topic = 'alignment'
                   THEN 'aligned the word with ' || coalesce(counterpart, 'no word')
               ELSE verdict || ' it as ' || value
           END, verdict)"""
    )
    op.execute("ALTER TABLE store.review ALTER subject SET NOT NULL, ALTER decision SET NOT NULL")
    op.execute(
        """UPDATE store.run SET ledger = coalesce(ledger, '{}') || '{"annotates": true}'
           WHERE analyzer = 'morphology'"""
    )
