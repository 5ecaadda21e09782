"""Fits the weights by logistic regression on single lines.

Only whole texts have labels, and most of them have some lines in another language. A regression on
those labels would learn that the Hebrew blessings of Arabic letters are Arabic. Naive Bayes is not
misled so, since such lines are still far commoner in Hebrew texts. So it labels the lines first.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from girsa.text.language import ARAMAIC, HEBREW, JUDAEO_ARABIC
from girsa.text.language_model import LANGUAGES, ROWS, WEIGHT_UNIT, LanguageModel, LetterRuns
from girsa.text.letters import ALPHABET
from girsa.text.passage_languages import is_in_hebrew_letters
from girsa_training.languages.texts import MIXED, TALMUDIC_WORDS, WORDS_IN_A_LINE, LabelledText

_ROUNDS_OF_LABELLING = 3
_OVERLAP = 6
"""Naive Bayes counts the evidence of each letter about so many times, as the runs overlap."""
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
    for _ in range(_ROUNDS_OF_LABELLING):
        labeller = _naive_bayes(lines)
        lines = [line for text in texts for line in _labelled_by(labeller, text)]
    return _regression(lines, random)


def _labelled_by(model: LanguageModel, text: LabelledText) -> Iterator[_Line]:
    is_literary = text.fold is None
    if is_literary and text.language != MIXED:
        yield from (_Line(ink, text.language) for ink in text.lines)
        return
    for ink, language in zip(text.lines, model.languages(text.lines), strict=True):
        if is_literary and not TALMUDIC_WORDS.isdisjoint(ink.split()):
            language = ARAMAIC
        if is_literary and language == JUDAEO_ARABIC:
            continue  # The Talmuds have no Arabic.
        # Few documents are Aramaic, and one that is must not teach that its formulae are Hebrew.
        is_of_a_deed = text.language == ARAMAIC and language == HEBREW
        if not is_of_a_deed:
            yield _Line(ink, language)


def _naive_bayes(lines: Sequence[_Line]) -> LanguageModel:
    log_shares = []
    for language in LANGUAGES:
        counts = np.ones(ROWS + 1)
        for rows in LetterRuns([line.ink for line in lines if line.language == language]).rows():
            counts += np.bincount(rows, minlength=ROWS + 1)
        log_shares.append(np.log(counts[:ROWS] / counts[:ROWS].sum()))
    return _model_of(np.array(log_shares) / _OVERLAP)


def _regression(lines: Sequence[_Line], random: Random) -> LanguageModel:
    chosen = list(_nonsense(random))
    for language in LANGUAGES:
        own = [line for line in lines if line.language == language]
        chosen += random.sample(own, min(len(own), _MOST_LINES_OF_A_LANGUAGE))
    regression = LogisticRegression(
        alpha=_REGULARISATION, class_weight="balanced", fit_intercept=False, tol=1e-3
    )
    labels = [LANGUAGES.index(line.language) for line in chosen]
    regression.fit(_counts([line.ink for line in chosen]), labels)
    return _model_of(regression.coef_)


def _model_of(by_language: NDArray[np.float64]) -> LanguageModel:
    of_hebrew, *of_others = by_language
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
