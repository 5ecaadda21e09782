"""Time and memory of `girsa import` on each manifest of a folder, and a count of the words made without Girsa.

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

from girsa import Girsa


def _strings(node: object) -> list[str]:
    if isinstance(node, dict | list):
        return [
            text
            for child in (node.values() if isinstance(node, dict) else node)
            for text in _strings(child)
        ]
    return [node] if isinstance(node, str) else []


def _drop(xml: str, *names: str) -> str:
    for name in names:
        xml = re.sub(rf"<{name}(?: [^>]*)?(?<!/)>.*?</{name.split()[0]}>", "", xml, flags=re.DOTALL)
    return xml


def counted(path: Path, format: str, convention: str) -> int:
    """Runs of text with a Hebrew letter, after regular expressions have taken out what is not the text."""
    if format == "text-fabric":
        return sum(line == " " for line in (path / "trailer.tf").read_text().split("\n"))
    text = path.read_text()
    if format == "osis":
        return _drop(text, "note").count("<w ")
    if format == "sefaria":
        text = html.unescape(re.sub("<[^>]*>", "", "\0".join(_strings(json.loads(text)["text"]))))
    if format == "tei":
        text = re.sub(r"<!--.*?-->", "", text[text.index("<body") :], flags=re.DOTALL)
        text = re.sub(
            r"<choice>.*?</choice>",
            lambda m: _drop(m[0], "expan", "reg", "corr"),
            text,
            flags=re.DOTALL,
        )
        text = _drop(
            text,
            "note",
            "label",
            "head",
            "trailer",
            "fw",
            "surplus",
            "gloss",
            "rdg",
            "del resp=\\S+?",
        )
        text = _drop(
            text, 'div type="edition" subtype="diplomatic"', 'div type="(?:commentary|translation)"'
        )
        text = re.sub(
            r"<seg>.*?</seg>|<abbr>.*?</abbr>",
            lambda m: re.sub(r"\n\s*", "", m[0]),
            text,
            flags=re.DOTALL,
        )
        text = re.sub(r"(?<=<damage>)\s+(?=<)|(?<=>)\s+(?=</damage>)", "", text)
        text = re.sub("<[^>]*>", "", re.sub(r"<(?:lb|pc|ab)\b", r" \g<0>", text))
    if format == "sefaria" or convention == "printed":
        text = re.sub(r"\([^()\0]*\)", " ", text)
    return sum(bool(re.search("[א-ת]", run)) for run in re.split(r"[\s\0־,:;?!-]+|\.(?!\.)", text))


def main(folder: Path) -> None:
    girsa = Girsa()
    girsa.sql("SELECT 1")
    print(
        "| Collection | Words | Counted independently | Seconds | Words a second | Peak MB |\n|---|---|---|---|---|---|"
    )
    all_words = all_seconds = 0.0
    for manifest in sorted(folder.glob("*.tsv")):
        start = time.perf_counter()
        command = [sys.executable, "-m", "girsa", "import", "--manifest", manifest]
        command += ["--convention=maagarim"] * (
            manifest.stem == "sofer-mahir"
        )  # which its manifest does not name
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        peak = os.wait4(process.pid, 0)[2].ru_maxrss >> 10
        seconds = time.perf_counter() - start
        words = girsa.sql("SELECT count(*) FROM words WHERE letters <> ''")[0]["count"] - all_words
        with manifest.open() as file:
            rows = [row for row in csv.DictReader(file, delimiter="\t") if row["format"] != "alto"]
        expected = sum(
            counted(folder / row["path"], row["format"], row["convention"]) for row in rows
        )
        print(
            f"| {manifest.stem} | {words:,.0f} | {expected:,} | {seconds:.1f} | {words / seconds:,.0f} | {peak} |"
        )
        all_words, all_seconds = all_words + words, all_seconds + seconds
    print(f"| all | {all_words:,.0f} | | {all_seconds:.1f} | {all_words / all_seconds:,.0f} | |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
