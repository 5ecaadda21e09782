"""A witness's own text as TEI, with its hands, pages, lines, lemmas and reviews."""

from collections.abc import Mapping, Sequence
from typing import IO, Any

from lxml import etree

from girsa import Word
from girsa.corpus.texts import Passage
from girsa.readers.tei import EXPORTED
from girsa.readers.tei_text import is_first_hand
from girsa.readers.xml import XML_LANG, Element
from girsa.text import word as w
from girsa.text.writing import shown_signs
from girsa_analyzers.editions.tei_elements import append_text, child, tei_root, write_gap

_ELEMENTS = {
    w.DELETED: ("del", {}),
    w.DELETED_LATER: ("del", {}),
    w.ADDED: ("add", {}),
    w.ADDED_LATER: ("add", {}),
    w.SURPLUS: ("surplus", {}),
    w.SUPPLIED: ("supplied", {"reason": "omitted"}),
    w.RESTORED: ("supplied", {"reason": "lost"}),
    w.DOUBTFUL: ("unclear", {}),
}


def _hand(word: Word, mark: int) -> dict[str, str]:
    later = bool(mark & (w.ADDED_LATER | w.DELETED_LATER))
    if word.hand and mark & (w.ADDITIONS | w.DELETIONS) and is_first_hand(word.hand) != later:
        return {"hand": f"#{word.hand}"}
    return {"hand": "#later"} if later else {}


def _word(parent: Element, word: Word) -> None:
    choice = child(parent, "choice") if word.expansion else None
    facts = {"lemma": word.lemma, "msd": word.morphology, XML_LANG: word.language}
    element = child(
        parent if choice is None else child(choice, "abbr"),
        "w",
        None,
        **{k: v for k, v in facts.items() if v},
    )
    inside: list[tuple[int, Element]] = []
    for sign, text, marks in (
        shown_signs(word) if word.marks or word.state != "extant" else [("", word.text, 0)]
    ):
        unread = bool(sign) and sign in w.UNREAD
        wanted = [
            mark
            for mark in _ELEMENTS
            if marks & mark and not (unread and mark & (w.RESTORED | w.DOUBTFUL))
        ]
        while [mark for mark, _ in inside] != wanted[: len(inside)]:
            inside.pop()
        for mark in wanted[len(inside) :]:
            name, attributes = _ELEMENTS[mark]
            inside.append(
                (
                    mark,
                    child(
                        inside[-1][1] if inside else element,
                        name,
                        None,
                        **attributes,
                        **_hand(word, mark),
                    ),
                )
            )
        innermost = inside[-1][1] if inside else element
        write_gap(innermost, sign, marks, word.extent) if unread else append_text(innermost, text)
    if choice is not None:
        child(choice, "expan", word.expansion)
    if word.qere is not None:
        child(parent, "note", word.qere, type="qere")
    append_text(parent, " ")


def _header(root: Element, record: Mapping[str, Any]) -> None:
    description = child(child(root, "teiHeader"), "fileDesc")
    child(titles := child(description, "titleStmt"), "title", record["work"])
    if record["credit"]:
        child(titles, "editor", record["credit"])
    child(publication := child(description, "publicationStmt"), "authority", EXPORTED)
    if record["licence"]:
        child(child(publication, "availability"), "p", record["licence"])
    identifier = child(
        manuscript := child(child(description, "sourceDesc"), "msDesc", n=record["witness"]),
        "msIdentifier",
    )
    child(identifier, "repository", record["library"])
    for shelfmark in record["shelfmarks"] or ():
        child(identifier, "idno", shelfmark)
    if record["date"]:
        child(child(child(manuscript, "history"), "origin"), "origDate", record["date"])


def write_transcription(
    file: IO[bytes],
    record: Mapping[str, Any],
    passages: Sequence[Passage],
    reviews: Mapping[int, Sequence[Mapping[str, Any]]],
) -> None:
    """`record` is a row of the view witnesses, and `reviews` are rows of that view by passage."""
    _header(root := tei_root(), record)
    body = child(
        child(root, "text", None, type=record["kind"], **{XML_LANG: record["language"]}),
        "body",
        "\n",
    )
    folio: str | None = None
    line: str | None = None
    hand: str | None = None
    for passage in passages:
        block = child(body, "ab", None, **{"n": passage.ref} if passage.referenced else {})
        for word in passage.words:
            if word.folio != folio or (word.line == "1" and line not in (None, "1")):
                child(block, "pb", None, **{"n": word.folio} if word.folio else {})
            if word.line and (word.folio, word.line) != (folio, line):
                child(block, "lb", n=word.line)
            own = (
                hand
                if any(mark & (w.ADDITIONS | w.DELETIONS) for mark in word.marks)
                else word.hand
            )
            if own != hand:
                child(block, "handShift", None, **{"new": f"#{own}"} if own else {})
            folio, line, hand = word.folio, word.line, own
            _word(block, word)
        for review in reviews.get(passage.id, ()):
            said = "{author}, {created_at:%Y-%m-%d}: {decision}, at word {position}, {quoted}. ".format_map(
                review
            )
            kind = "review" if review["state"] == "standing" else f"{review['state']}-review"
            child(
                block,
                "note",
                (said + (review["note"] or "")).strip(),
                type=kind,
                subtype=review["topic"],
            )
        append_text(body, "\n")
    etree.ElementTree(root).write(file, encoding="UTF-8", xml_declaration=True)
