"""Marks in the reader the words for which a look-alike is likelier."""

from girsa import Connection, rows
from girsa.console.kit import Pages, ReaderLayer, ShownText, WordMark
from girsa.console.rendering import percent


def _doubtful_words(db: Connection, text: ShownText) -> list[WordMark]:
    marks = []
    query = "SELECT * FROM doubtful_readings WHERE passage_id = ANY(%s)"
    for doubt in rows(db, query, [text.passage_ids]):
        title = f"Perhaps {doubt['suggestion']}: {percent(doubt['probability'])}"
        marks.append(WordMark(doubt["passage_id"], doubt["position"], "suspect", title))
    return marks


_LEGEND = {"suspect": "a look-alike is likelier"}

PAGES = Pages(layers=[ReaderLayer("proofread", _doubtful_words, _LEGEND)])
