"""A witness's own text as TEI, with its hands, pages, lines, lemmas and reviews."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

from girsa import Word
from girsa.corpus.texts import StoredPassage
from girsa.readers.tei_header import EXPORTED
from girsa.readers.tei_marks import UNNAMED_CORRECTOR, is_first_hand
from girsa.readers.xml import XML_ID, XML_LANG, Element, append_text
from girsa.text.language import SEVERAL
from girsa.text.word import (
    ADDED,
    ADDED_LATER,
    ADDITIONS,
    DELETED,
    DELETED_LATER,
    DELETIONS,
    DOUBTFUL,
    RESTORED,
    SUPPLIED,
    SURPLUS,
    UNREAD,
)
from girsa.text.writing import shown_signs
from girsa_analyzers.editions.identifiers import identifiers
from girsa_analyzers.editions.tei_elements import (
    add_child,
    add_gap,
    tei_root,
    write_document,
)

_CORRECTIONS = ADDITIONS | DELETIONS


class _MarkElement(NamedTuple):
    """The element that encloses the letters which have a mark."""

    mark: int
    name: str
    reason: str | None = None


_MARK_ELEMENTS = (  # the outermost first
    _MarkElement(DELETED, "del"),
    _MarkElement(DELETED_LATER, "del"),
    _MarkElement(ADDED, "add"),
    _MarkElement(ADDED_LATER, "add"),
    _MarkElement(SURPLUS, "surplus"),
    _MarkElement(SUPPLIED, "supplied", reason="omitted"),
    _MarkElement(RESTORED, "supplied", reason="lost"),
    _MarkElement(DOUBTFUL, "unclear"),
)


def write_transcription(
    file: IO[bytes],
    record: Mapping[str, Any],
    passages: Sequence[StoredPassage],
    reviews: Mapping[int, Sequence[Mapping[str, Any]]],
) -> None:
    """`record` is a row of the view `witnesses`. `reviews` has rows of that view, by passage id."""
    root = tei_root()
    _add_header(root, record)
    text = add_child(root, "text", type=record["kind"])
    # One language for a mixed text would overrule those of its passages when it is imported.
    languages = {passage.language for passage in passages}
    text.set(XML_LANG, SEVERAL if len(languages) > 1 else record["language"])
    body = add_child(text, "body", "\n")
    milestones = _Milestones()
    for passage in passages:
        block = add_child(body, "ab", n=passage.ref if passage.referenced else None)
        for word in passage.words:
            milestones.add_before(block, word)
            _add_word(block, word)
        for review in reviews.get(passage.id, ()):
            _add_review(block, review)
        append_text(body, "\n")
    _declare_hands(root)
    write_document(file, root)


def _add_header(root: Element, record: Mapping[str, Any]) -> None:
    description = add_child(add_child(root, "teiHeader"), "fileDesc")
    titles = add_child(description, "titleStmt")
    add_child(titles, "title", record["work"])
    if record["credit"]:
        add_child(titles, "editor", record["credit"])

    publication = add_child(description, "publicationStmt")
    add_child(publication, "authority", EXPORTED)
    if record["licence"]:
        add_child(add_child(publication, "availability"), "p", record["licence"])

    manuscript = add_child(add_child(description, "sourceDesc"), "msDesc", n=record["witness"])
    identifier = add_child(manuscript, "msIdentifier")
    add_child(identifier, "repository", record["library"])
    for shelfmark in record["shelfmarks"] or ():
        add_child(identifier, "idno", shelfmark)
    if record["date"]:
        origin = add_child(add_child(manuscript, "history"), "origin")
        add_child(origin, "origDate", record["date"])


def _declare_hands(root: Element) -> None:
    """Describes each hand that the text names, and points to that. Its name is kept as `n`."""
    pointers = [
        (element, attribute)
        for element in root.iter("{*}add", "{*}del", "{*}handShift")
        for attribute in ("hand", "new")
        if attribute in element.attrib
    ]
    hands = [element.get(attribute, "").removeprefix("#") for element, attribute in pointers]
    ids = identifiers(dict.fromkeys(hands))
    if not ids:
        return
    for (element, attribute), hand in zip(pointers, hands, strict=True):
        element.set(attribute, f"#{ids[hand]}")

    identifier = next(root.iter("{*}msIdentifier"))
    description = add_child(identifier, "physDesc")
    identifier.addnext(description)
    notes = add_child(description, "handDesc", hands=str(len(ids)))
    for hand, hand_id in ids.items():
        role = "The scribe" if is_first_hand(hand) else "Another hand"
        add_child(notes, "handNote", role, n=hand).set(XML_ID, hand_id)


@dataclass
class _Milestones:
    """The page, line and hand that the writing has reached."""

    folio: str | None = None
    line: str | None = None
    hand: str | None = None

    def add_before(self, block: Element, word: Word) -> None:
        """Marks whichever of them changes with this word."""
        lines_begin_again = word.line == "1" and self.line not in (None, "1")
        if word.folio != self.folio or lines_begin_again:
            add_child(block, "pb", n=word.folio or None)
        if word.line and (word.folio != self.folio or word.line != self.line):
            add_child(block, "lb", n=word.line)
        self.folio = word.folio
        self.line = word.line

        # The hand of a corrected word is the corrector's, and is named on the correction.
        is_corrected = any(marks & _CORRECTIONS for marks in word.marks)
        if word.hand != self.hand and not is_corrected:
            add_child(block, "handShift", new=f"#{word.hand}" if word.hand else None)
            self.hand = word.hand


def _add_word(block: Element, word: Word) -> None:
    if word.expansion:
        choice = add_child(block, "choice")
        _add_w(add_child(choice, "abbr"), word)
        add_child(choice, "expan", word.expansion)
    else:
        _add_w(block, word)
    if word.qere is not None:
        add_child(block, "note", word.qere, type="qere")
    append_text(block, " ")


def _add_w(parent: Element, word: Word) -> None:
    """Appends the element `w`, which has the word's letters and what is known of its grammar."""
    facts = {"lemma": word.lemma, "msd": word.morphology, XML_LANG: word.language}
    element = add_child(parent, "w", **{name: fact for name, fact in facts.items() if fact})
    if word.marks or word.state != "extant":
        _add_marked_signs(element, word)
    else:
        append_text(element, word.text)


