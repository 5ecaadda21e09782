"""Backing up and restoring."""

import json
import zipfile

import pytest

from girsa import Girsa, GirsaError, Signature, Spot
from girsa.analysis.models import load_model, save_model
from girsa.console.accounts import add_account, is_password
from girsa.db import backup
from girsa.db.database import column, connect
from girsa.db.schema import upgrade
from girsa_analyzers.restore.topics import review_reading


def everything(girsa):
    """The rows of every view."""
    with girsa.database.connect() as connection:
        views = column(connection, "SELECT viewname FROM pg_views WHERE schemaname = 'public'")
    return {view: sorted(map(repr, girsa.sql(f"TABLE {view}"))) for view in views}


def test_a_backup_brings_back_everything_and_a_broken_one_changes_nothing(
    girsa, add, cli, tmp_path, run_here
):
    add("A", "1:1\tשמע [?] יהוה אלהינו\n2:1\tשמע ישראל יהוה אחד")
    run_here("embed")
    with girsa.database.connect() as connection:
        review_reading(connection, Spot(1, 1, 2), "ישראל", True, Signature("me", "a\tnote\\\n"))
        model = save_model(connection, "encoder", "mine", {"weights": bytes(range(256)) * 99})
        add_account(connection, "me", "admin", "a long password")
    before = everything(girsa)
    path = tmp_path / "all.zip"
    cli("db", "backup", path)
    assert path.stat().st_mode & 0o077 == 0

    add("B", "ואהבת את")
    changed = everything(girsa)
    with pytest.raises(backup.DatabaseNotEmpty, match="not empty") as refusal:
        backup.restore_backup(girsa.database, path)
    assert refusal.value.can_replace
    with zipfile.ZipFile(path) as whole, zipfile.ZipFile(tmp_path / "broken.zip", "w") as broken:
        for name in set(whole.namelist()) - {"store.review"}:
            broken.writestr(name, whole.read(name))
    with pytest.raises(GirsaError, match="not a whole backup"):
        backup.restore_backup(girsa.database, tmp_path / "broken.zip", replace=True)
    with girsa.database.connect() as connection:
        connection.execute("CREATE TABLE mine (id int REFERENCES store.witness)")
        with pytest.raises(GirsaError, match="a table of your own"):
            backup.restore_backup(girsa.database, path, replace=True)
        connection.execute("DROP TABLE mine")
    assert everything(girsa) == changed

    cli("db", "restore", path, "--replace", input="y\n")
    assert everything(girsa) == before
    with girsa.database.connect() as connection:
        assert load_model(connection, model) == {"weights": bytes(range(256)) * 99}
        assert is_password(connection, "me", "a long password")
        assert column(connection, "SELECT 1 FROM pg_indexes WHERE indexname ~ '^hnsw_'")
    add("C", "שמע נא")
    assert [hit["witness"] for hit in girsa.search("שמע נא")] == ["C"]


def test_a_backup_of_an_older_schema_is_restored_through_the_migrations(empty_database, tmp_path):
    upgrade(empty_database, "0005")
    with (
        connect(empty_database) as connection,
        zipfile.ZipFile(tmp_path / "old.zip", "w") as archive,
    ):
        tables = backup.backed_up_tables(connection)
        rows = {"store.model": "7\tstyle\tmine\t\t{}\t2027-01-01\n"}
        for table in tables:
            archive.writestr(table, rows.get(table, ""))
        contents = {"schema": "0005", "tables": tables, "sequences": {}}
        archive.writestr("girsa-backup.json", json.dumps(contents))
    girsa = Girsa()
    backup.restore_backup(girsa.database, tmp_path / "old.zip")
    assert girsa.sql("SELECT name, in_use FROM models") == [{"name": "mine", "in_use": True}]
