"""A paragraph of a Word document, in which each run has its own direction and language."""

import re

from docx.document import Document
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt
from docx.text.run import Run

from girsa.text.scripts import Script, script_of

_LEFT_TO_RIGHT_MARK = "\u200e"
_CONTROLS = re.compile("[\x00-\x1f]")
_LETTER_OR_DIGIT = re.compile(r"\w")


class DirectedParagraph:
    """It is added to the end of the document, and runs as its script does."""

    def __init__(self, document: Document, script: Script, language: str) -> None:
        self._paragraph = document.add_paragraph()
        self._script = script
        self._language = language
        self.format = self._paragraph.paragraph_format
        if script.direction == "rtl":
            # The library has no setting for the direction of a paragraph.
            self.format.element.get_or_add_pPr().append(OxmlElement("w:bidi"))

    def add(self, text: str, size: int, bold: bool = False) -> None:
        """`size` is in points."""
        text = _CONTROLS.sub("", text)
        script = script_of(text)
        if script:
            is_right_to_left = script.direction == "rtl"
        else:
            is_right_to_left = self._script.direction == "rtl" and not _LETTER_OR_DIGIT.search(text)
        if self._script.direction == "rtl" and not is_right_to_left:
            # Between these marks, the digits of a siglum stay beside its letters.
            text = _LEFT_TO_RIGHT_MARK + text + _LEFT_TO_RIGHT_MARK

        run = self._paragraph.add_run(text)
        _set_size(run, size)
        if bold:
            run.font.bold = True
            run.font.cs_bold = True
        if is_right_to_left:
            run.font.rtl = True
        if script is self._script:
            _set_language(run, self._language, is_right_to_left)


def _set_size(run: Run, size: int) -> None:
    """Word keeps size, weight and language twice: apart for "complex" scripts such as Hebrew."""
    run.font.size = Pt(size)
    in_half_points = OxmlElement("w:szCs", {qn("w:val"): str(2 * size)})
    run.element.get_or_add_rPr().append(in_half_points)


def _set_language(run: Run, language: str, is_right_to_left: bool) -> None:
    attribute = qn("w:bidi" if is_right_to_left else "w:val")
    run.element.get_or_add_rPr().append(OxmlElement("w:lang", {attribute: language}))
