"""Underlines quotations in the reader, and links to their verses."""

from collections.abc import Iterator
from itertools import dropwhile

from girsa import Connection, Row, rows
from girsa.console.kit import MarginLink, Pages, ReaderLayer, ShownText, WordMark, address


def _quotations(db: Connection, text: ShownText) -> list[WordMark | MarginLink]:
    marks: list[WordMark | MarginLink] = []
    query = "SELECT * FROM quotations WHERE passage_id = ANY(%s) ORDER BY position, score DESC"
    quotations = rows(db, query, [text.passage_ids])
    quoted_words = {word for quotation in quotations for word in _words_of(quotation, text)}
    for passage_id, position in quoted_words:
        marks.append(WordMark(passage_id, position, "quoted"))
    verses = [(row["passage_id"], row["verse"]) for row in quotations if row["verse"]]
    for passage_id, verse in dict.fromkeys(verses):
        path = address("/go", {"work": "Hebrew Bible", "ref": verse})
        marks.append(MarginLink(passage_id, verse, path))
    return marks


def _words_of(quotation: Row, text: ShownText) -> Iterator[tuple[int, int]]:
    """The passage and position of each of its words on the page. It may run on over passages."""
    first = quotation["position"]
    for passage in dropwhile(lambda shown: shown.id != quotation["passage_id"], text.passages):
        ends_here = passage.ref == quotation["last_ref"]
        last = quotation["last_position"] if ends_here else len(passage.words)
        for position in range(first, last + 1):
            yield passage.id, position
        if ends_here:
            return
        first = 1


PAGES = Pages(layers=[ReaderLayer("quotations", _quotations, {"quoted": "quotation"})])
