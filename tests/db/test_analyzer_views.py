"""An analyzer's views.sql is installed, and renewed, without a migration."""

import pytest

from girsa import Girsa, GirsaError
from girsa.plugins import installed

VIEW = "-- Mine.\nCREATE OR REPLACE VIEW {name} AS\nSELECT {columns} FROM witnesses"


@pytest.fixture
def install(girsa, tmp_path, write, monkeypatch):
    """Makes `script` the views.sql of a package, as its next version would."""
    versions = iter(range(100))

    def install(script, analyzer="mine"):
        package = f"{tmp_path.name}_{next(versions)}"
        write(f"{package}/__init__.py", "raise ImportError('it is never imported')")
        write(f"{package}/views.sql", script)
        write(f"{analyzer}-1.dist-info/METADATA", f"Name: {analyzer}\nVersion: 1")
        write(f"{analyzer}-1.dist-info/entry_points.txt", f"[girsa.views]\n{analyzer} = {package}")
        monkeypatch.syspath_prepend(tmp_path)
        installed.cache_clear()

    yield install
    monkeypatch.undo()
    installed.cache_clear()


def test_a_changed_view_is_replaced_and_a_users_view_on_it_survives(install, add, connection):
    add("A", "שמע")
    install(VIEW.format(name="mine", columns="work"))
    assert Girsa().sql("TABLE mine") == [{"work": "W"}]
    install(VIEW.format(name="mine", columns="witness"))
    assert Girsa().sql("TABLE mine") == [{"witness": "A"}]
    connection.execute("CREATE VIEW on_top AS TABLE mine")
    install(VIEW.format(name="mine", columns="witness, work"))
    assert Girsa().sql("TABLE mine") == [{"witness": "A", "work": "W"}]
    assert connection.execute("TABLE on_top").fetchall() == [("A",)]


def test_a_view_may_read_that_of_a_plugin_installed_after_it(install, add):
    add("A", "שמע")
    install("CREATE OR REPLACE VIEW upper_one AS TABLE lower_one;", analyzer="aaa")
    install(VIEW.format(name="lower_one", columns="witness"), analyzer="zzz")
    assert Girsa().sql("TABLE upper_one") == [{"witness": "A"}]


@pytest.mark.parametrize(
    ("name", "columns", "cause"),
    [
        ("mine", "no_such_column", "no_such_column"),
        ("words", "work", "another package has a view named words"),
        ("users_own", "work", "cannot change name of view column"),
    ],
)
def test_a_bad_script_is_reported_and_harms_nothing(
    install, add, connection, caplog, name, columns, cause
):
    add("A", "שמע")
    connection.execute("CREATE VIEW users_own AS SELECT 1 AS one")
    install(VIEW.format(name=name, columns=columns))
    assert Girsa().sql("SELECT text FROM words") == [{"text": "שמע"}]
    assert "The views of mine could not be installed" in caplog.text and cause in caplog.text
    assert connection.execute("TABLE users_own").fetchall() == [(1,)]
    with pytest.raises(GirsaError, match="does not exist"):
        Girsa().sql("TABLE mine")
