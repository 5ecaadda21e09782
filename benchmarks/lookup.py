"""Search and `similar` on the whole database, warm, and whether vectors find links that shared words miss.

Usage: lookup.py mishnah-tosefta-links.csv, after `girsa run embed`.
"""

import sys
import time
from pathlib import Path
from random import Random

import numpy as np

from girsa import Context, Girsa
from girsa_analyzers.reuse.evaluation import linked_passages, read_links
from girsa_analyzers.reuse.finder import LEAST_SCORE


def timed(name: str, calls: list) -> None:
    calls[0]()
    seconds = []
    for call in calls:
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    print(
        f"{name}: median {1000 * np.median(seconds):.0f} ms, 95% within {1000 * np.quantile(seconds, 0.95):.0f} ms"
    )


def main(gold: Path) -> None:
    girsa, random = Girsa(), Random(0)
    ids = [
        row["segment_id"]
        for row in girsa.sql(
            "SELECT segment_id FROM embeddings ORDER BY hashint8(segment_id) LIMIT 60"
        )
    ]
    texts = [
        girsa.sql("SELECT text FROM segments WHERE segment_id = %s", [id])[0]["text"].split()
        for id in ids
    ]
    texts = [
        words
        for words in texts
        if len(words) > 9 and "?" not in "".join(words) and "…" not in "".join(words)
    ]
    long = [max(words, key=len) for words in texts]
    queries = {
        "word": ("words", [random.choice(words) for words in texts]),
        "phrase": ("words", [" ".join(words[2 : random.randint(4, 7)]) for words in texts]),
        "wildcard": ("wildcard", [f"{word[:4]}*" for word in long]),
        "regex": ("regex", [f"ו?{word[1:-1]}.{{1,2}}" for word in long]),
        "fuzzy": ("fuzzy", long),
    }
    for name, (mode, own) in queries.items():
        timed(f"search, {name}", [lambda query=query: girsa.search(query, mode) for query in own])

    exact = """SELECT segment_id FROM embeddings JOIN witnesses USING (work, witness) WHERE {}
               ORDER BY (vector <#> (SELECT vector FROM embeddings WHERE segment_id = %s LIMIT 1)) + 0 LIMIT 10"""
    for filters, condition in (
        ({}, "true"),
        ({"collection": "rabbinic-core"}, "'rabbinic-core' = ANY(collections)"),
        ({"work": "Tosefta"}, "work = 'Tosefta'"),
    ):
        passages = [
            girsa.sql("SELECT text FROM segments WHERE segment_id = %s", [id])[0]["text"]
            for id in ids[:25]
        ]
        timed(
            f"similar {filters}",
            [lambda text=text: girsa.similar(text, **filters) for text in passages],
        )
        recall = [
            len(
                {row["segment_id"] for row in girsa.similar(text, **filters)}
                & {row["segment_id"] for row in girsa.sql(exact.format(condition), [id])}
            )
            for id, text in zip(ids, passages, strict=False)
        ]
        print(f"  recall at 10 against exact search: {np.mean(recall) / 10:.3f}")

    works, links = read_links(gold)
    by_words = linked_passages(Context(girsa.database, print), works, LEAST_SCORE).keys()
    missed = [link for link in links if not link & by_words]
    rows = girsa.sql(
        "SELECT work, ref, vector::text FROM embeddings WHERE work = ANY(%s)", [list(works)]
    )
    vectors = np.array([row["vector"][1:-1].split(",") for row in rows], np.float32)
    places = [(row["work"], row["ref"]) for row in rows]
    theirs = np.flatnonzero([work == works[1] for work, _ in places])
    found = 0
    for link in missed:
        own = [at for at, place in enumerate(places) if place in {first for first, _ in link}]
        nearest = theirs[np.argsort(-(vectors[own] @ vectors[theirs].T).max(0, initial=-1))[:10]]
        found += bool(own) and bool({places[at] for at in nearest} & {second for _, second in link})
    print(f"Of {len(missed)} links that reuse misses, {found} are among the ten nearest segments")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
