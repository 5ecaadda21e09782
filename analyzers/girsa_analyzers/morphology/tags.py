"""Brings editors' lemmas and tags to one form, from the schemes of the OSHB, the ETCBC and Abegg.

This is how each of them annotates ודבריך:

| Scheme | Lemma  | Morphology                 |
|--------|--------|----------------------------|
| OSHB   | c/1697 | HC/Ncmpc/Sp2ms             |
| ETCBC  | ו/דבר  | conj/subs.m.pl/prs.p2.m.sg |
| Abegg  | ו+דבר  | Pc/ncmpcX2ms               |
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from girsa.text.letters import HEBREW_LETTER, bare, normalise

NUMBERS = "numbers"
"""The scheme of lemmas that are Strong's numbers."""
HEADWORDS = "headwords"
"""The scheme of lemmas that are Hebrew words."""


class Tags(NamedTuple):
    """A word's grammar. A field is empty where it does not apply or is not known."""

    pos: str = ""
    """The part of speech."""
    person: str = ""
    """1, 2 or 3."""
    gender: str = ""
    """m, f, or c for common."""
    number: str = ""
    """s or p. A dual counts as a plural."""
    suffix: str = ""
    """The person, gender and number of a suffixed pronoun, such as 2ms."""


class EditorsParse(NamedTuple):
    """What an editor says of one word."""

    prefixes: str
    """The letters of the particles that are written before the stem."""
    lemma: str
    scheme: str
    """NUMBERS or HEADWORDS."""
    tags: Tags


class _AgreementTags(NamedTuple):
    person: str = ""
    gender: str = ""
    number: str = ""


_PARTICLE = "particle"
"""The part of speech of whatever the tables below do not list."""

_OSHB_PARTICLES = {"c": "ו", "b": "ב", "k": "כ", "l": "ל", "m": "מ", "d": "ה", "i": "ה", "s": "ש"}
_OSHB_POS = {
    "Np": "name",
    "N": "noun",
    "V": "verb",
    "A": "adjective",
    "P": "pronoun",
    "R": "preposition",
    "C": "conjunction",
    "D": "adverb",
}
_ETCBC_POS = {
    "subs": "noun",
    "nmpr": "name",
    "verb": "verb",
    "adjv": "adjective",
    "prep": "preposition",
    "conj": "conjunction",
    "advb": "adverb",
    "prps": "pronoun",
    "prde": "pronoun",
    "prin": "pronoun",
}
_ABEGG_POS = {
    "np": "name",
    "n": "noun",
    "v": "verb",
    "a": "adjective",
    "u": "adjective",
    "p": "pronoun",
    "Pp": "preposition",
    "Pc": "conjunction",
    "Pd": "adverb",
}

# An OSHB code opens with its language, Hebrew or Aramaic.
_OSHB_OPENING = re.compile("[HA][A-Z]")
_ETCBC_OPENING = re.compile("[a-z]{3,4}($|[./])")
_ABEGG_OPENING_LIKE_ETCBC = re.compile("nc[mfb][spd]|a[mfb][spd]")

_AGREEMENT_CODE = re.compile("(?P<person>[123]?)x?(?P<gender>[mfcb])(?P<number>[spd])")
_LEMMA_SEPARATOR = re.compile("[/+]")


def annotation(word: str, lemma: str, morphology: str | None) -> EditorsParse:
    """Reads a word's `lemma` and `morphology`, in which each prefixed particle has its own part."""
    parts = [part.strip() for part in _LEMMA_SEPARATOR.split(lemma) if part.strip()] or [lemma]
    *particles, main_part = parts
    if HEBREW_LETTER.search(lemma):
        prefixes = _written_prefixes(word, map(normalise, particles))
        tags = _tags_of_any_scheme(morphology, len(particles)) if morphology else Tags()
        return EditorsParse(prefixes, bare(main_part), HEADWORDS, tags)

    prefixes = _written_prefixes(word, [_OSHB_PARTICLES.get(code, "") for code in particles])
    tags = _oshb_tags(morphology, len(particles)) if morphology else Tags()
    # A particle with a suffix is a word by itself. A letter after a number tells homonyms apart.
    number = _OSHB_PARTICLES.get(main_part) or main_part.split()[0]
    return EditorsParse(prefixes, number, NUMBERS, tags)


