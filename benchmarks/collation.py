"""Alignment beside CollateX: gold links found, and words a second. Usage: collation.py alignment-links.tsv

Needs the scrolls, the Leningrad Codex, the Samaritan and the Mishnah witnesses in the database, and
`pip install collatex levenshtein`. Both programs are timed in this process, on words already in memory.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import collatex

from girsa import Context, Girsa, Selection, Witness
from girsa.text.letters import normalise
from girsa_analyzers.collate.evaluation import Link, found_links, read_links, without_references
from girsa_analyzers.collate.pairing import pair_rows
from girsa_analyzers.collate.rows import row_of
from girsa_analyzers.collate.table import align
from girsa_analyzers.held_out import is_held_out


def by_collatex(texts: list[list[str]], near_match: bool = True) -> list:
    witnesses = [
        {"id": str(n), "tokens": [{"t": t, "at": at} for at, t in enumerate(text, 1)]}
        for n, text in enumerate(texts)
    ]
    return collatex.collate(
        {"witnesses": witnesses}, segmentation=False, near_match=near_match
    ).rows


def by_girsa(witnesses: list[Witness]) -> None:
    table = align([row_of(witness) for witness in witnesses])
    for row in table.rows[1:]:
        pair_rows(table, table.rows[0], row)


def keys(passages: list) -> list[str]:
    return [
        normalise(word.letters) for passage in passages for word in passage.words if word.letters
    ]


def only(witness: Witness, keep) -> Witness:
    return replace(witness, passages=[passage for passage in witness.passages if keep(passage.ref)])


def seconds(work, repeats: int = 3) -> float:
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        best = min(best, time.perf_counter() - start)
    return best


def accuracy(base: Witness, others: list[Witness], links: list[Link]) -> None:
    verses, wanted, theirs = (
        {passage.ref: passage for passage in base.passages},
        {link[:2] for link in links},
        set(),
    )
    for witness in others:
        for passage in witness.passages:
            if (witness.siglum, passage.ref) in wanted:
                ours, own = by_collatex([keys([verses[passage.ref]]), keys([passage])])
                cells = zip(ours.cells, own.cells, strict=True)
                theirs |= {
                    Link(witness.siglum, passage.ref, a[0].token_data["at"], b[0].token_data["at"])
                    for a, b in cells
                    if a and b
                }
    held_out = [link for link in links if is_held_out(link.ref)]
    for name, found in (("CollateX, near match", theirs), ("Girsa", found_links(base, others))):
        missed = [sum(link not in found for link in part) for part in (links, held_out)]
        print(
            f"{name}: misses {missed[0]} of {len(links)} links, and {missed[1]} of {len(held_out)} held out"
        )


def main(gold: Path) -> None:
    context = Context(Girsa().database, print)
    bible = {
        witness.siglum: witness for witness in context.witnesses(Selection(works=["Hebrew Bible"]))
    }
    base, scroll = bible.pop("Leningrad"), bible["1QIsaa"]
    links = read_links(gold, list(bible.values()))
    accuracy(base, list(bible.values()), links)

    own = [link for link in links if link.witness == scroll.siglum]
    isaiah = only(base, lambda ref: ref.startswith("Isa "))
    found = found_links(without_references(isaiah), [without_references(scroll)])
    print(
        f"1QIsaa as one text without references: {sum(link in found for link in own) / len(own):.4f} of its links"
    )
    for verses in (20, 160, 1300):
        texts = [
            without_references(replace(each, passages=each.passages[:verses]))
            for each in (isaiah, scroll)
        ]
        words = sum(len(keys(text.passages)) for text in texts)
        peer = (
            f", CollateX {seconds(lambda: by_collatex([keys(t.passages) for t in texts]), 1):.2f} s"
            if verses < 50
            else ""
        )
        print(f"  {words} words: {seconds(lambda: by_girsa(texts)):.3f} s{peer}")

    refs = {passage.ref for passage in scroll.passages[:400]} & {
        passage.ref for passage in isaiah.passages
    }
    pair = [only(each, refs.__contains__) for each in (isaiah, scroll)]
    singly = [[only(each, ref.__eq__) for each in pair] for ref in sorted(refs)]
    mishnah = context.witnesses(Selection(["mishnah-witnesses"], ["Mishnah Bava Metzia"]))
    chapter = [
        own
        for each in mishnah
        if (own := only(each, lambda ref: ref.startswith("Bava Metzia 2:"))).passages
    ]
    mishnayot = [
        [own for each in chapter if keys((own := only(each, f"Bava Metzia 2:{n}".__eq__)).passages)]
        for n in range(1, 12)
    ]
    for name, whole, pieces in (
        ("400 verse pairs", pair, singly),
        (f"Bava Metzia 2, {len(chapter)} witnesses", chapter, mishnayot),
    ):
        words = sum(len(keys(witness.passages)) for witness in whole)
        texts = [[keys(witness.passages) for witness in piece] for piece in pieces]
        times = {
            "Girsa": seconds(lambda: by_girsa(whole)),
            "Girsa, a call for each passage": seconds(lambda: [*map(by_girsa, pieces)]),
            "CollateX, near match": seconds(lambda: [*map(by_collatex, texts)], 1),
            "CollateX, exact match": seconds(
                lambda: [by_collatex(text, False) for text in texts], 1
            ),
        }
        print(
            f"{name}, {words} words:",
            ", ".join(f"{who} {words / took:,.0f} words/s" for who, took in times.items()),
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
