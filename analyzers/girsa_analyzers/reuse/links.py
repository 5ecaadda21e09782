"""Measures `reuse` against the links that editors have made between two works."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from girsa import Context, GirsaError, Report, Selection
from girsa.corpus.index.tokens import CorpusIndex
from girsa.readers.manifest import table_rows
from girsa.text.references import reference, title
from girsa_analyzers.held_out import is_held_out
from girsa_analyzers.reuse.finder import Finder
from girsa_analyzers.reuse.kinds import PARALLEL
from girsa_analyzers.reuse.listing import SharedSpan
from girsa_analyzers.reuse.query import RunningText
from girsa_analyzers.reuse.sources import bible_index

# As in "Mishnah Peah 2:1" and "Mishnah Peah 2:1-3".
_CITATION = re.compile(r"(?P<title>.*) (?P<chapter>\d+):(?P<first>\d+)(?:-(?P<last>\d+))?")
_LONGEST_RANGE = 50

# The report shows these thresholds beside the user's.
_OTHER_LEAST_SCORES = (50.0, 55.0, 60.0)
# A span that crosses passages joins two of them if their part is worth this share of the threshold.
_PASSAGE_SHARE = 0.6

_MAIN_WITNESS = "SELECT witness FROM witnesses WHERE work = %s ORDER BY kind, words DESC LIMIT 1"


class CitedPassage(NamedTuple):
    work: str
    ref: str


class PassagePair(NamedTuple):
    """A passage of the work that is examined, and one of the work that is searched."""

    ours: CitedPassage
    theirs: CitedPassage


class GoldLinks(NamedTuple):
    our_work: str
    their_work: str
    links: list[set[PassagePair]]
    """A link may cite ranges, so it is given as all the pairs of passages that would satisfy it."""


def against_links(context: Context, gold: Path, least_score: float) -> Report:
    our_work, their_work, links = read_links(gold)
    held_out = [link for link in links if is_held_out(min(link).ours.ref)] or links
    rows = []
    for threshold in sorted({least_score, *_OTHER_LEAST_SCORES}):
        pairs = linked_passages(context, our_work, their_work, threshold)
        rows.append((threshold, len(pairs), _recall(links, pairs), _recall(held_out, pairs)))
    heading = f"Recall of {len(links):,} links between {our_work} and {their_work}"
    columns = ["least_score", "pairs of passages", "recall", "in held-out chapters"]
    return Report(heading, columns, rows)


def _recall(links: Sequence[set[PassagePair]], pairs: set[PassagePair]) -> float:
    satisfied = [link for link in links if link & pairs]
    return round(len(satisfied) / len(links), 3)


def read_links(gold: Path) -> GoldLinks:
    """The links of a Sefaria export, between the two works that most of its rows join."""
    links_by_works: dict[tuple[str, str], list[set[PassagePair]]] = defaultdict(list)
    for _, cells in table_rows(gold, "citation_1"):
        sides = [_cited(cells.get(column, "")) for column in ("citation_1", "citation_2")]
        # A row may have its two works in either order.
        ours, theirs = sorted(sides)
        if ours and theirs:
            link = {PassagePair(*pair) for pair in product(ours, theirs)}
            links_by_works[ours[0].work, theirs[0].work].append(link)
    if not links_by_works:
        raise GirsaError(
            f"{gold} has no row whose Citation 1 and Citation 2 read like 'Mishnah Peah 2:1'"
        )
    our_work, their_work = max(links_by_works, key=lambda works: len(links_by_works[works]))
    return GoldLinks(our_work, their_work, links_by_works[our_work, their_work])


def _cited(citation: str) -> list[CitedPassage]:
    """The passages of a citation, or none if it is of another shape."""
    parts = _CITATION.fullmatch(citation)
    if not parts:
        return []
    cited_title = title(parts["title"])
    first = int(parts["first"])
    last = min(int(parts["last"] or first), first + _LONGEST_RANGE)
    passages = []
    for number in range(first, last + 1):
        ref = reference(cited_title, f"{parts['chapter']}:{number}")
        passages.append(CitedPassage(cited_title.work, str(ref)))
    return passages


def linked_passages(
    context: Context, our_work: str, their_work: str, least_score: float
) -> set[PassagePair]:
    """The passages of two works that `reuse` joins by a parallel."""
    imported = {row["work"] for row in context.sql("SELECT work FROM witnesses")}
    missing = sorted({our_work, their_work} - imported)
    if missing:
        raise GirsaError(
            f"the links are between {our_work} and {their_work}; "
            f"import {' and '.join(missing)} first"
        )
    index = context.index_of(Selection(works=[their_work]))
    finder = Finder(index, bible_index(context), least_score)
    siglum = context.sql(_MAIN_WITNESS, [our_work])[0]["witness"]
    text = RunningText(context.segments(Selection(works=[our_work], witnesses=[siglum])))

    pairs = set()
    for span in finder.find(text).spans:
        if span.kind != PARALLEL:
            continue
        for pair, words in _words_by_passages(span, text, index).items():
            if span.score * words / len(span.words) >= least_score * _PASSAGE_SHARE:
                pairs.add(pair)
    return pairs


def _words_by_passages(
    span: SharedSpan, text: RunningText, index: CorpusIndex
) -> Counter[PassagePair]:
    """How many of a span's matched words join each two passages."""
    counts: Counter[PassagePair] = Counter()
    for word, token in zip(span.words.tolist(), span.tokens.tolist(), strict=True):
        place = text.places[word]
        source = index.place(token)
        ours = CitedPassage(place.work, place.ref)
        theirs = CitedPassage(source.work, source.ref)
        counts[PassagePair(ours, theirs)] += 1
    return counts
