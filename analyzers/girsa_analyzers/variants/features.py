"""What the classifier knows of two words. Every feature is the same whichever comes first."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein, Postfix, Prefix

from girsa.text.letters import ALPHABET, normalise, skeleton
from girsa.text.spelling import LOOK_ALIKES, SOUND_ALIKES, levelled, spelled_alike
from girsa_analyzers.morphology.lexicon import UNKNOWN, Lexicon
from girsa_analyzers.morphology.splits import splits
from girsa_analyzers.networks.dense import Floats

_SERVILE = "ויהאמנתכלב"
_STRONG_ONLY = str.maketrans("", "", _SERVILE)
_NO_VOWELS = str.maketrans("", "", "ויהא")
_LEXICAL_FEATURES = 14


@lru_cache(maxsize=1 << 16)
def _cores(word: str) -> dict[str, int]:
    """Each core that the word could have, with the fewest letters of affixes that it takes."""
    cores: dict[str, int] = {}
    for prefixes, preformative, core, ending, _ in splits(word):
        cores[core] = min(cores.get(core, 99), len(prefixes) + len(preformative) + len(ending))
    return cores


def _edits(first: str, second: str) -> list[float]:
    """Letters added and changed, by kind of letter and by place in the word."""
    counts = np.zeros((3, 6))
    for operation in Levenshtein.editops(first, second):
        tag, i, j = operation.tag, operation.src_pos, operation.dest_pos
        letters = (first[i] if tag != "insert" else "") + (second[j] if tag != "delete" else "")
        start, end = (
            min(i, j),
            min(len(first) - i - (tag != "insert"), len(second) - j - (tag != "delete")),
        )
        place = 0 if start == 0 or (start == 1 and first[0] == "ו") else 2 if end <= 1 else 1
        kind = 0 if set(letters) <= set("וי") else 1 if set(letters) <= set(_SERVILE) else 2
        counts[place, kind + 3 * (tag == "replace")] += 1
    return [*np.minimum(counts, 2).ravel()]


def _of_letters(first: str, second: str) -> list[float]:
    keys = levelled(first), levelled(second)
    bones = skeleton(keys[0]), skeleton(keys[1])
    longer = max(*map(len, bones), 1)
    strong, consonants = (
        [key.translate(table) for key in keys] for table in (_STRONG_ONLY, _NO_VOWELS)
    )
    one, two = _cores(first), _cores(second)
    shared = {core: one[core] + two[core] for core in one.keys() & two.keys()}
    longest = max(map(len, shared), default=0)
    unshared = (Counter(bones[0]) - Counter(bones[1])) + (Counter(bones[1]) - Counter(bones[0]))
    swaps = (
        [a + b for a, b in zip(*bones, strict=False) if a != b]
        if len(bones[0]) == len(bones[1])
        else []
    )
    return [
        spelled_alike(first, second),
        min(map(len, bones)) / 3,
        longer / 3,
        min(Levenshtein.distance(normalise(first), normalise(second)), 5) / 2,
        Levenshtein.distance(*bones) / longer,
        Indel.normalized_distance(*consonants),
        min(Indel.distance(*consonants), 4) / 2,
        min(Indel.distance(*strong), 3),
        strong[0] == strong[1] != "",
        min(Prefix.similarity(*bones), 4) / 2,
        min(Postfix.similarity(*bones), 4) / 2,
        bones[0] in bones[1] or bones[1] in bones[0],
        *(longest == size for size in range(4)),
        longest > 3,
        min((cost for core, cost in shared.items() if len(core) == longest), default=6) / 3,
        bones[0] != bones[1] and not unshared,
        len(swaps) == 1 and swaps[0] in LOOK_ALIKES,
        len(swaps) == 1 and swaps[0] in SOUND_ALIKES,
        *_edits(*bones),
        *(letter in unshared for letter in ALPHABET),
    ]


def _of_lemmas(first: str, second: str, lexicon: Lexicon) -> list[float]:
    if not lexicon:
        return [0.0] * _LEXICAL_FEATURES
    found = lexicon.analyses(first), lexicon.analyses(second)
    lemmas: list[dict[str, float]] = [defaultdict(float), defaultdict(float)]
    for own, analyses in zip(lemmas, found, strict=True):
        for analysis, chance in analyses.ranked:
            own[analysis.lemma] += chance
    common = [(lemmas[0][lemma], lemmas[1][lemma]) for lemma in lemmas[0].keys() & lemmas[1].keys()]
    same = sum(p * q for p, q in common)
    known = [
        sum(chance for lemma, chance in own.items() if not lemma.startswith(UNKNOWN))
        for own in lemmas
    ]
    sure = [max(own.values(), default=0) for own in lemmas]
    parts = [analyses.ranked[0][0].tags.pos if analyses.ranked else "" for analyses in found]
    worst = max(analyses.source for analyses in found)
    return [
        1,
        same,
        np.log10(same + 1e-5) / 3 + 1,
        max((min(p, q) for p, q in common), default=0) ** 0.5,
        max((max(p, q) for p, q in common), default=0),
        not common,
        *(worst == source for source in range(3)),
        min(known),
        min(sure),
        parts[0] == parts[1],
        "name" in parts,
        bool({"preposition", "particle", "pronoun", "conjunction", "adverb"} & set(parts)),
    ]


def features(pairs: Sequence[tuple[str, str]], lexicon: Lexicon) -> Floats:
    ordered = (sorted(pair, key=lambda word: (len(word), normalise(word))) for pair in pairs)
    return np.array(
        [[*_of_letters(a, b), *_of_lemmas(a, b, lexicon)] for a, b in ordered], np.float32
    )
