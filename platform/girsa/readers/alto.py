"""The pages of an ALTO file."""

from collections.abc import Iterator, Mapping

from girsa.readers.document import LineLayout, PageImage, Point
from girsa.readers.layout_parts import (
    Box,
    Page,
    Region,
    TaggedSpan,
    TextLine,
    mean_confidence,
    number_in,
    points_in,
    web_address,
)
from girsa.readers.reading_order import WORDS_FROM_THE_LEFT, order_of_words
from girsa.readers.xml import Element, line_of, text_of
from girsa.text.account import LetterAccount
from girsa.text.word import ADDED, DELETED

OTHER_READINGS = "further readings that are offered for a word or line"

_ESTIMATES_PLACES = "transkribus"
"""It reads whole lines, so the places that it gives their words are no evidence of their order."""
_STYLES = {"strikethrough": DELETED, "superscript": ADDED, "subscript": ADDED}


def alto_pages(root: Element, account: LetterAccount) -> list[Page]:
    account.holds("".join(word.get("CONTENT", "") for word in root.iter("{*}String")))
    for alternative in root.iter("{*}ALTERNATIVE"):
        account.holds(alternative.text or "")
        account.left_out(alternative.text or "", OTHER_READINGS, line_of(alternative))
    file = _AltoFile(root, account)
    return [file.page(page) for page in root.iter("{*}Page")]


class _AltoFile:
    """Keeps what the head of the file says for all its pages."""

    def __init__(self, root: Element, account: LetterAccount) -> None:
        self._root = root
        self._account = account
        self._labels = _by_id(root, "{*}Tags/*", "LABEL")
        self._styles = _by_id(root, "{*}Styles/*", "FONTSTYLE")
        names = root.iterfind("{*}Description//{*}softwareName")
        programs = " ".join(name.text or "" for name in names)
        self._lists_words_as_read = _ESTIMATES_PLACES in programs.lower()
        self._ranks: dict[str | None, int] = {}
        """The places in the file's reading order, by the ids of blocks, lines or words."""
        for entry in root.iterfind("{*}ReadingOrder//{*}ElementRef"):
            for element_id in entry.get("REF", "").split():
                self._ranks.setdefault(element_id, len(self._ranks))

    def page(self, page: Element) -> Page:
        image = self._image(page)
        blocks = sorted(page.iter("{*}TextBlock"), key=self._rank)
        regions = []
        for block in blocks:
            lines = list(block.iter("{*}TextLine"))
            if all(self._rank(line) < len(self._ranks) for line in lines):
                lines.sort(key=self._rank)
            read_lines = [self._line(line, block, image) for line in lines]
            regions.append(Region(self._type(block), read_lines))
        return Page(regions, is_ordered=bool(self._ranks))

    def _rank(self, element: Element) -> int:
        """What the reading order lacks comes last."""
        last = len(self._ranks)
        if not last:
            return last
        return min(self._ranks.get(part.get("ID"), last) for part in element.iter())

    def _image(self, page: Element) -> PageImage:
        source = "{*}Description/{*}sourceImageInformation"
        name = text_of(self._root.find(f"{source}/{{*}}fileName"))
        identifiers = map(text_of, self._root.iterfind(f"{source}/{{*}}fileIdentifier"))
        return PageImage(
            name=name,
            address=web_address(*identifiers, name),
            width=number_in(page.get("WIDTH")),
            height=number_in(page.get("HEIGHT")),
            unit=text_of(self._root.find("{*}Description/{*}MeasurementUnit")) or "pixel",
        )

    def _type(self, element: Element) -> str:
        tag_ids = element.get("TAGREFS", "").split()
        return " ".join(self._labels.get(tag_id, "") for tag_id in tag_ids).strip()

    def _line(self, line: Element, block: Element, image: PageImage) -> TextLine:
        words = self._words_in_order(line)
        text = ""
        spans: list[TaggedSpan] = []
        for word in words:
            start = len(text)
            text += word.get("CONTENT", "")
            spans += self._spans(word, start, len(text))
            text += " "
        layout = LineLayout(
            line_id=line.get("ID"),
            region_id=block.get("ID"),
            polygon=_outline(line),
            baseline=_baseline(line),
            confidence=mean_confidence(word.get("WC") for word in words),
            image=image,
        )
        ends_in_first_part = bool(words) and words[-1].get("SUBS_TYPE") == "HypPart1"
        is_hyphenated = ends_in_first_part or line.find("{*}HYP") is not None
        return TextLine(text, layout, line_of(line), self._type(line), spans, is_hyphenated)

    def _words_in_order(self, line: Element) -> list[Element]:
        words = list(line.iter("{*}String"))
        if self._lists_words_as_read:
            return words
        texts = [word.get("CONTENT", "") for word in words]
        order = order_of_words(texts, [number_in(word.get("HPOS")) for word in words])
        if order != sorted(order):
            example = " ".join(texts[index] for index in order)
            self._account.assumed(WORDS_FROM_THE_LEFT, example, line_of(line))
        return [words[index] for index in order]

    def _spans(self, word: Element, start: int, end: int) -> Iterator[TaggedSpan]:
        styles = word.get("STYLE", "").split()
        for style_id in word.get("STYLEREFS", "").split():
            styles += self._styles.get(style_id, "").split()
        for style in styles:
            if style in _STYLES:
                yield TaggedSpan(start, end, _STYLES[style])
        if word.get("SUBS_TYPE") == "Abbreviation":
            yield TaggedSpan(start, end, expansion=word.get("SUBS_CONTENT"))


def _by_id(root: Element, path: str, attribute: str) -> Mapping[str, str]:
    return {found.get("ID", ""): found.get(attribute, "") for found in root.iterfind(path)}


def _box(element: Element) -> Box | None:
    left = number_in(element.get("HPOS"))
    top = number_in(element.get("VPOS"))
    width = number_in(element.get("WIDTH"))
    height = number_in(element.get("HEIGHT"))
    if left is None or top is None or not width or not height:
        return None
    return Box(left, top, left + width, top + height)


def _outline(line: Element) -> tuple[Point, ...]:
    polygon = line.find("{*}Shape/{*}Polygon")
    if polygon is not None and (points := points_in(polygon.get("POINTS"))):
        return points
    box = _box(line)
    return box.corners if box else ()


def _baseline(line: Element) -> tuple[Point, ...]:
    """Before ALTO 4.2 it was a single number, the height at which it crosses the line."""
    written = line.get("BASELINE")
    points = points_in(written)
    height = number_in(written)
    box = _box(line)
    if points or height is None or box is None:
        return points
    return Point(box.left, height), Point(box.right, height)
