"""The words within a TEI passage: damage, corrections, abbreviations and lines."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from girsa.readers.xml import XML_ID, XML_LANG, Element, name_of, text_of
from girsa.text import word as w
from girsa.text.abbreviations import PREFIX_LETTERS
from girsa.text.assembly import EXPANDED
from girsa.text.builder import WordBuilder
from girsa.text.language import HEBREW, language_code
from girsa.text.letters import HEBREW_LETTER, unpointed

_PARATEXT = {
    *("note", "label", "fw", "head", "trailer", "gloss", "metamark", "listTranspose"),
    *("figure", "desc", "certainty", "bibl", "corr", "reg"),
}
_BREAKS = {"pc", "space", "p", "l", "ab"}
_WITHIN_A_WORD = {"w", "abbr", "am", "c", "choice", "subst", "app"}
_MAY_BE_INDENTED = {
    "damage",
    "unclear",
    "supplied",
    "add",
    "del",
    "surplus",
    "sic",
    "orig",
    "expan",
    "num",
    "lem",
}
_NOT_DAMAGE = {"talmud", "maimonides", "commentary", "sampling", "editorial", "irrelevant"}
_FIRST_HAND = re.compile(r"(?:.*\.)?(?:h1|1h|m1|hand1|scribe|main)?", re.IGNORECASE)
_BESIDE_ABBREVIATION = "(.. | preceding-sibling::*[1])[local-name() = 'abbr']"
_EXTENT_UNKNOWN = 999


def is_first_hand(hand: str) -> bool:
    return bool(_FIRST_HAND.fullmatch(hand))


def _count(element: Element, attribute: str) -> int | None:
    """A size in letters, if the element gives one."""
    value = element.get(attribute, "").strip()
    in_letters = element.get("unit", "char").startswith(("ch", "letter"))
    return (
        int(value)
        if in_letters and value.isdecimal() and 0 < int(value[:9]) < _EXTENT_UNKNOWN
        else None
    )


def _is_one_word(element: Element) -> bool:
    """Whether white space inside is only layout. An untyped `seg` without spaces wraps a corrected word."""
    name = name_of(element)
    if name != "seg" or element.get("type") == "transp":
        return name in _WITHIN_A_WORD
    own = [element.text or "", *(child.tail or "" for child in element)]
    whole_words = sum(name_of(child) in ("w", "choice", "seg") for child in element)
    spaced = any(
        re.search(r"\S\s+\S", text) or (text != text.strip() and "\n" not in text) for text in own
    )
    return len(element) > 0 and whole_words < 2 and not spaced


def _joins(element: Element | None) -> bool:
    return element is not None and element.get("break") == "no"


class Transcription:
    """Reads elements in document order, keeping track of page, line and hand."""

    def __init__(self) -> None:
        self.builder = WordBuilder()
        self.quoted: set[int] = set()
        """The positions of words within quote elements, while the builder holds them."""
        self._spans: dict[str, int] = {}
        self._page = ""
        self._page_has_text = False
        self._line_offset = 0
        self._in_word = False

    def is_paratext(self, element: Element) -> bool:
        name = name_of(element)
        if name == "surplus":
            following = element.getnext()
            ends_line = (
                following is not None
                and name_of(following) == "lb"
                and not (element.tail or "").strip()
            )
            return ends_line or element.get("reason") in ("fill", "typemark")
        if name in ("corr", "reg"):
            return any(name_of(other) in ("sic", "orig") for other in element.iterfind("../*"))
        commentary = name == "add" and element.get("type") == "comm"
        rejected = name == "del" and "resp" in element.attrib and "hand" not in element.attrib
        return name in _PARATEXT or commentary or rejected

    def read(self, element: Element) -> None:
        name = name_of(element)
        if name in ("lb", "pb", "cb"):
            self._milestone(name, element)
        elif self.is_paratext(element):
            if name in ("head", "trailer", "label"):
                self.builder.split()
                self._page_has_text = True
                for milestone in element.iter("{*}lb", "{*}pb", "{*}cb"):
                    self.read(milestone)
        elif (
            name in _BREAKS
            or (name in ("ref", "ptr") and not len(element) and not element.text)
            or (name == "g" and not HEBREW_LETTER.search(element.text or ""))
        ):
            self.builder.split()
            if name in ("p", "l", "ab"):
                with self.marked(element, name):
                    self._content(element)
                self.builder.split()
        elif name == "gap":
            self._gap(element)
        elif name == "expan" and not len(element) and element.xpath(_BESIDE_ABBREVIATION):
            self.builder.annotate(
                self.builder.count - (not self.builder.under_way),
                expansion=unpointed(element.text or ""),
            )
        elif name in ("choice", "app") or (element.find("{*}abbr") is not None and name != "expan"):
            self._alternatives(element)
        elif name in ("addSpan", "delSpan"):
            mark = self._correction(element, name)
            self._spans[element.get("spanTo", "").lstrip("#")] = mark
            self.builder.marks |= mark
        elif name == "anchor":
            self.builder.marks &= ~self._spans.pop(element.get(XML_ID, ""), 0)
        elif name == "handShift":
            self.builder.setting["hand"] = element.get("new", "").lstrip("#") or None
        elif (
            name in ("unclear", "damage", "del", "supplied")
            and not len(element)
            and not text_of(element)
        ):
            with self.marked(element, name):
                self._unread(element, name)
        else:
            start = self.builder.count
            with self.marked(element, name):
                self._content(element)
            if name == "quote":
                self.quoted.update(
                    range(start + 1, self.builder.count + 1 + bool(self.builder.under_way))
                )
            elif name == "w":
                self.builder.annotate(
                    start, lemma=element.get("lemma"), morphology=element.get("msd")
                )
                if element.get("part") not in ("I", "M"):
                    self.builder.split()
            elif name == "seg" and self.builder.after_final_letter and self.builder.count > start:
                self.builder.split()

    def _milestone(self, name: str, element: Element) -> None:
        if not _joins(element) and not self._in_word:
            self.builder.split()
        setting, number = self.builder.setting, element.get("n")
        if name != "lb":
            if name == "pb":
                self._page = number or ""
            column = number if name == "cb" and number else ""
            setting["folio"] = (
                column if column.startswith(self._page) else self._page + column
            ) or None
            setting["line"], self._page_has_text, self._line_offset = "1", False, 0
        elif number:
            # Some editions number the line that ends at the break, not the one that begins.
            if number == "1" and self._page_has_text:
                self._line_offset = 1
            setting["line"] = (
                str(int(number[:9]) + self._line_offset) if number.isdecimal() else number
            )
        elif next(element.iterancestors("{*}add"), None) is None:
            line = setting.get("line", "1")
            setting["line"] = str(int(line) + self._page_has_text) if line.isdecimal() else line

    def _gap(self, element: Element) -> None:
        if element.get("reason", "").lower() in _NOT_DAMAGE:
            self.builder.split()
            return
        self._page_has_text = True
        if self._in_word and element.get("atLeast") == "1" and "atMost" not in element.attrib:
            self.builder.lost_word()
        elif (count := _count(element, "quantity")) and not element.get("precision"):
            with self._adding(0 if element.get("reason") == "illegible" else w.RESTORED):
                self.builder.illegible(count)
        else:
            self.builder.gap(count or _count(element, "extent"))

    def _unread(self, element: Element, name: str) -> None:
        count = _count(element, "quantity") or _count(element, "extent")
        if count and name != "supplied":
            self.builder.illegible(count)
        elif name == "unclear":
            self.builder.illegible()
        elif name != "del":
            self.builder.gap(count)

    def _alternatives(self, element: Element) -> None:
        """Reads what the scribe wrote, and keeps the editor's expansion beside it."""
        expansion = element.find("{*}expan")
        if (
            not self._in_word
            and element.find(".//{*}expan") is not None
            and self.builder.under_way.strip(PREFIX_LETTERS)
        ):
            self.builder.split()
        start = self.builder.count
        children = [child for child in element if not self.is_paratext(child)]
        if name_of(element) in ("choice", "app"):
            children.sort(key=lambda child: name_of(child) in ("expan", "rdg"))
            nested = [child for child in children if name_of(child) in ("choice", "abbr")]
            for at, child in enumerate(nested or children[:1]):
                if at:
                    self.builder.split()
                    start = self.builder.count
                self.read(child)
        else:
            with self.marked(element, name_of(element)):
                self._content(element, skip=expansion)
        if (
            expansion is not None
            and expansion.find("{*}abbr") is None
            and (full := text_of(expansion))
        ):
            self.builder.annotate(start, expansion=unpointed(full))
            if re.match("[א-ת]{2}", element.tail or "") and not self._in_word:
                self.builder.split()

    def _correction(self, element: Element, name: str) -> int:
        later = not is_first_hand(element.get("hand", "").lstrip("#"))
        if name.startswith("del"):
            return w.DELETED_LATER if later else w.DELETED
        if element.get("type") == "edit" or (
            "resp" in element.attrib and "hand" not in element.attrib
        ):
            return w.SUPPLIED
        return w.ADDED_LATER if later else w.ADDED

    @contextmanager
    def _adding(self, mark: int) -> Iterator[None]:
        new = mark & ~self.builder.marks
        self.builder.marks |= new
        yield
        self.builder.marks &= ~new

    @contextmanager
    def marked(self, element: Element, name: str) -> Iterator[None]:
        mark = {"unclear": w.DOUBTFUL, "surplus": w.SURPLUS, "ex": EXPANDED}.get(name, 0)
        hand, language = self.builder.hand, self.builder.setting.get("language")
        if name in ("add", "del"):
            mark = self._correction(element, name)
            self.builder.hand = element.get("hand", "").lstrip("#") or hand
        elif name in ("corr", "reg") or (name == "expan" and not len(element)):
            mark = w.SUPPLIED  # the file does not give what the scribe wrote
        elif name == "supplied":
            mark = w.SUPPLIED if element.get("reason") in ("omitted", "subaudible") else w.RESTORED
        # Editions tag Aramaic in Hebrew script as Hebrew, so that tag does not overrule the header.
        if (code := language_code(element.get(XML_LANG, ""))) and (
            code != HEBREW or name == "foreign"
        ):
            self.builder.setting["language"] = code
        with self._adding(mark):
            yield
        self.builder.hand = hand
        if code:
            self.builder.setting["language"] = language

    def _content(self, element: Element, skip: Element | None = None) -> None:
        one_word, outer = _is_one_word(element), self._in_word
        self._in_word = name_of(element) == "w" or outer
        before, text = None, element.text
        for after in (*element, None):
            if text:
                self._between(element, before, text, after, one_word)
            if after is not None:
                if after is not skip:
                    self.read(after)
                before, text = after, after.tail
        self._in_word = outer

    def _is_broken_word(self, before: Element | None, after: Element | None) -> bool:
        """Between two damaged pieces a new line may be a space or only layout. One letter is no word."""
        if (
            before is None
            or after is None
            or not {name_of(before), name_of(after)} <= {"supplied", "unclear"}
        ):
            return False
        next_word = re.split(r"\s", (text_of(after) or "") + (after.tail or " "))[0]
        return not self.builder.after_final_letter and 1 in (
            len(self.builder.under_way),
            len(next_word),
        )

    def _between(
        self,
        parent: Element,
        before: Element | None,
        text: str,
        after: Element | None,
        one_word: bool,
    ) -> None:
        """Writes text that stands between two elements, less the white space that only lays out the XML."""
        blank, name = text.isspace(), name_of(parent)
        if blank and "\n" in text and name in _MAY_BE_INDENTED:
            if (
                before is not None
                and after is not None
                and not _joins(before)
                and not _joins(after)
            ):
                whole = {name_of(before), name_of(after)} & {"w", "choice", "seg"}
                if whole or self.builder.after_final_letter:
                    self.builder.split()
            return
        if blank and "\n" in text and self._is_broken_word(before, after):
            return
        last_letter_cut_off = (
            before is not None
            and name_of(before) == "am"
            and unpointed(before.text or "") == '"'
            and re.match(r"\s+[א-ת](?![א-ת])", text)
        )
        if one_word or _joins(before) or last_letter_cut_off:
            text = text.lstrip()
        if one_word or _joins(after) or (after is not None and name_of(after) == "am"):
            text = text.rstrip()
        self._page_has_text |= not blank
        for at, piece in enumerate(text.split("?") if name in ("unclear", "damage") else [text]):
            if at:
                self.builder.illegible()
            self.builder.write(piece)
