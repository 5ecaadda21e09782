"""Fits the network from scratch on a table of citations. The shipped weights are made so too.

The table says that a passage quotes a verse, but not in which words, and a passage often has
several candidates for one verse. These make up a bag, and the network is taught by the bag's best
score: high if the table has the citation, and low if it does not.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from girsa import Context, Girsa, GirsaError
from girsa.analysis import models
from girsa.text.references import title
from girsa_analyzers.held_out import chapter_of, is_held_out
from girsa_analyzers.networks import fitting
from girsa_analyzers.networks.dense import Floats, Layers
from girsa_analyzers.networks.weights import dump_weights, load_weights_leniently
from girsa_analyzers.quotations.candidates import QuotationCandidates
from girsa_analyzers.quotations.citations import (
    VerseCitation,
    citation_of,
    citation_scores,
    citations_of,
    citing_text,
    read_citations,
)
from girsa_analyzers.quotations.features import FEATURES, features
from girsa_analyzers.quotations.matching import NO_BIBLE, QuotationMatcher
from girsa_analyzers.quotations.network import (
    NETWORK_KIND,
    SHIPPED_FITTED_ON,
    SHIPPED_WEIGHTS,
    WEIGHTS_FILE,
)
from girsa_analyzers.reuse.sources import bible_index

_BAG_SIZE = 4
_HIDDEN_UNITS = (32, 16)
_RATE = 0.01
_WEIGHT_DECAY = 0.03
_EPOCHS = 5
# A small table gets more epochs, or the network would hardly move from its random start.
_LEAST_BAGS_SHOWN = 100_000
_MOST_EPOCHS = 200

_ABOUT_STORED = "Fitted by girsa train quotations --refit."
_ABOUT_SHIPPED = (
    "Fitted by girsa train quotations --refit --shipped on the data credited in "
    "docs/benchmarks.md. Holds none of its text."
)


class _CitingWork(NamedTuple):
    """A work of the table. Chapters that the table does not mention may never have been read."""

    name: str
    candidates: QuotationCandidates
    citations: set[VerseCitation]
    training_chapters: set[str]
    test_chapters: set[str]


class _Bags(NamedTuple):
    rows: Floats
    """Features, by bag and by candidate within it."""
    is_cited: NDArray[np.bool_]


class _QuotationsRefit(NamedTuple):
    layers: Layers
    details: dict[str, Any]
    """What the view `models` shows: the works, the counts of examples and the scores."""


def refit_quotations(
    girsa: Girsa,
    table: Path,
    hold_out: Sequence[str] = (),
    name: str = "quotations-refit",
    tell: Callable[[str], None] = print,
) -> models.Model:
    """Stores a network that is fitted on the table, and makes it the default.

    It is tested on the works of `hold_out`, or else on the held-out chapters of every work.
    """
    models.check_name(name)
    citations = read_citations(table)
    held_out_works = {title(work).work for work in hold_out}
    _check_listed(held_out_works, citations, table)
    layers, details = _refit(Context(girsa.database, tell), citations, held_out_works)
    files = {WEIGHTS_FILE: dump_weights(layers, FEATURES, _ABOUT_STORED).encode()}
    details["tables"] = [table.name]
    with girsa.database.connect() as connection:
        models.save_model(connection, NETWORK_KIND, name, files, details=details, use=True)
        return models.named_model(connection, name, NETWORK_KIND)


def refit_shipped_weights(
    girsa: Girsa, table: Path, tell: Callable[[str], None] = print
) -> dict[str, str]:
    """Replaces the weights in the package, and returns their scores on the table's other works."""
    citations = read_citations(table)
    _check_listed(SHIPPED_FITTED_ON, citations, table)
    held_out_works = citations.keys() - set(SHIPPED_FITTED_ON)
    if not held_out_works:
        raise GirsaError(f"{table} needs a further work, to test the shipped weights on")
    layers, details = _refit(Context(girsa.database, tell), citations, held_out_works)
    if missing := [work for work in SHIPPED_FITTED_ON if work not in details["works"]]:
        raise GirsaError(f"the shipped weights are fitted on {', '.join(missing)} too; import them")
    Path(str(SHIPPED_WEIGHTS)).write_text(dump_weights(layers, FEATURES, _ABOUT_SHIPPED), "utf-8")
    return dict(details["scores"])


def _check_listed(works: Collection[str], listed: Collection[str], table: Path) -> None:
    if missing := sorted(work for work in works if work not in listed):
        raise GirsaError(f"{table} has no citations from {', '.join(missing)}")


