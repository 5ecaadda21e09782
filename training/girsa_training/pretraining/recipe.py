"""Recipes: the shape of a model and the phases of its training, from a TOML file."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from girsa import GirsaError
from girsa.analysis.analyzer import faults

BUILT_IN = ("paper", "small")
SHAPE = ("vocabulary", "layers", "hidden", "heads", "intermediate", "dropout", "head_start")
"""What an encoder that is continued brings with it."""


class Phase(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    texts: Literal["early", "all", "manuscripts"]
    steps: int = Field(ge=1)
    batch: int = Field(ge=1)
    rate: float = Field(gt=0)
    start_rate: float = Field(0, ge=0)
    warm_up: float = Field(ge=0, le=1)

    def rate_at(self, step: int, power: float) -> float:
        """A straight rise to `rate`, and then polynomial decay. Steps count from 0 within the phase."""
        rising = self.warm_up * self.steps
        if step < rising:
            return self.start_rate + (self.rate - self.start_rate) * min((step + 1) / rising, 1)
        return float(self.rate * ((self.steps - step) / (self.steps - rising)) ** power)


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    vocabulary: int = Field(ge=100)
    sequence: int = Field(ge=8, le=256)
    masked: float = Field(gt=0, lt=1)
    disguised: float = Field(ge=0, le=1)
    weight_decay: float = Field(ge=0)
    power: float = Field(ge=0)
    layers: int = Field(ge=1)
    hidden: int = Field(ge=8)
    heads: int = Field(ge=1)
    intermediate: int = Field(ge=1)
    dropout: float = Field(ge=0, lt=1)
    continued_rate: float = Field(3e-4, gt=0)
    head_start: bool = False
    seed: int = Field(0, ge=0)
    tokens_at_once: int | None = Field(None, ge=1)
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

    def phase_at(self, step: int) -> tuple[int, int]:
        """The phase's index, and the step within it."""
        for number, phase in enumerate(self.phases):
            if step < phase.steps:
                return number, step
            step -= phase.steps
        raise IndexError(step)

    def shortened(self, most: int) -> Self:
        """The phases shrink in proportion, and each keeps a step while there are enough."""
        if most >= self.steps:
            return self
        phases = self.phases[:most]
        counts = [1 + (most - len(phases)) * phase.steps // self.steps for phase in phases]
        counts[counts.index(max(counts))] += most - sum(counts)
        shorter = [
            phase.model_copy(update={"steps": count})
            for phase, count in zip(phases, counts, strict=True)
        ]
        return self.model_copy(update={"phases": shorter})


def read_recipe(
    name: str, settings: Mapping[str, Any] | None = None, continued: bool = False
) -> Recipe:
    """A built-in recipe or a file. A setting that belongs to phases is given to each of them.

    Rates for a new model would wipe out what a `continued` one knows, so they are capped unless they are set.
    """
    source = (
        files("girsa_training") / "recipes" / f"{name}.toml" if name in BUILT_IN else Path(name)
    )
    if not source.is_file():
        raise GirsaError(f"the recipe {name!r} is not a file, nor one of {', '.join(BUILT_IN)}")
    try:
        values = tomllib.loads(source.read_text("utf-8-sig"))
        own = {
            key: value for key, value in (settings or {}).items() if key not in Phase.model_fields
        }
        each = {key: value for key, value in (settings or {}).items() if key not in own}
        known = [*Recipe.model_fields, *Phase.model_fields]
        for key in own:
            if key not in known or (continued and key in SHAPE):
                choices = ", ".join(
                    name for name in known if name != "phases" and not (continued and name in SHAPE)
                )
                raise GirsaError(f"{key} cannot be set here; the choices are {choices}")
        values = Recipe.model_validate(values | own).model_dump()
        for phase in values["phases"] if continued else ():
            phase |= {
                key: min(phase[key], values["continued_rate"]) for key in ("rate", "start_rate")
            }
        return Recipe.model_validate(
            values | {"phases": [phase | each for phase in values["phases"]]}
        )
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise GirsaError(f"the recipe {name} is not TOML in UTF-8: {error}") from None
    except ValidationError as error:
        raise GirsaError(f"bad recipe {name}: {faults(error)}") from None
