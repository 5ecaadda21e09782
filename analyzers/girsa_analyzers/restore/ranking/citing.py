"""Evidence that a scholar can look up and cite, for each guess: as data, and in words."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from girsa.corpus.index.building import BREAK
from girsa.corpus.index.tokens import CorpusIndex, Integers
from girsa.corpus.texts import Place
from girsa_analyzers.restore.evidence.parallels import Parallels
from girsa_analyzers.restore.evidence.spans import Span
from girsa_analyzers.restore.ranking.guesses import Guess, WordEvidence
from girsa_analyzers.reuse.sources import BIBLE

Details = dict[str, Any]
"""What is stored as a prediction's `details`."""

_MOST_CITED = 3
_LEAST_PROBABILITY_FOR_SEVERAL = 0.02
_NEARLY_AS_GOOD = 0.75
_QUOTED_WORDS = 4
_NOTABLE_SHARE = 0.1

_WEAKEST_CITED = 4.0
"""In nats."""
_WEAKEST_PARALLEL = 12.0
"""A place that matches by fewer nats may share a single word, so it is cited as a like phrase."""

_COUNTS = {
    "in_context": "context_count",
    "after_previous": "count_after_previous",
    "before_next": "count_before_next",
}
"""Keys of the details, and the features that hold those counts."""


class _CitableParallels(NamedTuple):
    """The parallels of one lacuna that are good enough to cite, best first."""

    parallels: Parallels
    order: NDArray[np.intp]
    skeletons: Integers


class Citer:
    """Finds the places and the counts that speak for a guess."""

    def __init__(self, index: CorpusIndex, encoder_name: str | None = None) -> None:
        self._index = index
        self._encoder_name = encoder_name
        self._place = lru_cache(1 << 14)(index.place)
        self._passages_between = lru_cache(1 << 14)(index.passages_between)
        # The guesses for one lacuna come one after another, and have the same parallels.
        self._latest: _CitableParallels | None = None

    def details(self, guess: Guess, work: str) -> tuple[Details, list[Place]]:
        """The evidence for a guess at a lacuna in this work, and the passages that it quotes."""
        details: Details = {}
        spans = guess.spans
        evidence = guess.evidence
        if evidence and guess.row is not None:
            if guess.row < len(evidence.candidates.forms):
                form = evidence.candidates.forms.item(guess.row)
                spans = self._spans_with(form, evidence.candidates.parallels)
                details |= self._counts(evidence, guess.row, guess.text)
            share = self._encoders_share(evidence, guess.row)
            if share:
                probability = float(f"{share:.2g}")
                details["encoder"] = {"name": self._encoder_name, "probability": probability}

        most = _MOST_CITED if guess.probability >= _LEAST_PROBABILITY_FOR_SEVERAL else 1
        details["parallels"], quoted = self._citations(spans, work, most)
        details["spellings"] = _other_spellings(guess)
        return details, quoted

    def _counts(self, evidence: WordEvidence, row: int, text: str) -> Details:
        form = evidence.candidates.forms.item(row)
        counts: Details = {"occurrences": self._index.arrays.form_counts.item(form)}
        if self._index.forms[form] != text:
            counts["counted_as"] = self._index.forms[form]
        features = evidence.candidates.features[row]
        for key, feature in _COUNTS.items():
            counts[key] = round(math.expm1(features[feature]))
        return counts

    def _encoders_share(self, evidence: WordEvidence, row: int) -> float:
        if not evidence.opinion:
            return 0.0
        if row >= len(evidence.candidates.forms):
            return evidence.opinion.best[evidence.words[row]]
        skeleton = self._index.arrays.form_skeletons[evidence.candidates.forms[row]]
        return float(evidence.opinion.shares_of(skeleton))

    def _spans_with(self, form: int, parallels: Parallels) -> list[Span]:
        """The best parallels that have this word, with some to spare."""
        if not self._latest or self._latest.parallels is not parallels:
            self._latest = self._citable(parallels)
        has_word = self._latest.skeletons == self._index.arrays.form_skeletons[form]
        return [
            Span(
                first=parallels.tokens.item(number),
                last=parallels.tokens.item(number),
                left=parallels.left.item(number),
                right=parallels.right.item(number),
                same_reference=parallels.same_reference.item(number),
            )
            for number in self._latest.order[has_word][: 2 * _MOST_CITED].tolist()
        ]

    def _citable(self, parallels: Parallels) -> _CitableParallels:
        """Scores are rounded, so that places which are about as good come in the corpus's order."""
        rounded = (parallels.scores + parallels.same_reference).round()
        order = np.lexsort((parallels.tokens, -rounded))
        order = order[parallels.scores[order] >= _WEAKEST_CITED]
        skeletons = self._index.arrays.skeletons[parallels.tokens[order]]
        return _CitableParallels(parallels, order, skeletons)

    def _citations(
        self, spans: Iterable[Span], work: str, most: int
    ) -> tuple[list[Details], list[Place]]:
        """The spans that are nearly as good as the first, and the passages that they quote."""
        citations: dict[tuple[str, str, str], Details] = {}
        quoted: list[Place] = []
        first_score = 0.0
        for span in spans:
            if len(citations) >= most:
                break
            first_score = first_score or span.score
            if span.score < _NEARLY_AS_GOOD * first_score:
                continue
            place = self._place(span.first)
            passage = (place.work, place.witness, place.ref)
            if passage in citations:
                continue
            text, passages = self._quotation(span)
            citations[passage] = {
                "kind": _kind_of_source(span, place.work, work),
                "work": place.work,
                "witness": place.witness,
                "ref": place.ref,
                "text": text,
                "score": round(span.score, 1),
            }
            quoted += passages
        return list(citations.values()), quoted

    def _quotation(self, span: Span) -> tuple[str, list[Place]]:
        """The span between asterisks with the words around it, and the passages that have them."""
        tokens = self._index.arrays.tokens
        before = tokens[max(span.first - _QUOTED_WORDS, 0) : span.first].tolist()
        after = tokens[span.last + 1 : span.last + 1 + _QUOTED_WORDS].tolist()
        words_before = words_until_break(reversed(before), self._index)
        words_after = words_until_break(after, self._index)
        marked = f"*{self._index.text(span.first, span.last + 1)}*"
        text = " ".join([*reversed(words_before), marked, *words_after])
        first = span.first - len(words_before)
        last = span.last + len(words_after)
        return text, self._passages_between(first, last)