def _refit(
    context: Context, citations: Mapping[str, set[VerseCitation]], held_out_works: Collection[str]
) -> _QuotationsRefit:
    works = _citing_works(context, citations, held_out_works)
    training_works = [work for work in works if work.training_chapters]
    test_works = [work for work in works if work.test_chapters]
    if not training_works or not test_works:
        raise GirsaError(
            "a refit needs citations both to learn from and to test on; "
            "give more chapters, or name one of several works with --hold-out"
        )
    bags = _joined([_bags(work) for work in training_works])
    cited = int(bags.is_cited.sum())
    uncited = len(bags.is_cited) - cited
    if not cited or not uncited:
        raise GirsaError(
            f"of the matches with the Bible, the table cites {cited:,} and leaves out {uncited:,}; "
            "a refit needs both kinds"
        )
    context.notice(f"Fitting on {len(bags.is_cited):,} pairs of passage and verse.")
    layers = _fit(bags)
    details = {
        "works": [work.name for work in training_works],
        "pairs": {"cited": cited, "uncited": uncited},
        "scores": _scores(layers, test_works),
    }
    return _QuotationsRefit(layers, details)


def _citing_works(
    context: Context, citations: Mapping[str, set[VerseCitation]], held_out_works: Collection[str]
) -> list[_CitingWork]:
    bible = bible_index(context)
    if bible is None:
        raise GirsaError(NO_BIBLE)
    works = []
    for name in sorted(citations):
        text = citing_text(context, name, citations[name])
        if text is None:
            context.notice(f"Left out {name}: no witness has the passages that the table names.")
            continue
        chapters = {chapter_of(citation.ref) for citation in citations[name]}
        if not held_out_works:
            test_chapters = {chapter for chapter in chapters if is_held_out(chapter)}
        elif name in held_out_works:
            test_chapters = chapters
        else:
            test_chapters = set()
        candidates = QuotationCandidates(bible, text)
        training_chapters = chapters - test_chapters
        works.append(
            _CitingWork(name, candidates, citations[name], training_chapters, test_chapters)
        )
    if not works:
        raise GirsaError(
            "the table needs the columns work, ref and verse, "
            "and must name passages that are in the database"
        )
    return works


def _bags(work: _CitingWork) -> _Bags:
    """A bag has its strongest candidates, which are repeated if there are too few to fill it."""
    rows = features(work.candidates)
    strongest_first = np.argsort(-rows[:, FEATURES.column("span_score")])
    bags: dict[VerseCitation, list[int]] = defaultdict(list)
    for candidate in strongest_first.tolist():
        citation = citation_of(work.candidates, candidate)
        if chapter_of(citation.ref) in work.training_chapters:
            bags[citation].append(candidate)
    members = np.empty((len(bags), _BAG_SIZE), np.intp)
    for number, bag in enumerate(bags.values()):
        members[number] = np.resize(bag, _BAG_SIZE)
    is_cited = np.array([citation in work.citations for citation in bags], np.bool_)
    return _Bags(rows[members], is_cited)


def _joined(parts: Sequence[_Bags]) -> _Bags:
    return _Bags(
        rows=np.concatenate([part.rows for part in parts]),
        is_cited=np.concatenate([part.is_cited for part in parts]),
    )


def _fit(bags: _Bags) -> Layers:
    rows = torch.from_numpy(bags.rows)
    answers = torch.from_numpy(bags.is_cited).float()

    def loss(network: Callable[[Any], Any], batch: Any) -> Any:
        best_in_bag = network(rows[batch]).amax(dim=1)
        return torch.nn.functional.binary_cross_entropy_with_logits(best_in_bag, answers[batch])

    epochs = max(_EPOCHS, math.ceil(_LEAST_BAGS_SHOWN / len(rows)))
    start = fitting.fresh([len(FEATURES), *_HIDDEN_UNITS, 1])
    return fitting.train(
        start, loss, len(rows), min(epochs, _MOST_EPOCHS), _RATE, decay=_WEIGHT_DECAY
    )


def _scores(refitted: Layers, works: Sequence[_CitingWork]) -> dict[str, str]:
    """The figures of the new weights and of the shipped ones, on each work's test chapters."""
    # Read leniently, since a developer may just have changed the features.
    shipped = load_weights_leniently(SHIPPED_WEIGHTS.read_bytes(), FEATURES)
    scores = {}
    for work in works:
        of_shipped = _figures(shipped, work)
        if work.name in SHIPPED_FITTED_ON:
            of_shipped += " (fitted on this work)"
        scores[f"{work.name}, shipped"] = of_shipped
        scores[f"{work.name}, refitted"] = _figures(refitted, work)
    return scores


def _figures(layers: Layers, work: _CitingWork) -> str:
    def in_test_chapters(citations: set[VerseCitation]) -> set[VerseCitation]:
        return {
            citation for citation in citations if chapter_of(citation.ref) in work.test_chapters
        }

    quotations = QuotationMatcher(work.candidates.bible, layers).choose(work.candidates)
    answers = citations_of(work.candidates.text, quotations)
    scores = citation_scores(in_test_chapters(answers), in_test_chapters(work.citations))
    return f"recall {scores.recall}, share in gold {scores.share_in_gold}"
