"""Time and memory of `girsa import` on each manifest of a folder.

Beside the number of words imported stands a rough count that is made without Girsa's readers.

Usage: importing.py CORPUS_FOLDER, with GIRSA_HOME or GIRSA_DATABASE_URL naming an empty database.
"""

import csv
import html
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from girsa import Girsa

TAG = re.compile("<[^>]*>")
COMMENT = re.compile("<!--.*?-->", re.DOTALL)
CHOICE = re.compile("<choice>.*?</choice>", re.DOTALL)
ONE_WORD_ELEMENT = re.compile("<seg>.*?</seg>|<abbr>.*?</abbr>", re.DOTALL)
INDENTATION = re.compile(r"\n\s*")
SPACE_INSIDE_DAMAGE = re.compile(r"(?<=<damage>)\s+(?=<)|(?<=>)\s+(?=</damage>)")
TAG_BETWEEN_WORDS = re.compile(r"<(?:lb|pc|ab)\b")

NOT_THE_TEXT_IN_TEI = (
    "note",
    "label",
    "head",
    "trailer",
    "fw",
    "surplus",
    "gloss",
    "rdg",
    r"del resp=\S+?",
    'div type="edition" subtype="diplomatic"',
    'div type="(?:commentary|translation)"',
)
"""Patterns for the beginnings of start tags."""

BETWEEN_PASSAGES = "\0"
PARENTHESES = re.compile(rf"\([^(){BETWEEN_PASSAGES}]*\)")
BETWEEN_WORDS = re.compile(
    rf"""
      [\s{BETWEEN_PASSAGES}־,:;?!-]+
    | \. (?! \. )       # a dot, unless another follows
    """,
    re.VERBOSE,
)
HEBREW_LETTER = re.compile("[א-ת]")

CONVENTIONS_NOT_IN_MANIFESTS = {"sofer-mahir": "maagarim"}


class ImportCost(NamedTuple):
    seconds: float
    peak_megabytes: int


def strings_in(node: object) -> list[str]:
    """Every string of nested lists and dictionaries."""
    if isinstance(node, str):
        return [node]
    if isinstance(node, dict):
        node = list(node.values())
    if not isinstance(node, list):
        return []
    return [text for child in node for text in strings_in(child)]


def without_elements(xml: str, *start_tags: str) -> str:
    """Drops each element whose start tag begins so, with all that it holds."""
    for start_tag in start_tags:
        name = start_tag.split()[0]
        element = f"<{start_tag}(?: [^>]*)?(?<!/)>.*?</{name}>"
        xml = re.sub(element, "", xml, flags=re.DOTALL)
    return xml


def text_of_sefaria(content: str) -> str:
    text = BETWEEN_PASSAGES.join(strings_in(json.loads(content)["text"]))
    return html.unescape(TAG.sub("", text))


def text_of_tei(content: str) -> str:
    xml = COMMENT.sub("", content[content.index("<body") :])
    xml = CHOICE.sub(lambda choice: without_elements(choice.group(), "expan", "reg", "corr"), xml)
    xml = without_elements(xml, *NOT_THE_TEXT_IN_TEI)
    xml = ONE_WORD_ELEMENT.sub(lambda word: INDENTATION.sub("", word.group()), xml)
    xml = SPACE_INSIDE_DAMAGE.sub("", xml)
    xml = TAG_BETWEEN_WORDS.sub(lambda tag: " " + tag.group(), xml)
    return TAG.sub("", xml)


def count_words(path: Path, format: str, convention: str) -> int:
    """Runs of text with a Hebrew letter, once regular expressions have taken out the markup."""
    if format == "text-fabric":
        trailers = (path / "trailer.tf").read_text().split("\n")
        return trailers.count(" ")
    text = path.read_text()
    if format == "osis":
        return without_elements(text, "note").count("<w ")
    if format == "sefaria":
        text = text_of_sefaria(text)
    elif format == "tei":
        text = text_of_tei(text)
    if format == "sefaria" or convention == "printed":
        text = PARENTHESES.sub(" ", text)
    return sum(1 for token in BETWEEN_WORDS.split(text) if HEBREW_LETTER.search(token))


def count_words_of_manifest(manifest: Path) -> int:
    """Pages in ALTO are not counted."""
    with manifest.open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return sum(
        count_words(manifest.parent / row["path"], row["format"], row["convention"])
        for row in rows
        if row["format"] != "alto"
    )


def run_import(manifest: Path) -> ImportCost:
    command = [sys.executable, "-m", "girsa", "import", "--manifest", str(manifest)]
    if manifest.stem in CONVENTIONS_NOT_IN_MANIFESTS:
        command.append(f"--convention={CONVENTIONS_NOT_IN_MANIFESTS[manifest.stem]}")
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, _, usage = os.wait4(process.pid, 0)
    return ImportCost(seconds=time.perf_counter() - start, peak_megabytes=usage.ru_maxrss // 1024)


def main(folder: Path) -> None:
    girsa = Girsa()
    # The first query starts the database, which must not count towards the first import.
    girsa.sql("SELECT 1")
    print("| Collection | Words | Counted independently | Seconds | Words a second | Peak MB |")
    print("|---|---|---|---|---|---|")
    all_words = 0
    all_seconds = 0.0
    for manifest in sorted(folder.glob("*.tsv")):
        cost = run_import(manifest)
        stored = girsa.sql("SELECT count(*) FROM words WHERE letters <> ''")[0]["count"]
        words = stored - all_words
        print(
            f"| {manifest.stem} | {words:,} | {count_words_of_manifest(manifest):,} "
            f"| {cost.seconds:.1f} | {words / cost.seconds:,.0f} | {cost.peak_megabytes} |"
        )
        all_words += words
        all_seconds += cost.seconds
    print(f"| all | {all_words:,} | | {all_seconds:.1f} | {all_words / all_seconds:,.0f} | |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
