"""What two words differ in: the subcategories of the variant paper's Appendix A, with reasons."""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from girsa.text.letters import normalise, skeleton
from girsa.text.spelling import (
    AFFIXES,
    LOOK_ALIKES,
    SOUND_ALIKES,
    SUPPLETION,
    levelled,
    spelled_alike,
)
from girsa_analyzers.morphology.analyses import Analysis, Derivation
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.morphology.splits import prefix_lengths
from girsa_analyzers.morphology.tags import Tags
from girsa_analyzers.variants.pairs import PairKey

_LETTERS_OF_PARTICLES = {
    "preposition": AFFIXES.prepositions,
    "grammatical": AFFIXES.relative,
    "determination": AFFIXES.article,
    "coordination": AFFIXES.conjunction,
}
# A lone yod is as often a pronoun, and יימ is a dual.
_PLURAL_ENDINGS = set(AFFIXES.plurals) - {"י", "יימ"}
_FEMININE_ENDINGS = set(AFFIXES.feminines)
_PRONOUN_OR_NO_ENDING = {"", *AFFIXES.pronouns}
_PLURALS_OF_TWO_GENDERS = ({"ימ", "ות"}, {"ינ", "ות"})
_PRONOUNS_AFTER_A_PLURAL_YOD = ("כ", "ו", "כמ", "נו", "ה")

_SHORTEST_STEM = 2
_MOST_SHARED_LETTERS_OF_ENDINGS = 2
_LEAST_CHANCE_OF_ONE_LEMMA = 0.02


class Difference(NamedTuple):
    subcategory: str | None
    """None if no subcategory is clear."""
    reason: str


class _PrefixCut(NamedTuple):
    """A search key, cut where its prefixes could end."""

    prefixes: str
    stem: str


def morphological(first: str, second: str, lexicon: Lexicon) -> Difference:
    """How two forms of one word differ: the first subcategory, with all differences as reason."""
    if spelled_alike(first, second):
        return _of_spelling(first, second, lexicon)
    differences = _by_analysis(first, second, lexicon)
    if not differences:
        if skeleton(first) == skeleton(second):
            return Difference(None, "vav and yod stand differently")
        differences = _by_letters(levelled(first), levelled(second))
    reasons = ", and ".join(difference.reason for difference in differences)
    return Difference(differences[0].subcategory, reasons)


def lexical(first: str, second: str, relations: Mapping[PairKey, str]) -> Difference:
    """How one word could have become another. `relations` has the listed synonyms and antonyms."""
    keys = (normalise(first), normalise(second))
    for first_cut, second_cut in _prefix_cuts_of_both(*keys):
        if relation := relations.get(frozenset((first_cut.stem, second_cut.stem))):
            return Difference(relation, f"listed as {relation}s")
    return (
        _scribal_slip(*keys)
        or _scribal_slip(skeleton(first), skeleton(second))
        or Difference(None, "different words")
    )


def suppletive(first: str, second: str) -> str | None:
    """The subcategory of two irregular forms of one word, such as זה and וזו."""
    for first_cut, second_cut in _prefix_cuts_of_both(normalise(first), normalise(second)):
        skeletons = frozenset((skeleton(first_cut.stem), skeleton(second_cut.stem)))
        if subcategory := SUPPLETION.get(skeletons):
            return subcategory
    return None


def interchanged_letters(first: str, second: str) -> str | None:
    """If two words differ in one letter alone, the letter of each."""
    if len(first) != len(second):
        return None
    differing = [one + other for one, other in zip(first, second, strict=True) if one != other]
    return differing[0] if len(differing) == 1 else None


def _scribal_slip(first: str, second: str) -> Difference | None:
    if first != second and sorted(first) == sorted(second):
        return Difference("metathesis", "the same letters in another order")
    letters = interchanged_letters(first, second) or ""
    if letters in LOOK_ALIKES:
        return Difference("letter_interchange", f"{' and '.join(letters)} look alike")
    if letters in SOUND_ALIKES:
        return Difference("phonetic_affinity", f"{' and '.join(letters)} sound alike")
    return None


def _of_spelling(first: str, second: str, lexicon: Lexicon) -> Difference:
    """For words that are spelled alike. Only the yod of a plural can be more than spelling."""
    if _differ_in_plural_yod(first, second):
        if not lexicon:
            return Difference(None, "spelling, or the yod of a plural")
        differences = _by_analysis(first, second, lexicon)
        if differences and differences[0].subcategory == "singular_plural":
            return Difference("singular_plural", "the yod of a plural")
    if skeleton(first) == skeleton(second):
        return Difference("orthographical", "vowel letters")
    return Difference("orthographical", "a habit of spelling")


def _differ_in_plural_yod(first: str, second: str) -> bool:
    """As דברך and דבריך do."""
    shorter, longer = sorted((normalise(first), normalise(second)), key=len)
    for pronoun in _PRONOUNS_AFTER_A_PLURAL_YOD:
        if shorter.endswith(pronoun):
            noun = shorter.removesuffix(pronoun)
            if len(noun) > _SHORTEST_STEM and longer == noun + "י" + pronoun:
                return True
    return False


