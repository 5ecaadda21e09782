"""Synthetic pairs, made from real words by the rules of the variant paper's Appendix B."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle
from random import Random
from typing import NamedTuple

from girsa import Context, Selection, Texts
from girsa.text.letters import ALPHABET, normalise
from girsa.text.spelling import AFFIXES, LOOK_ALIKES, SOUND_ALIKES
from girsa_analyzers.held_out import is_held_out
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.variants.pairs import (
    INVERSION,
    LEXICAL,
    MORPHOLOGICAL,
    PLUS_MINUS,
    RELATIONS,
    UNCLASSIFIABLE,
    LabelledPair,
    ReadingPair,
)

# About as many running words as the paper made its pairs from. The hash picks passages at
# random, but the same ones every time.
_SAMPLE_OF_WORDS = """
    SELECT ref, letters FROM words
    WHERE state = 'extant' AND passage_id IN (
        SELECT passage_id FROM passages ORDER BY hashtext(ink), work, witness, sequence LIMIT 3000
    )
    ORDER BY ref, letters
"""
_WORDS_TRIED_FOR_A_RULE = 50
_FEW_WORDS = 9
_PREFORMATIVES = "יתאנמ"


def sample_of_words(context: Context) -> list[str]:
    """Running words of the database to make pairs from, outside the held-out chapters."""
    rows = context.sql(_SAMPLE_OF_WORDS, reads=[Texts(Selection())])
    return [row["letters"] for row in rows if not is_held_out(row["ref"])]


class _SynthesisRule(NamedTuple):
    subcategory: str | None
    make: Callable[[str], ReadingPair | None]
    """Makes a pair from a word, or nothing if the word does not suit it."""
    unprefixed: bool = False
    """Whether it takes only words without a prefix, as far as the lexicon can tell."""
    parts_of_speech: tuple[str, ...] = ()
    """Of the unprefixed words, it takes only these. By default it takes any."""


class Synthesis:
    """Makes pairs of any category from `words`.

    The lexicon stands in for the paper's tagger and conjugation tables, and the synonyms and
    antonyms among `labelled` for its dictionary.
    """

    def __init__(
        self,
        words: Sequence[str],
        lexicon: Lexicon,
        labelled: Sequence[LabelledPair],
        seed: int = 0,
    ) -> None:
        self._random = Random(seed)
        keys = map(normalise, words)
        self._words = [key for key in keys if len(key) > 1 and set(key) <= set(ALPHABET)]
        self._lexicon = lexicon
        self._rules = {
            PLUS_MINUS: [_SynthesisRule(None, lambda word: (word, ""))],
            INVERSION: [_SynthesisRule(None, self._with_another_word)],
            UNCLASSIFIABLE: [_SynthesisRule(None, self._bracketed)],
            LEXICAL: self._lexical_rules(labelled),
            MORPHOLOGICAL: self._morphological_rules(),
        }

    def pairs(self, category: str, count: int) -> list[LabelledPair]:
        """Pairs of one category, whose rules take turns."""
        if not self._words:
            return []
        rules = cycle(self._rules[category])
        pairs: list[LabelledPair] = []
        while len(pairs) < count:
            pairs += self._apply(next(rules), category)
        return pairs[:count]

    def _apply(self, rule: _SynthesisRule, category: str) -> list[LabelledPair]:
        """One pair, or for an inversion the two that it consists of. None, if no word suits."""
        for _ in range(_WORDS_TRIED_FOR_A_RULE):
            word = self._random.choice(self._words)
            pair = rule.make(word) if self._suits(rule, word) else None
            if pair is None:
                continue
            first, second = pair
            if first == second:
                continue
            if category == INVERSION:
                return [
                    LabelledPair(first, second, category),
                    LabelledPair(second, first, category),
                ]
            first, second = self._random.sample(pair, 2)
            return [LabelledPair(first, second, category, rule.subcategory)]
        return []

    def _suits(self, rule: _SynthesisRule, word: str) -> bool:
        if not rule.unprefixed or not self._lexicon:
            return True
        analysis = self._lexicon.analyses(word).best
        if analysis is None:
            return True
        if analysis.prefixes:
            return False
        return not rule.parts_of_speech or analysis.tags.pos in rule.parts_of_speech

    def _lexical_rules(self, labelled: Sequence[LabelledPair]) -> list[_SynthesisRule]:
        rules = [
            _SynthesisRule("letter_interchange", partial(self._interchanged, LOOK_ALIKES)),
            _SynthesisRule("phonetic_affinity", partial(self._interchanged, SOUND_ALIKES)),
            _SynthesisRule("metathesis", self._metathesis),
            _SynthesisRule("misspelling", self._misspelled),
        ]
        for relation in sorted(RELATIONS):
            listed = [pair.readings for pair in labelled if pair.subcategory == relation]
            if listed:
                rules.append(_SynthesisRule(relation, partial(self._one_of, listed)))
        return rules

    def _morphological_rules(self) -> list[_SynthesisRule]:
        affixing = partial(_SynthesisRule, unprefixed=True)
        return [
            affixing("determination", _with_article, parts_of_speech=("noun", "adjective", "verb")),
            _SynthesisRule("orthographical", self._respelled),
            affixing("coordination", _with_conjunction),
            affixing(
                "preposition", self._with_prepositions, parts_of_speech=("noun", "pronoun", "name")
            ),
            affixing("singular_plural", _with_plural, parts_of_speech=("noun",)),
            affixing("masculine_feminine", self._with_feminine, parts_of_speech=("adjective",)),
            affixing("suffixed_pronoun", self._with_pronoun, parts_of_speech=("noun",)),
            _SynthesisRule("grammatical", self._conjugated),
        ]

    def _one_of(self, listed: Sequence[ReadingPair], word: str) -> ReadingPair:
        """A pair from a list, whatever the word."""
        return self._random.choice(listed)

    def _with_another_word(self, word: str) -> ReadingPair:
        others = self._words
        if len(others) < _FEW_WORDS:
            # They might all be this word, so one is made up that is not.
            others = [*others, word[::-1] + word]
        return word, self._random.choice(others)

    def _with_prepositions(self, word: str) -> ReadingPair:
        one, other = self._random.sample(AFFIXES.prepositions, 2)
        vav = AFFIXES.conjunction
        prefix_pairs = [
            ("", one),
            ("", one + other),
            (one, other),
            (vav, vav + one),
            (vav + one, vav + other),
        ]
        first_prefixes, second_prefixes = self._random.choice(prefix_pairs)
        return first_prefixes + word, second_prefixes + word

    def _with_feminine(self, word: str) -> ReadingPair:
        if word.endswith("ימ"):
            return word, word.removesuffix("ימ") + "ות"
        return word, word + self._random.choice(["ה", "ת", "ת"])

    def _with_pronoun(self, word: str) -> ReadingPair:
        """Mostly against the bare word, and one time in five against another pronoun."""
        first_suffix = self._random.choice(["", "", "", "", "י"])
        second_suffix = self._random.choice(AFFIXES.pronouns)
        return word + first_suffix, word + second_suffix

    def _respelled(self, word: str) -> ReadingPair:
        """Drops a vowel letter or adds one."""
        vowel_places = [place for place in range(1, len(word) - 1) if word[place] in "וי"]
        if vowel_places and self._random.random() < 0.5:
            place = self._random.choice(vowel_places)
            return word, word[:place] + word[place + 1 :]
        place = self._random.randrange(1, len(word))
        (vowel,) = self._random.choices("ויא", weights=[9, 9, 2])
        return word, word[:place] + vowel + word[place:]

    def _conjugated(self, word: str) -> ReadingPair | None:
        """Another annotated form of a verb. Without a lexicon, any word gets a verb's affixes."""
        if not self._lexicon:
            preformative = self._random.choice(_PREFORMATIVES)
            ending = self._random.choice(["", "ו"])
            return word, preformative + word + ending
        analysis = self._lexicon.analyses(word).best
        if analysis is None or analysis.tags.pos != "verb":
            return None
        forms = self._lexicon.forms(analysis.lemma, "verb")
        return (word, normalise(self._random.choice(forms))) if forms else None

    def _interchanged(self, alike: frozenset[str], word: str) -> ReadingPair | None:
        """Replaces one letter by its like. `alike` has strings of two letters."""
        replacements = []
        for place, letter in enumerate(word):
            likes = sorted(letters[1] for letters in alike if letters[0] == letter)
            replacements += [word[:place] + like + word[place + 1 :] for like in likes]
        return (word, self._random.choice(replacements)) if replacements else None

    def _metathesis(self, word: str) -> ReadingPair:
        place = self._random.randrange(len(word) - 1)
        return word, word[:place] + word[place + 1] + word[place] + word[place + 2 :]

    def _misspelled(self, word: str) -> ReadingPair:
        """Drops a letter, or replaces one or two. The first letter is spared."""
        slip = self._random.choice(["drop one", "replace one", "replace two"])
        count = min(2 if slip == "replace two" else 1, len(word) - 1)
        letters = list(word)
        for place in self._random.sample(range(1, len(word)), count):
            letters[place] = "" if slip == "drop one" else self._random.choice(ALPHABET)
        return word, "".join(letters)

    def _bracketed(self, word: str) -> ReadingPair:
        """The word with an editor's brackets, as if it were damaged."""
        start, end = sorted(self._random.choices(range(len(word) + 1), k=2))
        one_bracket = word[:start] + self._random.choice("[]") + word[start:]
        two_brackets = f"{word[:start]}[{word[start:end]}]{word[end:]}"
        pairs = [(word, one_bracket), (two_brackets, word), (two_brackets, one_bracket)]
        (pair,) = self._random.choices(pairs, weights=[4, 1, 1])
        return pair


def _with_article(word: str) -> ReadingPair:
    return word, AFFIXES.article + word


def _with_conjunction(word: str) -> ReadingPair:
    return word, AFFIXES.conjunction + word


def _with_plural(word: str) -> ReadingPair:
    if word.endswith("ה"):
        return word, word.removesuffix("ה") + "ות"
    return word, word + "ימ"
