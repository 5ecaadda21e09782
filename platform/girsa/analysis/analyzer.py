"""What an analyzer is. Built-in ones and plugins are the same kind of thing."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from girsa import plugins
from girsa.analysis.results import Result
from girsa.analysis.units import UNITS
from girsa.errors import GirsaError

if TYPE_CHECKING:
    from girsa.analysis.context import Context
    from girsa.corpus.selection import Selection


class Need(NamedTuple):
    """An analyzer that must have run over the same selection."""

    analyzer: str
    parameters: Mapping[str, Any] = {}
    afresh: bool = False
    """Run it again even if its results are current."""
    aside: bool = False
    """Keep its results apart, so that they replace none of the user's. `Context.needed` reads them."""


class Report(NamedTuple):
    """One table of an evaluation, under a title that says how it was measured."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    chart: Literal["bars", "lines", "matrix"] | None = None


class Analyzer(ABC):
    name: ClassVar[str]
    version: ClassVar[str]
    unit: ClassVar[str]
    """What `analyze` is given: lacuna, segment, witness or work."""
    gpu: ClassVar[bool] = False
    question: ClassVar[tuple[str, ...]] = ()
    """Parameters that ask another question, so that their results stand side by side."""
    chunk_size: ClassVar[int | None] = None
    reads_neighbours: ClassVar[bool] = False
    """Whether the result for a lacuna or segment depends on the others of its batch.

    A batch is then always the same stretch of one book of one witness, whichever of its units are wanted.
    """

    class Parameters(BaseModel):
        pass

    class Evaluation(BaseModel):
        """Further parameters that only `evaluate` takes."""

    def __init__(self, parameters: Any) -> None:
        self.parameters = parameters
        self.evaluation: Any = None

    def needs(self) -> Sequence[Need]:
        return ()

    def also_selected(self) -> Sequence[str]:
        """Sigla that its parameters name, which join the selection in the works that have them."""
        return ()

    def outside_files(self) -> Sequence[Path]:
        """The files that its parameters name. A run after one of them has changed computes everything again."""
        return ()

    def is_quick(self, unit: Any) -> bool:
        """Whether this work or witness takes a second or two. Its results are then renewed without being asked."""
        return False

    def resolve(self, context: "Context") -> dict[str, Any]:
        """Chooses models, once for a run. The answer is recorded, and is every worker's `context.resolved`."""
        return {}

    def fit(self, context: "Context") -> Mapping[str, bytes] | None:
        """Fits a model, as named files, when the stored one is missing or stale. It is `context.model`."""
        return None

    def fitted_on(self, context: "Context") -> str:
        """Changes when the fitted model goes stale: by default, with any text or parameter."""
        return f"{context.corpus_revision} {self.parameters.model_dump_json()}"

    def prepare(self, context: "Context") -> None:  # noqa: B027
        """Runs in each worker before its first batch."""

    @abstractmethod
    def analyze(self, batch: Sequence[Any]) -> Iterable[Result]: ...

    def evaluate(
        self, context: "Context", selection: "Selection", gold: Path | None
    ) -> Sequence[Report]:
        """Measures the analyzer on text that it has not seen. Nothing is stored."""
        raise GirsaError(f"{self.name} has no evaluation")

    @property
    def asked(self) -> str:
        values = self.parameters.model_dump(mode="json")
        return ", ".join(
            f"{name}={values[name]}" for name in self.question if values[name] is not None
        )


Kind = TypeVar("Kind", bound=Analyzer)


def analyzer_class(name: str) -> type[Analyzer]:
    kind = plugins.load("analyzer", name)
    if not (isinstance(kind, type) and issubclass(kind, Analyzer)):
        raise GirsaError(f"the entry point of {name!r} is not a subclass of girsa.Analyzer")
    if getattr(kind, "name", None) != name or not isinstance(getattr(kind, "version", None), str):
        raise GirsaError(
            f"the analyzer {name!r} must have that name, and a version that is a string"
        )
    if getattr(kind, "unit", None) not in UNITS:
        raise GirsaError(f"the unit of the analyzer {name!r} must be one of {', '.join(UNITS)}")
    return kind


def configured(name: str, parameters: Mapping[str, Any]) -> Analyzer:
    return with_parameters(analyzer_class(name), name, parameters)


def for_evaluation(name: str, parameters: Mapping[str, Any]) -> Analyzer:
    kind = analyzer_class(name)
    own = {key: value for key, value in parameters.items() if key in kind.Evaluation.model_fields}
    known = [*kind.Parameters.model_fields, *kind.Evaluation.model_fields]
    _check_names(name, parameters, known)
    analyzer = with_parameters(
        kind, name, {key: value for key, value in parameters.items() if key not in own}
    )
    analyzer.evaluation = _validated(kind.Evaluation, name, own)
    return analyzer


def with_parameters(kind: type[Kind], name: str, parameters: Mapping[str, Any]) -> Kind:
    _check_names(name, parameters, list(kind.Parameters.model_fields))
    return kind(_validated(kind.Parameters, name, parameters))


def _check_names(name: str, parameters: Iterable[str], known: Sequence[str]) -> None:
    for parameter in parameters:
        if parameter not in known:
            raise GirsaError(
                f"{name} has no parameter {parameter!r}; it has {', '.join(known) or 'none'}"
            )


def _validated(model: type[BaseModel], name: str, parameters: Mapping[str, Any]) -> BaseModel:
    try:
        return model.model_validate(parameters)
    except ValidationError as error:
        raise GirsaError(f"bad parameter for {name}: {faults(error)}") from None


def faults(error: ValidationError) -> str:
    return "; ".join(
        f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".lstrip(": ")
        for fault in error.errors()
    )
