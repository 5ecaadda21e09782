"""The cache of compiled code, tried on a small program of three files."""

import runpy
import subprocess
import sys

import pytest

CALLER = """
import callee
from callee import Pair, scaled
from girsa.compiled import compiled

@compiled
def total(pair):
    return scaled(pair.first) + callee.OFFSETS[0] + defined_later()

@compiled
def defined_later():
    return callee.thousands()

answer = total(Pair(first=1, second=2))
print(answer, "compiled" if total.stats.cache_misses else "loaded")
"""
CALLEE = """
from collections import namedtuple
from pathlib import Path

import numpy as np
from girsa.compiled import compiled, compiled_inner

Pair = namedtuple("Pair", "first second")
FACTOR = int(Path("factor.txt").read_text())
OFFSETS = np.array([100])

@compiled_inner
def scaled(number):
    return number * FACTOR

@compiled
def thousands():
    return 1000
"""


@pytest.fixture(autouse=True)
def program(write, tmp_path, monkeypatch):
    write("caller.py", CALLER)
    write("callee.py", CALLEE)
    write("factor.txt", "10")
    monkeypatch.chdir(tmp_path)


def test_of_two_processes_at_once_only_one_compiles():
    command = [sys.executable, "caller.py"]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    outputs = [process.communicate(timeout=200)[0] for process in processes]
    assert sorted(outputs) == ["1110 compiled\n", "1110 loaded\n"]


def test_a_change_in_another_file_never_leaves_stale_code(write, tmp_path, monkeypatch, capsys):
    monkeypatch.syspath_prepend(tmp_path)
    # Python's own cache would miss an edit that keeps a file's size, if made within a second.
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def output():
        runpy.run_path(str(tmp_path / "caller.py"), run_name="caller")
        del sys.modules["callee"]
        return capsys.readouterr().out.strip()

    def edit_callee(old, new):
        write("callee.py", (tmp_path / "callee.py").read_text().replace(old, new))

    assert output() == "1110 compiled"
    assert output() == "1110 loaded"
    write("factor.txt", "20")
    assert output() == "1120 compiled"
    edit_callee("return 1000", "return 2000")
    assert output() == "2120 compiled"
    edit_callee("[100]", "[200]")
    assert output() == "2220 compiled"
    edit_callee("first second", "second first")
    assert output() == "2220 compiled"
