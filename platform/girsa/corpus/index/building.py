"""Builds the arrays of the corpus index from the ink of each passage.

Each array is saved under its name. `tokens.py`, which reads them, says what each one holds.
"""

import hashlib
import json
from array import array
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.corpus.index.numbering import numbering
from girsa.corpus.index.openings import packed_openings
from girsa.corpus.word_rows import ABSENT
from girsa.db.database import Connection
from girsa.text import letter_codes
from girsa.text.abbreviations import expansions
from girsa.text.letters import HEBREW_LETTER, skeleton
from girsa.text.spelling import levelled
from girsa.text.word import GAP, LOST, is_damaged

UNREAD_FORM = 0
"""The number of the form, and of the skeleton, that stands for any damaged word."""
BREAK = 1
"""The number of the form, and of the skeleton, that stands for a break in the text."""

# The forms that have those two numbers, in that order.
_RESERVED_FORMS = (LOST, GAP)
# These abbreviations are written without a mark.
_DIVINE_NAME = ("יי", "ייי")

_PASSAGES = """
    SELECT p.id, revision, ref, continues, referenced, ink, language
    FROM store.passage p JOIN store.source s ON s.id = p.source_id
    WHERE p.witness_id = %s AND ordinal IS NOT NULL
    ORDER BY s.start, ordinal
"""

NamedArrays = dict[str, NDArray[Any]]


class IndexedWitness(NamedTuple):
    id: int
    work: str
    siglum: str


def loose_spelling(form: str) -> str:
    """The skeleton of a word. An abbreviation of a single word has the skeleton of that word."""
    if "'" in form or '"' in form or form.endswith(_DIVINE_NAME):
        meanings = expansions(form)
        if meanings and " " not in meanings[0]:
            return skeleton(meanings[0])
    # The spellings of other scripts differ in other things than vav and yod.
    return skeleton(form if HEBREW_LETTER.search(form) else levelled(form))


def place_hash(work: str, ref: str) -> np.int64:
    """A key that the passages of all witnesses at one reference share."""
    digest = hashlib.blake2b(f"{work}\t{ref}".encode(), digest_size=8).digest()
    return np.int64(int.from_bytes(digest, signed=True))


class _CorpusInk:
    """The ink of the witnesses as the database has it, passage by passage."""

    def __init__(
        self,
        connection: Connection,
        witnesses: Sequence[IndexedWitness],
        languages: Collection[str],
    ) -> None:
        self._languages = languages
        self.form_numbers = numbering()
        """In the order of first occurrence. The index numbers them again, by frequency."""
        for form in (*_RESERVED_FORMS, ABSENT):
            self.form_numbers[form]  # Looking it up numbers it.
        self.words = array("i")
        """The form of each word, with or without ink, and a BREAK around each unbroken stretch."""

        # These have an entry for each passage.
        self.word_starts: list[int] = []
        self.passage_ids: list[int] = []
        self.revisions: list[int] = []
        self.witness_numbers: list[int] = []
        self.place_hashes: list[np.int64] = []
        self.refs: list[bytes] = []

        for number, witness in enumerate(witnesses):
            self._read(connection, witness, number)
        self.words.append(BREAK)

    def _read(self, connection: Connection, witness: IndexedWitness, number: int) -> None:
        rows = connection.execute(_PASSAGES, [witness.id], binary=True).fetchall()
        follows_another_language = False
        for passage_id, revision, ref, continues, referenced, ink, language in rows:
            if language not in self._languages:
                follows_another_language = True
                continue
            if follows_another_language or not continues:
                self.words.append(BREAK)
            follows_another_language = False
            self.word_starts.append(len(self.words))
            self.words.extend(map(self.form_numbers.__getitem__, ink.split(" ")))
            self.passage_ids.append(passage_id)
            self.revisions.append(revision)
            self.witness_numbers.append(number)
            self.refs.append(ref.encode())
            # A mere line number means nothing in another witness, so there the text is the key.
            self.place_hashes.append(place_hash(witness.work, ref if referenced else ink))


def build(
    connection: Connection,
    witnesses: Sequence[IndexedWitness],
    languages: Collection[str],
    folder: Path,
) -> None:
    """Writes the index of the passages in these languages. A work's witnesses must be together."""
    ink = _CorpusInk(connection, witnesses, languages)
    words = np.frombuffer(ink.words, np.int32)
    has_ink = words != ink.form_numbers[ABSENT]

    arrays = _vocabulary(list(ink.form_numbers), words[has_ink])
    arrays |= _passages(ink, inkless_words=np.flatnonzero(~has_ink))
    arrays |= _places(ink)
    arrays["work_starts"] = _work_starts(arrays, witnesses)
    arrays["skeleton_counts"] = _skeleton_counts(arrays)
    arrays["openings"] = packed_openings(arrays["tokens"], arrays["form_codes"])
    arrays["openings"].sort()
    arrays |= _postings(arrays["skeletons"])

    for name, values in arrays.items():
        np.save(folder / f"{name}.npy", values)
    (folder / "witnesses.json").write_text(json.dumps(witnesses), "utf-8")


