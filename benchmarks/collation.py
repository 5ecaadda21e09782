"""Alignment beside CollateX: gold links found, and words a second.

Usage: collation.py alignment-links.tsv

Needs the scrolls, the Leningrad Codex, the Samaritan and the Mishnah witnesses in the database, and
`pip install collatex levenshtein`. Both programs are timed in this process, on words in memory.
"""

import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import collatex

from girsa import Context, Girsa, Selection, Witness
from girsa_analyzers.collate.evaluation import (
    GoldLink,
    bare_words,
    found_links,
    read_links,
    without_references,
)
from girsa_analyzers.collate.pairing import pair_rows
from girsa_analyzers.collate.rows import row_of
from girsa_analyzers.collate.table import align
from girsa_analyzers.held_out import is_held_out

MOST_VERSES_FOR_COLLATEX = 50
"""It takes too long over a running text of more."""


def by_collatex(texts: list[list[str]], near_match: bool = True) -> list:
    """CollateX's table, as a row for each text."""
    witnesses = []
    for number, text in enumerate(texts):
        tokens = [{"t": word, "position": position} for position, word in enumerate(text, 1)]
        witnesses.append({"id": str(number), "tokens": tokens})
    table = collatex.collate({"witnesses": witnesses}, segmentation=False, near_match=near_match)
    return table.rows


def by_girsa(witnesses: list[Witness]) -> None:
    table = align([row_of(witness) for witness in witnesses])
    base, *others = table.rows
    for other in others:
        pair_rows(table, base, other)


def words_of(witness: Witness) -> list[str]:
    return [word for passage in witness.passages for word in bare_words(passage)]


def narrowed(witnesses: Iterable[Witness], keeps: Callable[[str], bool]) -> list[Witness]:
    """Each witness with only the passages whose references are kept, if any words are left."""
    parts = []
    for witness in witnesses:
        passages = [passage for passage in witness.passages if keeps(passage.ref)]
        parts.append(replace(witness, passages=passages))
    return [part for part in parts if words_of(part)]


def seconds(task: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several timings."""
    timings = []
    for _ in range(repeats):
        start = time.perf_counter()
        task()
        timings.append(time.perf_counter() - start)
    return min(timings)


def links_by_collatex(base: Witness, others: list[Witness], gold: list[GoldLink]) -> set[GoldLink]:
    """From a collation of each verse that has a gold link."""
    base_verses = {passage.ref: passage for passage in base.passages}
    linked_verses = {(link.witness, link.ref) for link in gold}
    links = set()
    for witness in others:
        for passage in witness.passages:
            if (witness.siglum, passage.ref) not in linked_verses:
                continue
            base_row, row = by_collatex([bare_words(base_verses[passage.ref]), bare_words(passage)])
            for base_cell, cell in zip(base_row.cells, row.cells, strict=True):
                if base_cell and cell:
                    base_position = base_cell[0].token_data["position"]
                    position = cell[0].token_data["position"]
                    links.add(GoldLink(witness.siglum, passage.ref, base_position, position))
    return links


def report_accuracy(base: Witness, others: list[Witness], gold: list[GoldLink]) -> None:
    held_out = [link for link in gold if is_held_out(link.ref)]
    links_by_program = {
        "CollateX, near match": links_by_collatex(base, others, gold),
        "Girsa": found_links(base, others),
    }
    for program, found in links_by_program.items():
        missed = sum(link not in found for link in gold)
        missed_held_out = sum(link not in found for link in held_out)
        print(
            f"{program}: misses {missed} of {len(gold)} links, "
            f"and {missed_held_out} of {len(held_out)} held out"
        )


def report_running_text(isaiah: Witness, scroll: Witness, gold: list[GoldLink]) -> None:
    """Accuracy and time when nothing but their words can place two long texts."""
    links = [link for link in gold if link.witness == scroll.siglum]
    found = found_links(without_references(isaiah), [without_references(scroll)])
    share = sum(link in found for link in links) / len(links)
    print(f"1QIsaa as one text without references: {share:.4f} of its links")
    for verse_count in (20, 160, 1300):
        witnesses = [
            without_references(replace(witness, passages=witness.passages[:verse_count]))
            for witness in (isaiah, scroll)
        ]
        texts = [words_of(witness) for witness in witnesses]
        line = f"  {sum(map(len, texts))} words: {seconds(lambda: by_girsa(witnesses)):.3f} s"
        if verse_count <= MOST_VERSES_FOR_COLLATEX:
            line += f", CollateX {seconds(lambda: by_collatex(texts), repeats=1):.2f} s"
        print(line)


def report_speed(name: str, witnesses: list[Witness], refs: Iterable[str]) -> None:
    """CollateX is given one passage at a time, and Girsa both that and the whole."""
    passages = [narrowed(witnesses, ref.__eq__) for ref in refs]
    passage_texts = [[words_of(witness) for witness in passage] for passage in passages]

    def girsa_by_passage() -> None:
        for passage in passages:
            by_girsa(passage)

    def collatex_by_passage(near_match: bool) -> None:
        for texts in passage_texts:
            by_collatex(texts, near_match)

    timings = {
        "Girsa": seconds(lambda: by_girsa(witnesses)),
        "Girsa, a call for each passage": seconds(girsa_by_passage),
        "CollateX, near match": seconds(lambda: collatex_by_passage(near_match=True), repeats=1),
        "CollateX, exact match": seconds(lambda: collatex_by_passage(near_match=False), repeats=1),
    }
    word_count = sum(len(words_of(witness)) for witness in witnesses)
    speeds = [f"{program} {word_count / took:,.0f} words/s" for program, took in timings.items()]
    print(f"{name}, {word_count} words: {', '.join(speeds)}")


def main(gold_path: Path) -> None:
    context = Context(Girsa().database, print)
    bible = context.witnesses(Selection(works=["Hebrew Bible"]))
    by_siglum = {witness.siglum: witness for witness in bible}
    leningrad = by_siglum.pop("Leningrad")
    others = list(by_siglum.values())
    gold = read_links(gold_path, others)
    report_accuracy(leningrad, others, gold)

    scroll = by_siglum["1QIsaa"]
    (isaiah,) = narrowed([leningrad], lambda ref: ref.startswith("Isa "))
    report_running_text(isaiah, scroll, gold)

    refs = {passage.ref for passage in scroll.passages[:400]}
    refs &= {passage.ref for passage in isaiah.passages}
    report_speed("400 verse pairs", narrowed([isaiah, scroll], refs.__contains__), sorted(refs))

    tractate = context.witnesses(Selection(["mishnah-witnesses"], ["Mishnah Bava Metzia"]))
    chapter = narrowed(tractate, lambda ref: ref.startswith("Bava Metzia 2:"))
    mishnayot = [f"Bava Metzia 2:{number}" for number in range(1, 12)]
    report_speed(f"Bava Metzia 2, {len(chapter)} witnesses", chapter, mishnayot)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
