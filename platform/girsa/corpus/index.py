"""The corpus as memory-mapped arrays of tokens: ink only, one copy for every analyzer and worker."""

import hashlib
import json
import shutil
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from girsa.corpus import index_builder
from girsa.corpus.index_builder import UNREAD_FORM, loose_spelling, place_hash
from girsa.corpus.revision import corpus_revision
from girsa.db.database import Database

_FORMAT = 1
_KEPT = 4


class Citation(NamedTuple):
    work: str
    witness: str
    ref: str


Integers = NDArray[np.int32]


class Arrays(NamedTuple):
    """The part of the index that compiled code reads.

    A form is an unpointed word as spelled, and a stem is what its spellings share. Form and stem 0 stand
    for a damaged word, and 1 for a break in the text. Other forms are numbered from the most frequent.
    """

    tokens: Integers
    """The form of each word of the corpus, in order."""
    stems: Integers
    """The stem of each."""
    postings: Integers
    """Token numbers, sorted by their stem and then by the next token's."""
    next_stems: Integers
    """The stem that follows each entry of `postings`."""
    stem_starts: Integers
    """Where each stem's postings begin."""
    form_stems: Integers
    forms_by_stem: Integers
    stem_form_starts: Integers
    usual_forms: Integers
    """For each form, the commonest one that differs from it only in final letters or the kind of geresh."""
    form_counts: Integers
    """How often each usual form occurs, counting the forms that it stands for."""
    form_codes: NDArray[np.uint8]
    form_letters: NDArray[np.uint32]
    passage_starts: Integers


class CorpusIndex:
    def __init__(self, folder: Path) -> None:
        def array(name: str) -> NDArray[Any]:
            return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))

        self.arrays = Arrays(*map(array, Arrays._fields))
        self.passage_ids, self.passage_witnesses = array("passage_ids"), array("passage_witnesses")
        self._places, self._by_place = array("places"), array("by_place")
        self._ref_starts = array("ref_starts")
        self._refs, self._forms, self._stem_names = array("refs"), array("forms"), array("stem_names")
        self.witnesses: list[list[Any]] = json.loads((folder / "witnesses.json").read_text("utf-8"))
        """The id, work and siglum of each witness, in the order of their tokens."""

    @cached_property
    def forms(self) -> list[str]:
        return self._forms.tobytes().decode().split("\n")

    @cached_property
    def _stem_ids(self) -> dict[str, int]:
        names = self._stem_names.tobytes().decode().split("\n")
        return dict(zip(names, range(len(names)), strict=True))

    def stem(self, form: str) -> int:
        """The stem of an unpointed word, or 0 if the corpus lacks it."""
        return self._stem_ids.get(loose_spelling(form), UNREAD_FORM)

    def passage_at(self, token: int) -> int:
        return int(self.arrays.passage_starts.searchsorted(np.int32(token), "right")) - 1

    def citation(self, passage: int) -> Citation:
        _, work, siglum = self.witnesses[self.passage_witnesses[passage]]
        start, end = self._ref_starts[passage : passage + 2]
        return Citation(work, siglum, self._refs[start:end].tobytes().decode())

    def passages_of(self, work: str, ref: str) -> NDArray[np.int32]:
        """The passages of all witnesses that have this reference."""
        key = place_hash(work, ref)
        return self._by_place[self._places.searchsorted(key) : self._places.searchsorted(key, "right")]


def open_index(database: Database, without: Collection[int] = ()) -> CorpusIndex:
    """The index of the corpus as it now stands, built if need be, less the witnesses with these ids."""
    cache = database.settings.home / "cache" / "index"
    cache.mkdir(parents=True, exist_ok=True, mode=0o700)
    with FileLock(cache / "lock"), database.connect() as connection, connection.transaction():
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        key = f"{_FORMAT} {index_builder.rules_digest()} {corpus_revision(connection)} {sorted(without)}"
        folder = cache / hashlib.sha256(key.encode()).hexdigest()[:24]
        if not folder.exists():
            draft = cache / "draft"
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            index_builder.build(connection, without, draft)
            draft.rename(folder)
        folder.touch()
        # A process that has an older index open keeps its mapping.
        for old in sorted(filter(Path.is_dir, cache.iterdir()), key=lambda p: -p.stat().st_mtime_ns)[_KEPT:]:
            shutil.rmtree(old)
        return CorpusIndex(folder)
