"""The pages of a file in PAGE XML."""

import math
from collections.abc import Iterator

from girsa.readers.alto import OTHER_READINGS
from girsa.readers.document import LineLayout, PageImage, Point
from girsa.readers.layout_parts import (
    Page,
    Region,
    TaggedSpan,
    TextLine,
    box_around,
    mean_confidence,
    number_in,
    points_in,
    web_address,
)
from girsa.readers.reading_order import WORDS_FROM_THE_LEFT, order_of_words
from girsa.readers.transkribus import custom_property, tagged_spans
from girsa.readers.xml import Element, line_of, name_of
from girsa.text.account import LetterAccount


def page_xml_pages(root: Element, account: LetterAccount) -> list[Page]:
    for text in root.iter("{*}Unicode", "{*}PlainText"):
        account.holds(_text_in(text))
    return [_PageReader(root, page, account).page() for page in root.iter("{*}Page")]


def _text_in(element: Element | None) -> str:
    """With its white space as it is, since tags count characters."""
    return "" if element is None else (element.text or "")


class _PageReader:
    """A page may give its text four times: by region, line, word and glyph. The lines' is read."""

    def __init__(self, root: Element, page: Element, account: LetterAccount) -> None:
        self._page = page
        self._account = account
        self._image = _image(root, page)

    def page(self) -> Page:
        # The cells of a table have lines too.
        regions = [
            element
            for element in self._page.iter("{*}TextRegion", "{*}TableCell", "{*}TableRegion")
            if name_of(element) != "TableRegion" or element.find("{*}TextLine") is not None
        ]
        ranks = _ranks_in_reading_order(self._page)
        is_ordered = bool(ranks) or _all_are_numbered(regions)
        if ranks:
            regions.sort(key=lambda region: _rank(region, ranks))
        elif is_ordered:
            regions.sort(key=_stated_place)
        return Page([Region(_type(region), self._lines(region)) for region in regions], is_ordered)

    def _lines(self, region: Element) -> list[TextLine]:
        elements = region.findall("{*}TextLine")
        if _all_are_numbered(elements):
            elements.sort(key=_stated_place)
        lines = [self._line(line, region) for line in elements]
        whole_text = self._reading(region)
        has_text_within = region.find("{*}TextRegion//{*}Unicode") is not None
        if has_text_within or any(line.text.strip() for line in lines) or not whole_text.strip():
            self._account.markup(whole_text)
            return lines
        # Only the region has been transcribed, so no line is known to have a place of its own.
        layout = LineLayout(region_id=region.get("id"), image=self._image)
        return [TextLine(text, layout, line_of(region)) for text in whole_text.splitlines()]

    def _line(self, line: Element, region: Element) -> TextLine:
        words = line.findall("{*}Word")
        word_texts = [self._word_text(word) for word in words]
        text = self._reading(line)
        if text.strip():
            self._account.markup("".join(word_texts))
        else:
            order = order_of_words(word_texts, [_left_edge(word) for word in words])
            words = [words[index] for index in order]
            word_texts = [word_texts[index] for index in order]
            text = " ".join(word_texts)
            if order != sorted(order):
                self._account.assumed(WORDS_FROM_THE_LEFT, text, line_of(line))

        spans = tagged_spans(line, text, self._account)
        spans += self._spans_of_words(words, word_texts, text)
        confidence = _confidence([line])
        layout = LineLayout(
            line_id=line.get("id"),
            region_id=region.get("id"),
            polygon=_points(line, "Coords"),
            baseline=_points(line, "Baseline"),
            confidence=_confidence(words) if confidence is None else confidence,
            image=self._image,
        )
        return TextLine(text, layout, line_of(line), _type(line), spans)

    def _word_text(self, word: Element) -> str:
        text = self._reading(word)
        glyphs = "".join(self._reading(glyph) for glyph in word.iterfind("{*}Glyph"))
        if text:
            self._account.markup(glyphs)
        return text or glyphs

    def _spans_of_words(
        self, words: list[Element], texts: list[str], line: str
    ) -> Iterator[TaggedSpan]:
        searched_to = 0
        for word, text in zip(words, texts, strict=True):
            start = line.find(text, searched_to)
            if not text or start < 0:
                continue
            searched_to = start + len(text)
            for span in tagged_spans(word, text, self._account):
                yield span._replace(start=start + span.start, end=start + span.end)

    def _reading(self, element: Element) -> str:
        """Its preferred text. The caller accounts for that, and this method for any other."""
        texts = []
        for reading in _readings(element):
            text = _text_in(reading.find("{*}Unicode"))
            plain_text = _text_in(reading.find("{*}PlainText"))
            if text.strip():
                self._account.markup(plain_text)
            texts.append(text if text.strip() else plain_text)
        preferred, *others = [text for text in texts if text.strip()] or [""]
        for other in others:
            self._account.left_out(other, OTHER_READINGS, line_of(element))
        return preferred


def _readings(element: Element) -> list[Element]:
    return sorted(element.iterfind("{*}TextEquiv"), key=_index)


def _index(element: Element) -> float:
    index = number_in(element.get("index"))
    return math.inf if index is None else index


def _confidence(elements: list[Element]) -> float | None:
    preferred = [reading for element in elements for reading in _readings(element)[:1]]
    return mean_confidence(reading.get("conf") for reading in preferred)


def _image(root: Element, page: Element) -> PageImage:
    name = page.get("imageFilename")
    addresses = [
        described.get("externalRef") or described.get("imgUrl")
        for described in root.iter("{*}Metadata", "{*}TranskribusMetadata")
    ]
    return PageImage(
        name=name,
        address=web_address(*addresses, name),
        width=number_in(page.get("imageWidth")),
        height=number_in(page.get("imageHeight")),
    )


def _ranks_in_reading_order(page: Element) -> dict[str | None, int]:
    order = page.find("{*}ReadingOrder")
    region_ids = dict.fromkeys(_regions_listed(order)) if order is not None else {}
    return {region_id: rank for rank, region_id in enumerate(region_ids)}


def _regions_listed(group: Element) -> Iterator[str | None]:
    """Groups may hold groups, each of which counts its members anew."""
    for member in sorted(group, key=_index):
        if region_id := member.get("regionRef"):
            yield region_id
        yield from _regions_listed(member)


def _rank(region: Element, ranks: dict[str | None, int]) -> int:
    """A region that the order lacks goes with one that holds it, or else comes last."""
    for element in (region, *region.iterancestors()):
        if element.get("id") in ranks:
            return ranks[element.get("id")]
    return len(ranks)


def _stated_place(element: Element) -> float:
    """The number that Transkribus, or the standard, gives it among its neighbours."""
    place = number_in(custom_property(element, "readingOrder", "index"))
    return _index(element) if place is None else place


def _all_are_numbered(elements: list[Element]) -> bool:
    places = set(map(_stated_place, elements)) - {math.inf}
    return len(places) == len(elements)


def _type(element: Element) -> str:
    return custom_property(element, "structure", "type") or element.get("type", "")


def _points(element: Element, name: str) -> tuple[Point, ...]:
    shape = element.find(f"{{*}}{name}")
    if shape is None:
        return ()
    # Before 2013 each point was an element.
    listed = " ".join(f"{point.get('x')},{point.get('y')}" for point in shape)
    return points_in(shape.get("points") or listed)


def _left_edge(word: Element) -> float | None:
    box = box_around(_points(word, "Coords"))
    return box.left if box else None
