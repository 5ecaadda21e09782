"""Gathers what the installed analyzers add to the console."""

from pathlib import Path

from girsa import plugins
from girsa.console.extension import Link, Pages, ReaderLayer, ScratchTool
from girsa.errors import BrokenPlugin


class InstalledPages:
    """Each list is in the order of the entry points' names."""

    def __init__(self) -> None:
        self.pages: list[Pages] = []
        self.folders: dict[str, Path] = {}
        for name, entry_point in plugins.installed("page").items():
            pages = plugins.load("page", name)
            if not isinstance(pages, Pages):
                raise BrokenPlugin(f"the entry point {name!r} of girsa.pages is not a Pages")
            self.pages.append(pages)
            self.folders[name] = plugins.folder_of(entry_point)

    @property
    def menu(self) -> list[Link]:
        return [link for pages in self.pages for link in pages.menu]

    @property
    def witness_tabs(self) -> list[Link]:
        return [link for pages in self.pages for link in pages.witness_tabs]

    @property
    def layers(self) -> list[ReaderLayer]:
        return [layer for pages in self.pages for layer in pages.layers]

    @property
    def scratch_tools(self) -> dict[str, ScratchTool]:
        return {tool.action: tool for pages in self.pages for tool in pages.scratch_tools}

    def results_link(self, analyzer: str) -> Link | None:
        links = (pages.results_at.get(analyzer) for pages in self.pages)
        return next(filter(None, links), None)

    def stylesheet(self) -> str:
        """Each one's `static/pages.css`, as one file, which saves a request for each."""
        paths = [folder / "static" / "pages.css" for folder in self.folders.values()]
        return "\n".join(path.read_text("utf-8") for path in paths if path.is_file())
