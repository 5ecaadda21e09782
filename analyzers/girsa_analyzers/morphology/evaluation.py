"""Accuracy against editors' tags on held-out chapters, after the variant paper's Table 3.

The lexicon does not see context, so each distinct word is judged once: against the label that
its editors most often gave it, and against any that they gave it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from girsa import GirsaError, Report
from girsa.readers.manifest import table_rows
from girsa.text.letters import normalise, skeleton
from girsa_analyzers.held_out import is_held_out
from girsa_analyzers.morphology.analyses import Analysis, Derivation
from girsa_analyzers.morphology.annotated import AnnotatedWord, outside_held_out_chapters, records
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.morphology.tags import NUMBERS, EditorsParse, Tags, annotation

_LABELS: dict[str, Callable[[Analysis | EditorsParse], str]] = {
    "part of speech": lambda parse: parse.tags.pos,
    "number": lambda parse: parse.tags.number,
    "gender": lambda parse: parse.tags.gender,
    "person": lambda parse: parse.tags.person,
    "prefixes": lambda parse: parse.prefixes or "none",
    "suffix": lambda parse: parse.tags.suffix or "none",
}
_COLUMNS = [
    "label",
    "commonest",
    "any",
    "unseen: commonest",
    "unseen: any",
    "always the usual label",
]
_NO_ANALYSIS = Analysis(prefixes="", lemma="", tags=Tags())


class _AnalysedWord(NamedTuple):
    analysis: Analysis
    """The lexicon's likeliest."""
    annotations: Counter[EditorsParse]
    """The editors', with how often each was given."""
    unseen: bool
    """Whether the lexicon lacks the word."""


class _LabelAnswer(NamedTuple):
    """One label of one word, such as its gender."""

    predicted: str
    gold: Counter[str]
    unseen: bool


class _LabelAccuracy(NamedTuple):
    against_commonest: float | None
    against_any: float | None


def evaluate(annotated: Sequence[AnnotatedWord], gold: Path | None) -> list[Report]:
    """Learns from the database's words, and tests on those of `gold` if it is given."""
    lexicon = Lexicon(records(outside_held_out_chapters(annotated)))
    annotations = _held_out_annotations(_read_gold(gold) if gold else annotated)
    if not lexicon or not annotations:
        raise GirsaError(
            "there are too few chapters with lemmas to learn from some and test on others"
        )
    words = _analysed(annotations, lexicon)

    rows = []
    for name, label_of in _LABELS.items():
        answers = [
            _LabelAnswer(label_of(word.analysis), _gold_labels(word, label_of), word.unseen)
            for word in words
        ]
        rows.append(_row(name, answers, baseline=_accuracy_of_usual_label(answers)))
    rows.append(_row("lemma", [_lemma_answer(word, lexicon) for word in words], baseline=None))

    unseen = sum(word.unseen for word in words)
    title = (
        f"Accuracy on {len(words):,} distinct words of held-out chapters, "
        f"{unseen:,} of them unseen in training"
    )
    return [Report(title, _COLUMNS, rows)]


def _read_gold(path: Path) -> list[AnnotatedWord]:
    words = []
    for _, cells in table_rows(path, "lexemes"):
        is_ink = cells.get("state", "extant") in ("extant", "uncertain")
        if is_ink and "letters" in cells and "lexemes" in cells:
            word = AnnotatedWord(
                chapter=cells.get("ref", ""),
                word=cells["letters"],
                lemma=cells["lexemes"],
                morphology=cells.get("morphology"),
                occurrences=1,
            )
            words.append(word)
    return words


def _held_out_annotations(words: Iterable[AnnotatedWord]) -> dict[str, Counter[EditorsParse]]:
    """The annotations of each search key in the held-out chapters."""
    annotations: dict[str, Counter[EditorsParse]] = defaultdict(Counter)
    for word in words:
        if is_held_out(word.chapter):
            parse = annotation(word.word, word.lemma, word.morphology)
            annotations[normalise(word.word)][parse] += word.occurrences
    return annotations


def _analysed(
    annotations: Mapping[str, Counter[EditorsParse]], lexicon: Lexicon
) -> list[_AnalysedWord]:
    words = []
    for key, word_annotations in annotations.items():
        analyses = lexicon.analyses(key)
        unseen = analyses.derivation != Derivation.SEEN
        words.append(_AnalysedWord(analyses.best or _NO_ANALYSIS, word_annotations, unseen))
    return words


def _gold_labels(word: _AnalysedWord, label_of: Callable[[EditorsParse], str]) -> Counter[str]:
    labels: Counter[str] = Counter()
    for parse, occurrences in word.annotations.items():
        if label := label_of(parse):
            labels[label] += occurrences
    return labels


def _lemma_answer(word: _AnalysedWord, lexicon: Lexicon) -> _LabelAnswer:
    """Compares numbers if the editors gave any, and otherwise the skeletons of headwords."""
    numbers = _gold_labels(word, lambda parse: parse.lemma if parse.scheme == NUMBERS else "")
    if numbers:
        return _LabelAnswer(word.analysis.lemma, numbers, word.unseen)
    headword = lexicon.headword(word.analysis.lemma, word.analysis.tags.pos)
    headwords = _gold_labels(word, lambda parse: skeleton(parse.lemma))
    return _LabelAnswer(skeleton(headword), headwords, word.unseen)


def _accuracy(answers: Iterable[_LabelAnswer]) -> _LabelAccuracy:
    """As in the paper, a word counts only if both the lexicon and the editors give it a label."""
    judged = [answer for answer in answers if answer.predicted and answer.gold]
    if not judged:
        return _LabelAccuracy(None, None)
    commonest = sum(answer.gold[answer.predicted] == max(answer.gold.values()) for answer in judged)
    attested = sum(answer.predicted in answer.gold for answer in judged)
    return _LabelAccuracy(
        against_commonest=round(commonest / len(judged), 3),
        against_any=round(attested / len(judged), 3),
    )


def _accuracy_of_usual_label(answers: Sequence[_LabelAnswer]) -> float | None:
    """The baseline: every word gets the label that the most words have."""
    words_with_label = Counter(label for answer in answers for label in answer.gold)
    if not words_with_label:
        return None
    usual_label = max(words_with_label, key=words_with_label.__getitem__)
    always_usual = [answer._replace(predicted=usual_label) for answer in answers]
    return _accuracy(always_usual).against_commonest


def _row(
    name: str, answers: Sequence[_LabelAnswer], baseline: float | None
) -> tuple[str | float | None, ...]:
    on_all_words = _accuracy(answers)
    on_unseen_words = _accuracy(answer for answer in answers if answer.unseen)
    return (name, *on_all_words, *on_unseen_words, baseline)
