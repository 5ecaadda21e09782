"""Chooses the witnesses to train on and to hold out."""

from collections.abc import Container, Sequence
from enum import IntEnum
from typing import NamedTuple
from zlib import crc32

from psycopg.rows import class_row

from girsa import GirsaError, Selection
from girsa.db.database import Connection
from girsa.text.language import ARAMAIC, HEBREW
from girsa.text.references import title

# When the user names nothing to hold out, the witnesses chosen have at most this much text.
_HELD_OUT_SHARE = 0.1
_HELD_OUT_WORDS = 20_000

_WITNESSES_IN_LANGUAGES = """
    SELECT witness.id, shown.work, shown.witness AS siglum, shown.words, shown.collections,
           shown.kind = 'manuscript' AS is_manuscript
    FROM witnesses shown
    JOIN store.work ON work.name = shown.work
    JOIN store.witness ON witness.work_id = work.id AND witness.siglum = shown.witness
    WHERE shown.language = ANY(%s) AND shown.words > 0
"""


class TextKind(IntEnum):
    """What a witness is to training. Of two copies of a text, that of the lower kind is kept."""

    HELD_OUT = 0
    MANUSCRIPT = 1
    EARLY = 2
    """A print or edition that is not in a collection of later texts."""
    LATE = 3


class TrainingWitness(NamedTuple):
    id: int
    work: str
    siglum: str
    words: int
    kind: TextKind

    @property
    def name(self) -> list[str]:
        """Its work and siglum, as a stored model lists them."""
        return [self.work, self.siglum]

    @property
    def is_held_out(self) -> bool:
        return self.kind == TextKind.HELD_OUT


class _EligibleWitness(NamedTuple):
    """A witness in Hebrew or Aramaic."""

    id: int
    work: str
    siglum: str
    words: int
    collections: list[str]
    is_manuscript: bool

    def answers_to(self, name: str) -> bool:
        return name == self.siglum or name in self.collections or title(name).work == self.work

    def for_training(self, late_ids: Container[int]) -> TrainingWitness:
        if self.id in late_ids:
            kind = TextKind.LATE
        elif self.is_manuscript:
            kind = TextKind.MANUSCRIPT
        else:
            kind = TextKind.EARLY
        return TrainingWitness(self.id, self.work, self.siglum, self.words, kind)


def choose_witnesses(
    connection: Connection,
    collections: Sequence[str],
    late: Sequence[str],
    hold_out: Sequence[str],
    seen_before: Sequence[list[str]] = (),
) -> list[TrainingWitness]:
    """The witnesses of `collections` and `late`, and those to hold out, in order of kind.

    `hold_out` has sigla, works and collections, which need not lie within the others, or "none".
    If it is empty, some small witnesses are held out. `seen_before` names the witnesses that a
    continued encoder was trained on, which cannot test it.
    """
    selected_ids = set(Selection(collections).scope(connection))
    late_ids = set(Selection(late).scope(connection)) if late else set()
    with connection.cursor(row_factory=class_row(_EligibleWitness)) as cursor:
        eligible = cursor.execute(_WITNESSES_IN_LANGUAGES, [[HEBREW, ARAMAIC]]).fetchall()
    held_out_ids = _named_ids(eligible, hold_out)
    wanted_ids = selected_ids | late_ids | held_out_ids
    witnesses = [witness.for_training(late_ids) for witness in eligible if witness.id in wanted_ids]
    if not hold_out:
        unseen = [witness for witness in witnesses if witness.name not in seen_before]
        held_out_ids = _small_share(unseen)

    for index, witness in enumerate(witnesses):
        if witness.id not in held_out_ids:
            continue
        if witness.name in seen_before:
            raise GirsaError(
                f"{witness.siglum} cannot be held out, "
                "since the encoder to continue from was trained on it"
            )
        witnesses[index] = witness._replace(kind=TextKind.HELD_OUT)
    if all(witness.is_held_out for witness in witnesses):
        raise GirsaError("no Hebrew or Aramaic text is left to train on")
    return sorted(witnesses, key=lambda witness: (witness.kind, -witness.words, witness.name))


def _named_ids(eligible: Sequence[_EligibleWitness], names: Sequence[str]) -> set[int]:
    ids: set[int] = set()
    for name in names:
        if name == "none":
            continue
        named = [witness.id for witness in eligible if witness.answers_to(name)]
        if not named:
            raise GirsaError(
                f"there is no Hebrew or Aramaic witness, work or collection {name!r} to hold out"
            )
        ids.update(named)
    return ids


def _small_share(witnesses: Sequence[TrainingWitness]) -> set[int]:
    """The ids of a few witnesses to hold out, which are manuscripts if there are any."""
    manuscripts = [witness for witness in witnesses if witness.kind == TextKind.MANUSCRIPT]
    pool = manuscripts or witnesses
    all_words = sum(witness.words for witness in pool)
    room = min(all_words * _HELD_OUT_SHARE, _HELD_OUT_WORDS)
    chosen = set()
    for witness in sorted(pool, key=_arbitrary_rank):
        if witness.words <= room:
            room -= witness.words
            chosen.add(witness.id)
    return chosen


def _arbitrary_rank(witness: TrainingWitness) -> int:
    """Shuffles witnesses in the same way in every database."""
    return crc32(f"{witness.work} {witness.siglum}".encode())
