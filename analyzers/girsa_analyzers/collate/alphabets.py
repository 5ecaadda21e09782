"""Codes for the letters of other scripts than Hebrew, so that each differs from all others.

A letter that scripts.toml says anything about has a fixed code, since the costs of the edit
distance are compiled in. The rest get theirs in each collation, from the codes that are left.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import cycle

from girsa.text.letter_codes import ANYTHING, Codes, as_pattern, code, encode_with
from girsa.text.letters import ALPHABET, fold_finals
from girsa.text.scripts import HEBREW_SCRIPT, SCRIPTS

CODE_COUNT = 256
FIRST_OTHER_CODE = ANYTHING + 1

OTHER_SCRIPTS = [script for script in SCRIPTS.values() if script is not HEBREW_SCRIPT]


def _fixed_codes() -> dict[str, int]:
    described: set[str] = set()
    for script in OTHER_SCRIPTS:
        described.update(script.vowel_letters, *script.look_alikes, *script.sound_alikes)
    if FIRST_OTHER_CODE + len(described) >= CODE_COUNT:
        raise ValueError("scripts.toml lists too many vowel letters and confusable letters")
    codes = {letter: number for number, letter in enumerate(sorted(described), FIRST_OTHER_CODE)}
    return codes | {letter: code(letter) for letter in ALPHABET}


FIXED_CODES = _fixed_codes()


def encode_in_own_letters(inks: Sequence[str]) -> Codes:
    """One row for each word, of whatever script.

    If there are more letters than codes, as in Ge'ez, the rarest share one. That can only make two
    words seem a little more alike: whether they are the same is told by their keys.
    """
    counts = Counter(fold_finals("".join(inks)))
    others = sorted(counts.keys() - FIXED_CODES, key=lambda letter: (-counts[letter], letter))
    free_codes = range(max(FIXED_CODES.values()) + 1, CODE_COUNT)
    # The rarest letters take the codes from the end, where the next rarest have theirs.
    there_and_back = cycle([*free_codes, *reversed(free_codes)])
    codes = FIXED_CODES | dict(zip(others, there_and_back, strict=False))
    return encode_with([as_pattern(ink) for ink in inks], codes.__getitem__)
