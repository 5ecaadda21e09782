"""What the network knows of two words. Every feature is the same whichever comes first.

To add a feature, declare it in FEATURES, give its value in one of the functions below, and refit
the shipped weights as docs/training.md describes. Values are capped and divided so that most lie
between 0 and 2, which is where the network learns best.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein, Postfix, Prefix

from girsa.text.letters import ALPHABET, normalise, skeleton
from girsa.text.spelling import LOOK_ALIKES, SOUND_ALIKES, levelled, spelled_alike
from girsa_analyzers.morphology.analyses import UNKNOWN, Analyses, Derivation
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.morphology.splits import splits
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.networks.features import Feature, FeatureSet
from girsa_analyzers.variants.differences import interchanged_letters
from girsa_analyzers.variants.pairs import ReadingPair

_VAV_AND_YOD = frozenset("וי")
_SERVILE_LETTERS = frozenset("ויהאמנתכלב")
"""The letters that affixes are made of. The others can only belong to a root."""
_WITHOUT_SERVILE_LETTERS = str.maketrans(dict.fromkeys(_SERVILE_LETTERS))
_WITHOUT_VOWEL_LETTERS = str.maketrans(dict.fromkeys("ויהא"))
_FUNCTION_WORDS = frozenset({"preposition", "particle", "pronoun", "conjunction", "adverb"})
_AFFIX_LETTERS_WITHOUT_A_SHARED_CORE = 6

_EDITS = tuple(
    "_".join(edit)
    for edit in product(
        ("start", "middle", "end"), ("added", "changed"), ("vav_or_yod", "servile", "radical")
    )
)

_OF_LETTERS = (
    Feature("spelled_alike", "Whether the words differ in spelling alone."),
    Feature("shorter_length", "The letters of the shorter skeleton."),
    Feature("longer_length", "The letters of the longer skeleton."),
    Feature("letter_distance", "The edit distance between the words as written."),
    Feature("skeleton_distance", "The edit distance between the skeletons, for their length."),
    Feature("unshared_consonant_share", "The share of consonants that the other word lacks."),
    Feature("unshared_consonants", "The number of consonants that the other word lacks."),
    Feature("unshared_radicals", "The same, for the letters that no affix has."),
    Feature("same_radicals", "Whether the words have such letters, and all the same ones."),
    Feature("shared_start", "The letters with which both skeletons begin."),
    Feature("shared_end", "The letters with which both skeletons end."),
    Feature("one_contains_other", "Whether one skeleton is a part of the other."),
    Feature(
        "shared_core_length",
        "Which length the longest core has that both words could have.",
        parts=("0", "1", "2", "3", "more"),
    ),
    Feature("shared_core_affixes", "The fewest letters of affixes that such a core leaves over."),
    Feature("metathesis", "Whether the skeletons have the same letters in another order."),
    Feature("look_alike_interchange", "Whether they differ in one letter, for a look-alike."),
    Feature("sound_alike_interchange", "Whether they differ in one letter, for a sound-alike."),
    Feature(
        "edits",
        "The edits between the skeletons, by their place and the kind of letter.",
        parts=_EDITS,
    ),
    Feature(
        "unshared_letter",
        "Whether one skeleton has this letter more often than the other.",
        parts=tuple(ALPHABET),
    ),
)
_OF_LEMMAS = (
    Feature("has_lexicon", "Whether any witness has lemmas. If not, the features below are 0."),
    Feature("same_lemma", "The probability that the words have the same lemma."),
    Feature("log_same_lemma", "Its logarithm, which tells unlikely from very unlikely."),
    Feature("shared_lemma_in_both", "The most probability that a lemma has in both words."),
    Feature("shared_lemma_in_either", "The most that a lemma of both words has in either."),
    Feature("no_shared_lemma", "Whether no analyses of the two words have the same lemma."),
    Feature(
        "weaker_derivation",
        "How the less familiar word was analysed. All are 0 for a guess.",
        parts=("seen", "known_stem", "built"),
    ),
    Feature("known_lemma", "The lower of the words' probabilities of having an annotated lemma."),
    Feature("lemma_certainty", "The lower of the probabilities of the words' likeliest lemmas."),
    Feature("same_part_of_speech", "Whether the likeliest analyses have one part of speech."),
    Feature("has_name", "Whether either word is a proper name."),
    Feature("has_function_word", "Whether either is a particle, a pronoun or the like."),
)
FEATURES = FeatureSet(
    *_OF_LETTERS,
    *_OF_LEMMAS,
    refit="`girsa train variants TABLE --refit`, adding --shipped for the shipped weights",
)
_WITHOUT_A_LEXICON = {feature.name: 0.0 for feature in _OF_LEMMAS}

FeatureValues = dict[str, Any]


def features(pairs: Sequence[ReadingPair], lexicon: Lexicon) -> Floats:
    """A row for each pair."""
    return FEATURES.from_rows(_pair_features(pair, lexicon) for pair in pairs)


def _pair_features(pair: ReadingPair, lexicon: Lexicon) -> FeatureValues:
    # Edits depend on which word comes first, so the order is fixed here.
    first, second = sorted(pair, key=lambda word: (len(word), normalise(word)))
    return {
        **_spelling_features(first, second),
        **_skeleton_features(skeleton(levelled(first)), skeleton(levelled(second))),
        **_core_features(first, second),
        **(_lemma_features(first, second, lexicon) if lexicon else _WITHOUT_A_LEXICON),
    }


def _spelling_features(first: str, second: str) -> FeatureValues:
    keys = (levelled(first), levelled(second))
    consonants = [key.translate(_WITHOUT_VOWEL_LETTERS) for key in keys]
    radicals = [key.translate(_WITHOUT_SERVILE_LETTERS) for key in keys]
    return {
        "spelled_alike": spelled_alike(first, second),
        "letter_distance": min(Levenshtein.distance(normalise(first), normalise(second)), 5) / 2,
        "unshared_consonant_share": Indel.normalized_distance(*consonants),
        "unshared_consonants": min(Indel.distance(*consonants), 4) / 2,
        "unshared_radicals": min(Indel.distance(*radicals), 3),
        "same_radicals": bool(radicals[0]) and radicals[0] == radicals[1],
    }


def _skeleton_features(first: str, second: str) -> FeatureValues:
    longer_length = max(len(first), len(second), 1)
    unshared = {letter for letter in first + second if first.count(letter) != second.count(letter)}
    interchange = interchanged_letters(first, second)
    edits = Counter(_edits(first, second))
    return {
        "shorter_length": min(len(first), len(second)) / 3,
        "longer_length": longer_length / 3,
        "skeleton_distance": Levenshtein.distance(first, second) / longer_length,
        "shared_start": min(Prefix.similarity(first, second), 4) / 2,
        "shared_end": min(Postfix.similarity(first, second), 4) / 2,
        "one_contains_other": first in second or second in first,
        "metathesis": first != second and not unshared,
        "look_alike_interchange": interchange in LOOK_ALIKES,
        "sound_alike_interchange": interchange in SOUND_ALIKES,
        "edits": [min(edits.get(edit, 0), 2) for edit in _EDITS],
        "unshared_letter": [letter in unshared for letter in ALPHABET],
    }


def _edits(first: str, second: str) -> Iterator[str]:
    """Names each edit that turns one word into the other, as in _EDITS."""
    for edit in Levenshtein.editops(first, second):
        removed = "" if edit.tag == "insert" else first[edit.src_pos]
        inserted = "" if edit.tag == "delete" else second[edit.dest_pos]
        letters_before = min(edit.src_pos, edit.dest_pos)
        letters_after = min(
            len(first) - edit.src_pos - len(removed), len(second) - edit.dest_pos - len(inserted)
        )
        follows_conjunction = letters_before == 1 and first.startswith("ו")
        if letters_before == 0 or follows_conjunction:
            place = "start"
        elif letters_after <= 1:
            place = "end"
        else:
            place = "middle"
        operation = "changed" if edit.tag == "replace" else "added"
        yield f"{place}_{operation}_{_kind_of_letters(removed + inserted)}"


def _kind_of_letters(letters: str) -> str:
    if _VAV_AND_YOD.issuperset(letters):
        return "vav_or_yod"
    if _SERVILE_LETTERS.issuperset(letters):
        return "servile"
    return "radical"


def _core_features(first: str, second: str) -> FeatureValues:
    first_cores = _possible_cores(first)
    second_cores = _possible_cores(second)
    shared_cores = first_cores.keys() & second_cores.keys()
    longest = max(map(len, shared_cores), default=0)
    affix_letters = min(
        (first_cores[core] + second_cores[core] for core in shared_cores if len(core) == longest),
        default=_AFFIX_LETTERS_WITHOUT_A_SHARED_CORE,
    )
    return {
        "shared_core_length": [longest == 0, longest == 1, longest == 2, longest == 3, longest > 3],
        "shared_core_affixes": affix_letters / 3,
    }


@lru_cache(maxsize=1 << 16)
def _possible_cores(word: str) -> dict[str, int]:
    """Each core that the word could have, with the fewest letters of affixes that it takes."""
    cores: dict[str, int] = {}
    for split in splits(word):
        affix_letters = len(split.prefixes) + len(split.preformative) + len(split.ending)
        cores[split.core] = min(affix_letters, cores.get(split.core, affix_letters))
    return cores


def _lemma_features(first: str, second: str, lexicon: Lexicon) -> FeatureValues:
    first_analyses = lexicon.analyses(first)
    second_analyses = lexicon.analyses(second)
    first_lemmas = _lemma_chances(first_analyses)
    second_lemmas = _lemma_chances(second_analyses)
    shared_chances = [
        (chance, second_lemmas[lemma])
        for lemma, chance in first_lemmas.items()
        if lemma in second_lemmas
    ]
    same_lemma = sum(in_first * in_second for in_first, in_second in shared_chances)
    weaker_derivation = max(first_analyses.derivation, second_analyses.derivation)
    parts_of_speech = {first_analyses.pos, second_analyses.pos}
    return {
        "has_lexicon": True,
        "same_lemma": same_lemma,
        "log_same_lemma": np.log10(same_lemma + 1e-5) / 3 + 1,
        "shared_lemma_in_both": max(map(min, shared_chances), default=0) ** 0.5,
        "shared_lemma_in_either": max(map(max, shared_chances), default=0),
        "no_shared_lemma": not shared_chances,
        "weaker_derivation": [
            weaker_derivation == Derivation.SEEN,
            weaker_derivation == Derivation.KNOWN_STEM,
            weaker_derivation == Derivation.BUILT,
        ],
        "known_lemma": min(_chance_of_known(first_lemmas), _chance_of_known(second_lemmas)),
        "lemma_certainty": min(
            max(first_lemmas.values(), default=0), max(second_lemmas.values(), default=0)
        ),
        "same_part_of_speech": len(parts_of_speech) == 1,
        "has_name": "name" in parts_of_speech,
        "has_function_word": bool(parts_of_speech & _FUNCTION_WORDS),
    }


def _lemma_chances(analyses: Analyses) -> dict[str, float]:
    chances: dict[str, float] = defaultdict(float)
    for analysis, chance in analyses.ranked:
        chances[analysis.lemma] += chance
    return chances


def _chance_of_known(lemma_chances: dict[str, float]) -> float:
    return sum(chance for lemma, chance in lemma_chances.items() if not lemma.startswith(UNKNOWN))
