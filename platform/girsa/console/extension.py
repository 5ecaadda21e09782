"""What an analyzer can add to the console. An entry point in `girsa.pages` names one `Pages`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import quote_plus

from fastapi import APIRouter

from girsa.api import Girsa
from girsa.corpus.browsing.witnesses import WitnessHeading
from girsa.corpus.texts import StoredPassage
from girsa.db.database import Connection
from girsa.text.word import Word


class Link(NamedTuple):
    label: str
    path: str
    """In a link about a witness, `{id}`, `{work}` and `{siglum}` stand for that witness's."""

    @property
    def is_about_a_witness(self) -> bool:
        return "{" in self.path

    def path_for(self, witness: WitnessHeading) -> str:
        work = quote_plus(witness.work)
        return self.path.format(id=witness.id, work=work, siglum=quote_plus(witness.siglum))


class Fragment(NamedTuple):
    """A piece of a page: a template, such as `restore/lacuna`, and the values that it shows."""

    template: str
    values: Mapping[str, Any]


@dataclass
class WordMark:
    """How the reader marks one word."""

    passage_id: int
    position: int
    css_class: str = "marked"
    title: str = ""
    """What is shown when the pointer rests on the word."""
    opens_panel: bool = False
    """Whether the word is a link that chooses it."""
    insertion: str | None = None
    """A reading to show after the word."""


@dataclass
class MarginLink:
    """A link that the reader shows beside a passage."""

    passage_id: int
    text: str
    path: str


@dataclass
class BesideText:
    """Another text that the reader shows with a passage, such as a translation of it."""

    passage_id: int
    label: str
    path: str
    """Where the label leads."""
    text: str
    """As the view `passages` has it."""
    language: str


class ShownText(NamedTuple):
    """The page that the reader has open."""

    witness: WitnessHeading
    passages: Sequence[StoredPassage]
    chosen_passage: StoredPassage | None
    chosen_position: int
    """With `chosen_passage`, the word that was clicked."""

    @property
    def passage_ids(self) -> list[int]:
        return [passage.id for passage in self.passages]


@dataclass
class ReaderLayer:
    """What one analyzer adds to the reader."""

    analyzer: str
    """The reader says so when this analyzer's results on the page are not current."""
    marks: Callable[[Connection, ShownText], Sequence[WordMark | MarginLink | BesideText]]
    legend: Mapping[str, str] = field(default_factory=dict)
    """What each CSS class of its marks means."""
    panel: Callable[[Connection, ShownText], Fragment | None] | None = None
    """What it shows beside the text, such as the candidates for the chosen word."""
    shows_parallels: bool = False
    """Whether it shows parallels, which are in result sets of their own."""


@dataclass
class ScratchTool:
    """A button of the scratch page, which answers a question about a pasted text."""

    action: str
    label: str
    answer: Callable[[Girsa, Sequence[Word], set[str]], Fragment]
    """It is given the words, and the names of the boxes that are ticked."""
    boxes: Mapping[str, str] = field(default_factory=dict)
    """The label of each check box, by its name."""


@dataclass
class Pages:
    """The folders `templates` and `static` beside the module that has this are served with it."""

    routers: Sequence[APIRouter] = ()
    api: Sequence[APIRouter] = ()
    """Routes under /api, which appear in its description."""
    menu: Sequence[Link] = ()
    witness_tabs: Sequence[Link] = ()
    layers: Sequence[ReaderLayer] = ()
    scratch_tools: Sequence[ScratchTool] = ()
    results_at: Mapping[str, Link] = field(default_factory=dict)
    """By analyzer, where the page of a finished run leads. By default, to the reader."""
