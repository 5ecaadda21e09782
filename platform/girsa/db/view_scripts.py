"""Finds and reads the SQL files that define the views: the core's, and each analyzer's `views.sql`.

The comments in those files are read too. The one above a view says what it holds, and may be
followed by lines such as `-- order: ref`. The one after a column says what the column is.
"""

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint
from importlib.resources import files

from girsa import plugins
from girsa.errors import GirsaError

_VIEW = re.compile(
    r"""^(?P<comments>(?:--.*\n)*)
        CREATE\ OR\ REPLACE\ VIEW\ (?P<name>\w+)\s+AS\b
        (?P<body>(?:
            --.* | /\*(?s:.*?)\*/ | '[^']*'  # A semicolon in a comment or a string ends nothing.
            | [^;]
        )*+);""",
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
_SETTING = re.compile(r"(analyzers|rows|order|filters): (.*)")
_COMMENTED_COLUMN = re.compile(r"(\w+),?((?:\s+-- .*)+)")


@dataclass(frozen=True)
class View:
    """A view that users may read."""

    name: str
    purpose: str
    column_comments: dict[str, str]
    analyzers: list[str]
    """Those whose results it shows."""
    result_table: str | None
    """The table whose rows it shows, whichever analyzer stored them."""
    order: str | None
    """The columns that put its rows in a stable order."""
    filters: dict[str, str]
    """The column that `witness` or `ref` means, where it has another name."""


@dataclass(frozen=True)
class ViewScript:
    text: str
    views: list[View]

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:16]


def _listed(setting: str) -> list[str]:
    return setting.replace(",", " ").split()


def _column_comments(body: str) -> dict[str, str]:
    comments = {}
    for column, lines in _COMMENTED_COLUMN.findall(body):
        comments[column] = " ".join(re.findall(r"-- (.*)", lines))
    return comments


def _read_view(definition: re.Match[str], analyzer: str | None) -> View:
    purpose = []
    settings = {}
    for line in definition["comments"].splitlines():
        comment = line.removeprefix("--").strip()
        if setting := _SETTING.fullmatch(comment):
            settings[setting[1]] = setting[2]
        else:
            purpose.append(comment)

    analyzers = _listed(settings.get("analyzers", ""))
    if analyzer and not analyzers and "rows" not in settings:
        analyzers = [analyzer]
    return View(
        name=definition["name"].lower(),
        purpose=" ".join(purpose),
        column_comments=_column_comments(definition["body"]),
        analyzers=analyzers,
        result_table=settings.get("rows"),
        order=settings.get("order"),
        filters=dict(re.findall(r"(\w+)=(\w+)", settings.get("filters", ""))),
    )


def _read_script(text: str, analyzer: str | None = None) -> ViewScript:
    # The last statement of a file need not have its semicolon.
    definitions = _VIEW.finditer(text + "\n;")
    return ViewScript(text, [_read_view(definition, analyzer) for definition in definitions])


@cache
def core_scripts() -> list[ViewScript]:
    paths = sorted((files("girsa_migrations") / "sql").iterdir(), key=lambda path: path.name)
    return [_read_script(path.read_text("utf-8")) for path in paths]


@cache
def _script_of(entry_point: EntryPoint) -> ViewScript:
    try:
        text = (plugins.folder_of(entry_point) / "views.sql").read_text("utf-8-sig")
    except OSError as error:
        raise GirsaError(f"the views of {entry_point.name!r} cannot be read: {error}") from None
    return _read_script(text, entry_point.name)


def analyzer_scripts() -> dict[str, ViewScript]:
    """By the analyzer's name. No analyzer is imported, since every command asks for these."""
    return {name: _script_of(point) for name, point in plugins.installed("view").items()}


def all_views() -> dict[str, View]:
    scripts = [*core_scripts(), *analyzer_scripts().values()]
    return {view.name: view for script in scripts for view in script.views}
