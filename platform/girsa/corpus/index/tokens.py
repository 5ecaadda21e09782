"""The corpus as memory-mapped arrays of tokens: ink only, one copy for every analyzer and worker."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable, Collection
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa.corpus.index import building as index_builder
from girsa.corpus.index.building import UNREAD_FORM, loose_spelling, place_hash
from girsa.corpus.texts import Place
from girsa.db.database import Database, snapshot
from girsa.text.language import ARAMAIC, HEBREW
from girsa.text.references import precedence

_FORMAT = 4
_KEPT = 6


Integers = NDArray[np.int32]


class Arrays(NamedTuple):
    """The part of the index that compiled code reads.

    A form is an unpointed word as spelled, and a skeleton is what its spellings share. Form and skeleton 0 stand
    for a damaged word, and 1 for a break in the text. Other forms are numbered from the most frequent.
    """

    tokens: Integers
    """The form of each word of the corpus, in order."""
    skeletons: Integers
    """The skeleton of each."""
    postings: Integers
    """Token numbers, sorted by their skeleton and then by the next token's."""
    next_skeletons: Integers
    """The skeleton that follows each entry of `postings`."""
    skeleton_starts: Integers
    """Where each skeleton's postings begin."""
    form_skeletons: Integers
    forms_by_skeleton: Integers
    skeleton_form_starts: Integers
    usual_forms: Integers
    """For each form, the commonest one that differs from it only in final letters or the kind of geresh."""
    form_counts: Integers
    """How often each usual form occurs, counting the forms that it stands for."""
    form_codes: NDArray[np.uint8]
    form_letters: NDArray[np.uint32]
    passage_starts: Integers
    passage_ids: Integers


@compiled
def phrase_range(corpus: Arrays, first: int, second: int) -> tuple[int, int]:
    """The postings of the skeleton `first` that `second` follows."""
    start, end = corpus.skeleton_starts[first], corpus.skeleton_starts[first + 1]
    following = corpus.next_skeletons[start:end]
    return start + np.searchsorted(following, second), start + np.searchsorted(
        following, second + 1
    )


