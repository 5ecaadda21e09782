"""Times search and `similar` on the whole database, and sees whether vectors find missed links.

Usage: lookup.py mishnah-tosefta-links.csv, after `girsa run embed`.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from girsa import Context, Girsa
from girsa_analyzers.reuse.finder import LEAST_SCORE
from girsa_analyzers.reuse.links import CitedPassage, linked_passages, read_links

SEARCHED_SEGMENTS = 60
SIMILAR_SEGMENTS = 25
NEAREST = 10

# Adding 0 keeps PostgreSQL from using the approximate index.
EXACT_NEAREST = """
    SELECT segment_id FROM embeddings JOIN witnesses USING (work, witness) WHERE {condition}
    ORDER BY (vector <#> (SELECT vector FROM embeddings WHERE segment_id = %s LIMIT 1)) + 0
    LIMIT %s
"""
# Each filter of `similar`, and the same in SQL.
FILTERS = [
    ({}, "true"),
    ({"collection": "rabbinic-core"}, "'rabbinic-core' = ANY(collections)"),
    ({"work": "Tosefta"}, "work = 'Tosefta'"),
]


def timed(name: str, look_up: Callable[[str], object], queries: list[str]) -> None:
    """The first query is run once beforehand, to warm the caches."""
    look_up(queries[0])
    milliseconds = []
    for query in queries:
        start = time.perf_counter()
        look_up(query)
        milliseconds.append(1000 * (time.perf_counter() - start))
    median, slow = np.quantile(milliseconds, [0.5, 0.95])
    print(f"{name}: median {median:.0f} ms, 95% within {slow:.0f} ms")


def sample_segments(girsa: Girsa, count: int) -> dict[int, str]:
    """The texts of some segments by their ids, the same ones every time."""
    sample = "SELECT segment_id FROM embeddings ORDER BY hashint8(segment_id) LIMIT %s"
    texts = {}
    for row in girsa.sql(sample, [count]):
        segment_id = row["segment_id"]
        [segment] = girsa.sql("SELECT text FROM segments WHERE segment_id = %s", [segment_id])
        texts[segment_id] = segment["text"]
    return texts


def time_search(girsa: Girsa) -> None:
    texts = []
    for text in sample_segments(girsa, SEARCHED_SEGMENTS).values():
        words = text.split()
        if len(words) >= 10 and "?" not in text and "…" not in text:
            texts.append(words)
    random = Random(0)
    single_words = [random.choice(words) for words in texts]
    phrases = [" ".join(words[2 : random.randint(4, 7)]) for words in texts]
    long_words = [max(words, key=len) for words in texts]
    wildcards = [f"{word[:4]}*" for word in long_words]
    expressions = [f"ו?{word[1:-1]}.{{1,2}}" for word in long_words]

    timed("search, word", girsa.search, single_words)
    timed("search, phrase", girsa.search, phrases)
    timed("search, wildcard", partial(girsa.search, mode="wildcard"), wildcards)
    timed("search, regex", partial(girsa.search, mode="regex"), expressions)
    timed("search, fuzzy", partial(girsa.search, mode="fuzzy"), long_words)


def time_similar(girsa: Girsa) -> None:
    texts = sample_segments(girsa, SIMILAR_SEGMENTS)
    for filters, condition in FILTERS:
        similar = partial(girsa.similar, limit=NEAREST, **filters)
        timed(f"similar {filters}", similar, list(texts.values()))

        exact_nearest = EXACT_NEAREST.format(condition=condition)
        recalls = []
        for segment_id, text in texts.items():
            approximate = {row["segment_id"] for row in similar(text)}
            exact = {row["segment_id"] for row in girsa.sql(exact_nearest, [segment_id, NEAREST])}
            recalls.append(len(approximate & exact) / NEAREST)
        print(f"  recall at {NEAREST} against exact search: {np.mean(recalls):.3f}")


def segment_vectors(girsa: Girsa, work: str) -> tuple[list[CitedPassage], np.ndarray]:
    """The passage in which each segment of a work begins, and the segment's vector."""
    rows = girsa.sql("SELECT ref, vector::text FROM embeddings WHERE work = %s", [work])
    passages = [CitedPassage(work, row["ref"]) for row in rows]
    vectors = np.array([row["vector"].strip("[]").split(",") for row in rows], np.float32)
    return passages, vectors


def count_links_that_only_vectors_find(girsa: Girsa, gold: Path) -> None:
    our_work, their_work, links = read_links(gold)
    by_words = linked_passages(Context(girsa.database, print), our_work, their_work, LEAST_SCORE)
    missed = [link for link in links if link.isdisjoint(by_words)]
    our_passages, our_vectors = segment_vectors(girsa, our_work)
    their_passages, their_vectors = segment_vectors(girsa, their_work)

    recovered = 0
    for link in missed:
        cited = {pair.ours for pair in link}
        is_cited = [passage in cited for passage in our_passages]
        if not any(is_cited):
            continue
        similarities = (our_vectors[is_cited] @ their_vectors.T).max(axis=0)
        nearest = {their_passages[number] for number in np.argsort(-similarities)[:NEAREST]}
        if any(pair.theirs in nearest for pair in link):
            recovered += 1
    print(
        f"Of {len(missed)} links that reuse misses, {recovered} are among the ten nearest segments"
    )


def main(gold: Path) -> None:
    girsa = Girsa()
    time_search(girsa)
    time_similar(girsa)
    count_links_that_only_vectors_find(girsa, gold)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
