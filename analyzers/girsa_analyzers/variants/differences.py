"""What two words differ in: the subcategories of the variant paper's Appendix A, with a reason for each."""

from collections.abc import Iterator, Mapping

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
from girsa_analyzers.morphology.lexicon import GUESSED, Lexicon
from girsa_analyzers.morphology.splits import prefix_lengths

Difference = tuple[str | None, str]
"""A subcategory, if one is clear, and the reason."""

Relations = Mapping[frozenset[str], str]
"""For pairs of search keys, "synonym" or "antonym"."""

_KINDS_OF_PARTICLE = (
    ("preposition", AFFIXES.prepositions),
    ("grammatical", AFFIXES.relative),
    ("determination", AFFIXES.article),
    ("coordination", AFFIXES.conjunction),
)


def _cuts(key: str) -> list[int]:
    return prefix_lengths(key[:-1]) or [0]


def _in_prefixes(first: str, second: str) -> Iterator[Difference]:
    for name, letters in _KINDS_OF_PARTICLE:
        own, other = (
            "".join(letter for letter in prefixes if letter in letters)
            for prefixes in (first, second)
        )
        if own != other:
            yield name, f"the prefix {' against '.join(filter(None, (own, other)))}"


def _in_endings(first: str, second: str) -> Difference | None:
    shared = Prefix.similarity(first, second)
    for cut in range(shared, max(shared - 3, 1), -1):
        endings = {first[cut:], second[cut:]}
        shown = "the ending " + " against ".join(sorted(filter(None, endings)))
        plural, feminine = endings & set(AFFIXES.plurals[:-2]), endings & set(AFFIXES.feminines)
        if endings in ({"ימ", "ות"}, {"ינ", "ות"}) or ("" in endings and feminine):
            return "masculine_feminine", shown
        if len(plural) == 1 and ("" in endings or feminine):
            return "singular_plural", shown
        if endings <= {"", *AFFIXES.pronouns}:
            return "suffixed_pronoun", shown
    return None


def _by_analysis(first: str, second: str, lexicon: Lexicon) -> list[Difference] | None:
    """From the likeliest two analyses that have one lemma."""
    one, two = lexicon.analyses(first), lexicon.analyses(second)
    couples = [(p * q, a, b) for a, p in one.ranked for b, q in two.ranked if a.lemma == b.lemma]
    if not couples or GUESSED in (one.source, two.source) or max(couples)[0] < 0.02:
        return None
    _, a, b = max(couples)
    found: list[Difference] = []
    if a.tags.suffix != b.tags.suffix:
        found.append(
            (
                "suffixed_pronoun",
                f"the suffix {a.tags.suffix or 'none'} against {b.tags.suffix or 'none'}",
            )
        )
    if (
        not spelled_alike(first[len(a.prefixes) :], second[len(b.prefixes) :])
        or a.tags.number != b.tags.number
    ):
        nominal = a.tags.pos == b.tags.pos != "verb"
        if nominal and {a.tags.number, b.tags.number} == {"s", "p"}:
            found.append(("singular_plural", "singular against plural"))
        elif nominal and {a.tags.gender, b.tags.gender} == {"m", "f"}:
            found.append(("masculine_feminine", "masculine against feminine"))
        elif not found:
            found.append(("grammatical", f"two forms of {lexicon.headword(a.lemma, a.tags.pos)}"))
    return [*found, *_in_prefixes(a.prefixes, b.prefixes)] or None


def _by_letters(first: str, second: str) -> list[Difference]:
    cuts = sorted(((i, j) for i in _cuts(first) for j in _cuts(second)), key=sum)
    for i, j in cuts:
        if spelled_alike(first[i:], second[j:]) and (
            found := list(_in_prefixes(first[:i], second[:j]))
        ):
            return found
    for i, j in cuts:
        if ending := _in_endings(first[i:], second[j:]):
            return [ending, *_in_prefixes(first[:i], second[:j])]
    return [("grammatical", "forms of one root")]


def _has_plural_yod(first: str, second: str) -> bool:
    """As in דברך and דבריך, where the yod is not a vowel letter alone."""
    short, long = sorted((normalise(first), normalise(second)), key=len)
    endings = ("כ", "ו", "כמ", "נו", "ה")
    return any(
        short.endswith(end) and long == f"{short[: -len(end)]}י{end}" and len(short) - len(end) > 2
        for end in endings
    )


def suppletive(first: str, second: str) -> str | None:
    """The subcategory of two irregular forms of one word, such as זה and וזו."""
    one, two = normalise(first), normalise(second)
    found = (
        SUPPLETION.get(frozenset((skeleton(one[i:]), skeleton(two[j:]))))
        for i in _cuts(one)
        for j in _cuts(two)
    )
    return next(filter(None, found), None)


def morphological(first: str, second: str, lexicon: Lexicon) -> Difference:
    """The first subcategory found, with every difference in the reason."""
    alike = spelled_alike(first, second)
    plural_yod = alike and _has_plural_yod(first, second)
    if plural_yod and not lexicon:
        return None, "spelling, or the yod of a plural"
    found = _by_analysis(first, second, lexicon) if lexicon and (plural_yod or not alike) else None
    if plural_yod and found and found[0][0] == "singular_plural":
        return "singular_plural", "the yod of a plural"
    if alike:
        return "orthographical", "vowel letters" if skeleton(first) == skeleton(
            second
        ) else "a habit of spelling"
    if not found and skeleton(first) == skeleton(second):
        return None, "vav and yod stand differently"
    found = found or _by_letters(levelled(first), levelled(second))
    return found[0][0], ", and ".join(reason for _, reason in found)


def lexical(first: str, second: str, relations: Relations) -> Difference:
    one, two = normalise(first), normalise(second)
    for i, j in ((i, j) for i in _cuts(one) for j in _cuts(two)):
        if relation := relations.get(frozenset((one[i:], two[j:]))):
            return relation, f"listed as {relation}s"
    for a, b in ((one, two), (skeleton(one), skeleton(two))):
        if a != b and sorted(a) == sorted(b):
            return "metathesis", "the same letters in another order"
        if (
            len(a) == len(b)
            and len(swaps := [x + y for x, y in zip(a, b, strict=True) if x != y]) == 1
        ):
            if swaps[0] in LOOK_ALIKES:
                return "letter_interchange", f"{swaps[0][0]} and {swaps[0][1]} look alike"
            if swaps[0] in SOUND_ALIKES:
                return "phonetic_affinity", f"{swaps[0][0]} and {swaps[0][1]} sound alike"
    return None, "different words"
