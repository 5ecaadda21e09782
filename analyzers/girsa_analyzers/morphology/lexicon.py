"""Analyses of words, whatever their context, learned from the words that editors have annotated.

A word that was annotated is looked up. Other analyses come from three kinds of evidence, whose
weights are added up: its stem was annotated with other prefixes or in another spelling; it is a
known core in a known inflection; or it is an unknown core in a known inflection.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from girsa.text.letters import normalise, skeleton
from girsa.text.spelling import levelled
from girsa_analyzers.morphology.analyses import UNKNOWN, Analyses, Analysis, Derivation
from girsa_analyzers.morphology.annotated import WordRecord
from girsa_analyzers.morphology.inflection import InflectionCounts, best_splits, vowel_pattern
from girsa_analyzers.morphology.linking import linked_analyses
from girsa_analyzers.morphology.splits import prefix_lengths, splits, stem_splits
from girsa_analyzers.morphology.tags import Tags

# How much each kind of evidence counts, chosen on chapters that evaluations do not test on.
_SAME_STEM = 3.0
_RESPELLED_STEM = 0.01
_SAME_VOWELS = 1.0
_OTHER_VOWELS = 1.0
_UNKNOWN_LEMMA = 0.3

# An unknown core is as likely as a string of its length is, in an alphabet of equally common
# letters. Hebrew's letters are not equally common, so that alphabet has fewer than 22.
_EFFECTIVE_ALPHABET_SIZE = 14.0
_SHARE_OF_CORES_BY_LENGTH = {1: 0.002, 2: 0.12, 3: 0.55, 4: 0.22}
_SHARE_OF_LONGER_CORES = 0.1
_OPEN_PARTS_OF_SPEECH = ("noun", "verb", "name")
_LEAST_WEIGHT = 1e-30

_UNATTESTED_OCCURRENCES = 0.15
"""The analyses that no editor gave a word share the probability of this many occurrences."""
_WELL_ATTESTED = 15
"""A word that was annotated this often has no analyses but its editors'."""
_MOST_ANALYSES = 12

Weights = dict[Analysis, float]


class _AttestedForm(NamedTuple):
    word: str
    analysis: Analysis
    occurrences: int


