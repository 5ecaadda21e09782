"""Reads what the runs of `style` and `reuse` have said of one witness's segments."""

from collections import defaultdict
from typing import NamedTuple

from girsa import Context, Witness
from girsa.corpus.texts import Place
from girsa_analyzers.lost.candidates import ScoredSegment
from girsa_analyzers.style.analyzer import UNLIKE
from girsa_analyzers.style.phrases import SEPARATOR

_SEGMENTS = "SELECT segment_id, ref, position, text FROM segments WHERE (work, witness) = (%s, %s)"
_MODELS_OF_RUN = "SELECT models FROM runs WHERE run_id = %s"


class ScoredWitness(NamedTuple):
    segments: list[ScoredSegment]
    """The selected ones, in their order."""
    sources: list[str]
    """The collections in which their sources were sought."""


class _StyleScores(NamedTuple):
    """What `style` says of one segment."""

    probabilities: dict[str, float]
    phrases: list[str]


def scored_witness(context: Context, witness: Witness) -> ScoredWitness:
    # Every result about a witness rests on its text already, so the query need name no ground.
    rows = context.sql(_SEGMENTS, [witness.work, witness.siglum], reads=())
    segment_rows = {row["segment_id"]: row for row in rows}
    passage_order = {passage.id: number for number, passage in enumerate(witness.passages)}
    style_scores = _style_scores(context, witness)
    reuse_scores = context.needed("reuse", witness)

    segments = []
    for reuse in reuse_scores:
        row = segment_rows.get(reuse["unit_id"])
        if row is None or reuse["passage_id"] not in passage_order:
            continue
        style = style_scores[reuse["unit_id"]]
        place = Place(
            work=witness.work,
            witness=witness.siglum,
            ref=row["ref"],
            position=row["position"],
            passage_id=reuse["passage_id"],
            revision=reuse["revision"],
        )
        segment = ScoredSegment(
            place=place,
            probabilities=style.probabilities,
            own_words=reuse["details"]["own_words"],
            in_parallels=reuse["details"]["in_parallels"],
            text=row["text"],
            phrases=style.phrases,
            nearest=reuse["label"] or None,
            trigram_share=reuse["score"],
        )
        segments.append(segment)
    segments.sort(
        key=lambda segment: (passage_order[segment.place.passage_id], segment.place.position)
    )
    sources = _searched_by(context, reuse_scores[-1]["run_id"]) if reuse_scores else []
    return ScoredWitness(segments, sources)


def _style_scores(context: Context, witness: Witness) -> dict[int, _StyleScores]:
    """By the segment's id. A segment that was given no class has empty scores."""
    scores: dict[int, _StyleScores] = defaultdict(lambda: _StyleScores({}, []))
    for row in sorted(context.needed("style", witness), key=lambda row: row["label"]):
        if row["label"] == UNLIKE:
            continue
        of_segment = scores[row["unit_id"]]
        of_segment.probabilities[row["label"]] = row["score"]
        if row["evidence"]:
            of_segment.phrases.extend(row["evidence"].split(SEPARATOR))
    return scores


def _searched_by(context: Context, run_id: int) -> list[str]:
    """The collections that a run of `reuse` searched."""
    rows = context.sql(_MODELS_OF_RUN, [run_id], reads=())
    return list(rows[0]["models"]["sources"]) if rows else []