def _written_prefixes(word: str, particles: Iterable[str]) -> str:
    """The letters that particles have in the word. The article is often absorbed, and has none."""
    key = normalise(word)
    prefixes = ""
    for particle in particles:
        leaves_a_stem = len(prefixes) + 1 < len(key)
        if particle and leaves_a_stem and key[len(prefixes)] == particle[0]:
            prefixes += particle[0]
    return prefixes


def _tags_of_any_scheme(morphology: str, particle_count: int) -> Tags:
    if _OSHB_OPENING.match(morphology):
        return _oshb_tags(morphology, particle_count)
    if _ETCBC_OPENING.match(morphology) and not _ABEGG_OPENING_LIKE_ETCBC.match(morphology):
        return _etcbc_tags(morphology)
    return _abegg_tags(morphology)


def _tags(pos: str, stem: _AgreementTags, suffix: _AgreementTags) -> Tags:
    return Tags(pos, stem.person, stem.gender, stem.number, suffix="".join(suffix))


def _part_of_speech(code: str, names: dict[str, str]) -> str:
    """By the first two letters of a code, or else by the first."""
    return names.get(code[:2]) or names.get(code[:1], _PARTICLE)


@cache
def _coded_agreement(code: str) -> _AgreementTags:
    """Reads a code such as 3ms, as the OSHB and Abegg write it, with b for both and d for dual."""
    match = _AGREEMENT_CODE.search(code)
    if not match:
        return _AgreementTags()
    return _AgreementTags(
        person=match["person"],
        gender=match["gender"].replace("b", "c"),
        number=match["number"].replace("d", "p"),
    )


def _oshb_tags(morphology: str, particle_count: int) -> Tags:
    morphemes = morphology[1:].split("/")
    stem = morphemes[min(particle_count, len(morphemes) - 1)]
    pos = _part_of_speech(stem, _OSHB_POS)
    # A verb's stem and conjugation come before its agreement, and another word's type does.
    agreement = stem[3:] if pos == "verb" else stem[2:]
    suffix = morphemes[-1].removeprefix("Sp") if morphemes[-1].startswith("Sp") else ""
    return _tags(pos, _coded_agreement(agreement), _coded_agreement(suffix))


def _abegg_tags(morphology: str) -> Tags:
    last_morpheme = morphology.rpartition("/")[2]
    stem, _, suffix = last_morpheme.partition("X")
    pos = _part_of_speech(stem, _ABEGG_POS)
    # As in the OSHB, except that an adjective has no letter for its type.
    if pos == "verb":
        agreement = stem[3:]
    elif stem.startswith("a"):
        agreement = stem[1:]
    else:
        agreement = stem[2:]
    return _tags(pos, _coded_agreement(agreement), _coded_agreement(suffix))


@cache
def _etcbc_tags(morphology: str) -> Tags:
    before_suffix, _, suffix = morphology.partition("/prs.")
    stem_values = before_suffix.rpartition("/")[2].split(".")
    pos = _ETCBC_POS.get(stem_values[0], _PARTICLE)
    return _tags(pos, _etcbc_agreement(stem_values), _etcbc_agreement(suffix.split(".")))


def _etcbc_agreement(values: Sequence[str]) -> _AgreementTags:
    """Reads values such as p2, m and sg. A form that has a person and no gender is common."""
    persons = [value.removeprefix("p") for value in values if value in ("p1", "p2", "p3")]
    genders = [value for value in values if value in ("m", "f")]
    if persons and not genders:
        genders = ["c"]
    if "sg" in values:
        number = "s"
    elif "pl" in values or "du" in values:
        number = "p"
    else:
        number = ""
    return _AgreementTags(
        person=persons[0] if persons else "",
        gender=genders[0] if genders else "",
        number=number,
    )
