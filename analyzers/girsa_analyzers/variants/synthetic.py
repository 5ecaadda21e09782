"""Synthetic pairs, made from real words by the rules of the variant paper's Appendix B."""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from random import Random

from girsa.text.letters import ALPHABET, normalise
from girsa.text.spelling import AFFIXES, LOOK_ALIKES, SOUND_ALIKES
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.variants.classifier import LEXICAL, MORPHOLOGICAL, Labelled

Rule = Callable[[str], tuple[str, str] | None]


class Synthesis:
    """The lexicon stands in for the paper's tagger and conjugation tables, and `related` for its dictionary."""

    def __init__(
        self, words: Sequence[str], lexicon: Lexicon, related: Sequence[Labelled], seed: int = 0
    ) -> None:
        self._random = Random(seed)
        self._words = [
            key for word in words if len(key := normalise(word)) > 1 and set(key) <= set(ALPHABET)
        ]
        self._lexicon = lexicon
        self._related = [row for row in related if row.subcategory in ("synonym", "antonym")]

    def pairs(self, category: str, count: int) -> list[Labelled]:
        """Subcategories take turns."""
        if not self._words:
            return []
        rules = self._rules()[category]
        return list(
            islice(
                (
                    row
                    for name, rule in cycle(rules.items())
                    for row in self._made(category, name, rule)
                ),
                count,
            )
        )

    def _made(self, category: str, subcategory: str, rule: Rule) -> Iterator[Labelled]:
        for _ in range(50):
            if (pair := rule(self._random.choice(self._words))) and pair[0] != pair[1]:
                first, second = pair if category == "inversion" else self._random.sample(pair, 2)
                yield Labelled(first, second, category, subcategory or None)
                if category == "inversion":
                    yield Labelled(second, first, category)
                return

    def _rules(self) -> dict[str, dict[str, Rule]]:
        choice = self._random.choice
        lexical: dict[str, Rule] = {
            "letter_interchange": lambda word: self._swapped(word, LOOK_ALIKES),
            "phonetic_affinity": lambda word: self._swapped(word, SOUND_ALIKES),
            "metathesis": self._metathesis,
            "misspelling": self._misspelled,
        }
        for relation in sorted({str(row.subcategory) for row in self._related}):
            listed = [row[:2] for row in self._related if row.subcategory == relation]
            lexical[relation] = lambda word, listed=listed: choice(listed)  # type: ignore[misc]
        return {
            "plus_minus": {"": lambda word: (word, "")},
            "inversion": {
                "": lambda word: (
                    word,
                    choice(
                        [*self._words, word[::-1] + word] if len(self._words) < 9 else self._words
                    ),
                )
            },
            "unclassifiable": {"": self._bracketed},
            LEXICAL: lexical,
            MORPHOLOGICAL: {
                "determination": self._on_bare(
                    lambda word: (word, AFFIXES.article + word), "noun", "adjective", "verb"
                ),
                "orthographical": self._respelled,
                "coordination": self._on_bare(lambda word: (word, AFFIXES.conjunction + word)),
                "preposition": self._on_bare(self._with_prepositions, "noun", "pronoun", "name"),
                "singular_plural": self._on_bare(
                    lambda word: (word, word[:-1] + "ות" if word.endswith("ה") else word + "ימ"),
                    "noun",
                ),
                "masculine_feminine": self._on_bare(
                    lambda word: (
                        word,
                        word[:-2] + "ות" if word.endswith("ימ") else word + choice("התת"),
                    ),
                    "adjective",
                ),
                "suffixed_pronoun": self._on_bare(
                    lambda word: (
                        word + choice(["", "", "", "", *AFFIXES.pronouns[:1]]),
                        word + choice(AFFIXES.pronouns),
                    ),
                    "noun",
                ),
                "grammatical": self._conjugated,
            },
        }

    def _on_bare(self, rule: Rule, *parts_of_speech: str) -> Rule:
        """Limits a rule to words without a prefix, and to these parts of speech, as far as the lexicon can tell."""

        def limited(word: str) -> tuple[str, str] | None:
            if self._lexicon:
                for analysis, _ in self._lexicon.analyses(word).ranked[:1]:
                    if analysis.prefixes or analysis.tags.pos not in (
                        parts_of_speech or [analysis.tags.pos]
                    ):
                        return None
            return rule(word)

        return limited

    def _with_prepositions(self, word: str) -> tuple[str, str]:
        one, two = self._random.sample(AFFIXES.prepositions, 2)
        before = self._random.choice(
            [("", one), ("", one + two), (one, two), ("ו", "ו" + one), ("ו" + one, "ו" + two)]
        )
        return before[0] + word, before[1] + word

    def _respelled(self, word: str) -> tuple[str, str]:
        inner = [at for at in range(1, len(word) - 1) if word[at] in "וי"]
        if inner and self._random.random() < 0.5:
            at = self._random.choice(inner)
            return word, word[:at] + word[at + 1 :]
        at = self._random.randrange(1, len(word))
        return word, word[:at] + self._random.choices("ויא", [9, 9, 2])[0] + word[at:]

    def _conjugated(self, word: str) -> tuple[str, str] | None:
        if not self._lexicon:
            return word, self._random.choice(
                AFFIXES.preformatives[:5]
            ) + word + self._random.choice(["", "ו"])
        verbs = [
            analysis
            for analysis, _ in self._lexicon.analyses(word).ranked[:1]
            if analysis.tags.pos == "verb"
        ]
        forms = self._lexicon.forms(verbs[0].lemma, "verb") if verbs else []
        return (word, normalise(self._random.choice(forms))) if forms else None

    def _swapped(self, word: str, alike: frozenset[str]) -> tuple[str, str] | None:
        options = [
            (at, pair[1])
            for at, letter in enumerate(word)
            for pair in sorted(alike)
            if pair[0] == letter
        ]
        if not options:
            return None
        at, letter = self._random.choice(options)
        return word, word[:at] + letter + word[at + 1 :]

    def _metathesis(self, word: str) -> tuple[str, str]:
        at = self._random.randrange(len(word) - 1)
        return word, word[:at] + word[at + 1] + word[at] + word[at + 2 :]

    def _misspelled(self, word: str) -> tuple[str, str]:
        letters, kind = list(word), self._random.randrange(3)
        for at in self._random.sample(range(1, len(word)), min(1 + (kind == 2), len(word) - 1)):
            letters[at] = self._random.choice(ALPHABET) if kind else ""
        return word, "".join(letters)

    def _bracketed(self, word: str) -> tuple[str, str]:
        start, end = sorted(self._random.choices(range(len(word) + 1), k=2))
        one = word[:start] + self._random.choice("[]") + word[start:]
        both = f"{word[:start]}[{word[start:end]}]{word[end:]}"
        return self._random.choices([(word, one), (both, word), (both, one)], [4, 1, 1])[0]
