"""The text of a Word document's paragraphs, with signs in place of their formatting.

Word calls a stretch of text in one formatting a *run*. Each property of its font is set on the run
itself, or else by its character style, or else by its paragraph's style.
"""

import re
from collections.abc import Iterator
from typing import Any

lazy from docx.text.font import Font

from girsa.readers.formatting import FormattedText, with_signs
from girsa.readers.main_script import MainScript
from girsa.text.account import LetterAccount

HIDDEN_TEXT = "hidden text"
SYMBOLS = "characters of symbol fonts"
PLAIN_INK = "{} letters are plain ink; if that means more, use the convention's signs"

_RUNS = ".//w:r[not(ancestor::w:txbxContent or ancestor::*[local-name() = 'Fallback'])]"
"""All but those in text boxes, and the copies that Word keeps for its older versions."""
_SYMBOL = "{*}sym"
_MOVED_OFF_THE_LINE = "w:rPr/w:position[@w:val >= 4 or @w:val <= -4]"
"""By two points or more, since Word counts in half points."""
_TITLE_STYLE = re.compile(r"title|subtitle|(?:heading|toc) ?\d", re.IGNORECASE)
"""Names of styles are in English even in a Hebrew Word, whose ids are numbers."""
_MOST_BASE_STYLES = 20
"""Styles may be based on each other in a circle."""

_MEANING_OF_PROPERTY = {
    "hidden": "hidden",
    "strike": "struck",
    "double_strike": "struck",
    "superscript": "raised",
    "subscript": "raised",
    "underline": "underlined",
    "italic": "italic",
    "cs_italic": "italic",  # that of "complex scripts", among which Word counts Hebrew
}
"""By the properties of python-docx's fonts."""
_AMBIGUOUS_FORMATTING = {"underlined", "italic"}


class ParagraphReader:
    """Reads paragraphs of one document, given as python-docx's XML elements."""

    def __init__(self, document: Any, script: MainScript, account: LetterAccount) -> None:
        self._script = script
        self._account = account
        self._styles_by_id = {style.style_id: style for style in document.styles}
        self._fonts_by_style: dict[str | None, list[Any]] = {}

    def text(self, paragraph: Any, line: int | None = None) -> str:
        """Ask once for each paragraph, since the account is told what is left out of it."""
        return with_signs(self._visible_runs(paragraph, line), self._account, line, self._script)

    def is_title(self, paragraph: Any) -> bool:
        style = self._styles_by_id.get(paragraph.style)
        name = style.name if style is not None else paragraph.style
        return _TITLE_STYLE.fullmatch(name or "") is not None

    def _visible_runs(self, paragraph: Any, line: int | None) -> Iterator[FormattedText]:
        for run in paragraph.xpath(_RUNS):
            formatting = _formatting(self._fonts(run, paragraph))
            if "hidden" in formatting:
                self._account.left_out(run.text, HIDDEN_TEXT, line)
                continue
            if run.find(_SYMBOL) is not None:
                self._account.left_out("", SYMBOLS, line)
            if self._script.letter.search(run.text) and not self.is_title(paragraph):
                for meaning in sorted(formatting & _AMBIGUOUS_FORMATTING):
                    self._account.assumed(PLAIN_INK.format(meaning), run.text, line)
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
            style = self._styles_by_id.get(style_id)
            while style is not None and len(fonts) < _MOST_BASE_STYLES:
                fonts.append(style.font)
                style = style.base_style
            self._fonts_by_style[style_id] = fonts
        return self._fonts_by_style[style_id]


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
