"""Plays random sequences of a scholar's work, and after each step compares with a fresh database.

GIRSA_SEQUENCES=200x40 plays 200 sequences of 40 steps, with a seed from GIRSA_SEED. A seed always
gives the same sequences, and a failure's output lists the steps that led to it.
"""

import os
from collections import Counter
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from girsa import Girsa, GirsaError, Selection
from girsa.analysis import runs
from girsa.analysis.refreshing import RefreshRequest, plan_refresh
from girsa.corpus.editing.correcting import correct
from girsa.corpus.editing.removing import remove_witnesses
from girsa.corpus.reviews.service import withdraw
from girsa_analyzers.collate.topics import review_alignment, review_pair
from girsa_analyzers.restore.topics import review_reading

from .made_up_texts import (
    FIRST_ORDERS,
    FIRST_TEXTS,
    ORIGINALS,
    SELECTIONS,
    SPARE_WORDS,
    MadeUpWitness,
    random_order,
)
from .played_database import ME, PlayedDatabase, WordAddress

# The default is one short sequence that has every kind of step.
SEQUENCES, STEPS = map(int, os.environ.get("GIRSA_SEQUENCES", "1x16").split("x"))
SEED = int(os.environ.get("GIRSA_SEED", "31"))

SHOWN_ONCE = [
    "SELECT witness_a, witness_b, passage_id_a, position_a FROM word_pairs WHERE position_a > 0",
    "SELECT passage_id, position, rank FROM restorations",
    "SELECT segment_id FROM reuse_scores",
    "SELECT segment_id, rank FROM style_scores",
    "SELECT passage_id, position, style_class FROM lost_candidates",
]


class ReviewedWord(NamedTuple):
    witness: MadeUpWitness
    line_key: str
    word: str


class FreshResults:
    """What a database computes that has only ever had the present texts and standing reviews."""

    def __init__(self, open_database):
        self.open_database = open_database
        self.stack = ExitStack()
        self.database = None
        self.state = None
        self.results = {}

    def of(self, order, texts, reviews):
        """Many steps change no text or review, and every sequence begins with the same ones."""
        # The order of importing is another than the scholar's, and must not matter.
        witnesses = sorted(texts, key=lambda witness: witness.siglum, reverse=True)
        state = repr([[(witness, texts[witness]) for witness in witnesses], reviews])
        key = (state, repr(order))
        if key not in self.results:
            if state != self.state:
                self.start_afresh({witness: texts[witness] for witness in witnesses}, reviews)
                self.state = state
            self.results[key] = self.database.compute(order)
        return self.results[key]

    def start_afresh(self, texts, reviews):
        self.stack.close()
        self.database = self.stack.enter_context(self.open_database())
        for witness, text in texts.items():
            self.database.import_text(witness, text)
        for review in reviews:
            self.database.repeat_review(review)