class Lexicon:
    """A lexicon is false if it has no words, as when the database has no annotated witness."""

    def __init__(self, records: Iterable[WordRecord]) -> None:
        self._analyses_of_word: dict[str, Counter[Analysis]] = defaultdict(Counter)
        # These two count pairs of lemma and tags.
        self._parses_of_stem: dict[str, Counter[tuple[str, Tags]]] = defaultdict(Counter)
        self._parses_of_skeleton: dict[str, Counter[tuple[str, Tags]]] = defaultdict(Counter)
        # A lexeme is a lemma with its part of speech.
        self._forms_of_lexeme: dict[tuple[str, str], list[_AttestedForm]] = defaultdict(list)
        for word, analyses in linked_analyses(records).items():
            self._add_word(word, analyses)

        self._inflections = InflectionCounts()
        self._lexemes_of_core: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self._forms_by_lemma_and_written_core: Counter[tuple[str, str]] = Counter()
        self._lexemes_with_one_form: Counter[str] = Counter()
        for (lemma, pos), forms in self._forms_of_lexeme.items():
            self._learn_inflection(lemma, pos, forms)

        self.analyses = lru_cache(maxsize=1 << 17)(self._analyses)
        self.headword = lru_cache(maxsize=None)(self._headword)

    def __bool__(self) -> bool:
        return bool(self._analyses_of_word)

    def forms(self, lemma: str, pos: str) -> list[str]:
        """The annotated words that have this lemma and part of speech."""
        return [form.word for form in self._forms_of_lexeme.get((lemma, pos), ())]

    def _add_word(self, word: str, analyses: Counter[Analysis]) -> None:
        key = normalise(word)
        self._analyses_of_word[key].update(analyses)
        for analysis, occurrences in analyses.items():
            stem = key[len(analysis.prefixes) :]
            parse = (analysis.lemma, analysis.tags)
            # Frequency counts by its logarithm, or a few common words would drown all others.
            weight = 1 + occurrences.bit_length() // 3
            self._parses_of_stem[stem][parse] += weight
            self._parses_of_skeleton[skeleton(levelled(stem))][parse] += weight
            form = _AttestedForm(word, analysis, occurrences)
            self._forms_of_lexeme[analysis.lemma, analysis.tags.pos].append(form)

    def _learn_inflection(self, lemma: str, pos: str, forms: Sequence[_AttestedForm]) -> None:
        """Cuts the forms of a lexeme into cores and affixes, and counts those."""
        splits_of_forms = []
        for form in forms:
            prefixes = form.analysis.prefixes
            stem = normalise(form.word)[len(prefixes) :]
            splits_of_forms.append(list(stem_splits(prefixes, stem)))
        for form, split in zip(forms, best_splits(splits_of_forms, pos), strict=True):
            if split:
                self._lexemes_of_core[split.core][lemma, pos] += 1
                self._forms_by_lemma_and_written_core[lemma, split.written_core] += 1
                self._inflections.add(split, form.analysis.tags)
        if len(forms) == 1:
            self._lexemes_with_one_form[pos] += 1

    def _analyses(self, word: str) -> Analyses:
        attested = self._analyses_of_word.get(normalise(word), Counter())
        total = attested.total() + _UNATTESTED_OCCURRENCES
        chances: Weights = {}
        derivation = Derivation.SEEN
        if total < _WELL_ATTESTED:
            weights = self._weights_from_stems(word)
            with_known_stem = set(weights)
            self._add_weights_from_cores(word, weights)
            chances = _scaled_to(_UNATTESTED_OCCURRENCES / total, weights)
            if not attested:
                derivation = _derivation_of_likeliest(chances, with_known_stem)
        for analysis, occurrences in attested.items():
            chances[analysis] = chances.get(analysis, 0.0) + occurrences / total
        likeliest = sorted(chances, key=chances.__getitem__, reverse=True)[:_MOST_ANALYSES]
        return Analyses([(analysis, chances[analysis]) for analysis in likeliest], derivation)

    def _weights_from_stems(self, word: str) -> Weights:
        """Weighs the word as an annotated one with other prefixes, or in another spelling."""
        key = normalise(word)
        weights: Weights = defaultdict(float)
        for length in prefix_lengths(key):
            prefixes = key[:length]
            stem = key[length:]
            evidence = (
                (_SAME_STEM, self._parses_of_stem.get(stem)),
                (_RESPELLED_STEM, self._parses_of_skeleton.get(skeleton(levelled(stem)))),
            )
            for weight, parses in evidence:
                if not parses:
                    continue
                for (lemma, tags), count in parses.items():
                    prefix_chance = self._inflections.prefix_chance(tags.pos, prefixes)
                    weights[Analysis(prefixes, lemma, tags)] += weight * count * prefix_chance
        return weights

    def _add_weights_from_cores(self, word: str, weights: Weights) -> None:
        """Weighs each split of the word as a core in a known inflection."""
        for split in splits(word):
            vowels = vowel_pattern(split)
            for (lemma, pos), forms in self._possible_lexemes(split.core):
                tags, affix_chance, vowel_chance = self._inflections.inflection(
                    pos, split.prefixes, split.preformative, split.ending, vowels
                )
                written_alike = self._forms_by_lemma_and_written_core[lemma, split.written_core]
                core_weight = _SAME_VOWELS * written_alike + _OTHER_VOWELS * forms * vowel_chance
                analysis = Analysis(split.prefixes, lemma, tags)
                weights[analysis] += core_weight * affix_chance + _LEAST_WEIGHT

    def _possible_lexemes(self, core: str) -> list[tuple[tuple[str, str], float]]:
        """The lexemes that a core could belong to, each with how many of its forms have the core.

        The core may also be that of a lexeme that nobody has annotated. The lexemes that were
        seen in one form only show how often that happens in each part of speech.
        """
        lexemes: list[tuple[tuple[str, str], float]] = []
        if core in self._lexemes_of_core:
            lexemes += self._lexemes_of_core[core].items()
        share_of_length = _SHARE_OF_CORES_BY_LENGTH.get(len(core), _SHARE_OF_LONGER_CORES)
        core_chance = _UNKNOWN_LEMMA * share_of_length / _EFFECTIVE_ALPHABET_SIZE ** len(core)
        for pos in _OPEN_PARTS_OF_SPEECH:
            expected_forms = core_chance * self._lexemes_with_one_form[pos]
            lexemes.append(((UNKNOWN + core, pos), expected_forms))
        return lexemes

    def _headword(self, lemma: str, pos: str) -> str:
        """The lemma if it is a word. For a number, the stem of its plainest annotated form."""
        if not lemma[:1].isdigit():
            return lemma.removeprefix(UNKNOWN)
        forms = self._forms_of_lexeme.get((lemma, pos))
        if not forms:
            return lemma
        plainest = min(forms, key=_markedness)
        return plainest.word[len(plainest.analysis.prefixes) :]


def _scaled_to(total: float, weights: Weights) -> Weights:
    scale = total / (sum(weights.values()) or 1)
    return {analysis: weight * scale for analysis, weight in weights.items()}


def _derivation_of_likeliest(chances: Weights, with_known_stem: set[Analysis]) -> Derivation:
    likeliest = max(chances, key=chances.__getitem__, default=None)
    if likeliest in with_known_stem:
        return Derivation.KNOWN_STEM
    if likeliest is None or likeliest.lemma.startswith(UNKNOWN):
        return Derivation.GUESSED
    return Derivation.BUILT


def _markedness(form: _AttestedForm) -> tuple[int, ...]:
    """How far a form is from what a dictionary would list, the weightiest difference first."""
    tags = form.analysis.tags
    stem = form.word[len(form.analysis.prefixes) :]
    return (
        bool(tags.suffix),
        tags.number == "p",
        tags.person in ("1", "2"),
        tags.pos != "noun" and tags.gender == "f",
        len(skeleton(stem)) if tags.pos == "verb" else 0,
        tags.person != "3",
        -form.occurrences,
    )