def words_until_break(forms: Iterable[int], index: CorpusIndex) -> list[str]:
    """These forms as words, as far as the first break in the text."""
    words = []
    for form in forms:
        if form == BREAK:
            break
        words.append(index.forms[form])
    return words


def _kind_of_source(span: Span, cited_work: str, own_work: str) -> str:
    if span.score < _WEAKEST_PARALLEL and not span.same_reference:
        return "phrase"
    if cited_work == own_work:
        return "witness"
    return "verse" if cited_work == BIBLE else "parallel"


def _other_spellings(guess: Guess) -> dict[str, float]:
    text = guess.text
    return {
        spelling: round(probability / guess.probability, 2)
        for spelling, probability in guess.spellings.items()
        if spelling != text and probability > _NOTABLE_SHARE * guess.probability
    }


def in_words(details: Details) -> str:
    """The evidence as one line."""
    parallels = details["parallels"]
    if parallels and parallels[0]["kind"] != "phrase":
        parts = [_parallels_in_words(parallels)]
    else:
        parts = [_without_a_parallel(details)]
        if parallels:
            parts.append(f"a like phrase in {_parallels_in_words(parallels)}")

    if details.get("in_context"):
        parts.append(f"{details['in_context']} nearby in this text")
    if "encoder" in details:
        parts.append("{name} gives {probability:.2g}".format(**details["encoder"]))
    if details["spellings"]:
        spellings = (f"{text} ({share:.0%})" for text, share in details["spellings"].items())
        parts.append("or " + ", ".join(spellings))
    together = details.get("together")
    if together and together["probability"] >= _NOTABLE_SHARE:
        parts.append("with its neighbours: {text} ({probability:.2g})".format(**together))
    return " | ".join(parts)


def _parallels_in_words(parallels: list[Details]) -> str:
    first, *others = ("{work}, {ref} ({witness})".format(**parallel) for parallel in parallels)
    quoted = f"{first}: {parallels[0]['text']}"
    return f"{quoted} | also {'; '.join(others)}" if others else quoted


def _without_a_parallel(details: Details) -> str:
    if "occurrences" in details:
        spelled = f", as {details['counted_as']}," if "counted_as" in details else ""
        return (
            f"no parallel; in the corpus{spelled} {details['occurrences']:,} times, "
            f"{details['after_previous']:,} after the word before, "
            f"{details['before_next']:,} before the next"
        )
    if details["parallels"] or "encoder" in details:
        return "no parallel"
    return "no parallel; made up from the letters, or from a parallel's word"
