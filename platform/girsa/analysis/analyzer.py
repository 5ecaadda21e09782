"""What an analyzer is, and how one is made from its name and parameters.

Built-in analyzers and plugins are the same kind of thing.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from girsa import plugins
from girsa.analysis.context import Context
from girsa.analysis.results import Result
from girsa.analysis.units import UNITS
from girsa.corpus.selection import Selection
from girsa.errors import GirsaError


class Need(NamedTuple):
    """An analyzer that must have run over the same selection."""

    analyzer: str
    parameters: Mapping[str, Any] = {}
    afresh: bool = False
    """Run it again even if its results are current."""
    aside: bool = False
    """Keep its results apart, so that they replace none of the user's."""


class Report(NamedTuple):
    """One table of an evaluation, under a title that says how it was measured."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    chart: Literal["bars", "lines", "matrix"] | None = None


class Analyzer(ABC):
    """Turns batches of units into results. docs/plugins.md shows a whole one."""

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

    A batch is then always the same stretch of one book of one witness, whichever of its units are
    wanted.
    """
    annotates: ClassVar[bool] = False
    """Whether it is a tagger, which returns `Annotation`s where others return `Prediction`s."""

    class Parameters(BaseModel):
        pass

    class Evaluation(BaseModel):
        """Further parameters that only `evaluate` takes."""

    def __init__(self, parameters: Any) -> None:
        self.parameters = parameters
        self.evaluation: Any = None

    def needs(self) -> Sequence[Need]:
        """The analyzers whose results must be current before it runs."""
        return ()

    def also_selected(self) -> Sequence[str]:
        """Sigla that its parameters name, which join the selection in the works that have them."""
        return ()

    def outside_files(self) -> Sequence[Path]:
        """The files that its parameters name. Once one has changed, a run computes all again."""
        return ()

    def is_quick(self, unit: Any) -> bool:
        """Whether this work or witness takes a second or two, and so is renewed unasked."""
        return False

    def resolve(self, context: Context) -> dict[str, Any]:
        """Chooses models, once for a run. The answer is every worker's `context.resolved`."""
        return {}

    def fit(self, context: Context) -> Mapping[str, bytes] | None:
        """Fits a model when the stored one is missing or stale. Its files are `context.model`."""
        return None

    def fitted_on(self, context: Context) -> str:
        """Changes when the fitted model goes stale: by default, with any text or parameter."""
        return f"{context.corpus_revision} {self.parameters.model_dump_json()}"

    def prepare(self, context: Context) -> None:  # noqa: B027
        """Runs in each worker before its first batch."""

    @abstractmethod
    def analyze(self, batch: Sequence[Any]) -> Iterable[Result]:
        """The results for a batch of units. It may be tried again, so it has no side effects."""

    def evaluate(
        self, context: Context, selection: Selection, gold: Path | None
    ) -> Sequence[Report]:
        """Measures the analyzer on text that it has not seen. Nothing is stored."""
        raise GirsaError(f"{self.name} has no evaluation")

    @property
    def fits_a_model(self) -> bool:
        return type(self).fit is not Analyzer.fit

    @property
    def asked(self) -> str:
        """The values of the parameters that `question` names, such as `base=A`."""
        values = self.parameters.model_dump(mode="json")
        given = [name for name in self.question if values[name] is not None]
        return ", ".join(f"{name}={values[name]}" for name in given)


def analyzer_class(name: str) -> type[Analyzer]:
    """The installed analyzer of this name, once it is seen to keep the contract."""
    loaded = plugins.load("analyzer", name)
    if not (isinstance(loaded, type) and issubclass(loaded, Analyzer)):
        raise GirsaError(f"the entry point of {name!r} is not a subclass of girsa.Analyzer")
    has_its_name = getattr(loaded, "name", None) == name
    has_a_version = isinstance(getattr(loaded, "version", None), str)
    if not (has_its_name and has_a_version):
        raise GirsaError(
            f"the analyzer {name!r} must have that name, and a version that is a string"
        )
    if getattr(loaded, "unit", None) not in UNITS:
        raise GirsaError(f"the unit of the analyzer {name!r} must be one of {', '.join(UNITS)}")
    return loaded


def configured(name: str, parameters: Mapping[str, Any]) -> Analyzer:
    """The installed analyzer of this name, with these parameters."""
    return with_parameters(analyzer_class(name), name, parameters)


def for_evaluation(name: str, parameters: Mapping[str, Any]) -> Analyzer:
    """As `configured`, but the parameters may also be those of its class `Evaluation`."""
    plugin = analyzer_class(name)
    evaluation_names = plugin.Evaluation.model_fields
    _check_names(name, parameters, [*plugin.Parameters.model_fields, *evaluation_names])
    of_evaluation = {key: value for key, value in parameters.items() if key in evaluation_names}
    of_analyzer = {key: value for key, value in parameters.items() if key not in evaluation_names}
    analyzer = with_parameters(plugin, name, of_analyzer)
    analyzer.evaluation = _validated(plugin.Evaluation, name, of_evaluation)
    return analyzer


def with_parameters[AnalyzerT: Analyzer](
    plugin: type[AnalyzerT], name: str, parameters: Mapping[str, Any]
) -> AnalyzerT:
    """An instance of the class, once its `Parameters` has accepted these. Errors use `name`."""
    _check_names(name, parameters, list(plugin.Parameters.model_fields))
    return plugin(_validated(plugin.Parameters, name, parameters))


def _check_names(name: str, parameters: Iterable[str], known: Sequence[str]) -> None:
    for parameter in parameters:
        if parameter not in known:
            choices = ", ".join(known) or "none"
            raise GirsaError(f"{name} has no parameter {parameter!r}; it has {choices}")


def _validated(model: type[BaseModel], name: str, parameters: Mapping[str, Any]) -> BaseModel:
    try:
        return model.model_validate(parameters)
    except ValidationError as error:
        raise GirsaError(f"bad parameter for {name}: {faults(error)}") from None


def faults(error: ValidationError) -> str:
    """All that pydantic found wrong, in one line."""
    messages = []
    for fault in error.errors():
        field = ".".join(map(str, fault["loc"]))
        messages.append(f"{field}: {fault['msg']}" if field else fault["msg"])
    return "; ".join(messages)
