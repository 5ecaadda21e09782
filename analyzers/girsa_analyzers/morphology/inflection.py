"""How each part of speech inflects, as counted on annotated words that were cut into parts."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from girsa_analyzers.morphology.splits import Split
from girsa_analyzers.morphology.tags import Tags

_CONSONANT = re.compile("[^וי]")

# A verb's root has three letters, so a longer core probably includes an affix.
_LONGEST_VERB_CORE = 3
_LONGEST_OTHER_CORE = 9
_COST_OF_A_SURPLUS_LETTER = 2
# These two only decide between splits whose cores are equally good.
_COST_OF_A_WRITTEN_LETTER = 0.1
_COST_OF_AN_ENDING_LETTER = 0.01

# An affix that was never seen counts as a fraction of one form, and a long one as a smaller one.
_UNSEEN_AFFIX = 0.3
_UNSEEN_VOWEL_PATTERN = 0.1
# A preformative and an ending are mostly judged as a pair, and a little as if independent.
_WEIGHT_AS_A_PAIR = 0.9
_WEIGHT_APART = 0.1


class Inflection(NamedTuple):
    """What is known of the affixes and vowel letters of a split, for one part of speech."""

    tags: Tags
    """The tags that forms with this preformative and ending most often have."""
    affix_chance: float
    vowel_chance: float


def vowel_pattern(split: Split) -> str:
    """Where a core has vav and yod: -ו-- for שומר."""
    return _CONSONANT.sub("-", split.written_core)


def best_splits(splits_of_forms: Sequence[Sequence[Split]], pos: str) -> list[Split | None]:
    """Cuts each form of one lemma at a long core that many of its other forms could have too."""
    forms_with_core: Counter[str] = Counter()
    for form_splits in splits_of_forms:
        forms_with_core.update({split.core for split in form_splits})
    longest = _LONGEST_VERB_CORE if pos == "verb" else _LONGEST_OTHER_CORE

    def merit(split: Split) -> float:
        if pos != "verb" and split.preformative:
            return 0
        surplus = max(len(split.core) - longest, 0)
        worth_of_core = min(len(split.core), longest) ** 2 - _COST_OF_A_SURPLUS_LETTER * surplus
        return (
            forms_with_core[split.core] * worth_of_core
            - _COST_OF_AN_ENDING_LETTER * len(split.ending)
            - _COST_OF_A_WRITTEN_LETTER * len(split.written_core)
        )

    return [max(form_splits, key=merit, default=None) for form_splits in splits_of_forms]


class InflectionCounts:
    """Counts distinct forms, not occurrences. Every key opens with the part of speech."""

    def __init__(self) -> None:
        self._forms: Counter[str] = Counter()
        self._prefixes: Counter[tuple[str, str]] = Counter()
        self._preformatives: Counter[tuple[str, str]] = Counter()
        self._endings: Counter[tuple[str, str]] = Counter()
        self._vowel_patterns: Counter[tuple[str, str, str]] = Counter()
        self._tags_of_affixes: dict[tuple[str, str, str], Counter[Tags]] = defaultdict(Counter)
        self.inflection = lru_cache(maxsize=1 << 18)(self._inflection)

    def add(self, split: Split, tags: Tags) -> None:
        """Counts one form. All must be added before the first question, since answers are kept."""
        pos = tags.pos
        self._forms[pos] += 1
        self._prefixes[pos, split.prefixes] += 1
        self._preformatives[pos, split.preformative] += 1
        self._endings[pos, split.ending] += 1
        self._vowel_patterns[pos, split.preformative, vowel_pattern(split)] += 1
        self._tags_of_affixes[pos, split.preformative, split.ending][tags] += 1

    def prefix_chance(self, pos: str, prefixes: str) -> float:
        return self._share(self._prefixes, pos, prefixes)

    def _share(self, counts: Counter[tuple[str, str]], pos: str, affix: str) -> float:
        smoothing = _UNSEEN_AFFIX ** (1 + 2 * len(affix))
        return (counts[pos, affix] + smoothing) / (self._forms[pos] + 1)

    def _inflection(
        self, pos: str, prefixes: str, preformative: str, ending: str, vowels: str
    ) -> Inflection:
        tag_counts = self._tags_of_affixes.get((pos, preformative, ending), Counter())
        usual_tags = max(tag_counts, key=tag_counts.__getitem__, default=Tags(pos))

        preformative_chance = self._share(self._preformatives, pos, preformative)
        ending_chance = self._share(self._endings, pos, ending)
        as_a_pair = _WEIGHT_AS_A_PAIR * tag_counts.total() / (self._forms[pos] + 1)
        apart = _WEIGHT_APART * (preformative_chance * ending_chance)
        affix_chance = self.prefix_chance(pos, prefixes) * (as_a_pair + apart)

        with_pattern = self._vowel_patterns[pos, preformative, vowels] + _UNSEEN_VOWEL_PATTERN
        vowel_chance = with_pattern / (self._preformatives[pos, preformative] + 1)
        return Inflection(usual_tags, affix_chance, vowel_chance)
