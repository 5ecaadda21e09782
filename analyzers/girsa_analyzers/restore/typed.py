"""Restores typed text in this process, with the same analyzer that bulk runs use."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from girsa import Abstention, Analyzer, Girsa, Lacuna, Prediction
from girsa.analysis.units import lacuna_at
from girsa.corpus.texts import Place
from girsa.readers.typed import typed_words
from girsa.text import conventions
from girsa.text.language import stated_language
from girsa.text.passage_languages import language_of_words
from girsa.text.word import Word, is_damaged

_NEAR_WORDS = 15
"""So many words on each side of a lacuna show what language it is in."""


@dataclass
class ProposedReading:
    text: str
    probability: float
    evidence: str
    details: Any


@dataclass
class Restoration:
    position: int
    text: str
    editor: str | None
    candidates: list[ProposedReading] = field(default_factory=list)
    abstention: str | None = None


def restore(
    girsa: Girsa, text: str, convention: str = "djd", language: str | None = None, **parameters: Any
) -> list[Restoration]:
    """Candidates for each lacuna of a text. Its language is told from it, unless it is given."""
    words = typed_words(text, conventions.convention(convention))
    return restore_words(girsa, words, language, **parameters)


def restore_words(
    girsa: Girsa, words: Sequence[Word], language: str | None = None, **parameters: Any
) -> list[Restoration]:
    return restore_texts(girsa.analyzer("restore", parameters), [words], language)[0]


def restore_texts(
    analyzer: Analyzer, texts: Sequence[Sequence[Word]], language: str | None = None
) -> list[list[Restoration]]:
    """For each text, its lacunae in order."""
    stated = stated_language(language) if language else None
    by_text: list[list[Restoration]] = [[] for _ in texts]
    by_lacuna_id: list[Restoration] = []
    lacunae: list[Lacuna] = []
    for words, restorations in zip(texts, by_text, strict=True):
        for index, word in enumerate(words):
            if not is_damaged(word.ink()):
                continue
            place = Place(work="", witness="", ref="", position=index + 1, passage_id=0, revision=0)
            near = words[max(index - _NEAR_WORDS, 0) : index + 1 + _NEAR_WORDS]
            own_language = stated or language_of_words(near)
            lacunae.append(lacuna_at(len(lacunae), place, words, index, own_language))
            restoration = Restoration(place.position, word.text, editor=word.proposal)
            restorations.append(restoration)
            by_lacuna_id.append(restoration)

    for result in analyzer.analyze(lacunae):
        restoration = by_lacuna_id[result.unit.id]
        if isinstance(result, Abstention):
            restoration.abstention = result.reason
        elif isinstance(result, Prediction):
            reading = ProposedReading(result.label, result.score, result.evidence, result.details)
            restoration.candidates.append(reading)
    return by_text
