"""A gap that may hold several words."""

from girsa_analyzers.restore import ranking
from girsa_analyzers.restore.ink import obeys, respelled
from girsa_analyzers.restore.phrases import gather_phrases
from girsa_analyzers.restore.question import Question
from girsa_analyzers.restore.words import Guess, Guesses, WordModel, loosely, merge


def phrase_guesses(model: WordModel, question: Question, most: int) -> Guesses:
    found, index, guesses = (
        gather_phrases(model.settings, question),
        model.settings.index,
        Guesses(),
    )
    chances = ranking.probabilities("phrases", found.features)[:-1]
    for at in (-chances).argsort(kind="stable")[: most + 4].tolist():
        spans, chance = found.spans[at], float(chances[at])
        theirs = index.text(spans[0].first, spans[0].last + 1)
        spellings = (model.as_written(word, found.habits) for word in theirs.split())
        text = " ".join(max(own, key=own.__getitem__) for own in spellings)
        text = (
            text
            if obeys(text, question.ink)
            else respelled(model.settings, theirs, question.ink) or theirs
        )
        merge(
            guesses,
            {" ".join(map(loosely, text.split())): Guess(1, {text: 1}, spans=spans)},
            chance,
        )
    return guesses


def with_single_words(phrases: Guesses, words: Guesses, one_word: float) -> Guesses:
    """The word model shares out what the parallels give to single words, and `one_word` of what they leave."""
    single = {key: guess for key, guess in phrases.items() if " " not in key}
    mass, rest = (sum(guess.probability for guess in own.values()) for own in (single, phrases))
    guesses = {key: guess for key, guess in phrases.items() if key not in single}
    merge(guesses, single, 0.5)
    merge(guesses, words, 0.5 * mass + one_word * (1 - rest))
    return guesses
