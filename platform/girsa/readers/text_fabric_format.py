"""The text of a Text-Fabric dataset's nodes, by the formats that its `otext` defines.

A format is a template such as `{g_word_utf8}{trailer_utf8}`. In `{a/b:c}`, a node has its value
of the feature `a`, or else of `b`, or else the text `c`. `word#` before it names a type of node.
"""

import re
from typing import NamedTuple

from girsa.errors import InputError
from girsa.readers.text_fabric_features import FabricFolder, unescaped
from girsa.text.account import LetterAccount

_PREFERRED = ("fmt:text-orig-full-ketiv", "fmt:text-orig-full")
_ORIGINAL = "fmt:text-orig"
_ETCBC = "word#{g_word_utf8/g_cons_utf8}{trailer_utf8/trailer}"
"""Serves for a folder that has only some of a dataset's files."""
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_NODE_TYPE = re.compile(r"(\w+)#")


class _Field(NamedTuple):
    """A placeholder, or else a stretch of the template itself, which has only a default."""

    features: list[str]
    default: str


class TextFormat:
    """Gives the text as it is written. A template that prefers the qere is read without it."""

    def __init__(self, template: str, folder: FabricFolder) -> None:
        self._folder = folder
        self.node_type = folder.slot_type
        if (named := _NODE_TYPE.match(template)) and folder.has_type(named[1]):
            self.node_type = named[1]
            template = template[named.end() :]
        self._fields = []
        self.missing: list[str] = []
        """The files without which it cannot be used."""
        for index, part in enumerate(_PLACEHOLDER.split(template)):
            is_placeholder = index % 2 == 1
            if is_placeholder:
                self._add_placeholder(part)
            elif part:
                self._fields.append(_Field([], unescaped(part)))

    def _add_placeholder(self, placeholder: str) -> None:
        listed, _, default = placeholder.partition(":")
        names = listed.split("/")
        written = [name for name in names if not name.startswith("qere")] or names
        present = [name for name in written if self._folder.has(name)]
        if not present:
            self.missing.append(" or ".join(f"{name}.tf" for name in written))
        self._fields.append(_Field(present, unescaped(default)))

    def texts(self, nodes: list[int], account: LetterAccount) -> list[str]:
        """The text of each node. The account is told of all that these features give them."""
        columns = [self._values(field, nodes, account) for field in self._fields]
        return ["".join(values) for values in zip(*columns, strict=True)]

    def _values(self, field: _Field, nodes: list[int], account: LetterAccount) -> list[str]:
        values: list[str | None] = [None] * len(nodes)
        for name in field.features:
            feature = self._folder.feature(name)
            offered = [feature.get(node) for node in nodes]
            account.holds("".join(filter(None, offered)))
            for index, value in enumerate(offered):
                if values[index] is None:
                    values[index] = value
                elif value:
                    # It is the same text in another form.
                    account.markup(value)
        account.holds(field.default * values.count(None))
        return [field.default if value is None else value for value in values]


def text_format(folder: FabricFolder, needs_signs: bool) -> TextFormat:
    """The dataset's main format, or else another of its original text that the folder has.

    Where the slots are single letters, the words may have a fuller text, with the dots of shin
    and sin. That is read unless `needs_signs`, as when single letters are marked as damaged.
    """
    others = sorted(name for name in folder.settings if name.startswith(_ORIGINAL))
    names = [name for name in (*_PREFERRED, *others) if folder.settings.get(name)]
    formats = [TextFormat(folder.settings[name], folder) for name in names]
    by_words = TextFormat(_ETCBC, folder)
    has_smaller_slots = folder.has_type("word") and folder.slot_type != "word"
    if has_smaller_slots and not needs_signs and not by_words.missing:
        return by_words
    formats.append(by_words)
    for candidate in formats:
        if not candidate.missing:
            return candidate
    if not names:
        raise InputError("lacks an otext.tf with the format text-orig-full, which gives its text")
    raise InputError(f"lacks {formats[0].missing[0]}, which its otext.tf names for the text")
