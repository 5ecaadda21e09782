"""Gives each passage of a text its language: by its script, by the model, or as someone says."""

from collections import Counter
from collections.abc import Sequence

from girsa.text.language import HEBREW
from girsa.text.scripts import HEBREW_SCRIPT, Script, script_of
from girsa.text.word import Word
lazy from girsa.text.language_model import shipped_model


def languages_of(inks: Sequence[str], stated: str | None = None) -> list[str]:
    """The language of each passage of one running text, from the passage's ink.

    A `stated` language is that of the passages in the text's main script.
    """
    scripts = [script_of(ink) for ink in inks]
    sizes = Counter[Script]()
    for script, ink in zip(scripts, inks, strict=True):
        if script:
            sizes[script] += len(ink)
    if not sizes:
        return [stated or HEBREW] * len(inks)
    ((main_script, _),) = sizes.most_common(1)

    languages: dict[int, str] = {}
    for_the_model = []
    for number, script in enumerate(scripts):
        if script is None:
            continue
        if stated and script is main_script:
            languages[number] = stated
        elif script is HEBREW_SCRIPT:
            for_the_model.append(number)
        else:
            languages[number] = script.language
    if for_the_model:
        guessed = shipped_model().languages([inks[number] for number in for_the_model])
        languages.update(zip(for_the_model, guessed, strict=True))
    return _filled_in(languages, len(inks))


def _filled_in(languages: dict[int, str], count: int) -> list[str]:
    """A passage without letters has the language of the one before, or else of the first."""
    filled = []
    latest = languages[min(languages)]
    for number in range(count):
        latest = languages.get(number, latest)
        filled.append(latest)
    return filled


def language_of_words(words: Sequence[Word]) -> str:
    """The language of a text that a user has typed."""
    (language,) = languages_of([" ".join(word.ink() for word in words)])
    return language


def is_in_hebrew_letters(ink: str) -> bool:
    """A text without letters counts as being so."""
    script = script_of(ink)
    return script is None or script is HEBREW_SCRIPT
