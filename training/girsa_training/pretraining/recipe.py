"""Recipes: the shape of a model and the phases of its training, from a TOML file."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from girsa import GirsaError
from girsa.analysis.analyzer import faults

BUILT_IN = ("paper", "small")
SHAPE = ("vocabulary", "layers", "hidden", "heads", "intermediate", "dropout", "head_start")
"""The fields that do not apply to a continued encoder, which brings its own shape."""

PhaseTexts = Literal["early", "all", "manuscripts"]


class Phase(BaseModel):
    """A part of training with its own texts and schedule."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    texts: PhaseTexts
    steps: int = Field(ge=1)
    batch: int = Field(ge=1)
    """The number of sequences in a step."""
    rate: float = Field(gt=0)
    """The learning rate at its height."""
    start_rate: float = Field(0, ge=0)
    warm_up: float = Field(ge=0, le=1)
    """The share of the steps in which the rate rises."""

    def rate_at(self, step: int, power: float) -> float:
        """A straight rise to `rate`, and then polynomial decay. The phase's first step is 0."""
        rising_steps = self.warm_up * self.steps
        if step < rising_steps:
            share_risen = min((step + 1) / rising_steps, 1)
            return self.start_rate + (self.rate - self.start_rate) * share_risen
        share_left = (self.steps - step) / (self.steps - rising_steps)
        return float(self.rate * share_left**power)


class StepInPhase(NamedTuple):
    """Where a step of the whole run falls."""

    phase: Phase
    phase_index: int
    step: int
    """Counted from 0 within the phase."""

    @property
    def ends_phase(self) -> bool:
        return self.step + 1 == self.phase.steps


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    vocabulary: int = Field(ge=100)
    """The most tokens that a new tokenizer has."""
    sequence: int = Field(ge=8, le=256)
    """The most tokens in a sequence."""
    masked: float = Field(gt=0, lt=1)
    """The share of whole words to predict."""
    disguised: float = Field(ge=0, le=1)
    """The share of those that is shown as a word, and not as a mask."""
    weight_decay: float = Field(ge=0)
    power: float = Field(ge=0)
    """The degree of the polynomial by which the rate decays."""
    layers: int = Field(ge=1)
    hidden: int = Field(ge=8)
    heads: int = Field(ge=1)
    intermediate: int = Field(ge=1)
    dropout: float = Field(ge=0, lt=1)
    continued_rate: float = Field(3e-4, gt=0)
    """The highest rate for a continued encoder, unless a rate is set expressly."""
    head_start: bool = False
    """Whether the first weights are those of the module `head_start`."""
    seed: int = Field(0, ge=0)
    tokens_at_once: int | None = Field(None, ge=1)
    """The most tokens in one forward pass. By default it depends on the device."""
    checkpoint_seconds: float = Field(300, ge=0)
    phases: list[Phase] = Field(min_length=1)

    @model_validator(mode="after")
    def _heads_divide_the_width(self) -> Self:
        if self.hidden % self.heads:
            raise ValueError("hidden must be a multiple of heads")
        return self

    @property
    def steps(self) -> int:
        return sum(phase.steps for phase in self.phases)

    def locate(self, step: int) -> StepInPhase:
        """Finds the phase of a step. The run's first step is 0."""
        steps_before = 0
        for index, phase in enumerate(self.phases):
            if step < steps_before + phase.steps:
                return StepInPhase(phase, index, step - steps_before)
            steps_before += phase.steps
        raise IndexError(step)

    def rate_at(self, step: int) -> float:
        located = self.locate(step)
        return located.phase.rate_at(located.step, self.power)

    def shortened(self, most_steps: int) -> Self:
        """The phases shrink in proportion, and each keeps a step while there are enough."""
        if most_steps >= self.steps:
            return self
        phases = self.phases[:most_steps]
        spare_steps = most_steps - len(phases)
        counts = [1 + spare_steps * phase.steps // self.steps for phase in phases]
        # What rounding leaves over goes to the longest phase.
        longest = counts.index(max(counts))
        counts[longest] += most_steps - sum(counts)
        shorter = [
            phase.model_copy(update={"steps": count})
            for phase, count in zip(phases, counts, strict=True)
        ]
        return self.model_copy(update={"phases": shorter})


def read_recipe(
    name: str, settings: Mapping[str, Any] | None = None, continued: bool = False
) -> Recipe:
    """Reads a built-in recipe or a file, and changes it by the user's settings.

    A setting that belongs to phases is given to each of them. The rates for a new model would wipe
    out what a `continued` one knows, so they are capped unless they are set.
    """
    written = _read_toml(name)
    settings = settings or {}
    phase_settings = {key: settings[key] for key in settings if key in Phase.model_fields}
    recipe_settings = {key: settings[key] for key in settings if key not in Phase.model_fields}
    for key in recipe_settings:
        _check_may_be_set(key, continued)
    try:
        recipe = Recipe.model_validate(written | recipe_settings)
        values = recipe.model_dump()
        for phase in values["phases"]:
            if continued:
                phase["rate"] = min(phase["rate"], recipe.continued_rate)
                phase["start_rate"] = min(phase["start_rate"], recipe.continued_rate)
            phase.update(phase_settings)
        return Recipe.model_validate(values)
    except ValidationError as error:
        raise GirsaError(f"bad recipe {name}: {faults(error)}") from None


def _read_toml(name: str) -> dict[str, Any]:
    file = files("girsa_training") / "recipes" / f"{name}.toml" if name in BUILT_IN else Path(name)
    if not file.is_file():
        raise GirsaError(f"the recipe {name!r} is not a file, nor one of {', '.join(BUILT_IN)}")
    try:
        return tomllib.loads(file.read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise GirsaError(f"the recipe {name} is not TOML in UTF-8: {error}") from None


def _check_may_be_set(key: str, continued: bool) -> None:
    keys = [*Recipe.model_fields, *Phase.model_fields]
    if continued:
        keys = [known for known in keys if known not in SHAPE]
    if key not in keys:
        keys.remove("phases")
        raise GirsaError(f"{key} cannot be set here; the choices are {', '.join(keys)}")
