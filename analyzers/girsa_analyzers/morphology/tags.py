"""Editors' lemmas and tags, from the schemes of the OSHB, the ETCBC and Abegg, brought to one form."""

import re
from functools import cache
from typing import NamedTuple

from girsa.text.letters import HEBREW_LETTER, bare, normalise


class Tags(NamedTuple):
    pos: str = ""
    person: str = ""
    gender: str = ""
    number: str = ""
    suffix: str = ""


class Annotation(NamedTuple):
    prefixes: str
    lemma: str
    """The scheme's name for it: a Strong's number, or a headword."""
    scheme: str
    tags: Tags


_OSHB_PREFIXES = dict(zip("cbklmdis", "ובכלמההש", strict=True))
_OSHB_POS = {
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
}
_ETCBC_POS |= {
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
}
_ABEGG_POS |= {"Pp": "preposition", "Pc": "conjunction", "Pd": "adverb"}
_PARTICLE = "particle"
_AGREEMENT = re.compile("([123]?)x?([mfcb])([spd])")


@cache
def _agreement(code: str) -> tuple[str, str, str]:
    if not (found := _AGREEMENT.search(code)):
        return "", "", ""
    return found[1], found[2].replace("b", "c"), found[3].replace("d", "p")


def _oshb(parts: list[str], morphology: str) -> Tags:
    segments = morphology[1:].split("/")
    main = segments[min(len(parts), len(segments)) - 1]
    suffix = "".join(_agreement(segments[-1][2:])) if segments[-1].startswith("Sp") else ""
    pos = "name" if main.startswith("Np") else _OSHB_POS.get(main[:1], _PARTICLE)
    return Tags(pos, *_agreement(main[3 if pos == "verb" else 2 :]), suffix)


@cache
def _etcbc(morphology: str) -> Tags:
    def agreement(values: list[str]) -> tuple[str, str, str]:
        person = next((value[1] for value in values if re.fullmatch("p[123]", value)), "")
        number = "s" if "sg" in values else "p" if {"pl", "du"} & set(values) else ""
        return (
            person,
            next((value for value in values if value in ("m", "f")), "c" * bool(person)),
            number,
        )

    stem, _, suffix = morphology.partition("/prs.")
    values = stem.rpartition("/")[2].split(".")
    return Tags(
        _ETCBC_POS.get(values[0], _PARTICLE),
        *agreement(values),
        "".join(agreement(suffix.split("."))),
    )


def _abegg(morphology: str) -> Tags:
    main, _, suffix = morphology.rpartition("/")[2].partition("X")
    pos = _ABEGG_POS.get(main[:2]) or _ABEGG_POS.get(main[:1], _PARTICLE)
    code = main[3:] if pos == "verb" else main[1 if main.startswith("a") else 2 :]
    return Tags(pos, *_agreement(code), "".join(_agreement(suffix)))


def annotation(word: str, lemma: str, morphology: str | None) -> Annotation:
    """Reads a word's `lemma` and `morphology`, in which each prefixed particle has a part of its own."""
    parts = [part.strip() for part in re.split("[/+]", lemma) if part.strip()] or [lemma]
    if HEBREW_LETTER.search(lemma):
        is_etcbc = re.match("[a-z]{3,4}($|[./])", morphology or "") and not re.match(
            "nc[mfb][spd]|a[mfb][spd]", morphology or ""
        )
        scheme, particles, name = (
            "headwords",
            [normalise(part) for part in parts[:-1]],
            bare(parts[-1]),
        )
        tags = Tags() if not morphology else _etcbc(morphology) if is_etcbc else _abegg(morphology)
        if morphology and re.match("[HA][A-Z]", morphology):
            tags = _oshb(parts, morphology)
    else:
        scheme, particles = "numbers", [_OSHB_PREFIXES.get(part, "") for part in parts[:-1]]
        name = _OSHB_PREFIXES.get(parts[-1]) or parts[-1].split()[0]
        tags = _oshb(parts, morphology) if morphology else Tags()
    key, prefixes = normalise(word), ""
    for particle in particles:  # the article is often absorbed, and has no letter
        if particle and key.startswith(particle[0], len(prefixes)) and len(prefixes) < len(key) - 1:
            prefixes += particle[0]
    return Annotation(prefixes, name, scheme, tags)
