import json
import subprocess
import sys

import openpyxl
import pytest

from girsa import plugins


def test_the_demo_runs_every_analyzer_and_leaves_the_users_database_alone(server, cli):
    assert "מדרכיו" in cli("demo").stdout
    ran = json.loads(
        cli(
            "--demo", "sql", "SELECT analyzer FROM runs WHERE state = 'done'", "--format", "json"
        ).stdout
    )
    assert {row["analyzer"] for row in ran} == set(plugins.installed("analyzer"))
    assert json.loads(cli("sql", "SELECT * FROM witnesses", "--format", "json").stdout) == []


def test_a_folders_good_files_go_in_and_bad_ones_are_listed(girsa, cli, write, rows):
    write("texts/good.txt", "שמע ישראל")
    write("texts/.DS_Store", "x")
    bad = write("texts/bad.xml", "<TEI>\n<text>")
    assert f"{bad}, line 2: not well-formed XML" in cli("import", bad.parent, status=1).stderr
    assert rows("SELECT witness FROM witnesses") == [("good",)]


def test_text_stays_text_in_spreadsheets(girsa, cli, tmp_path):
    query = "SELECT '=1+1' AS formula, -2 AS number, 'שמע' AS word"
    assert cli("sql", query, "--format", "csv").stdout == "formula,number,word\n'=1+1,-2,שמע\n"
    cli("sql", query, "-o", tmp_path / "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        ("=1+1", "s"),
        (-2, "n"),
        ("שמע", "s"),
    ]


def test_a_query_without_rows_still_names_its_columns(girsa, cli):
    assert cli("sql", "SELECT work, ref FROM words", "--format", "csv").stdout == "work,ref\n"


def test_a_failing_query_leaves_an_earlier_output_file_alone(girsa, cli, write):
    path = write("out.csv", "kept")
    cli("sql", "SELECT 1 / (9000 - n) FROM generate_series(1, 9000) n", "-o", path, status=1)
    assert path.read_text() == "kept"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sql", "SELEC 1"], "syntax error"),
        (["import", "missing.txt"], "missing.txt: No such file"),
        (["import", "a.txt", "--convention", "x"], "the choices are djd"),
        (["run", "restore"], "no texts yet"),
        (["run", "restore", "--set", "encoder"], "NAME=VALUE"),
        (["jobs", "watch", "7"], "no run 7"),
    ],
)
def test_a_mistake_gets_a_message_and_no_traceback(girsa, cli, arguments, message):
    assert message in cli(*arguments, status=1).stderr


def test_the_command_starts_without_its_heavy_libraries():
    code = "import sys, girsa.cli; girsa.cli._application(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"torch", "numpy", "numba", "psycopg", "sqlalchemy", "celery", "pydantic"} & set(
        loaded
    )
