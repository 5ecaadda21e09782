"""Fits the weights by logistic regression on single lines.

Only whole texts have labels, and most of them have some lines in another language. So a first model
takes each text's label for all its lines, and each later one takes the labels that the one before
it gave them.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from girsa.text.language import ARAMAIC, HEBREW, JUDAEO_ARABIC
from girsa.text.language_model import LANGUAGES, ROWS, WEIGHT_UNIT, LanguageModel, LetterRuns
from girsa.text.letters import ALPHABET
from girsa.text.passage_languages import is_in_hebrew_letters
from girsa_training.languages.texts import MIXED, WORDS_IN_A_LINE, LabelledText

_ROUNDS = 2
_REGULARISATION = 100
_MOST_LINES_OF_A_LANGUAGE = 45_000
_LINES_OF_NONSENSE = 6_000


class _Line(NamedTuple):
    ink: str
    language: str


def fit(texts: Sequence[LabelledText]) -> LanguageModel:
    random = Random(0)
    texts = [
        text._replace(lines=list(filter(is_in_hebrew_letters, text.lines)))
        for text in texts
        if text.language in (*LANGUAGES, MIXED)
    ]
    lines = [_Line(ink, text.language) for text in texts for ink in text.lines]
    model = _fit_on(lines, random)
    for _ in range(_ROUNDS - 1):
        lines = [line for text in texts for line in _labelled_by(model, text)]
        model = _fit_on(lines, random)
    return model


def _labelled_by(model: LanguageModel, text: LabelledText) -> Iterator[_Line]:
    is_literary = text.fold is None
    if is_literary and text.language != MIXED:
        yield from (_Line(ink, text.language) for ink in text.lines)
        return
    for ink, language in zip(text.lines, model.languages(text.lines), strict=True):
        # The Talmuds have no Arabic.
        if is_literary and language == JUDAEO_ARABIC:
            continue
        # Few documents are Aramaic, and one that is must not teach that its formulae are Hebrew.
        is_of_a_deed = text.language == ARAMAIC and language == HEBREW
        if not is_of_a_deed:
            yield _Line(ink, language)


def _fit_on(lines: Sequence[_Line], random: Random) -> LanguageModel:
    chosen = list(_nonsense(random))
    for language in LANGUAGES:
        own = [line for line in lines if line.language == language]
        chosen += random.sample(own, min(len(own), _MOST_LINES_OF_A_LANGUAGE))
    regression = LogisticRegression(
        alpha=_REGULARISATION, class_weight="balanced", fit_intercept=False, tol=1e-3
    )
    labels = [LANGUAGES.index(line.language) for line in chosen]
    regression.fit(_counts([line.ink for line in chosen]), labels)

    of_hebrew, *of_others = regression.coef_
    weights = (np.array(of_others) - of_hebrew).T / WEIGHT_UNIT
    return LanguageModel(weights.round().clip(-127, 127).astype(np.int8))


def _nonsense(random: Random) -> Iterator[_Line]:
    """Text that is like no language, as a machine may read it from a bad image, stays Hebrew."""
    for _ in range(_LINES_OF_NONSENSE):
        words = [random.choices(ALPHABET, k=random.randint(2, 6)) for _ in range(WORDS_IN_A_LINE)]
        yield _Line(" ".join(map("".join, words)), HEBREW)


def _counts(inks: Sequence[str]) -> sparse.csr_array:
    """How often each line has each row of the weights."""
    runs = LetterRuns(inks)
    rows = np.column_stack(list(runs.rows()))
    starts = np.append(runs.starts, len(rows)) * rows.shape[1]
    ones = np.ones(rows.size, np.float32)
    counts = sparse.csr_array((ones, rows.ravel(), starts), shape=(len(inks), ROWS + 1))
    return counts[:, :ROWS]
