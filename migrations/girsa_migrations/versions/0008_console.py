"""The console: corrections, images, saved queries and accounts"""

from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.execute(
        """ALTER TABLE store.revision ADD author text, ADD note text;
           ALTER TABLE store.review
               ADD counterpart_passage_id integer,
               ADD counterpart_revision integer,
               ADD counterpart_position integer;
           CREATE INDEX word_pair_passage_a_idx ON store.word_pair (passage_a);
           CREATE INDEX word_pair_passage_id_idx ON store.word_pair (passage_id);
           CREATE TABLE store.image (
               witness_id integer NOT NULL REFERENCES store.witness ON DELETE CASCADE,
               folio text NOT NULL,
               media_type text NOT NULL,
               content bytea NOT NULL,
               PRIMARY KEY (witness_id, folio));
           CREATE TABLE store.saved_query (
               name text PRIMARY KEY,
               statement text NOT NULL,
               author text NOT NULL,
               created_at timestamptz NOT NULL DEFAULT now());
           CREATE TABLE private.account (
               name text PRIMARY KEY,
               role text NOT NULL,
               password text NOT NULL);
           CREATE TABLE private.session (
               digest text PRIMARY KEY,
               account text NOT NULL REFERENCES private.account ON DELETE CASCADE,
               for_api boolean NOT NULL,
               expires_at timestamptz NOT NULL)"""
    )
