"""Writes the files beside this one: a database of schema 0008, and what its views showed.

The database is written both as a dump and as a backup. All its texts are constructed. Run this with
the Girsa of commit a5189b3, whose modules it imports, and with GIRSA_HOME naming an empty folder.
"""

import gzip
import json
import subprocess
import sys
from pathlib import Path

from girsa.corpus.correcting import correct
from girsa.corpus.records import load_record, save_record
from girsa_training.style import train_style

from girsa import Girsa
from girsa.console.accounts import add_account
from girsa.corpus import reviews
from girsa.corpus.reviews import Signature, Spot
from girsa.db.backup import back_up
from girsa.db.views import view_names
from girsa.demo import STEPS, import_sample

HERE, ME = Path(__file__).parent, Signature("me", "a note")
girsa = Girsa()
home = girsa.database.settings.home


def add(name, text, **fields):
    (path := home / name).write_text(text)
    assert not girsa.import_files(path, convention="djd", **fields).errors


def spot(witness, ref, position):
    (row,) = girsa.sql(
        "SELECT passage_id, revision FROM passages WHERE (witness, ref) = (%s, %s)", [witness, ref]
    )
    return Spot(row["passage_id"], row["revision"], position)


import_sample(girsa)
add("Lines.txt", "ויאמר המלך אל [עבדיו] לכו אל העיר\nוילכו אל [העיר] ויבואו בערב", work="Tale")
for page, text in ((1, "אלה דברי"), (3, "ויכתבם בספר"), (2, "החכם הזקן")):
    add(f"{page}.txt", text, work="Pages", witness="Codex")
train_style(girsa, name="mine")

with girsa.database.connect() as connection:
    for siglum in "AB":  # a collation of its own for each, as well as the work's
        girsa.run("variants", {"base": "Print"}, work="Mishnah", witness=["Print", siglum])
    reviews.review_reading(connection, spot("Lines", "1", 4), "עבדיו", True, ME)
    reviews.review_reading(connection, spot("Lines", "1", 4), "שריו", True, ME)
    reviews.review_reading(connection, spot("Lines", "2", 3), "העיר", True, ME)
    passage = spot("Lines", "2", 1)
    correct(connection, passage.passage_id, 1, "וילכו כולם אל [העיר] ויבואו בערב", "me", None)
    pairs = girsa.sql(
        "SELECT * FROM word_pairs WHERE alignment = 'different' ORDER BY witness_b, number LIMIT 3"
    )
    own = [spot(pair["witness_b"], pair["ref_b"], pair["position_b"]) for pair in pairs]
    reviews.review_pair(connection, own[:1], None, "unclassifiable", ME)
    reviews.review_alignment(connection, own[1], None, ME)
    reviews.review_alignment(connection, own[2], None, ME)
    reviews.withdraw_alignment(connection, own[2], ME)
    (codex,) = connection.execute("SELECT id FROM store.witness WHERE siglum = 'Codex'").fetchone()
    record = load_record(connection, codex)
    seen, record.credit = record.digest, "Edited by me"
    save_record(connection, codex, record, seen)
    for siglum, speaker in (("P", "המלך"), ("Q", "השר")):  # one review then held for both pairs
        add(f"{siglum}.txt", f"ויאמר {speaker} לעבדו קום ויאמר {speaker} לבנו שב", work="Twice")
    girsa.run("variants", {"base": "P"}, work="Twice")
    reviews.review_pair(connection, [spot("Q", "1", 2)], "P", "same", ME)

    girsa.run("stemma", work="Genesis")
    for step in STEPS:
        girsa.run(step.analyzer, step.parameters, work=step.works)
    (candidate, *_) = girsa.sql("SELECT * FROM lost_candidates ORDER BY probability DESC")
    reviews.review_lost(
        connection, [Spot(candidate["passage_id"], 1, candidate["position"])], "mishnah", True, ME
    )
    add_account(connection, "me", "admin", "a long password")
    connection.execute("INSERT INTO store.saved_query VALUES ('mine', 'SELECT 1', 'me')")
    connection.execute("INSERT INTO store.image VALUES (%s, '', 'image/png', 'picture')", [codex])
    connection.execute(
        "CREATE VIEW my_best AS SELECT witness, ref, candidate FROM restorations WHERE rank = 1"
    )
    connection.execute("UPDATE store.chunk SET worker = 'worker'; DELETE FROM store.worker")
    connection.execute("UPDATE store.source SET path = regexp_replace(path, '.*/', '/texts/')")

shown = {view: girsa.sql(f"SELECT to_jsonb(v) AS row FROM {view} v") for view in view_names()}
shown = {view: [each["row"] for each in rows] for view, rows in shown.items()}
(HERE / "views.json.gz").write_bytes(gzip.compress(json.dumps(shown, ensure_ascii=False).encode()))
with (HERE / "backup.zip").open("wb") as file:
    back_up(girsa.database, file)
dump = [
    home / "postgres/programs/bin/pg_dump",
    "--no-owner",
    "--no-privileges",
    "--exclude-table=private.reader",
]
done = subprocess.run(
    [*dump, girsa.database.url], check=True, stdout=subprocess.PIPE, stderr=sys.stderr
)
(HERE / "dump.sql.gz").write_bytes(gzip.compress(done.stdout))
