"""What an export is. Built-in ones and plugins are the same kind of thing."""

from abc import ABC, ABCMeta, abstractmethod
from collections.abc import Sequence
from typing import IO, Any, ClassVar

from pydantic import BaseModel

from girsa.analysis.analyzer import Analyzer
from girsa.analysis.units import Work
lazy from girsa.analysis.context import Context


class _AnalyzerFirst(ABCMeta):
    """Lets a plugin be both an export and an analyzer, with its bases in either order.

    In `class Mine(Export, Variants)`, Python would find the empty defaults of `Export` before the
    parameters and methods of `Variants`. So `Export` is moved behind `Analyzer`.
    """

    def mro(cls) -> list[type]:
        order = super().mro()
        if Analyzer in order:
            order.remove(Export)
            order.insert(order.index(Analyzer) + 1, Export)
        return order


class Export(ABC, metaclass=_AnalyzerFirst):
    """Writes one work to a file. It is named by an entry point in `girsa.exports`."""

    formats: ClassVar[tuple[str, ...]]
    """File endings, the default first."""

    class Parameters(BaseModel):
        """What the user may set. The values are `self.parameters`."""

    context: Context
    """The way to the views, the reviews and the user. It is there from `prepare` on."""

    def __init__(self, parameters: Any) -> None:
        self.parameters = parameters

    def also_selected(self) -> Sequence[str]:
        """Sigla that its parameters name, which join the selection if the work has them."""
        return ()

    def prepare(self, context: Context) -> None:
        """Runs once, before `write`."""

    @abstractmethod
    def write(self, work: Work, format: str, file: IO[bytes]) -> None:
        """Writes the selected witnesses of the work, in one of `formats`."""
