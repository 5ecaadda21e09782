"""Ranks the readings of a gap that may hold several words."""

from girsa.text.word import GAP
from girsa_analyzers.restore.candidates.phrases import find_phrases
from girsa_analyzers.restore.damage.constraints import obeys
from girsa_analyzers.restore.damage.lacuna import SHORT_GAP, LacunaInk
from girsa_analyzers.restore.evidence.indexing import ContextIndexer
from girsa_analyzers.restore.evidence.lookup import CorpusLookup
from girsa_analyzers.restore.model import RestoreModel
from girsa_analyzers.restore.ranking.guesses import (
    Guess,
    Guesses,
    likeliest,
    merge,
    phrase_skeleton,
    total_probability,
)
from girsa_analyzers.restore.ranking.words import as_written
from girsa_analyzers.restore.spelling.habits import ScribeHabits

_ROOM_FOR_TWO_WORDS = 5
"""In letters and spaces."""
_SPARE_PHRASES = 4
"""More are taken than are wanted, since some may come to the same reading."""

# The chance that a gap has lost a single word, where no parallel says what it has lost.
_ONE_WORD_IN_A_SHORT_GAP = 0.7
_ONE_WORD_IN_AN_OPEN_GAP = 0.15


def may_be_phrase(lacuna: LacunaInk) -> bool:
    has_inner_gap = GAP in lacuna.ink[1:-1]
    return lacuna.letters >= _ROOM_FOR_TWO_WORDS or lacuna.ink == GAP or has_inner_gap


def phrase_guesses(
    indexer: ContextIndexer, model: RestoreModel, lacuna: LacunaInk, most: int
) -> Guesses:
    """Phrases of the corpus, in the scribe's spelling. They include the best `most`."""
    lookup = indexer.lookup
    candidates = find_phrases(indexer, lacuna)
    chances = model.phrase_probabilities(candidates.features)[:-1]
    guesses: Guesses = {}
    for row in (-chances).argsort(kind="stable")[: most + _SPARE_PHRASES].tolist():
        spans = candidates.phrases[row]
        in_corpus = lookup.index.text(spans[0].first, spans[0].last + 1)
        text = _in_scribes_spelling(in_corpus, lacuna.ink, candidates.habits, lookup)
        guess = guesses.setdefault(phrase_skeleton(text), Guess(spans=spans))
        guess.add_spelling(text, float(chances[row]))
    return guesses


def _in_scribes_spelling(phrase: str, ink: str, habits: ScribeHabits, lookup: CorpusLookup) -> str:
    text = " ".join(likeliest(as_written(word, habits, lookup)) for word in phrase.split())
    if obeys(text, ink):
        return text
    return lookup.respelled(phrase, ink) or phrase


def with_single_words(phrases: Guesses, words: Guesses, lacuna: LacunaInk) -> Guesses:
    """Joins the guesses for a gap as a phrase with those for it as one word.

    The latter share out half of what the phrases give to single words, and a part of what the
    phrases leave.
    """
    single = {key: guess for key, guess in phrases.items() if " " not in key}
    guesses = {key: guess for key, guess in phrases.items() if " " in key}
    unexplained = 1 - total_probability(phrases)
    for_words = 0.5 * total_probability(single) + _chance_of_one_word(lacuna) * unexplained
    merge(guesses, single, 0.5)
    merge(guesses, words, for_words)
    return guesses


def _chance_of_one_word(lacuna: LacunaInk) -> float:
    if lacuna.letters:
        return _ONE_WORD_IN_A_SHORT_GAP if lacuna.letters <= SHORT_GAP else 0.0
    return _ONE_WORD_IN_AN_OPEN_GAP if lacuna.ink == GAP else _ONE_WORD_IN_A_SHORT_GAP
