"""The record of what an import or a correction did to the passages of one witness."""

from dataclasses import dataclass, field


@dataclass
class PassageChanges:
    """The ids of the passages that were touched. It is false if none was."""

    added: list[int] = field(default_factory=list)
    """They are new, or have come back after being withdrawn."""
    changed: list[int] = field(default_factory=list)
    """They have another text."""
    withdrawn: list[int] = field(default_factory=list)
    renumbered: list[int] = field(default_factory=list)
    """They have the same text under another reference."""
    rearranged: list[int] = field(default_factory=list)
    """They have only another place in their file, or another style class."""
    former_ink: dict[int, str] = field(default_factory=dict)
    """The ink that each changed passage had before, by its id."""

    def __bool__(self) -> bool:
        return any([self.added, self.changed, self.withdrawn, self.renumbered, self.rearranged])

    def include(self, later: PassageChanges) -> None:
        self.added += later.added
        self.changed += later.changed
        self.withdrawn += later.withdrawn
        self.renumbered += later.renumbered
        self.rearranged += later.rearranged
        self.former_ink |= later.former_ink
