"""Gives differing readings their category: by rule where one applies, and otherwise by a model."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from scipy.special import expit

from girsa.text.abbreviations import expansions
from girsa.text.letters import GERESH, normalise
from girsa.text.spelling import spelled_alike
from girsa_analyzers.collate.equivalence import equivalence
from girsa_analyzers.encoder.heads import JoinedHead, head_in, mixed
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.networks import dense as network
from girsa_analyzers.variants import differences
from girsa_analyzers.variants.features import features

if TYPE_CHECKING:
    from girsa_analyzers.encoder.inference import Encoder

WEIGHTS = files("girsa_analyzers.variants") / "weights.json"
MORPHOLOGICAL, LEXICAL = "morphological", "lexical"
CATEGORIES = ("same", "plus_minus", "inversion", MORPHOLOGICAL, LEXICAL, "unclassifiable")

Couple = tuple[str, str]


class Labelled(NamedTuple):
    first: str
    second: str
    category: str
    subcategory: str | None = None


class Verdict(NamedTuple):
    category: str
    subcategory: str | None
    probability: float
    reason: str


@dataclass
class VariantModel:
    """What `girsa train variants` stores. With nothing given, it is the model that ships with Girsa."""

    layers: network.Layers = field(default_factory=lambda: network.loads(WEIGHTS.read_bytes()))
    labelled: list[Labelled] = field(default_factory=list)
    head: JoinedHead | None = None

    def to_files(self) -> dict[str, bytes]:
        return {
            "weights.json": network.dumps(self.layers, "Trained by girsa train variants.").encode(),
            "labelled.json": json.dumps(self.labelled, ensure_ascii=False).encode(),
        }

    @classmethod
    def load(cls, folder: Path) -> Self:
        labelled = [Labelled(*row) for row in json.loads((folder / "labelled.json").read_bytes())]
        return cls(network.loads((folder / "weights.json").read_bytes()), labelled, head_in(folder))

    def plain_chances(self, pairs: Sequence[Couple], lexicon: Lexicon) -> NDArray[np.float64]:
        """Of being morphological and of being lexical, by the network alone."""
        lexical = expit(network.scores(self.layers, features(pairs, lexicon)))
        return np.column_stack([1 - lexical, lexical])

    def lexical_chances(self, pairs: Sequence[Couple], lexicon: Lexicon) -> NDArray[np.float64]:
        chances = self.plain_chances(pairs, lexicon)
        return (
            mixed(self.head.weights, chances, head_logits(self.head.encoder, pairs))
            if self.head
            else chances
        )[:, 1]


def as_text(encoder: "Encoder", first: str, second: str) -> list[str]:
    """What a head reads: the two readings, and then their letters, which whole-word tokens hide."""
    separator = encoder.vocabulary.roles.get("sep_token", "|")
    return [first, separator, second, separator, *normalise(first), separator, *normalise(second)]


def head_logits(encoder: "Encoder", pairs: Sequence[Couple]) -> network.Floats:
    logits = encoder.label_texts(
        [as_text(encoder, *pair[::order]) for pair in pairs for order in (1, -1)]
    )
    return np.asarray(logits.reshape(-1, 2, 2).mean(1))


def key_of(first: str, second: str) -> frozenset[str]:
    return frozenset((normalise(first), normalise(second)))


def _comparable(first: str, second: str) -> Couple:
    """An abbreviation is compared as its expansion or, if it has none, with as much of the other word."""
    options = (
        [word for word in expansions(own) if " " not in word] or [own] for own in (first, second)
    )
    first, second = min(
        product(*options), key=lambda pair: Levenshtein.distance(*map(normalise, pair))
    )
    for short, full in ((first, second), (second, first)):
        ending = normalise(short)[-2:]
        if (
            short.endswith(GERESH)
            and len(ending) == 2
            and (at := normalise(full).rfind(ending)) >= 0
        ):
            return normalise(short) + full[at + 2 :], full
    return first, second


class Classifier:
    def __init__(
        self,
        model: VariantModel,
        lexicon: Lexicon,
        chances: Callable[[Sequence[Couple]], NDArray[np.float64]] | None = None,
    ) -> None:
        """`chances`, if given, takes the network's place in saying how likely pairs are to be lexical."""
        self._lexicon = lexicon
        self._chances = chances or (lambda pairs: model.lexical_chances(pairs, lexicon))
        self._taught = {key_of(row.first, row.second): row for row in model.labelled}
        self._relations = {
            key: row.subcategory
            for key, row in self._taught.items()
            if row.subcategory in ("synonym", "antonym")
        }

    def classify(self, pairs: Sequence[Couple]) -> list[Verdict]:
        ruled = [self._by_rule(*pair) for pair in pairs]
        open_pairs = [
            _comparable(*pair)
            for pair, verdict in zip(pairs, ruled, strict=True)
            if verdict is None
        ]
        chances = iter(self._chances(open_pairs).tolist() if open_pairs else [])
        compared = iter(open_pairs)
        return [verdict or self._by_chance(next(compared), next(chances)) for verdict in ruled]

    def _by_rule(self, first: str, second: str) -> Verdict | None:
        if taught := self._taught.get(key_of(first, second)):
            subcategory = taught.subcategory or self._difference(taught.category, first, second)[0]
            return Verdict(taught.category, subcategory, 1.0, "labelled so in the training data")
        if reason := equivalence(tuple(first.split()), tuple(second.split())):
            return Verdict(MORPHOLOGICAL, "orthographical", 1.0, reason)
        if spelled_alike(first, second):
            subcategory, reason = differences.morphological(first, second, self._lexicon)
            return Verdict(MORPHOLOGICAL, subcategory, 1.0, reason)
        if subcategory := differences.suppletive(first, second):
            return Verdict(MORPHOLOGICAL, subcategory, 1.0, "irregular forms of one word")
        return None

    def _difference(self, category: str, first: str, second: str) -> differences.Difference:
        if category == MORPHOLOGICAL:
            return differences.morphological(first, second, self._lexicon)
        return (
            differences.lexical(first, second, self._relations)
            if category == LEXICAL
            else (None, "")
        )

    def _by_chance(self, pair: Couple, lexical: float) -> Verdict:
        category = LEXICAL if lexical >= 0.5 else MORPHOLOGICAL
        subcategory, reason = self._difference(category, *pair)
        return Verdict(category, subcategory, max(lexical, 1 - lexical), reason)
