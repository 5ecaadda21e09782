"""`Girsa.similar`: the segments that are nearest to a typed text."""

import logging
from typing import Any

from girsa import Girsa, GirsaError, Row, Selection
from girsa.analysis import vectors
from girsa.analysis.analyzer import configured
from girsa.analysis.runs import Run
from girsa.analysis.watching import work_here
from girsa.api import Names, selection
from girsa.corpus import search
from girsa.readers.typed import typed_words
from girsa.text import conventions
from girsa.text.language import AUTOMATIC, language_name, stated_language
from girsa.text.passage_languages import language_of_words
from girsa.text.word import is_damaged

log = logging.getLogger("girsa")


def similar(
    girsa: Girsa,
    text: str,
    limit: int = 10,
    encoder: str | None = None,
    language: str | None = None,
    **selected: Names,
) -> list[Row]:
    """The segments nearest to a text, by the last run of `embed`, or the last with this encoder."""
    question = configured("embed", {"encoder": encoder}).asked if encoder else None
    chosen = selection(**selected)
    embedder: Any = girsa.analyzer_of_run(_last_run_caught_up(girsa, question, chosen))

    words = typed_words(text, conventions.convention("djd"))
    inks = [word.ink() for word in words if word.ink() and not is_damaged(word.ink())]
    own_language = stated_language(language or AUTOMATIC) or language_of_words(words)
    space = embedder.space_for(own_language)
    if space is None:
        raise GirsaError(
            f"the text seems to be {language_name(own_language)}, in which there are no vectors; "
            "if it is not, name its language"
        )
    vector = space.embed([inks])[0] if inks else None
    if vector is None or not vector.any():
        raise GirsaError("the text is too short to judge: the model knows none of its words")
    return search.nearest(girsa.database, vector.tolist(), space.name, chosen, limit)


def _last_run_caught_up(girsa: Girsa, question: str | None, chosen: Selection) -> Run:
    """Text that has come in since `embed` ran gets its vectors now, if that is quick."""
    with girsa.database.connect() as connection:
        run = vectors.last_run(connection, "embed", question)
        needs_slow_encoder = (run.resolved or {}).get("encoder")
        run_ids = [] if needs_slow_encoder else vectors.plan_catching_up(connection, run)
        if run_ids:
            work_here(girsa.workers, run_ids)
            run = vectors.last_run(connection, "embed", question)
        if notice := vectors.lacking_notice(connection, run, chosen):
            log.warning(notice)
    return run