class CorpusIndex:
    def __init__(self, folder: Path) -> None:
        def array(name: str) -> NDArray[Any]:
            return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))

        self._folder = folder
        self.arrays = Arrays(*map(array, Arrays._fields))
        self.openings, self.work_starts = array("openings"), array("work_starts")
        self.skeleton_counts = array("skeleton_counts")
        """Counting each passage of a work once, however many witnesses have it."""
        self._owners, self._revisions = array("passage_witnesses"), array("revisions")
        self._word_starts, self._left_out = array("word_starts"), array("left_out")
        self._places, self._by_place = array("places"), array("by_place")
        self._ref_starts = array("ref_starts")
        self._refs, self._forms, self._skeleton_names = (
            array("refs"),
            array("forms"),
            array("skeleton_names"),
        )
        self.witnesses: list[list[Any]] = json.loads((folder / "witnesses.json").read_text("utf-8"))
        """The id, work and siglum of each witness, in the order of their tokens."""

    @cached_property
    def forms(self) -> list[str]:
        return self._forms.tobytes().decode().split("\n")

    @cached_property
    def skeleton_ids(self) -> dict[str, int]:
        names = self._skeleton_names.tobytes().decode().split("\n")
        return dict(zip(names, range(len(names)), strict=True))

    def derived(self, name: str, build: Callable[[Arrays], NDArray[Any]]) -> NDArray[Any]:
        """An analyzer's own array, built once for this index. Change its name when its meaning changes."""
        if not (path := self._folder / f"{name}.npy").exists():
            values = build(self.arrays)
            try:
                with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as draft:
                    np.save(draft, values)
                Path(draft.name).replace(path)
            except FileNotFoundError:  # Newer indexes have pushed this one out of the cache.
                return values
        return np.asarray(np.load(path, mmap_mode="r"))

    @cached_property
    def _ranges(self) -> dict[tuple[str, str | None], tuple[int, int]]:
        starts = self.arrays.passage_starts[
            self._owners.searchsorted(np.arange(len(self.witnesses) + 1))
        ].tolist()
        ranges: dict[tuple[str, str | None], tuple[int, int]] = {}
        for (_, work, siglum), (start, end) in zip(self.witnesses, pairwise(starts), strict=True):
            ranges[work, siglum], ranges[work, None] = (
                (start, end),
                (ranges.get((work, None), [start])[0], end),
            )
        return ranges

    def range_of(self, work: str, siglum: str | None = None) -> tuple[int, int]:
        """The tokens of a work or of one witness, from and up to."""
        return self._ranges.get((work, siglum), (0, 0))

    def skeleton(self, form: str) -> int:
        """The skeleton of an unpointed word, or 0 if the corpus lacks it."""
        return self.skeleton_ids.get(loose_spelling(form), UNREAD_FORM)

    def _passage_at(self, token: int) -> int:
        return max(int(self.arrays.passage_starts.searchsorted(np.int32(token), "right")) - 1, 0)

    def witness_at(self, token: int) -> list[Any]:
        return self.witnesses[int(self._owners[self._passage_at(token)])]

    def place(self, token: int) -> Place:
        passage = self._passage_at(token)
        _, work, siglum = self.witnesses[self._owners.item(passage)]
        ref = (
            self._refs[self._ref_starts.item(passage) : self._ref_starts.item(passage + 1)]
            .tobytes()
            .decode()
        )
        position = (
            token
            + int(self._left_out.searchsorted(token, "right"))
            - self._word_starts.item(passage)
            + 1
        )
        return Place(
            work,
            siglum,
            ref,
            position,
            self.arrays.passage_ids.item(passage),
            self._revisions.item(passage),
        )

    def passages_between(self, first: int, last: int) -> list[Place]:
        """The first word of each passage that has any of these tokens."""
        passages = range(self._passage_at(first), self._passage_at(last) + 1)
        return [self.place(self.arrays.passage_starts.item(passage)) for passage in passages]

    @cached_property
    def _by_id(self) -> NDArray[np.intp]:
        return self.arrays.passage_ids.argsort()

    def tokens_at(self, passage_ids: Integers, positions: Integers) -> Integers:
        """The token of each of these words, or -1 where the index lacks the passage."""
        if not len(ids := self.arrays.passage_ids):
            return np.full(len(positions), -1, np.int32)
        passages = self._by_id[
            ids.searchsorted(passage_ids, sorter=self._by_id).clip(max=len(ids) - 1)
        ]
        words = self._word_starts[passages] + positions - 1
        tokens = words - (self._left_out + np.arange(len(self._left_out))).searchsorted(words)
        return np.where(ids[passages] == passage_ids, tokens, -1).astype(np.int32)

    def token_at(self, place: Place) -> int:
        return int(
            self.tokens_at(np.array([place.passage_id], np.int32), np.array([place.position]))[0]
        )

    def text(self, start: int, end: int) -> str:
        return " ".join(map(self.forms.__getitem__, self.arrays.tokens[start:end].tolist()))

    def passages_of(self, work: str, ref: str) -> NDArray[np.int32]:
        """The passages of all witnesses that have this reference."""
        key = place_hash(work, ref)
        return self._by_place[
            self._places.searchsorted(key) : self._places.searchsorted(key, "right")
        ]


def open_index(
    database: Database, without: Collection[int] = (), only: Collection[int] | None = None
) -> CorpusIndex:
    """The index of the corpus as it now stands, built if need be. Witnesses are given by their ids."""
    cache = database.settings.home / "cache" / "index"
    cache.mkdir(parents=True, exist_ok=True, mode=0o700)
    with FileLock(cache / "lock"), database.connect() as connection, snapshot(connection):
        rows = connection.execute(
            """SELECT w.id, work.name, siglum, stamp FROM store.witness w JOIN store.work ON work.id = w.work_id
               WHERE language = ANY(%s)""",
            [[HEBREW, ARAMAIC]],
        )
        chosen = [row for row in rows if row[0] not in without and (only is None or row[0] in only)]
        chosen.sort(key=lambda row: (precedence(row[1]), *row[1:3]))
        key = f"{_FORMAT} {index_builder.rules_digest()} {chosen}"
        folder = cache / hashlib.sha256(key.encode()).hexdigest()[:24]
        if not folder.exists():
            draft = cache / "draft"
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            index_builder.build(connection, [row[:3] for row in chosen], draft)
            draft.rename(folder)
        folder.touch()
        # A process that has an older index open keeps its mapping.
        for old in sorted(
            filter(Path.is_dir, cache.iterdir()), key=lambda p: -p.stat().st_mtime_ns
        )[_KEPT:]:
            shutil.rmtree(old)
        return CorpusIndex(folder)
