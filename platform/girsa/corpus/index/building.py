"""Builds the arrays of the corpus index from the ink of each passage."""

import hashlib
import json
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from girsa.corpus.index import openings
from girsa.corpus.word_rows import ABSENT
from girsa.db.database import Connection
from girsa.text import letter_codes
from girsa.text.abbreviations import expansions
from girsa.text.letters import skeleton
from girsa.text.word import GAP, LOST, is_damaged

UNREAD_FORM, BREAK = 0, 1
_DIVINE_NAME = ("יי", "ייי")


def loose_spelling(form: str) -> str:
    """What spellings of one word share. An abbreviation of a single word counts as that word."""
    marked = "'" in form or '"' in form or form.endswith(_DIVINE_NAME)
    full = expansions(form)[:1] if marked else ()
    return skeleton(full[0] if full and " " not in full[0] else form)


def place_hash(work: str, ref: str) -> np.int64:
    return np.int64(
        int.from_bytes(
            hashlib.blake2b(f"{work}\t{ref}".encode(), digest_size=8).digest(), signed=True
        )
    )


def rules_digest() -> str:
    """Changes when a scholar extends the table of abbreviations."""
    return hashlib.sha256(
        (files("girsa.text") / "data" / "abbreviations.tsv").read_bytes()
    ).hexdigest()


def _lines(texts: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(texts).encode(), np.uint8)


def build(connection: Connection, witnesses: Sequence[tuple[int, str, str]], folder: Path) -> None:
    """`witnesses` gives the id, work and siglum of each, with the witnesses of a work together."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    for special in (LOST, GAP, ABSENT):
        numbers[special]
    raw, starts, ids, revisions, owners, places, refs = array("i"), [], [], [], [], [], []
    for owner, (witness_id, work, _) in enumerate(witnesses):
        for passage_id, revision, ref, continues, referenced, ink in connection.execute(
            """SELECT p.id, revision, ref, continues, referenced, ink FROM store.passage p
               JOIN store.source s ON s.id = p.source_id
               WHERE p.witness_id = %s AND ordinal IS NOT NULL ORDER BY s.start, ordinal""",
            [witness_id],
            binary=True,
        ).fetchall():
            if not continues:
                raw.append(BREAK)
            starts.append(len(raw))
            raw.extend(map(numbers.__getitem__, ink.split(" ")))
            ids.append(passage_id)
            revisions.append(revision)
            owners.append(owner)
            places.append(place_hash(work, ref if referenced else ink))
            refs.append(ref.encode())
    raw.append(BREAK)

    written = np.frombuffer(raw, np.int32)
    present = written != numbers[ABSENT]
    arrays = _vocabulary(list(numbers), written[present])
    offsets = np.array([*starts, len(raw) - 1], np.int32)
    arrays["passage_starts"] = (offsets - np.flatnonzero(~present).searchsorted(offsets)).astype(
        np.int32
    )
    arrays["passage_ids"], arrays["passage_witnesses"] = (
        np.array(ids, np.int32),
        np.array(owners, np.int32),
    )
    arrays["revisions"], arrays["word_starts"] = np.array(revisions, np.int32), offsets
    arrays["left_out"] = np.flatnonzero(~present) - np.arange(np.count_nonzero(~present))
    firsts = [
        at for at, witness in enumerate(witnesses) if not at or witness[1] != witnesses[at - 1][1]
    ]
    arrays["work_starts"] = arrays["passage_starts"][
        arrays["passage_witnesses"].searchsorted([*firsts, len(witnesses)])
    ]
    arrays["openings"] = openings.pack(arrays["tokens"], arrays["form_codes"])
    arrays["openings"].sort()
    arrays["by_place"] = np.argsort(np.array(places, np.int64), kind="stable").astype(np.int32)
    arrays["places"] = np.array(places, np.int64)[arrays["by_place"]]
    first_copy = np.zeros(len(places), np.bool_)
    first_copy[np.unique(np.array(places, np.int64), return_index=True)[1]] = True
    counted = np.repeat(first_copy, np.diff(arrays["passage_starts"]))
    skeletons = arrays["skeletons"][arrays["passage_starts"][0] : -1]
    arrays["skeleton_counts"] = np.bincount(
        skeletons[counted], minlength=arrays["form_skeletons"].max() + 1
    ).astype(np.int32)
    arrays["refs"] = np.frombuffer(b"".join(refs), np.uint8)
    arrays["ref_starts"] = np.cumsum([0, *map(len, refs)])
    for name, values in (arrays | _postings(arrays["skeletons"])).items():
        np.save(folder / f"{name}.npy", values)
    (folder / "witnesses.json").write_text(json.dumps(witnesses), "utf-8")


def _vocabulary(seen: list[str], written: NDArray[np.int32]) -> dict[str, NDArray[Any]]:
    """Renumbers forms by frequency, with every damaged word as one."""
    counts = np.bincount(written, minlength=len(seen))
    ranked = [
        n
        for n in np.argsort(-counts, kind="stable").tolist()
        if seen[n] != ABSENT and not is_damaged(seen[n])
    ]
    renumbered = np.full(len(seen), UNREAD_FORM, np.int32)
    renumbered[BREAK] = BREAK
    renumbered[ranked] = np.arange(2, len(ranked) + 2)
    forms = [LOST, GAP, *(seen[n] for n in ranked)]
    skeleton_ids: dict[str, int] = defaultdict(count().__next__)
    form_skeletons = np.array([skeleton_ids[loose_spelling(form)] for form in forms], np.int32)
    tokens = renumbered[written]
    codes = letter_codes.encode(forms)
    codes[UNREAD_FORM, 0] = letter_codes.ANYTHING
    _, first, same = np.unique(
        codes.view(f"S{letter_codes.WIDTH}")[:, 0], return_index=True, return_inverse=True
    )
    usual = first[same].astype(np.int32)
    usual[BREAK] = BREAK
    return {
        "form_codes": codes,
        "form_letters": letter_codes.letter_sets(codes),
        "usual_forms": usual,
        "forms_by_skeleton": np.argsort(form_skeletons, kind="stable").astype(np.int32),
        "skeleton_form_starts": np.cumsum([0, *np.bincount(form_skeletons)]).astype(np.int32),
        "tokens": tokens,
        "skeletons": form_skeletons[tokens],
        "forms": _lines(forms),
        "skeleton_names": _lines(skeleton_ids),
        "form_skeletons": form_skeletons,
        "form_counts": np.bincount(usual, np.append([0, 0], counts[ranked]), len(forms)).astype(
            np.int32
        ),
    }


def _postings(skeletons: NDArray[np.int32]) -> dict[str, NDArray[Any]]:
    # Two sorts of packed integers, by next skeleton and then by skeleton, are several times faster than one argsort.
    order = np.arange(len(skeletons), dtype=np.int32)
    following = np.append(skeletons[1:], np.int32(BREAK))
    for key in (following, skeletons):
        packed = key[order].astype(np.int64)
        packed <<= 32
        packed |= np.arange(len(skeletons))
        packed.sort()
        packed &= 0xFFFFFFFF
        order = order[packed]
    return {
        "postings": order,
        "next_skeletons": following[order],
        "skeleton_starts": np.cumsum([0, *np.bincount(skeletons, minlength=2)]).astype(np.int32),
    }
