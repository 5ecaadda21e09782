"""Which nodes of a Text-Fabric dataset are not plain ink, as its features say."""

import re
import tomllib
from collections.abc import Iterator
from importlib.resources import files

from girsa.readers.text_fabric_features import FabricFolder
from girsa.text.account import LetterAccount

_DATA = tomllib.loads((files("girsa.readers") / "data" / "text_fabric.toml").read_text("utf-8"))
_WORDS = _DATA["words"]

Meanings = dict[int, frozenset[str]]
"""By node, what data/text_fabric.toml makes of its features."""


def meanings_of_nodes(folder: FabricFolder, account: LetterAccount) -> Meanings:
    """What is said of a word holds for its letters too, where those are the slots."""
    found: Meanings = {}
    for node, meaning in _in_known_datasets(folder) or _told_by_words(folder, account):
        for covered in {node, *folder.slots(node)}:
            found[covered] = found.get(covered, frozenset()) | {meaning}
    return found


def _in_known_datasets(folder: FabricFolder) -> list[tuple[int, str]]:
    found = []
    for dataset in _DATA["datasets"].values():
        if not folder.has(dataset["known_by"]):
            continue
        for name, meanings in dataset["features"].items():
            for node, value in folder.optional(name).items():
                meaning = meanings.get(value) or (value not in ("", "0") and meanings.get("*"))
                if meaning and folder.is_sign_or_word(node):
                    found.append((node, meaning))
    return found


def _told_by_words(folder: FabricFolder, account: LetterAccount) -> Iterator[tuple[int, str]]:
    """Goes by the names, descriptions and values of the features of any other dataset."""
    for name, description in folder.descriptions().items():
        of_feature = _meaning_in(name) or _meaning_in(description)
        is_status = re.search(_WORDS["status"], f"{name} {description}", re.IGNORECASE)
        is_analysis = re.search(_WORDS["analysis"], f"{name} {description}", re.IGNORECASE)
        if not (of_feature or is_status) or (is_analysis and not _meaning_in(name.split("_")[0])):
            continue
        feature = folder.feature(name)
        meanings = _meanings_of_values(set(feature.values()), of_feature)
        for value, meaning in meanings.items():
            account.assumed(f"the feature {name} marks letters as {meaning} where it is {value}")
        for node, value in feature.items():
            if value in meanings and folder.is_sign_or_word(node):
                yield node, meanings[value]


def _meanings_of_values(values: set[str], of_feature: str | None) -> dict[str, str]:
    """A value says yes, or names a state. A feature with many values holds something else."""
    if len(values) > _WORDS["most_values"]:
        return {}
    meanings = {}
    for value in sorted(values):
        says_yes = re.fullmatch(_WORDS["yes"], value, re.IGNORECASE)
        if meaning := of_feature if says_yes else _meaning_in(value):
            meanings[value] = meaning
    return meanings


def _meaning_in(words: str) -> str | None:
    if re.match(_WORDS["no"], words, re.IGNORECASE):
        return None
    for meaning, pattern in _WORDS["meanings"].items():
        if re.search(pattern, words.replace("_", " "), re.IGNORECASE):
            return str(meaning)
    return None
