"""Evidence that a scholar can look up and cite, for each candidate."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from girsa.corpus.index.building import BREAK
from girsa.corpus.index.tokens import CorpusIndex
from girsa.corpus.texts import Place
from girsa_analyzers.restore.features import AFTER_LEFT, BEFORE_RIGHT, IN_CONTEXT
from girsa_analyzers.restore.phrases import Span
from girsa_analyzers.restore.question import Question
from girsa_analyzers.restore.words import Evidence, Guess
from girsa_analyzers.reuse.sources import BIBLE

_CITED, _QUOTED_WORDS, _WEAKEST, _NOTABLE = 3, 4, 4.0, 0.1
_PARALLEL = 12.0
"""A place that matches by fewer nats may share a single word. It is cited as a phrase, not as a parallel."""
_COUNTS = {"in_context": IN_CONTEXT, "after_previous": AFTER_LEFT, "before_next": BEFORE_RIGHT}


class Citer:
    def __init__(self, index: CorpusIndex, encoder: str | None) -> None:
        self._index, self._encoder = index, encoder
        self._place = lru_cache(1 << 14)(index.place)
        self._passages_between = lru_cache(1 << 14)(index.passages_between)
        self._last: tuple[Evidence, Any, Any] | None = None

    def _spans(self, evidence: Evidence, skeleton: int) -> list[Span]:
        tokens, left, right, same_place = evidence.found.parallels
        if not self._last or self._last[0] is not evidence:
            order = np.lexsort((tokens, -(left + right + same_place).round()))
            order = order[(left + right)[order] >= _WEAKEST]
            self._last = evidence, order, self._index.arrays.skeletons[tokens[order]]
        own = self._last[1][self._last[2] == skeleton][: 2 * _CITED].tolist()
        return [
            Span(
                tokens.item(at), tokens.item(at), left.item(at), right.item(at), same_place.item(at)
            )
            for at in own
        ]

    def _quote(self, span: Span) -> tuple[str, list[Place]]:
        """The span with the words around it, and the passages that they are from."""
        tokens, forms = self._index.arrays.tokens, self._index.forms
        before = tokens[max(span.first - _QUOTED_WORDS, 0) : span.first].tolist()[::-1]
        after = tokens[span.last + 1 : span.last + 1 + _QUOTED_WORDS].tolist()
        before, after = (
            [forms[n] for n in words[: [*words, BREAK].index(BREAK)]] for words in (before, after)
        )
        text = " ".join([*before[::-1], f"*{self._index.text(span.first, span.last + 1)}*", *after])
        return text, self._passages_between(
            int(span.first) - len(before), int(span.last) + len(after)
        )

    def _cited(
        self, spans: Iterable[Span], work: str, most: int
    ) -> tuple[list[dict[str, Any]], list[Place]]:
        """The best places, as long as they are nearly as good as the first, and the passages that are quoted."""
        cited: dict[object, dict[str, Any]] = {}
        quoted: list[Place] = []
        best = 0.0
        for span in spans:
            best = best or span.left + span.right
            if len(cited) >= most or span.left + span.right < 0.75 * best:
                continue
            theirs, witness, ref = place = self._place(span.first)[:3]
            if place in cited:
                continue
            kind = "witness" if theirs == work else "verse" if theirs == BIBLE else "parallel"
            kind = kind if span.left + span.right >= _PARALLEL or span.same_place else "phrase"
            text, passages = self._quote(span)
            score = round(span.left + span.right, 1)
            cited[place] = {
                "kind": kind,
                "work": theirs,
                "witness": witness,
                "ref": ref,
                "text": text,
                "score": score,
            }
            quoted += passages
        return list(cited.values()), quoted

    def details(self, guess: Guess, question: Question) -> tuple[dict[str, Any], list[Place]]:
        """The evidence as data, and the passages that it cites."""
        corpus, evidence, spans, text = self._index.arrays, guess.evidence, guess.spans, guess.text
        details: dict[str, Any] = {}
        if evidence and guess.row is not None:
            share = 0.0
            if guess.row < len(evidence.found.forms):
                form, row = evidence.found.forms[guess.row], evidence.found.features[guess.row]
                spans = self._spans(evidence, corpus.form_skeletons[form])
                details["occurrences"] = int(corpus.form_counts[form])
                if (counted := self._index.forms[form]) != text:
                    details["counted_as"] = counted
                details |= {
                    name: round(math.expm1(row.item(column))) for name, column in _COUNTS.items()
                }
                share = (
                    float(evidence.opinion.of(corpus.form_skeletons[form]))
                    if evidence.opinion
                    else 0.0
                )
            elif evidence.opinion:
                share = evidence.opinion.best[evidence.words[guess.row]]
            if share:
                details["encoder"] = {"name": self._encoder, "probability": float(f"{share:.2g}")}
        most = _CITED if guess.probability >= 0.02 else 1
        details["parallels"], cited = self._cited(spans, question.place.work, most)
        details["spellings"] = {
            spelling: round(share / guess.probability, 2)
            for spelling, share in guess.spellings.items()
            if spelling != text and share > _NOTABLE * guess.probability
        }
        return details, cited


def in_words(details: dict[str, Any]) -> str:
    parts = []
    parallels, cited = details["parallels"], ""
    if parallels:
        first, *others = ("{work}, {ref} ({witness})".format(**parallel) for parallel in parallels)
        cited = f"{first}: {parallels[0]['text']}" + (
            f" | also {'; '.join(others)}" if others else ""
        )
    if parallels and parallels[0]["kind"] != "phrase":
        parts.append(cited)
    else:
        counts = "{occurrences:,} times, {after_previous:,} after the word before, {before_next:,} before the next"
        spelled = f", as {details['counted_as']}," if "counted_as" in details else ""
        if "occurrences" in details:
            parts.append(f"no parallel; in the corpus{spelled} {counts.format(**details)}")
        elif parallels or "encoder" in details:
            parts.append("no parallel")
        else:
            parts.append("no parallel; made up from the letters, or from a parallel's word")
        parts += [f"a like phrase in {cited}"] * bool(cited)
    if count := details.get("in_context"):
        parts.append(f"{count} nearby in this text")
    if encoder := details.get("encoder"):
        parts.append(f"{encoder['name']} gives {encoder['probability']:.2g}")
    if spellings := details["spellings"]:
        parts.append(
            "or " + ", ".join(f"{text} ({share:.0%})" for text, share in spellings.items())
        )
    if (together := details.get("together")) and together["probability"] >= _NOTABLE:
        parts.append("with its neighbours: {text} ({probability:.2g})".format(**together))
    return " | ".join(parts)
