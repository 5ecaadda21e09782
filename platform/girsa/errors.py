"""Errors whose message is meant for the user, and is shown without a traceback."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self


class GirsaError(Exception):
    """Something the user can put right."""


class InputError(GirsaError):
    """Input that cannot be read, with the file and line where they are known."""

    def __init__(self, cause: str, line: int | None = None, path: Path | None = None) -> None:
        super().__init__(cause, line, path)
        self.cause = cause
        self.line = line
        self.path = path

    def at(self, path: Path) -> Self:
        """The same error, in this file unless it names another."""
        return type(self)(self.cause, self.line, self.path or path)

    def __str__(self) -> str:
        place = [str(self.path)] if self.path else []
        if self.line:
            place.append(f"line {self.line}")
        return f"{', '.join(place)}: {self.cause}" if place else self.cause


class Missing(GirsaError):
    """What was asked for is not in the database."""


class UnknownPlugin(GirsaError):
    """No installed package has an analyzer, export or the like of that name."""


class BrokenPlugin(GirsaError):
    """A plugin is installed, but does not load or is not what its entry point promises."""


class Forbidden(GirsaError):
    """This account may not do that."""


class RunFailed(GirsaError):
    """A run did not finish. `girsa jobs retry` or `resume` goes on with it."""

    def __init__(self, message: str, run_ids: Sequence[int] = ()) -> None:
        super().__init__(message)
        self.run_ids = list(run_ids)


class Conflict(GirsaError):
    """Someone else changed the same thing first."""


class NeedsConsent(InputError):
    """An import that would lose something unless it is allowed to. It is not made."""

    option: str
    """The field of `girsa.corpus.importing.sources.Allowed` that allows it."""


class WouldWithdraw(NeedsConsent):
    option = "withdraw"


class WouldDiscardCorrections(NeedsConsent):
    option = "discard_corrections"
