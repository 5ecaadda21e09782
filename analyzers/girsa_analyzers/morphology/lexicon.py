"""Analyses of words: looked up where an editor has annotated them, and otherwise put together from parts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from girsa.text.letters import normalise, skeleton
from girsa.text.spelling import levelled
from girsa_analyzers.morphology.splits import Split, prefix_lengths, splits, stem_splits
from girsa_analyzers.morphology.tags import Tags, annotation

SEEN, KNOWN_STEM, BUILT, GUESSED = range(4)
UNKNOWN = "?"
_CONSONANT = re.compile("[^וי]")

# How much each kind of evidence counts, chosen on chapters that evaluations do not test on.
_SAME_STEM, _RESPELLED_STEM, _SAME_VOWELS, _OTHER_VOWELS, _UNKNOWN_LEMMA = 3.0, 0.01, 1.0, 1.0, 0.3
_LETTERS = 14.0
_LENGTH_OF_A_CORE = {1: 0.002, 2: 0.12, 3: 0.55, 4: 0.22}
_LEFT_FOR_OTHERS = 0.15

Record = tuple[str, str, str | None, int]
"""A word, its lemma and morphology as its source gives them, and how often it has them."""


class Analysis(NamedTuple):
    prefixes: str
    lemma: str
    """An id. For a word with no known lemma, UNKNOWN and its consonants."""
    tags: Tags


class Analyses(NamedTuple):
    ranked: list[tuple[Analysis, float]]
    source: int


def _linked(records: Sequence[Record]) -> dict[str, Counter[Analysis]]:
    """Each word's analyses. A smaller scheme's lemma becomes that of the largest scheme which its words have."""
    annotated = [
        (word, annotation(word, lemma, morphology), count)
        for word, lemma, morphology, count in records
    ]
    sizes: Counter[str] = Counter()
    for _, found, count in annotated:
        sizes[found.scheme] += count
    main = max(sorted(sizes), key=sizes.__getitem__, default="")
    lemmas: dict[str, Counter[str]] = defaultdict(Counter)
    for word, found, count in annotated:
        if found.scheme == main:
            lemmas[normalise(word)][found.lemma] += count
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for word, found, count in annotated:
        if found.scheme != main and (theirs := lemmas.get(normalise(word))):
            for lemma, share in theirs.items():
                votes[found.lemma, found.tags.pos][lemma] += count * share / theirs.total()  # type: ignore[assignment]
    words: dict[str, Counter[Analysis]] = defaultdict(Counter)
    for word, found, count in annotated:
        vote = votes.get((found.lemma, found.tags.pos)) if found.scheme != main else None
        words[word][
            Analysis(found.prefixes, vote.most_common(1)[0][0] if vote else found.lemma, found.tags)
        ] += count
    return words


def _vowels(split: Split) -> str:
    return _CONSONANT.sub("-", split.written)


class Lexicon:
    def __init__(self, records: Iterable[Record]) -> None:
        self._exact: dict[str, Counter[Analysis]] = defaultdict(Counter)
        self._bare: dict[str, Counter[tuple[str, Tags]]] = defaultdict(Counter)
        self._loose: dict[str, Counter[tuple[str, Tags]]] = defaultdict(Counter)
        self._stems: dict[tuple[str, str], list[tuple[str, Analysis, int]]] = defaultdict(list)
        for word, analyses in _linked(list(records)).items():
            self._exact[normalise(word)].update(analyses)
            for analysis, count in analyses.items():
                stem = normalise(word)[len(analysis.prefixes) :]
                self._bare[stem][analysis[1:]] += 1 + count.bit_length() // 3
                self._loose[skeleton(levelled(stem))][analysis[1:]] += 1 + count.bit_length() // 3
                self._stems[analysis.lemma, analysis.tags.pos].append((word, analysis, count))
        self._written: Counter[tuple[str, str]] = Counter()
        self._cores: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self._inflections: dict[tuple[str, str, str], Counter[Tags]] = defaultdict(Counter)
        self._parts: Counter[tuple[str, str, str]] = Counter()
        self._sizes: Counter[str] = Counter()
        self._rare: Counter[str] = Counter()
        for (lemma, pos), words in self._stems.items():
            self._learn(lemma, pos, words)
        self.analyses = lru_cache(maxsize=1 << 17)(self._analyses)
        self.inflection = lru_cache(maxsize=1 << 18)(self._inflection)
        self.headword = lru_cache(maxsize=None)(self._headword)

    def __bool__(self) -> bool:
        return bool(self._exact)

    def _learn(self, lemma: str, pos: str, words: list[tuple[str, Analysis, int]]) -> None:
        """Cuts each form of a lemma at the core that most of its forms could have."""
        ways = [
            list(stem_splits(a.prefixes, normalise(word)[len(a.prefixes) :]))
            for word, a, _ in words
        ]
        support = Counter(core for own in ways for core in {split.core for split in own})
        longest = 3 if pos == "verb" else 9

        def merit(split: Split) -> float:
            if pos != "verb" and split.preformative:
                return 0
            size = len(split.core)
            return float(
                support[split.core] * (min(size, longest) ** 2 - 2 * max(size - longest, 0))
                - 0.01 * len(split.ending)
                - 0.1 * len(split.written)
            )

        for own, (_, analysis, _) in zip(ways, words, strict=True):
            if own:
                split = max(own, key=merit)
                self._cores[split.core][lemma, pos] += 1
                self._inflections[pos, split.preformative, split.ending][analysis.tags] += 1
                self._parts.update(
                    [
                        (pos, "prefixes", split.prefixes),
                        (pos, "before", split.preformative),
                        (pos, "after", split.ending),
                    ]
                )
                self._parts[pos, "vowels" + split.preformative, _vowels(split)] += 1
                self._written[lemma, split.written] += 1
                self._sizes[pos] += 1
        self._rare[pos] += len(words) == 1

    def _share(self, pos: str, part: str, letters: str) -> float:
        return float(self._parts[pos, part, letters] + 0.3 ** (1 + 2 * len(letters))) / (
            self._sizes[pos] + 1
        )

    def _inflection(
        self, pos: str, prefixes: str, preformative: str, ending: str, vowels: str
    ) -> tuple[Tags, float, float]:
        """The usual tags of these affixes, how likely the affixes are, and how likely these vowel letters."""
        together = self._inflections.get((pos, preformative, ending), Counter())
        apart = self._share(pos, "before", preformative) * self._share(pos, "after", ending)
        affixes = self._share(pos, "prefixes", prefixes) * (
            0.9 * together.total() / (self._sizes[pos] + 1) + 0.1 * apart
        )
        pattern = (self._parts[pos, "vowels" + preformative, vowels] + 0.1) / (
            self._parts[pos, "before", preformative] + 1
        )
        return max(together, key=together.__getitem__, default=Tags(pos)), affixes, pattern

    def _from_stems(self, word: str, chances: dict[Analysis, float]) -> None:
        """A known word with other prefixes, or in another spelling."""
        key = normalise(word)
        for cut in prefix_lengths(key):
            known = self._bare.get(key[cut:]), self._loose.get(skeleton(levelled(key[cut:])))
            for counts, weight in zip(known, (_SAME_STEM, _RESPELLED_STEM), strict=True):
                for (lemma, tags), count in (counts or {}).items():
                    chances[Analysis(key[:cut], lemma, tags)] += (
                        weight * count * self._share(tags.pos, "prefixes", key[:cut])
                    )

    def _from_parts(self, word: str, chances: dict[Analysis, float]) -> None:
        """A known or unknown core in a known inflection."""
        for split in splits(word):
            strange = (
                _UNKNOWN_LEMMA
                * _LENGTH_OF_A_CORE.get(len(split.core), 0.1)
                / _LETTERS ** len(split.core)
            )
            guesses = {
                (UNKNOWN + split.core, pos): strange * self._rare[pos]
                for pos in ("noun", "verb", "name")
            }
            shape = split.prefixes, split.preformative, split.ending, _vowels(split)
            for (lemma, pos), forms in (*self._cores.get(split.core, {}).items(), *guesses.items()):
                tags, affixes, vowels = self.inflection(pos, *shape)
                weight = (
                    _SAME_VOWELS * self._written[lemma, split.written]
                    + _OTHER_VOWELS * forms * vowels
                )
                chances[Analysis(split.prefixes, lemma, tags)] += weight * affixes + 1e-30

    def _analyses(self, word: str) -> Analyses:
        exact = self._exact.get(normalise(word), Counter())
        total = exact.total() + _LEFT_FOR_OTHERS
        chances: dict[Analysis, float] = defaultdict(float)
        source = SEEN
        if total < 15:
            self._from_stems(word, chances)
            stemmed = set(chances)
            self._from_parts(word, chances)
            scale = _LEFT_FOR_OTHERS / total / (sum(chances.values()) or 1)
            chances = defaultdict(
                float, {analysis: chance * scale for analysis, chance in chances.items()}
            )
            if not exact:
                best = max(chances, key=chances.__getitem__, default=None)
                source = (
                    KNOWN_STEM
                    if best in stemmed
                    else GUESSED
                    if not best or best.lemma[0] == UNKNOWN
                    else BUILT
                )
        for analysis, count in exact.items():
            chances[analysis] += count / total
        return Analyses(sorted(chances.items(), key=lambda entry: -entry[1])[:12], source)

    def forms(self, lemma: str, pos: str) -> list[str]:
        return [word for word, _, _ in self._stems.get((lemma, pos), ())]

    def _headword(self, lemma: str, pos: str) -> str:
        """The lemma if it is a word, or else its plainest attested form."""
        if not lemma[:1].isdigit():
            return lemma.removeprefix(UNKNOWN)

        def plainness(entry: tuple[str, Analysis, int]) -> tuple[bool | int, ...]:
            word, (prefixes, _, tags), count = entry
            marked = (
                bool(tags.suffix),
                tags.number == "p",
                tags.person in ("1", "2"),
                pos != "noun" and tags.gender == "f",
            )
            return (
                *marked,
                len(skeleton(word[len(prefixes) :])) if pos == "verb" else 0,
                tags.person != "3",
                -count,
            )

        word, analysis, _ = min(self._stems[lemma, pos], key=plainness, default=(lemma, None, 0))
        return word[len(analysis.prefixes) :] if analysis else word
