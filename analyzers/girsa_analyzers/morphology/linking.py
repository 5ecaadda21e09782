"""Links the lemmas of different schemes, so that all annotated witnesses make one lexicon.

One edition calls a lemma 1697 and another calls it דבר. The scheme that annotates the most words
is the main one. A lemma of another scheme becomes the main lemma that its words most often have.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from girsa.text.letters import normalise
from girsa_analyzers.morphology.analyses import Analysis
from girsa_analyzers.morphology.annotated import WordRecord
from girsa_analyzers.morphology.tags import EditorsParse, annotation


class _Attestation(NamedTuple):
    word: str
    annotation: EditorsParse
    occurrences: int


def linked_analyses(records: Iterable[WordRecord]) -> dict[str, Counter[Analysis]]:
    """How often each word has each analysis, with the main scheme's lemma where it is known."""
    attestations = [
        _Attestation(word, annotation(word, lemma, morphology), occurrences)
        for word, lemma, morphology, occurrences in records
    ]
    main_scheme = _main_scheme(attestations)
    main_lemmas = _main_lemmas(attestations, main_scheme)
    analyses: dict[str, Counter[Analysis]] = defaultdict(Counter)
    for word, (prefixes, lemma, scheme, tags), occurrences in attestations:
        if scheme != main_scheme:
            lemma = main_lemmas.get((lemma, tags.pos), lemma)
        analyses[word][Analysis(prefixes, lemma, tags)] += occurrences
    return analyses


def _main_scheme(attestations: Sequence[_Attestation]) -> str:
    sizes: Counter[str] = Counter()
    for attestation in attestations:
        sizes[attestation.annotation.scheme] += attestation.occurrences
    return max(sorted(sizes), key=lambda scheme: sizes[scheme], default="")


def _main_lemmas(
    attestations: Sequence[_Attestation], main_scheme: str
) -> dict[tuple[str, str], str]:
    """The main scheme's lemma for each lemma and part of speech of the other schemes.

    Each occurrence of a word has one vote, which is shared among the word's main lemmas.
    """
    lemmas_of_word: dict[str, Counter[str]] = defaultdict(Counter)
    for word, annotated, occurrences in attestations:
        if annotated.scheme == main_scheme:
            lemmas_of_word[normalise(word)][annotated.lemma] += occurrences

    votes: dict[tuple[str, str], dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for word, annotated, occurrences in attestations:
        if annotated.scheme == main_scheme:
            continue
        lemma_counts = lemmas_of_word[normalise(word)]
        for main_lemma, count in lemma_counts.items():
            vote = occurrences * count / lemma_counts.total()
            votes[annotated.lemma, annotated.tags.pos][main_lemma] += vote
    return {lemma: max(tally, key=tally.__getitem__) for lemma, tally in votes.items()}
