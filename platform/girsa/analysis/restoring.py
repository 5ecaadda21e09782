"""Restores typed text in this process, with the same analyzer that bulk runs use."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from girsa.analysis.analyzer import Analyzer
from girsa.analysis.results import Abstention, Prediction
from girsa.analysis.units import Lacuna, lacuna_at
from girsa.corpus.texts import Place
from girsa.errors import InputError
from girsa.readers.document import check_length
from girsa.text.conventions import Convention
from girsa.text.language import HEBREW
from girsa.text.markup import parse
from girsa.text.word import Word, is_damaged


@dataclass
class Candidate:
    text: str
    probability: float
    evidence: str
    details: Any


@dataclass
class Restoration:
    position: int
    text: str
    editor: str | None
    candidates: list[Candidate] = field(default_factory=list)
    abstention: str | None = None


def typed_words(text: str, convention: Convention) -> list[Word]:
    check_length(text)
    try:
        text.encode()
    except UnicodeError:
        raise InputError("the text is not UTF-8") from None
    return [word for line in text.splitlines() for word in parse(line, convention)]


def restore_texts(analyzer: Analyzer, texts: Sequence[Sequence[Word]]) -> list[list[Restoration]]:
    """For each text, its lacunae in order."""
    answers: list[list[Restoration]] = []
    lacunae: list[Lacuna] = []
    restorations: list[Restoration] = []
    for words in texts:
        answers.append([])
        for at, word in enumerate(words):
            if is_damaged(word.ink()):
                lacunae.append(
                    lacuna_at(len(lacunae), Place("", "", "", at + 1, 0, 0), words, at, HEBREW)
                )
                restorations.append(Restoration(at + 1, word.text, word.proposal))
                answers[-1].append(restorations[-1])
    for result in analyzer.analyze(lacunae):
        restoration = restorations[result.unit.id]
        if isinstance(result, Abstention):
            restoration.abstention = result.reason
        elif isinstance(result, Prediction):
            restoration.candidates.append(
                Candidate(result.label, result.score, result.evidence, result.details)
            )
    return answers
