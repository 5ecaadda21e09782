"""Why the import of a readable file is refused.

Each message ends with advice in terms of the command's options. Another interface can show
`problem` instead, followed by advice of its own.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from girsa.errors import InputError, NeedsConsent, WouldDiscardCorrections, WouldWithdraw

_MOST_CORRECTIONS_NAMED = 50


class RefusedFile(InputError):
    """A file that could be imported with other options."""

    def __init__(self, problem: str, advice: str = "") -> None:
        super().__init__(problem + advice)
        self.problem = problem
        """What is wrong, without the advice."""

    def at(self, path: Path) -> Self:
        self.path = self.path or path
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Copies and pickles are made from the fields, since each subclass takes its own."""
        return type(self).__new__, (type(self), *self.args), vars(self)


class NoSuchWitnessInFile(RefusedFile):
    """The siglum that was to choose one of a file's several witnesses is none of them."""

    def __init__(self, sigla: Sequence[str]) -> None:
        super().__init__(f"has the witnesses {', '.join(sigla)}", "; name one of them, or none")
        self.sigla = sigla


class SecondFolderOfPages(RefusedFile):
    """A page would join a witness from another folder, only because the folders have one name."""

    def __init__(self, siglum: str) -> None:
        problem = f"another folder of pages is the witness {siglum!r}"
        super().__init__(problem, "; name this one's with --witness")
        self.siglum = siglum


class RivalFiles(RefusedFile):
    """Two files of one import look like versions of each other."""

    def __init__(self, siglum: str, other_file: Path) -> None:
        problem = (
            f"it and {other_file} would both be the witness {siglum!r}, "
            "with the same name or passages"
        )
        super().__init__(problem, ". Import them one by one, each with its own --witness")
        self.siglum = siglum
        self.other_file = other_file


class WouldReplace(RefusedFile, NeedsConsent):
    """The file looks like a version of one that its witness has from another path."""

    option = "replace"

    def __init__(self, siglum: str, stored_file: Path) -> None:
        problem = f"its witness already has {stored_file.name}, with the same name or passages"
        advice = (
            ". Use --replace if this file is a newer version of that one, "
            "or --witness to import it as another witness"
        )
        super().__init__(problem, advice)
        self.siglum = siglum
        self.stored_file = stored_file


class CorrectedPassage(NamedTuple):
    siglum: str
    ref: str
    author: str


class LacksCorrections(RefusedFile, WouldDiscardCorrections):
    """The file has changed or dropped corrected passages, and does not have the corrections."""

    def __init__(self, passages: Sequence[CorrectedPassage]) -> None:
        named = "; ".join(
            f"{passage.siglum} {passage.ref} by {passage.author}"
            for passage in passages[:_MOST_CORRECTIONS_NAMED]
        )
        problem = (
            "has changed or dropped passages that were corrected since its last import "
            f"({len(passages)}: {named})"
        )
        super().__init__(problem, ". Put the corrections into it, or use --discard-corrections")
        self.passages = passages


class PassageLoss(NamedTuple):
    siglum: str
    lost: int
    before: int
    """How many passages the witness has from the last version of the file."""


class LacksPassages(RefusedFile, WouldWithdraw):
    """The file lacks much of its last version. The command asks, so the message has no advice."""

    def __init__(self, losses: Sequence[PassageLoss]) -> None:
        described = ", and ".join(
            f"{loss.lost:,} of the {loss.before:,} passages "
            f"that {loss.siglum} has from its last version"
            for loss in losses
        )
        super().__init__(f"lacks {described}, so they would be withdrawn")
        self.losses = losses