class Scholar(RuleBasedStateMachine):
    """Works on a database that has `FIRST_TEXTS`, and keeps a record of what it must then hold."""

    def __init__(self, open_database, fresh):
        super().__init__()
        self.stack = ExitStack()
        self.database = self.stack.enter_context(open_database())
        self.fresh = fresh
        self.texts = dict(FIRST_TEXTS)
        self.versions = {witness: [text] for witness, text in ORIGINALS.items()}
        self.corrected_witnesses = set()
        self.spare_words = list(SPARE_WORDS)
        self.reviewed = {}
        """By the review's id: its word, and any word of another witness that it holds on to."""

    @initialize(random=st.randoms(use_true_random=True))
    def begin(self, random):
        self.random = random

    def teardown(self):
        self.stack.close()

    @invariant()
    def check(self):
        self.reviews_are_where_their_words_are()
        self.what_is_current_is_what_a_fresh_database_computes()
        self.nothing_is_shown_twice()
        self.no_restoration_cites_what_is_gone()

    def pick(self, choices):
        """One at random, or None if there are none."""
        choice = self.random.choice(list(choices)) if choices else None
        print("   ", choice)
        return choice

    def ref_of(self, witness, line_key):
        if witness.referenced:
            return line_key
        return str(list(self.texts[witness]).index(line_key) + 1)

    def word_at(self, address):
        witness = next(witness for witness in self.texts if witness.siglum == address.siglum)
        text = self.texts[witness]
        line_key = address.ref if witness.referenced else list(text)[int(address.ref) - 1]
        return ReviewedWord(witness, line_key, text[line_key][address.position - 1])

    def import_text(self, witness, text, punctuation=""):
        if witness in self.corrected_witnesses:
            # A file that has a corrected line as it was before leaves the correction standing. So
            # a file in which every line differs comes first.
            self.database.import_text(witness, text, ":" if punctuation else ";")
            self.corrected_witnesses.remove(witness)
        self.database.import_text(witness, text, punctuation)
        self.texts[witness] = text
        self.versions[witness].append(text)

    def edited(self, line):
        words = list(line)
        index = self.pick(range(len(words)))
        edit = self.pick(["insert", "replace", "delete"])
        if edit == "insert":
            words.insert(index, self.spare_words.pop())
        elif edit == "replace":
            words[index] = self.spare_words.pop()
        else:
            del words[index]
        return words

    # What the scholar does

    @rule()
    def import_a_version(self):
        witness = self.pick(ORIGINALS)
        versions = self.versions[witness]
        self.import_text(witness, versions[self.pick(range(len(versions)))])

    @rule()
    def import_a_changed_file(self):
        witness = self.pick(self.texts)
        text = dict(self.texts[witness])
        line_key = self.pick(text)
        change = self.pick(["drop a line", "add a line", "punctuate", "edit", "edit"])
        punctuation = ""
        if change == "punctuate":
            punctuation = "."
        elif change == "drop a line" and len(text) > 2:
            del text[line_key]
        elif change == "add a line" and not witness.referenced:
            new_key = f"new {len(self.spare_words)}"
            text = {new_key: [self.spare_words.pop() for _ in range(6)], **text}
        else:
            text[line_key] = self.edited(text[line_key])
        self.import_text(witness, text, punctuation)

    @rule()
    def correct_a_line(self):
        witness = self.pick(self.texts)
        line_key = self.pick(self.texts[witness])
        words = self.edited(self.texts[witness][line_key])
        spot = self.database.spot(WordAddress(witness.siglum, self.ref_of(witness, line_key), 1))
        connection = self.database.connection
        assert correct(connection, spot.passage_id, spot.revision, " ".join(words), "me", None)
        self.texts[witness] = {**self.texts[witness], line_key: words}
        self.corrected_witnesses.add(witness)

    @rule()
    def remove_a_witness(self):
        if len(self.texts) <= 3:
            return
        witness = self.pick(self.texts)
        (row,) = self.database.rows(
            "SELECT id FROM store.witness WHERE siglum = %s", witness.siglum
        )
        remove_witnesses(self.database.connection, [row.id], with_corrections=True)
        del self.texts[witness]
        self.corrected_witnesses.discard(witness)

    @rule()
    def review_a_reading(self):
        query = "SELECT witness, ref, position, editor FROM lacunae ORDER BY witness, ref, position"
        lacuna = self.pick(self.database.rows(query))
        if lacuna is None:
            return
        address = WordAddress(lacuna.witness, lacuna.ref, lacuna.position)
        spot = self.database.spot(address)
        accepted = self.pick([True, False])
        review = review_reading(self.database.connection, spot, lacuna.editor, accepted, ME)
        self.reviewed[review.id] = [self.word_at(address)]

    @rule()
    def review_a_pair(self):
        query = """SELECT DISTINCT witness_b, ref_b, position_b, witness_a, ref_a, position_a
                   FROM word_pairs WHERE alignment = 'different' ORDER BY 1, 2, 3, 4, 5, 6"""
        pair = self.pick(self.database.rows(query))
        if pair is None:
            return
        address = WordAddress(pair.witness_b, pair.ref_b, pair.position_b)
        in_base = WordAddress(pair.witness_a, pair.ref_a, pair.position_a)
        connection = self.database.connection
        spot = self.database.spot(address)
        decision = self.pick(["lexical", "same", "apart", "moved"])
        if decision == "apart":
            review = review_alignment(connection, spot, None, ME)
            addresses = [address]
        elif decision == "moved":
            word_before = in_base._replace(position=max(in_base.position - 1, 1))
            review = review_alignment(connection, spot, self.database.spot(word_before), ME)
            addresses = [address, word_before]
        else:
            review = review_pair(connection, [spot], in_base.siglum, decision, ME)
            addresses = [address, in_base]
        self.reviewed[review.id] = list(map(self.word_at, addresses))

    @rule()
    def withdraw_a_review(self):
        if review_id := self.pick(self.reviewed):
            withdraw(self.database.connection, review_id, "me")

    @rule()
    def run_an_analyzer(self):
        order = random_order(self.random)
        print("   ", order)
        force = self.pick([False, False, True])
        query = "SELECT set_id FROM result_sets WHERE state IN ('void', 'improvable')"
        stale_before = set(self.database.rows(query))
        if not self.database.run(order, force):
            return
        assert set(self.database.rows(query)) <= stale_before, "a run has disturbed other results"
        again = runs.lineage(self.database.connection, self.database.run(order))
        assert [run.units for run in again] == [0], "an unchanged rerun has computed something"

    @rule()
    def refresh(self):
        selection = self.pick([Selection(), Selection(), *SELECTIONS])
        only_void = self.pick([True, False])
        request = RefreshRequest(selection, only_void=only_void)
        try:
            planned = plan_refresh(self.database.connection, request)
        except GirsaError:
            return  # It names something that is not there.
        assert not planned.problems
        if self.database.finish(planned.run_ids) and selection.is_everything:
            renewed_states = ["void"] if only_void else ["void", "improvable"]
            query = "SELECT analyzer, scope, state, reason FROM result_sets WHERE state = ANY(%s)"
            assert self.database.rows(query, renewed_states) == []

    # What must hold after every step

    def reviews_are_where_their_words_are(self):
        query = """SELECT review_id, outdated, witness, ref, position, counterpart_position
                   FROM reviews"""
        stored = {review.review_id: review for review in self.database.rows(query)}
        assert stored.keys() == self.reviewed.keys()
        for review_id, words in self.reviewed.items():
            review = stored[review_id]
            positions = list(map(self.position_now, words))
            assert review.outdated == (None in positions)
            if review.outdated:
                continue
            reviewed = words[0]
            assert review.witness == reviewed.witness.siglum
            assert review.ref == self.ref_of(reviewed.witness, reviewed.line_key)
            assert review.position == positions[0]
            assert review.counterpart_position == (positions[1] if len(words) > 1 else None)

    def position_now(self, reviewed):
        """None if the word is gone."""
        line = self.texts.get(reviewed.witness, {}).get(reviewed.line_key, [])
        return line.index(reviewed.word) + 1 if reviewed.word in line else None

    def what_is_current_is_what_a_fresh_database_computes(self):
        current_sets = self.database.current_sets()
        reviews = self.database.standing_reviews()
        fresh_by_run = {
            run_id: self.fresh.of(self.database.order_behind(run_id), self.texts, reviews)
            for run_id in sorted({result_set.run_id for result_set in current_sets})
        }
        rows_by_run = self.database.current_rows()
        query = "SELECT analyzer, work FROM result_sets WHERE state <> 'superseded'"
        set_counts = Counter(self.database.rows(query))

        for result_set in current_sets:
            fresh = fresh_by_run[result_set.run_id]
            if fresh is None:
                assert result_set.abstention or result_set.of_parallels, result_set
                assert not rows_by_run[result_set.run_id][result_set.place], result_set
                continue
            assert result_set.place in fresh.abstentions
            if not result_set.of_parallels:
                assert result_set.abstention == fresh.abstentions[result_set.place]
            shown = rows_by_run[result_set.run_id][result_set.place]
            expected = fresh.rows[result_set.place]
            assert not shown - expected, result_set

            is_whole = result_set.unit in ("work", "witness")
            may_be_overlaid = is_whole and set_counts[result_set.analyzer, result_set.work] > 1
            if not (may_be_overlaid or result_set.kept_for):
                assert shown == expected, result_set

        for row in self.database.current_categories():
            assert row.category == fresh_by_run[row.run_id].categories[row.pair]

    def nothing_is_shown_twice(self):
        for query in SHOWN_ONCE:
            rows = self.database.rows(query)
            assert len(set(rows)) == len(rows), query

    def no_restoration_cites_what_is_gone(self):
        query = """SELECT cited ->> 'witness' AS witness, cited ->> 'ref' AS ref,
                          split_part(cited ->> 'text', '*', 2) AS quoted,
                          (SELECT ink FROM passages
                           WHERE (witness, ref) = (cited ->> 'witness', cited ->> 'ref'))
                   FROM restorations, jsonb_array_elements(details -> 'parallels') cited"""
        for citation in self.database.rows(query):
            assert citation.ink, citation
            is_there = citation.quoted.split()[0] in citation.ink.split()
            assert is_there or "?" in citation.quoted, citation


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A file counts as a newer version of a witness only if it has the same path."""
    return tmp_path_factory.mktemp("texts")


@pytest.fixture(scope="module")
def first_results_template(new_template, folder):
    with new_template() as draft:
        database = PlayedDatabase(draft.girsa, draft.connection, folder)
        for witness, text in FIRST_TEXTS.items():
            database.import_text(witness, text)
        for order in FIRST_ORDERS:
            assert database.run(order)
    return draft.template


@pytest.fixture(scope="module")
def open_database(new_database, folder):
    @contextmanager
    def open_database(**options):
        with new_database(**options) as url:
            girsa = Girsa(url)
            with girsa.database.connect() as connection:
                yield PlayedDatabase(girsa, connection, folder)

    return open_database


@pytest.fixture(scope="module")
def fresh(open_database):
    fresh = FreshResults(open_database)
    with fresh.stack:
        yield fresh


def test_after_any_sequence_what_is_current_is_true_and_no_review_is_lost(
    first_results_template, open_database, fresh
):
    open_copy = partial(open_database, template=first_results_template.name)
    playing = settings(
        max_examples=SEQUENCES + 1,  # The first that Hypothesis tries has a single step.
        stateful_step_count=STEPS,
        derandomize=False,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(SEED)(lambda: Scholar(open_copy, fresh)), settings=playing)