def _vocabulary(seen: list[str], words: NDArray[np.int32]) -> NamedArrays:
    """The arrays about forms and skeletons. `words` has a number in `seen` for each token."""
    counts = np.bincount(words, minlength=len(seen))
    by_frequency = np.argsort(-counts, kind="stable").tolist()
    whole = [form for form in by_frequency if seen[form] != ABSENT and not is_damaged(seen[form])]
    forms = [*_RESERVED_FORMS, *(seen[form] for form in whole)]
    form_counts = np.append([0] * len(_RESERVED_FORMS), counts[whole])

    renumbered = np.full(len(seen), UNREAD_FORM, np.int32)
    renumbered[BREAK] = BREAK
    renumbered[whole] = np.arange(len(_RESERVED_FORMS), len(forms))
    tokens = renumbered[words]

    skeleton_ids = numbering()
    form_skeletons = np.array([skeleton_ids[loose_spelling(form)] for form in forms], np.int32)

    codes = letter_codes.encode(forms, letter_codes.script_of_vocabulary(forms))
    codes[UNREAD_FORM, 0] = letter_codes.ANYTHING
    usual_forms = _usual_forms(codes)
    usual_counts = np.bincount(usual_forms, weights=form_counts, minlength=len(forms))
    return {
        "tokens": tokens,
        "forms": _lines(forms),
        "form_codes": codes,
        "form_letters": letter_codes.letter_sets(codes),
        "usual_forms": usual_forms,
        "form_counts": usual_counts.astype(np.int32),
        "skeletons": form_skeletons[tokens],
        "skeleton_names": _lines(skeleton_ids),
        "form_skeletons": form_skeletons,
        "forms_by_skeleton": np.argsort(form_skeletons, kind="stable").astype(np.int32),
        "skeleton_form_starts": _starts(np.bincount(form_skeletons)).astype(np.int32),
    }


def _usual_forms(codes: letter_codes.Codes) -> NDArray[np.int32]:
    """For each form, the first that has the same codes, which is also the most frequent."""
    as_strings = codes.view(f"S{letter_codes.WIDTH}").ravel()
    _, first_of_group, groups = np.unique(as_strings, return_index=True, return_inverse=True)
    usual_forms = first_of_group[groups].astype(np.int32)
    # A break has the codes of a damaged word, and must not be taken for one.
    usual_forms[BREAK] = BREAK
    return usual_forms


def _passages(ink: _CorpusInk, inkless_words: NDArray[np.intp]) -> NamedArrays:
    """The arrays that lead from a token to its passage and its position there."""
    final_break = len(ink.words) - 1
    word_starts = np.array([*ink.word_starts, final_break], np.int32)
    inkless_before = inkless_words.searchsorted(word_starts)
    return {
        "passage_ids": np.array(ink.passage_ids, np.int32),
        "passage_witnesses": np.array(ink.witness_numbers, np.int32),
        "passage_starts": (word_starts - inkless_before).astype(np.int32),
        "word_starts": word_starts,
        "left_out": inkless_words - np.arange(len(inkless_words)),
        "revisions": np.array(ink.revisions, np.int32),
        "refs": np.frombuffer(b"".join(ink.refs), np.uint8),
        "ref_starts": _starts(map(len, ink.refs)),
    }


def _places(ink: _CorpusInk) -> NamedArrays:
    """The arrays that lead from a reference to its passages."""
    hashes = np.array(ink.place_hashes, np.int64)
    by_place = np.argsort(hashes, kind="stable").astype(np.int32)
    return {"places": hashes[by_place], "by_place": by_place}


def _work_starts(arrays: NamedArrays, witnesses: Sequence[IndexedWitness]) -> NDArray[np.int32]:
    first_witnesses: dict[str, int] = {}
    for number, witness in enumerate(witnesses):
        first_witnesses.setdefault(witness.work, number)
    bounds = [*first_witnesses.values(), len(witnesses)]
    first_passages = arrays["passage_witnesses"].searchsorted(bounds)
    return arrays["passage_starts"][first_passages]


def _skeleton_counts(arrays: NamedArrays) -> NDArray[np.int32]:
    """Counts each place in the first witness that has it, so editions make no word commoner."""
    _, first_of_place = np.unique(arrays["places"], return_index=True)
    is_counted = np.zeros(len(arrays["places"]), np.bool_)
    is_counted[arrays["by_place"][first_of_place]] = True

    starts = arrays["passage_starts"]
    skeletons = arrays["skeletons"][starts[0] : starts[-1]]
    counted = skeletons[np.repeat(is_counted, np.diff(starts))]
    return np.bincount(counted, minlength=arrays["form_skeletons"].max() + 1).astype(np.int32)


def _postings(skeletons: NDArray[np.int32]) -> NamedArrays:
    """The arrays that lead from a skeleton, or a pair of them, to its tokens."""
    next_skeletons = np.append(skeletons[1:], np.int32(BREAK))
    postings = np.arange(len(skeletons), dtype=np.int32)
    postings = _sorted_by(next_skeletons, postings)
    postings = _sorted_by(skeletons, postings)
    counts = np.bincount(skeletons, minlength=len(_RESERVED_FORMS))
    return {
        "postings": postings,
        "next_skeletons": next_skeletons[postings],
        "skeleton_starts": _starts(counts).astype(np.int32),
    }


def _sorted_by(keys: NDArray[np.int32], tokens: NDArray[np.int32]) -> NDArray[np.int32]:
    """The tokens in the order of their keys, and otherwise in the order that they had.

    Sorting integers that have the key in their high half and the old rank in their low half is
    several times faster than a stable argsort.
    """
    packed = keys[tokens].astype(np.int64)
    packed <<= 32
    packed |= np.arange(len(tokens))
    packed.sort()
    packed &= 0xFFFFFFFF
    return tokens[packed]


def _starts(sizes: Iterable[int]) -> NDArray[np.int64]:
    """Where each group begins when they are laid end to end, and where the last one ends."""
    return np.cumsum([0, *sizes])


def _lines(texts: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(texts).encode(), np.uint8)