def _by_analysis(first: str, second: str, lexicon: Lexicon) -> list[Difference]:
    """The differences between the words' analyses, if the lexicon can tell them."""
    analyses = _analyses_with_one_lemma(first, second, lexicon)
    if analyses is None:
        return []
    one, other = analyses
    differences = []
    if one.tags.suffix != other.tags.suffix:
        suffixes = f"{one.tags.suffix or 'none'} against {other.tags.suffix or 'none'}"
        differences.append(Difference("suffixed_pronoun", f"the suffix {suffixes}"))

    stems_alike = spelled_alike(first[len(one.prefixes) :], second[len(other.prefixes) :])
    if not stems_alike or one.tags.number != other.tags.number:
        if in_agreement := _in_number_or_gender(one.tags, other.tags):
            differences.append(in_agreement)
        elif not differences:
            headword = lexicon.headword(one.lemma, one.tags.pos)
            differences.append(Difference("grammatical", f"two forms of {headword}"))
    return differences + _in_prefixes(one.prefixes, other.prefixes)


def _analyses_with_one_lemma(
    first: str, second: str, lexicon: Lexicon
) -> tuple[Analysis, Analysis] | None:
    """The likeliest analysis of each word such that both have the same lemma."""
    if not lexicon:
        return None
    of_first = lexicon.analyses(first)
    of_second = lexicon.analyses(second)
    if Derivation.GUESSED in (of_first.derivation, of_second.derivation):
        return None
    choices = [
        (chance * other_chance, analysis, other)
        for analysis, chance in of_first.ranked
        for other, other_chance in of_second.ranked
        if analysis.lemma == other.lemma
    ]
    if not choices:
        return None
    joint_chance, analysis, other = max(choices)
    return (analysis, other) if joint_chance >= _LEAST_CHANCE_OF_ONE_LEMMA else None


def _in_number_or_gender(first: Tags, second: Tags) -> Difference | None:
    """The paper counts these differences as grammatical in a verb."""
    if first.pos != second.pos or first.pos == "verb":
        return None
    if {first.number, second.number} == {"s", "p"}:
        return Difference("singular_plural", "singular against plural")
    if {first.gender, second.gender} == {"m", "f"}:
        return Difference("masculine_feminine", "masculine against feminine")
    return None


def _by_letters(first: str, second: str) -> list[Difference]:
    """The differences that two search keys suggest, taking the fewest letters for prefixes."""
    cuts = sorted(_prefix_cuts_of_both(first, second), key=_prefix_letters)
    for one, other in cuts:
        if not spelled_alike(one.stem, other.stem):
            continue
        if in_prefixes := _in_prefixes(one.prefixes, other.prefixes):
            return in_prefixes
    for one, other in cuts:
        if in_endings := _in_endings(one.stem, other.stem):
            return [in_endings, *_in_prefixes(one.prefixes, other.prefixes)]
    return [Difference("grammatical", "forms of one root")]


def _prefix_cuts_of_both(first: str, second: str) -> list[tuple[_PrefixCut, _PrefixCut]]:
    return list(product(_prefix_cuts(first), _prefix_cuts(second)))


def _prefix_cuts(key: str) -> list[_PrefixCut]:
    """The cuts that leave a stem of two letters or more, or else the whole word."""
    lengths = prefix_lengths(key[:-1]) or [0]
    return [_PrefixCut(key[:length], key[length:]) for length in lengths]


def _prefix_letters(cuts: tuple[_PrefixCut, _PrefixCut]) -> int:
    return sum(len(cut.prefixes) for cut in cuts)


def _in_prefixes(first: str, second: str) -> list[Difference]:
    """A difference for each kind of particle in which two runs of prefixes differ."""
    differences = []
    for subcategory, letters in _LETTERS_OF_PARTICLES.items():
        in_first = "".join(letter for letter in first if letter in letters)
        in_second = "".join(letter for letter in second if letter in letters)
        if in_first != in_second:
            reason = f"the prefix {_contrast(in_first, in_second)}"
            differences.append(Difference(subcategory, reason))
    return differences


def _in_endings(first: str, second: str) -> Difference | None:
    """The endings may begin before the stems part, since כ and כמ open with the same letter."""
    shared = Prefix.similarity(first, second)
    earliest = max(shared - _MOST_SHARED_LETTERS_OF_ENDINGS, _SHORTEST_STEM)
    for start in reversed(range(earliest, shared + 1)):
        endings = {first[start:], second[start:]}
        if subcategory := _subcategory_of_endings(endings):
            return Difference(subcategory, f"the ending {_contrast(*sorted(endings))}")
    return None


def _subcategory_of_endings(endings: set[str]) -> str | None:
    has_no_ending = "" in endings
    has_feminine = bool(endings & _FEMININE_ENDINGS)
    has_one_plural = len(endings & _PLURAL_ENDINGS) == 1
    if endings in _PLURALS_OF_TWO_GENDERS or (has_no_ending and has_feminine):
        return "masculine_feminine"
    if has_one_plural and (has_no_ending or has_feminine):
        return "singular_plural"
    if endings <= _PRONOUN_OR_NO_ENDING:
        return "suffixed_pronoun"
    return None


def _contrast(*affixes: str) -> str:
    return " against ".join(affix for affix in affixes if affix)
