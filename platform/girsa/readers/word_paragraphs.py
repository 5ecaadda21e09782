"""The text of a Word document's paragraphs, with signs in place of their formatting.

Word calls a stretch of text in one formatting a *run*. Each property of its font is set on the run
itself, or else by its character style, or else by its paragraph's style.
"""

from collections.abc import Iterator
from typing import Any

lazy from docx.text.font import Font

from girsa.readers.formatting import FormattedText, with_signs
from girsa.text.letters import HEBREW_LETTER

_RUNS = ".//w:r[not(ancestor::w:txbxContent)]"
"""All but those in text boxes."""
_MOVED_OFF_THE_LINE = "w:rPr/w:position[@w:val >= 4 or @w:val <= -4]"
"""By two points or more, since Word counts in half points."""
_TITLE_STYLES = ("Title", "Subtitle", "Heading")
_MOST_BASE_STYLES = 20
"""Styles may be based on each other in a circle."""

_MEANING_OF_PROPERTY = {
    "hidden": "hidden",
    "strike": "struck",
    "double_strike": "struck",
    "superscript": "raised",
    "subscript": "raised",
    "underline": "underline",
    "italic": "italic",
    "cs_italic": "italic",  # that of "complex scripts", among which Word counts Hebrew
}
"""By the properties of python-docx's fonts."""
_AMBIGUOUS_FORMATTING = {"underline", "italic"}


class ParagraphReader:
    """Reads paragraphs of one document, given as python-docx's XML elements."""

    def __init__(self, document: Any) -> None:
        self.ignored_formatting: set[str] = set()
        """What Hebrew has had so far that may mean something, but was read as plain ink."""
        self._document = document
        self._fonts_by_style: dict[str | None, list[Any]] = {}

    def text(self, paragraph: Any) -> str:
        return with_signs(self._visible_runs(paragraph))

    def _visible_runs(self, paragraph: Any) -> Iterator[FormattedText]:
        for run in paragraph.xpath(_RUNS):
            formatting = _formatting(self._fonts(run, paragraph))
            if "hidden" in formatting:
                continue
            if HEBREW_LETTER.search(run.text):
                self.ignored_formatting |= formatting & _AMBIGUOUS_FORMATTING
            is_moved = _has_properties(run) and bool(run.xpath(_MOVED_OFF_THE_LINE))
            yield FormattedText(
                run.text, struck="struck" in formatting, raised=is_moved or "raised" in formatting
            )

    def _fonts(self, run: Any, paragraph: Any) -> list[Any]:
        """All the fonts that bear on a run, the one that prevails first."""
        fonts = []
        if _has_properties(run):
            fonts = [Font(run), *self._fonts_of_style(run.style)]
        return fonts + self._fonts_of_style(paragraph.style)

    def _fonts_of_style(self, style_id: str | None) -> list[Any]:
        """The font of a style, and then those of the styles that it is based on."""
        if style_id not in self._fonts_by_style:
            fonts: list[Any] = []
            style = self._style(style_id) if style_id else None
            while style is not None and len(fonts) < _MOST_BASE_STYLES:
                fonts.append(style.font)
                style = style.base_style
            self._fonts_by_style[style_id] = fonts
        return self._fonts_by_style[style_id]

    def _style(self, style_id: str) -> Any:
        return next((style for style in self._document.styles if style.style_id == style_id), None)


def is_title(paragraph: Any) -> bool:
    return (paragraph.style or "").startswith(_TITLE_STYLES)


def _has_properties(run: Any) -> bool:
    return run.rPr is not None


def _formatting(fonts: list[Any]) -> set[str]:
    """The meanings of the properties that are on."""
    return {meaning for name, meaning in _MEANING_OF_PROPERTY.items() if _is_on(name, fonts)}


def _is_on(name: str, fonts: list[Any]) -> bool:
    for font in fonts:
        value = getattr(font, name)
        if value is not None:
            return bool(value)
    return False
