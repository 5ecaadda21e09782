"""The corpus as memory-mapped arrays: ink only, in one copy for every analyzer and worker.

A *token* is one word of the corpus, known by its number in the whole. A word without ink, such as
one that the scribe deleted, has none. A *form* is an unpointed word as it is spelled, and a
*skeleton* is what the spellings of a word share.
"""

import json
import tempfile
from collections.abc import Callable, Collection
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.compiled import compiled
from girsa.corpus.index.building import UNREAD_FORM, IndexedWitness, loose_spelling, place_hash
from girsa.corpus.index.cache import index_folder
from girsa.corpus.texts import Place
from girsa.db.database import Database
from girsa.text.language import HEBREW
from girsa.text.letter_codes import script_of_vocabulary
from girsa.text.scripts import Script

Integers = NDArray[np.int32]


class Arrays(NamedTuple):
    """The part of the index that compiled code reads.

    Among forms and skeletons alike, UNREAD_FORM stands for a damaged word and BREAK for a break in
    the text. The other forms are numbered from the most frequent. An array of starts has one more
    entry than it has groups, so that group `n` runs from `starts[n]` up to `starts[n + 1]`.
    """

    tokens: Integers
    """The form of each token."""
    skeletons: Integers
    """The skeleton of each token."""
    postings: Integers
    """All tokens, sorted by their skeleton, then by the next token's, then by their number."""
    next_skeletons: Integers
    """The skeleton that follows each entry of `postings`."""
    skeleton_starts: Integers
    """Where each skeleton begins in `postings`."""
    form_skeletons: Integers
    """The skeleton of each form."""
    forms_by_skeleton: Integers
    """All forms, sorted by their skeleton and then from the most frequent."""
    skeleton_form_starts: Integers
    """Where each skeleton begins in `forms_by_skeleton`."""
    usual_forms: Integers
    """For each form, the commonest that is the same but for final letters or the kind of geresh."""
    form_counts: Integers
    """How often each usual form occurs, counting the forms that it stands for."""
    form_codes: NDArray[np.uint8]
    """The letters of each form, as `girsa.text.letter_codes` numbers them."""
    form_letters: NDArray[np.uint32]
    """For each form, a bit for every letter that it has."""
    passage_starts: Integers
    """The first token of each passage."""
    passage_ids: Integers
    """The id that each passage has in the database."""


@compiled
def phrase_range(corpus: Arrays, first: int, second: int) -> tuple[int, int]:
    """The postings, from and up to, at which the skeleton `second` follows the skeleton `first`."""
    start = corpus.skeleton_starts[first]
    end = corpus.skeleton_starts[first + 1]
    following = corpus.next_skeletons[start:end]
    phrase_start = start + np.searchsorted(following, second)
    phrase_end = start + np.searchsorted(following, second + 1)
    return phrase_start, phrase_end


