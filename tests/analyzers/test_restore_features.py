"""Restoration's features measure what their names say."""

import math

import pytest

from girsa import Context
from girsa_analyzers.restore.candidates.phrases import find_phrases
from girsa_analyzers.restore.candidates.words import WordFinder
from girsa_analyzers.restore.damage.lacuna import LacunaInk
from girsa_analyzers.restore.evidence.indexing import ContextIndexer
from girsa_analyzers.restore.evidence.lookup import CorpusLookup


@pytest.fixture
def indexer(girsa, add):
    add("A", "1:1\tהלך האיש אל הגנים ושתה מים קרים\n3:1\tהלך הנער אל הגנים וישב")
    return ContextIndexer(CorpusLookup(Context(girsa.database, print).index))


def lacuna_between(before, ink, after):
    return LacunaInk(ink, before.split()[::-1], after.split())


def assert_features(row, **expected):
    assert {name: row[name] for name in expected} == pytest.approx(expected)


def test_the_features_of_a_word(indexer):
    lacuna = lacuna_between("הגנים ? הלך האיש אל", "ה?", "? מים קרים")
    candidates = WordFinder(indexer).find(lacuna)
    forms = candidates.forms.tolist()
    row = candidates.features[forms.index(indexer.lookup.form("הגנים"))]
    assert_features(
        row,
        length=5,
        plural_ending=-1,
        starts_with_vav=0,
        parallel_count=math.log1p(2),
        parallel_deficit=0,
        parallel_has_word_before=1,
        parallel_has_word_after=0,
        witness_score=0,
        other_work_score=row["best_score"],
        context_count=math.log1p(1),
        nearness=math.log1p(8 / 13),
        other_spelling_in_context=0,
        count_after_previous=math.log1p(2),
        count_before_next=0,
        is_other_word=0,
        surviving_letters=1,
        distance_before=0,
        distance_after=math.log(2),
        weight_after=0,
        telling_words=math.log1p(7),
        known_pairs_near=3 / 4,
        known_pairs_far=0,
    )
    assert row["votes_word_before"][0] == pytest.approx(math.log1p(2))
    assert row["votes_pair_before"][0] == pytest.approx(math.log1p(1))
    assert not row["votes_word_after"].any()
    assert_features(candidates.features[-1], is_other_word=1, length=0, surviving_letters=1)


def test_the_features_of_a_phrase(indexer):
    candidates = find_phrases(indexer, lacuna_between("הלך האיש", "א…", "מים קרים"))
    best_span = candidates.phrases[0][0]
    assert indexer.lookup.index.text(best_span.first, best_span.last + 1) == "אל הגנים ושתה"
    assert_features(
        candidates.features[0],
        score=math.log1p(best_span.score),
        extra_words=math.log1p(2),
        span_count=math.log1p(1),
        shared_neighbours=2,
        repeats_neighbour=0,
        is_other_phrase=0,
        surviving_letters=math.log1p(1),
        has_estimate=0,
    )