def _add_marked_signs(word_element: Element, word: Word) -> None:
    """Each sign goes inside an element for each of its marks. Neighbouring signs share them."""
    open_marks: list[_MarkElement] = []
    open_elements = [word_element]
    for sign, text, marks in shown_signs(word):
        is_unread = bool(sign) and sign in UNREAD
        # A gap says by itself that letters are lost or doubtful.
        enclosing_marks = marks & ~(RESTORED | DOUBTFUL) if is_unread else marks
        wanted = [element for element in _MARK_ELEMENTS if element.mark & enclosing_marks]
        while open_marks != wanted[: len(open_marks)]:
            open_marks.pop()
            open_elements.pop()
        for element in wanted[len(open_marks) :]:
            hand = _hand_of_mark(word, element.mark)
            opened = add_child(open_elements[-1], element.name, reason=element.reason, hand=hand)
            open_marks.append(element)
            open_elements.append(opened)
        if is_unread:
            add_gap(open_elements[-1], sign, marks, word.extent)
        else:
            append_text(open_elements[-1], text)


def _hand_of_mark(word: Word, mark: int) -> str | None:
    """Who made a correction. A word knows only one hand, which may not be that of this one."""
    if not mark & _CORRECTIONS:
        return None
    is_by_first_hand = not mark & (ADDED_LATER | DELETED_LATER)
    if word.hand and is_first_hand(word.hand) == is_by_first_hand:
        return f"#{word.hand}"
    return None if is_by_first_hand else f"#{UNNAMED_CORRECTOR}"


def _add_review(block: Element, review: Mapping[str, Any]) -> None:
    text = (
        f"{review['author']}, {review['created_at']:%Y-%m-%d}: {review['decision']}, "
        f"at word {review['position']}, {review['quoted']}. {review['note'] or ''}"
    )
    kind = "review" if review["state"] == "standing" else f"{review['state']}-review"
    add_child(block, "note", text.strip(), type=kind, subtype=review["topic"])
