"""The witnesses of a TEI apparatus, and what each siglum that it cites stands for."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from girsa.readers.tei_marks import Stage
from girsa.readers.xml import XML_ID, Element, name_of, outermost, text_of

_HAND_SUFFIX = re.compile(
    r"""
    [ _^-]? \(?
    (?: (?P<uncorrected> \* | a\.?c\.? )
      | (?P<corrected> ᶜ | p\.?c\.? | corr\.?\d? | mg\.? )
      | (?P<perhaps_corrected> [Cc] \d? [a-c]? )
      | (?P<perhaps_plain> T | txt | V | vid )
    )
    \)?
    """,
    re.VERBOSE,
)
_LONGEST_SUFFIX = 8


class Citation(NamedTuple):
    """One witness, as a reading names it."""

    siglum: str
    stage: Stage | None = None
    """What the name itself says, as A* does."""
    hand: str = ""
    through_group: bool = False


def cited_names(reading: Element) -> list[str]:
    """The ids in the `wit` of a reading or its group, or else in a `wit` element after it."""
    pointers = reading.get("wit")
    parent = reading.getparent()
    following = reading.getnext()
    if pointers is None and following is not None and name_of(following) == "wit":
        pointers = " ".join(map(str, following.itertext())).replace(",", " ")
    if pointers is None and parent is not None and name_of(parent) == "rdgGrp":
        return cited_names(parent)
    names = [pointer.rpartition("#")[2] for pointer in (pointers or "").split()]
    return [name for name in names if name]


class WitnessList:
    """Reads the file's `listWit`s, and adds the witnesses that it cites without listing them."""

    def __init__(self, root: Element, cited: Iterable[str]) -> None:
        self.descriptions: dict[str, Element | None] = {}
        """The `witness` element of each siglum, in the order of the file."""
        self._citations: dict[str, list[Citation]] = {}
        """By each name that a `wit` may use."""
        listed = list(root.iterfind(".//{*}listWit/{*}witness"))
        self._sigla = _distinct_sigla(listed)
        names = dict.fromkeys(cited)
        self._known_sigla = set(self._sigla.values()) or {name.rstrip("*") for name in names}
        for witnesses in outermost(root, "listWit"):
            self._add_group(witnesses)

        # An editor who is cited like a witness is still the author of a conjecture.
        people = {person.get(XML_ID) for person in root.iter("{*}person", "{*}editor")}
        for name in names:
            if name not in self._citations and name not in people:
                self._add_unlisted(name, is_list_complete=bool(listed))

    def citations(self, reading: Element) -> list[Citation]:
        return self.named(cited_names(reading))

    def named(self, names: Iterable[str]) -> list[Citation]:
        return [citation for name in names for citation in self._citations.get(name, ())]

    def _add_group(self, group: Element) -> list[Citation]:
        """A `listWit`, or a `witness` that only stands for those within it."""
        members = []
        for member in outermost(group, "listWit", "witness"):
            is_list = name_of(member) == "listWit"
            members += self._add_group(member) if is_list else self._add_witness(member)
        citations = [member._replace(through_group=True) for member in members]
        self._name(group, citations)
        return citations

    def _add_witness(self, witness: Element) -> list[Citation]:
        siglum = self._sigla.get(witness)
        if siglum is None:
            return []
        within = [self._sigla.get(member, "") for member in witness.iterfind(".//{*}witness")]
        if within and not all(member.startswith(siglum) for member in within):
            return self._add_group(witness)
        if hand := self._as_hand(siglum, is_hand=witness.get("type") == "corrector"):
            self._name(witness, [hand])
            return []

        self.descriptions[siglum] = witness
        self._name(witness, [Citation(siglum)])
        for member in witness.iterfind(".//{*}witness"):
            name = self._sigla.get(member, "")
            hand = self._as_hand(name, is_hand=True) or Citation(siglum, Stage.CORRECTED, name)
            self._name(member, [hand])
        for note in witness.iterfind(".//{*}handNote[@" + XML_ID + "]"):
            name = note.get(XML_ID, "")
            self._citations[name] = [Citation(siglum, Stage.CORRECTED, name)]
        return [Citation(siglum)]

    def _add_unlisted(self, name: str, is_list_complete: bool) -> None:
        citation = self._as_hand(name, is_hand=is_list_complete) or Citation(name)
        if name.endswith("*") and citation.siglum == name:
            citation = Citation(name.removesuffix("*"), Stage.UNCORRECTED)
        self.descriptions.setdefault(citation.siglum, None)
        self._citations[name] = [citation]

    def _as_hand(self, name: str, is_hand: bool) -> Citation | None:
        """A name that is another siglum with a mark of a hand after it.

        Vc may be a corrector of V or another manuscript, so it takes `is_hand` to decide that.
        """
        for length in range(1, min(_LONGEST_SUFFIX, len(name) - 1) + 1):
            siglum = name[:-length]
            suffix = _HAND_SUFFIX.fullmatch(name[-length:])
            if not suffix or siglum not in self._known_sigla:
                continue
            if suffix["uncorrected"]:
                return Citation(siglum, Stage.UNCORRECTED)
            may_be_hand = is_hand or siglum.isdigit()
            if suffix["corrected"] or (suffix["perhaps_corrected"] and may_be_hand):
                return Citation(siglum, Stage.CORRECTED, hand=name)
            if suffix["perhaps_plain"] and is_hand:
                return Citation(siglum)
        return None

    def _name(self, element: Element, citations: list[Citation]) -> None:
        if identifier := element.get(XML_ID):
            self._citations[identifier] = citations
        for name in (element.get("n"), self._sigla.get(element)):
            if name:
                self._citations.setdefault(name, citations)


def _distinct_sigla(witnesses: list[Element]) -> dict[Element, str]:
    """The siglum that each witness is printed with. Failing that, or if it is taken, its id."""
    sigla: dict[Element, str] = {}
    for witness in witnesses:
        names = [
            text_of(witness.find("{*}abbr[@type='siglum']")),
            text_of(witness.find("{*}idno[@type='siglum']")),
            witness.get(XML_ID),
            witness.get("n"),
        ]
        free = [name for name in names if name and name not in sigla.values()]
        if free:
            sigla[witness] = free[0]
    return sigla