class CorpusIndex:
    """The arrays of an index, and the ways between their numbers and words or places."""

    def __init__(self, folder: Path) -> None:
        # Every file is mapped now, since the cache may remove the folder at any later time.
        self._folder = folder
        self.arrays = Arrays(**{name: self._mapped(name) for name in Arrays._fields})
        self.openings = self._mapped("openings")
        """Sorted. See `girsa.corpus.index.openings`."""
        self.work_starts = self._mapped("work_starts")
        """The first token of each work, and the end of the last."""
        self.skeleton_counts = self._mapped("skeleton_counts")
        """How often each skeleton occurs, counting a passage once whatever witnesses have it."""
        listed = json.loads((folder / "witnesses.json").read_text("utf-8"))
        self.witnesses = [IndexedWitness(*fields) for fields in listed]
        """In the order of their tokens."""

        # For each passage: its witness's number in `witnesses`, its revision and its reference.
        self._passage_witnesses = self._mapped("passage_witnesses")
        self._revisions = self._mapped("revisions")
        self._refs = self._mapped("refs")
        self._ref_starts = self._mapped("ref_starts")
        # A position in a passage counts the words without ink too. These give where each passage
        # starts when they are counted, and the token before which each of them was left out.
        self._word_starts = self._mapped("word_starts")
        self._left_out = self._mapped("left_out")
        # The `place_hash` of every passage, sorted, and the passages in that order.
        self._places = self._mapped("places")
        self._by_place = self._mapped("by_place")
        # Text, with one word a line.
        self._forms = self._mapped("forms")
        self._skeleton_names = self._mapped("skeleton_names")

    def _mapped(self, name: str) -> NDArray[Any]:
        return np.asarray(np.load(self._folder / f"{name}.npy", mmap_mode="r"))

    def derived(self, name: str, build: Callable[[Arrays], NDArray[Any]]) -> NDArray[Any]:
        """An analyzer's own array, built once for this index.

        Change its name when its meaning changes.
        """
        path = self._folder / f"{name}.npy"
        if not path.exists():
            values = build(self.arrays)
            try:
                with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as draft:
                    np.save(draft, values)
                Path(draft.name).replace(path)
            except FileNotFoundError:
                # Newer indexes have pushed this one out of the cache.
                return values
        return self._mapped(name)

    @cached_property
    def forms(self) -> list[str]:
        """The spelling of each form."""
        return self._forms.tobytes().decode().split("\n")

    @cached_property
    def script(self) -> Script:
        """The script whose letters `form_codes` numbers."""
        return script_of_vocabulary(self.forms)

    @cached_property
    def skeleton_ids(self) -> dict[str, int]:
        """The number of each skeleton, in the order of their numbers."""
        names = self._skeleton_names.tobytes().decode().split("\n")
        return dict(zip(names, range(len(names)), strict=True))

    def skeleton(self, form: str) -> int:
        """The skeleton of an unpointed word, or UNREAD_FORM if the corpus lacks it."""
        return self.skeleton_ids.get(loose_spelling(form), UNREAD_FORM)

    def text(self, start: int, end: int) -> str:
        """The words of the tokens from `start` up to `end`."""
        forms = self.forms
        return " ".join([forms[form] for form in self.arrays.tokens[start:end].tolist()])

    def range_of(self, work: str, siglum: str | None = None) -> tuple[int, int]:
        """The tokens of a work or of one witness, from and up to. Empty if the index lacks it."""
        return self._ranges.get((work, siglum), (0, 0))

    @cached_property
    def _ranges(self) -> dict[tuple[str, str | None], tuple[int, int]]:
        first_passages = self._passage_witnesses.searchsorted(np.arange(len(self.witnesses) + 1))
        witness_starts = self.arrays.passage_starts[first_passages].tolist()
        work_starts: dict[str, int] = {}
        ranges: dict[tuple[str, str | None], tuple[int, int]] = {}
        for witness, (start, end) in zip(self.witnesses, pairwise(witness_starts), strict=True):
            work_start = work_starts.setdefault(witness.work, start)
            ranges[witness.work, witness.siglum] = (start, end)
            ranges[witness.work, None] = (work_start, end)
        return ranges

    def _passage_at(self, token: int) -> int:
        """A break belongs to the passage before it, and the very first to the first passage."""
        # With a Python integer, NumPy would convert the whole array before searching it.
        following = int(self.arrays.passage_starts.searchsorted(np.int32(token), "right"))
        return max(following - 1, 0)

    def witness_at(self, token: int) -> IndexedWitness:
        witness: int = self._passage_witnesses.item(self._passage_at(token))
        return self.witnesses[witness]

    def place(self, token: int) -> Place:
        passage = self._passage_at(token)
        witness = self.witnesses[self._passage_witnesses.item(passage)]
        ref_start = self._ref_starts.item(passage)
        ref_end = self._ref_starts.item(passage + 1)
        ref = self._refs[ref_start:ref_end].tobytes().decode()
        word = token + int(self._left_out.searchsorted(token, "right"))
        position = word - self._word_starts.item(passage) + 1
        passage_id = self.arrays.passage_ids.item(passage)
        revision = self._revisions.item(passage)
        return Place(witness.work, witness.siglum, ref, position, passage_id, revision)

    def passages_between(self, first: int, last: int) -> list[Place]:
        """The first word of each passage that has any of these tokens."""
        passages = range(self._passage_at(first), self._passage_at(last) + 1)
        return [self.place(self.arrays.passage_starts.item(passage)) for passage in passages]

    def passages_of(self, work: str, ref: str) -> Integers:
        """The passages of all witnesses that have this reference."""
        key = place_hash(work, ref)
        start = self._places.searchsorted(key)
        end = self._places.searchsorted(key, "right")
        return self._by_place[start:end]

    @cached_property
    def _passages_by_id(self) -> NDArray[np.intp]:
        return self.arrays.passage_ids.argsort()

    def tokens_at(self, passage_ids: Integers, positions: Integers) -> Integers:
        """The token of each of these words, or -1 where the index lacks the passage."""
        indexed_ids = self.arrays.passage_ids
        if len(indexed_ids) == 0:
            return np.full(len(positions), -1, np.int32)
        ranks = indexed_ids.searchsorted(passage_ids, sorter=self._passages_by_id)
        passages = self._passages_by_id[ranks.clip(max=len(indexed_ids) - 1)]
        is_indexed = indexed_ids[passages] == passage_ids

        words = self._word_starts[passages] + positions - 1
        inkless_words = self._left_out + np.arange(len(self._left_out))
        tokens = words - inkless_words.searchsorted(words)
        return np.where(is_indexed, tokens, -1).astype(np.int32)

    def token_at(self, place: Place) -> int:
        """The token of one word, or -1 if the index lacks its passage."""
        passage_ids = np.array([place.passage_id], np.int32)
        positions = np.array([place.position], np.int32)
        return self.tokens_at(passage_ids, positions).item()


def open_index(
    database: Database,
    without: Collection[int] = (),
    only: Collection[int] | None = None,
    language: str = HEBREW,
) -> CorpusIndex:
    """The index of the passages that are evidence for a language, built if need be.

    `without` and `only` are ids of witnesses.
    """
    with index_folder(database, without, only, language) as folder:
        return CorpusIndex(folder)
