"""Evidence that a scholar can look up: the parallels behind a candidate."""

from typing import Any

import numpy as np

from girsa.corpus.index import CorpusIndex
from girsa.corpus.index_builder import BREAK
from girsa_analyzers.restore.parallels import Parallels

_CONSIDERED, _CITED, _QUOTED_WORDS = 12, 3, 4
WEAKEST_PARALLEL = 2.0


class Citations:
    """The parallels of one lacuna, best first."""

    def __init__(self, index: CorpusIndex, parallels: Parallels) -> None:
        self._index = index
        totals = parallels.left + parallels.right
        order = np.lexsort((parallels.tokens, -(totals + parallels.same_place).round()))
        order = order[totals[order] >= WEAKEST_PARALLEL]
        self._by_stem: dict[int, list[tuple[int, float]]] = {}
        tokens = parallels.tokens[order]
        for stem, token, total in zip(
            index.arrays.stems[tokens].tolist(), tokens.tolist(), totals[order].tolist(), strict=True
        ):
            self._by_stem.setdefault(stem, []).append((token, total))

    def for_form(self, form: int) -> list[dict[str, Any]]:
        """Up to three parallels nearly as good as the best, those with this very spelling first."""
        corpus = self._index.arrays
        places = self._by_stem.get(corpus.form_stems[form], [])[:_CONSIDERED]
        places = [place for place in places if place[1] >= places[0][1] * 0.75]
        cited: dict[object, dict[str, Any]] = {}
        for token, total in sorted(places, key=lambda place: corpus.usual_forms[corpus.tokens[place[0]]] != form)[
            :_CITED
        ]:
            work, witness, ref, *_ = self._index.place(token)
            citation = {"work": work, "witness": witness, "ref": ref}
            cited.setdefault((work, witness, ref), citation | {"text": self._quote(token), "score": round(total, 1)})
        return list(cited.values())

    def _quote(self, token: int) -> str:
        tokens, forms = self._index.arrays.tokens, self._index.forms
        before = tokens[max(token - _QUOTED_WORDS, 0) : token].tolist()[::-1]
        after = tokens[token + 1 : token + 1 + _QUOTED_WORDS].tolist()
        before, after = (words[: [*words, BREAK].index(BREAK)] for words in (before, after))
        return " ".join([*(forms[n] for n in before[::-1]), f"*{forms[tokens[token]]}*", *(forms[n] for n in after)])


def in_words(details: dict[str, Any]) -> str:
    parts = []
    if parallels := details.get("parallels"):
        first, *others = ("{work}, {ref} ({witness})".format(**parallel) for parallel in parallels)
        parts.append(f"{first}: {parallels[0]['text']}" + (f" | also {'; '.join(others)}" if others else ""))
    elif "occurrences" in details:
        parts.append(f"no parallel; occurrences in the corpus: {details['occurrences']:,}")
    if encoder := details.get("encoder"):
        parts.append(f"{encoder['name']} gives {encoder['probability']:.2g}")
    return " | ".join(parts)
