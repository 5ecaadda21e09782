"""Holds the source to the rules of docs/architecture.md."""

import ast
import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from girsa.plugins import installed

ROOT = Path(__file__).parent.parent
CORE = ROOT / "platform" / "girsa"
SOURCE_ROOTS = [ROOT / name for name in ("platform", "analyzers", "workers", "training")]

HOMONYMS = {
    "girsa.text.word": {"lost"},
    "girsa.text.assembly": {"lost"},
    "girsa.db.tables.texts": {"morphology"},
}
"""Where an analyzer's name means something else, such as the state of a word."""


@pytest.fixture(scope="module")
def modules():
    """The syntax tree of each module, by its dotted name."""
    trees = {}
    for root in SOURCE_ROOTS:
        for path in root.rglob("*.py"):
            name = ".".join(path.relative_to(root).with_suffix("").parts)
            trees[name.removesuffix(".__init__")] = ast.parse(path.read_text("utf-8"))
    return trees


def strings_in(tree):
    """Those that the code uses, so not its docstrings."""
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    return [
        node.value
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings
    ]


def test_the_core_names_no_analyzer(modules):
    analyzers = set(installed("analyzer"))
    for name, tree in modules.items():
        if name.partition(".")[0] == "girsa":
            assert analyzers.intersection(strings_in(tree)) <= HOMONYMS.get(name, set()), name

    own_page = re.compile(r"/(synopsis|stemma|style|lost|parallels)\b")
    for path in (CORE / "console" / "templates").iterdir():
        assert not own_page.search(path.read_text("utf-8")), path


def test_pages_hold_no_sql_on_the_store(modules):
    for name, tree in modules.items():
        is_page = name.startswith("girsa.console.pages") or name.endswith(".pages")
        if is_page and not name.startswith("girsa.corpus"):
            assert not [text for text in strings_in(tree) if re.search(r"store\.\w", text)], name


def test_no_two_classes_have_one_name(modules):
    homes = defaultdict(list)
    for name, tree in modules.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(name)
    assert {name: found for name, found in homes.items() if len(found) > 1} == {}


def imported_by(tree, modules):
    """Also within functions, and for type checking."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in modules else node.module


def test_no_modules_import_each_other(modules):
    imports = {
        name: set(imported_by(tree, modules)) & modules.keys() - {name}
        for name, tree in modules.items()
    }
    assert len(list(TopologicalSorter(imports).static_order())) == len(modules)
