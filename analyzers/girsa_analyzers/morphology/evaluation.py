"""Accuracy against editors' tags on held-out chapters, in the manner of the variant paper's WordTable 3."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from girsa import GirsaError, Report
from girsa.readers.manifest import table_rows
from girsa.text.letters import normalise, skeleton
from girsa_analyzers.held_out import is_held_out
from girsa_analyzers.morphology.annotated import Annotated, records
from girsa_analyzers.morphology.lexicon import SEEN, Analysis, Lexicon
from girsa_analyzers.morphology.tags import Annotation, Tags, annotation

_FIELDS: dict[str, Callable[[Analysis | Annotation], str]] = {
    "part of speech": lambda found: found.tags.pos,
    "number": lambda found: found.tags.number,
    "gender": lambda found: found.tags.gender,
    "person": lambda found: found.tags.person,
    "prefixes": lambda found: found.prefixes or "none",
    "suffix": lambda found: found.tags.suffix or "none",
}


def _from_file(gold: Path) -> list[Annotated]:
    return [
        Annotated(
            cells.get("ref", ""), cells["letters"], cells["lexemes"], cells.get("morphology"), 1
        )
        for _, cells in table_rows(gold, "lexemes")
        if {"letters", "lexemes"} <= cells.keys()
        and cells.get("state", "extant") in ("extant", "uncertain")
    ]


def _accuracy(answers: Sequence[tuple[str, Counter[str]]]) -> tuple[float | None, ...]:
    """Against the commonest of a word's labels, and against any. As in the paper, both sides must give one."""
    both = [(given, labels) for given, labels in answers if given and labels]
    if not both:
        return None, None
    commonest = sum(labels[given] == max(labels.values()) for given, labels in both)
    return round(commonest / len(both), 3), round(
        sum(given in labels for given, labels in both) / len(both), 3
    )


def evaluate(annotated: Sequence[Annotated], gold: Path | None) -> list[Report]:
    lexicon = Lexicon(records(word for word in annotated if not is_held_out(word.chapter)))
    words: dict[str, Counter[Annotation]] = defaultdict(Counter)
    for word in _from_file(gold) if gold else annotated:
        if is_held_out(word.chapter):
            words[normalise(word.word)][annotation(word.word, word.lemma, word.morphology)] += (
                word.occurrences
            )
    if not lexicon or not words:
        raise GirsaError(
            "there are too few chapters with lemmas to learn from some and test on others"
        )
    best = {
        word: next(iter(lexicon.analyses(word).ranked), (Analysis("", "", Tags()), 0))[0]
        for word in words
    }
    unseen = [word for word in words if lexicon.analyses(word).source != SEEN]

    def labels(word: str, field: Callable[[Annotation], str]) -> Counter[str]:
        found: Counter[str] = Counter()
        for label, count in words[word].items():
            if value := field(label):
                found[value] += count
        return found

    rows = []
    for name, field in _FIELDS.items():
        answers = {word: (field(best[word]), labels(word, field)) for word in words}
        usual = Counter(label for _, own in answers.values() for label in own).most_common(1)
        baseline = _accuracy([(usual[0][0], own) for _, own in answers.values() if usual])[0]
        rows.append(
            (
                name,
                *_accuracy([*answers.values()]),
                *_accuracy([answers[word] for word in unseen]),
                baseline,
            )
        )

    def lemma_answer(word: str) -> tuple[str, Counter[str]]:
        lemma, pos = best[word].lemma, best[word].tags.pos
        own = labels(word, lambda found: found.lemma if found.scheme == "numbers" else "")
        if own:
            return lemma, own
        return skeleton(lexicon.headword(lemma, pos)), labels(
            word, lambda found: skeleton(found.lemma)
        )

    rows.append(
        (
            "lemma",
            *_accuracy([*map(lemma_answer, words)]),
            *_accuracy([*map(lemma_answer, unseen)]),
            None,
        )
    )
    title = f"Accuracy on {len(words):,} distinct words of held-out chapters, {len(unseen):,} of them unseen in training"
    return [
        Report(
            title,
            [
                "label",
                "commonest",
                "any",
                "unseen: commonest",
                "unseen: any",
                "always the usual label",
            ],
            rows,
        )
    ]
