"""Plays random sequences of a scholar's work, and after each step compares the database with a fresh one.

GIRSA_SEQUENCES=200x40 plays 200 sequences of 40 steps, with a seed from GIRSA_SEED.
"""

import os
import shutil
import tempfile
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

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
from girsa.analysis.planning import submit
from girsa.analysis.refreshing import RefreshRequest, plan_refresh
from girsa.analysis.watching import work_here
from girsa.corpus.editing.correcting import correct
from girsa.corpus.editing.removing import remove_witnesses
from girsa.corpus.reviews import service as reviews
from girsa.corpus.reviews.service import Review, Signature, Spot
from girsa.db.database import value

SEQUENCES, STEPS = map(int, os.environ.get("GIRSA_SEQUENCES", "2x16").split("x"))
SEED = int(os.environ.get("GIRSA_SEED", "1"))

BIBLE, ME = "Hebrew Bible", Signature("me")
VERSES = ("Gen 1:1", "Gen 1:2", "Gen 2:1", "Isa 1:1", "Isa 1:2", "Isa 2:1")
_random = Random(0)
WORDS = list(dict.fromkeys("".join(_random.choices("בגדזחטלסעקרשת", k=5)) for _ in range(900)))
SCRIPTURE = {ref: WORDS[14 * at : 14 * (at + 1)] for at, ref in enumerate(VERSES)}
SPARE = WORDS[700:]


def prose(turns, start, paragraphs):
    """A style's turns of phrase, with words between them that no other paragraph has."""
    return {
        f"{2 * number + 1}:1": [
            word
            for at in range(17)
            for word in (
                *turns[2 * ((at + number) % 17) : 2 * ((at + number) % 17) + 2],
                WORDS[start + 17 * number + at],
            )
        ]
        for number in range(paragraphs)
    }


LAW, TALE = WORDS[100:134], WORDS[134:168]


def copied(text, siglum):
    """With a few variants and lacunae of its own."""
    random, copy = Random(siglum), {}
    for ref, words in text.items():
        copy[ref] = list(words)
        variant, lacuna = random.sample(range(1, len(words) - 1), 2)
        copy[ref][variant] = "ו" + words[variant] if random.random() < 0.5 else words[variant][::-1]
        copy[ref][lacuna] = f"{words[lacuna][:2]}[{words[lacuna][2:]}]"
    return copy


@dataclass(frozen=True)
class Witness:
    work: str
    siglum: str
    collection: str
    referenced: bool = True
    style_class: str | None = None


TALES = {
    "a": WORDS[600:614],
    "b": [*WORDS[614:620], *SCRIPTURE["Isa 1:1"][:8]],
    "c": WORDS[620:634],
}
ORIGINALS = {
    Witness(BIBLE, "L", "prints"): SCRIPTURE,
    **{Witness(BIBLE, siglum, "scrolls"): copied(SCRIPTURE, siglum) for siglum in "ABC"},
    **{
        Witness("Tales", siglum, "tales", referenced=False): copied(TALES, siglum)
        for siglum in "PQR"
    },
    Witness("Law", "Law", "sources", style_class="law"): prose(LAW, 170, 6),
    Witness("Tale", "Tale", "sources", style_class="tale"): prose(TALE, 280, 6),
    Witness("Anthology", "Y", "anthology"): prose(TALE, 400, 2),
    Witness("Found", "F", "sources"): prose(TALE, 400, 1),
}
AT_FIRST = [witness for witness in ORIGINALS if witness.siglum not in ("C", "F")]

IN_THE_BIBLE = [
    Selection(works=[BIBLE]),
    Selection(works=["Isaiah"]),
    Selection(works=["Genesis"]),
    Selection(ranges=["Isa 1"]),
    Selection(ranges=["Gen 1:2..2:1"]),
    Selection(works=["Isaiah"], witnesses=["L", "A", "B"]),
    Selection(witnesses=["A", "B"]),
    Selection(collections=["scrolls"]),
]
SELECTIONS = [
    *IN_THE_BIBLE,
    Selection(works=["Tales"]),
    Selection(witnesses=["P", "Q"]),
    Selection(),
]
COLLATING = [{}, {"base": "A"}, {"layer": "uncorrected"}, {"pairs": "all"}]
ORDERS = st.one_of(
    st.tuples(
        st.sampled_from(["collate", "variants", "stemma"]),
        st.sampled_from(COLLATING),
        st.sampled_from(SELECTIONS),
    ),
    st.tuples(
        st.just("restore"),
        st.sampled_from([{"encoder": "none"}, {"encoder": "none", "candidates": 2}]),
        st.sampled_from(SELECTIONS),
    ),
    st.tuples(
        st.just("reuse"), st.sampled_from([{}, {"sources": "prints"}]), st.sampled_from(SELECTIONS)
    ),
    st.tuples(
        st.sampled_from(["quotations", "proofread", "style"]),
        st.just({}),
        st.sampled_from(SELECTIONS[-3:]),
    ),
    st.tuples(
        st.just("lost"),
        st.sampled_from([{"style_class": "tale"}, {"style_class": "tale", "sources": "sources"}]),
        st.sampled_from(
            [Selection(works=["Anthology"]), Selection(works=["Anthology"], ranges=["3"])]
        ),
    ),
)
FIRST_ORDERS = [
    ("restore", {"encoder": "none"}, Selection(collections=["scrolls"])),
    ("stemma", {}, Selection(works=["Isaiah"])),
    ("variants", {}, Selection(works=["Tales"])),
    ("reuse", {}, Selection(works=["Tales"])),
    ("lost", {"style_class": "tale", "sources": "sources"}, Selection(works=["Anthology"])),
]

# Every shown row, under the place of its set, without the ids that differ between two databases.
SET = """s.run_id, concat_ws(' ', s.work, s.witness, s.position,
                             (SELECT ref FROM passages WHERE passage_id = s.passage_id))"""
ROWS = f"""
    SELECT {SET}, (x.ref, x.position, rank, label, round(score::numeric, 5), evidence,
                   details - 'source_passage' - 'source_revision' - 'last_passage')::text
    FROM predictions x JOIN result_sets s USING (set_id) WHERE result_state = 'current'
    UNION ALL
    SELECT {SET}, (x.ref, x.position, text, source_work, source_witness, source_ref, source_text, score, kind)::text
    FROM parallels x JOIN result_sets s USING (set_id) WHERE result_state = 'current'
    UNION ALL
    SELECT {SET}, (summary, content)::text
    FROM artifacts JOIN result_sets s USING (set_id) WHERE result_state = 'current'
    UNION ALL
    SELECT {SET}, (witness_a, ref_a, position_a, word_a, witness_b, ref_b, position_b, word_b, alignment)::text
    FROM word_pairs JOIN result_sets s USING (set_id) WHERE result_state = 'current'"""
SETS = f"""SELECT {SET}, s.unit, s.analyzer, s.work, s.abstention, s.of_parallels, s.kept_for FROM result_sets s
           WHERE state = 'current'"""
CATEGORIES = """SELECT run_id, (witness_a, ref_a, position_a, witness_b, ref_b, position_b)::text,
                       (category, subcategory, round(probability::numeric, 5))::text
                FROM word_pairs WHERE result_state = 'current' AND variants_run_id IS NOT NULL"""


class Database:
    """One of the two, with the files that it was given."""

    def __init__(self, new_database, stack):
        self.girsa = Girsa(stack.enter_context(new_database()))
        self.connection = stack.enter_context(self.girsa.database.connect())
        self.folder = Path(tempfile.mkdtemp())
        stack.callback(shutil.rmtree, self.folder)

    def rows(self, query, *parameters):
        return self.connection.execute(query, parameters or None).fetchall()

    def store(self, witness, text, stop=""):
        path = self.folder / f"{witness.siglum}.txt"
        path.write_text(
            "".join(
                f"{ref}\t" * witness.referenced + " ".join(words) + stop + "\n"
                for ref, words in text.items()
            )
        )
        fields = {
            "work": witness.work,
            "collection": witness.collection,
            "style_class": witness.style_class,
        }
        report = self.girsa.import_files(
            path, convention="djd", discard_corrections=True, withdraw=True, **fields
        )
        assert not report.errors

    def finish(self, run_ids):
        """Whether all are done. A run may fail for a reason that a user is told, and for no other."""
        lineage = work_here(self.girsa.workers, run_ids)
        assert not any(
            "Traceback" in error
            for run in lineage
            for error in runs.failures(self.connection, run.id)
        ), [runs.failures(self.connection, run.id) for run in lineage]
        return all(run.state == "done" for run in lineage)

    def run(self, analyzer, parameters, selection, force=False):
        try:
            run_id = submit(self.connection, analyzer, selection, parameters, force)
        except GirsaError:
            return None  # It names something that is not there.
        return run_id if self.finish([run_id]) else None

    def spot(self, siglum, ref, position):
        query = "SELECT passage_id, revision FROM passages WHERE (witness, ref) = (%s, %s)"
        return Spot(*self.rows(query, siglum, ref)[0], position)

    def shown(self):
        found = {}
        for run_id, place, row in self.rows(ROWS):
            found.setdefault((run_id, place), Counter())[row] += 1
        return found


class Scholar(RuleBasedStateMachine):
    def __init__(self, new_database):
        super().__init__()
        self.new_database, self.stack, self.fresh_stack = new_database, ExitStack(), ExitStack()
        self.ours, self.fresh = Database(new_database, self.stack), None
        self.texts, self.corrected = {}, set()
        self.versions = {witness: [text] for witness, text in ORIGINALS.items()}
        self.spare = list(SPARE)
        self.reviewed = {}
        """For each review, its word and any counterpart: each as a witness, the key of a line, and the word itself."""

    def teardown(self):
        self.fresh_stack.close()
        self.stack.close()

    def ref_of(self, witness, key):
        return key if witness.referenced else str(list(self.texts[witness]).index(key) + 1)

    def pick(self, choices, number):
        choices = list(choices)
        return choices[number % len(choices)] if choices else None

    def changed(self):
        self.fresh = None

    def put(self, witness, text, stop=""):
        """A file that leaves a corrected line as it was leaves the correction, so it is made to differ."""
        if witness in self.corrected:
            self.ours.store(witness, text, ":" if stop else ";")
            self.corrected.remove(witness)
        self.ours.store(witness, text, stop)
        self.texts[witness] = text
        self.versions[witness].append(text)
        self.changed()

    def edited(self, words, number):
        """No word ever stands twice in a line, so it is plain what has become of each."""
        at, kind = number // 3 % len(words), number % 3
        return [*words[:at], *[self.spare.pop()] * (kind < 2), *words[at + (kind > 0) :]]

    @initialize()
    def begin(self):
        for witness in AT_FIRST:
            self.put(witness, ORIGINALS[witness])
        for order in FIRST_ORDERS:
            assert self.ours.run(*order)

    @rule(witness=st.sampled_from(list(ORIGINALS)), version=st.integers(0, 9))
    def import_a_version(self, witness, version):
        self.put(witness, self.pick(self.versions[witness], version))

    @rule(
        which=st.integers(0, 99),
        line=st.integers(0, 9),
        how=st.integers(0, 999),
        kind=st.integers(0, 4),
    )
    def import_a_changed_file(self, which, line, how, kind):
        witness = self.pick(self.texts, which)
        text = dict(self.texts[witness])
        key = self.pick(text, line)
        if kind == 0 and len(text) > 2:
            del text[key]
        elif kind == 1 and not witness.referenced:
            text = {f"new {len(self.spare)}": [self.spare.pop() for _ in range(6)], **text}
        elif kind != 2:
            text[key] = self.edited(text[key], how)
        self.put(witness, text, "." if kind == 2 else "")

    @rule(which=st.integers(0, 99), line=st.integers(0, 9), how=st.integers(0, 999))
    def correct_a_line(self, which, line, how):
        witness = self.pick(self.texts, which)
        key = self.pick(self.texts[witness], line)
        words = self.edited(self.texts[witness][key], how)
        spot = self.ours.spot(witness.siglum, self.ref_of(witness, key), 1)
        assert correct(
            self.ours.connection, spot.passage_id, spot.revision, " ".join(words), "me", None
        )
        self.texts[witness] = self.texts[witness] | {key: words}
        self.corrected.add(witness)
        self.changed()

    @rule(which=st.integers(0, 99))
    def remove_a_witness(self, which):
        if len(self.texts) > 3:
            witness = self.pick(self.texts, which)
            witness_id = value(
                self.ours.connection,
                "SELECT id FROM store.witness WHERE siglum = %s",
                [witness.siglum],
            )
            remove_witnesses(self.ours.connection, [witness_id], with_corrections=True)
            del self.texts[witness]
            self.corrected.discard(witness)
            self.changed()

    def word_at(self, siglum, ref, position):
        witness = next(each for each in self.texts if each.siglum == siglum)
        key = ref if witness.referenced else list(self.texts[witness])[int(ref) - 1]
        return witness, key, self.texts[witness][key][position - 1]

    @rule(which=st.integers(0, 999), accepted=st.booleans())
    def review_a_reading(self, which, accepted):
        if lacuna := self.pick(
            self.ours.rows("SELECT witness, ref, position, editor FROM lacunae ORDER BY 1, 2, 3"),
            which,
        ):
            review = reviews.review_reading(
                self.ours.connection, self.ours.spot(*lacuna[:3]), lacuna[3], accepted, ME
            )
            self.reviewed[review.id] = [self.word_at(*lacuna[:3])]
            self.changed()

    @rule(
        which=st.integers(0, 999), decision=st.sampled_from(["lexical", "same", "apart", "onward"])
    )
    def review_a_pair(self, which, decision):
        query = """SELECT DISTINCT witness_b, ref_b, position_b, witness_a, ref_a, position_a FROM word_pairs
                   WHERE alignment = 'different' ORDER BY 1, 2, 3, 4, 5, 6"""
        if not (pair := self.pick(self.ours.rows(query), which)):
            return
        own, other = (
            pair[:3],
            (*pair[3:5], max(pair[5] - 1, 1) if decision == "onward" else pair[5]),
        )
        spot = self.ours.spot(*own)
        if decision in reviews.CATEGORIES:
            review = reviews.review_pair(self.ours.connection, [spot], other[0], decision, ME)
        else:
            counterpart = self.ours.spot(*other) if decision == "onward" else None
            review = reviews.review_alignment(self.ours.connection, spot, counterpart, ME)
        self.reviewed[review.id] = [
            self.word_at(*own),
            *[self.word_at(*other)] * (decision != "apart"),
        ]
        self.changed()

    @rule(which=st.integers(0, 99))
    def withdraw_a_review(self, which):
        if review_id := self.pick(self.reviewed, which):
            reviews.withdraw(self.ours.connection, review_id, "me")
            self.changed()

    @rule(order=ORDERS, force=st.sampled_from([False, False, True]))
    def run_an_analyzer(self, order, force):
        query = "SELECT set_id FROM result_sets WHERE state IN ('void', 'improvable')"
        stale = set(self.ours.rows(query))
        if self.ours.run(*order, force):
            assert set(self.ours.rows(query)) <= stale, "a run has disturbed other results"
            again = runs.lineage(self.ours.connection, self.ours.run(*order))
            assert [run.units for run in again] == [0], "an unchanged rerun has computed something"

    @rule(
        selection=st.sampled_from([Selection(), Selection(), *SELECTIONS]), only_void=st.booleans()
    )
    def refresh(self, selection, only_void):
        try:
            planned = plan_refresh(
                self.ours.connection, RefreshRequest(selection, only_void=only_void)
            )
        except GirsaError:
            return  # It names something that is not there.
        assert not planned.problems
        if self.ours.finish(planned.run_ids) and selection.is_everything:
            left = ["void"] if only_void else ["void", "improvable"]
            assert (
                self.ours.rows(
                    "SELECT analyzer, scope, state, reason FROM result_sets WHERE state = ANY(%s)",
                    left,
                )
                == []
            )

    @invariant()
    def reviews_are_where_their_words_are(self):
        query = """SELECT review_id, outdated, witness, ref, position, counterpart_position FROM reviews"""
        found = {row[0]: row[1:] for row in self.ours.rows(query)}
        assert found.keys() == self.reviewed.keys()
        for review_id, words in self.reviewed.items():
            there = all(
                word in self.texts.get(witness, {}).get(key, ()) for witness, key, word in words
            )
            assert found[review_id][0] == (not there)
            if there:
                witness, key, _ = words[0]
                positions = [
                    self.texts[witness][key].index(word) + 1 for witness, key, word in words
                ]
                assert found[review_id][1:] == (
                    witness.siglum,
                    self.ref_of(witness, key),
                    *[*positions, None][:2],
                )

    def fresh_database(self):
        """With the same texts, in another order, and the standing reviews."""
        if self.fresh is None:
            self.fresh_stack.close()
            self.fresh, self.computed = Database(self.new_database, self.fresh_stack), {}
            for witness in sorted(self.texts, key=lambda witness: witness.siglum, reverse=True):
                self.fresh.store(witness, self.texts[witness])
            query = """SELECT r.topic, r.verdict, r.quoted, r.value, r.counterpart, r.witness, r.ref, r.position,
                              p.witness, p.ref, r.counterpart_position
                       FROM reviews r LEFT JOIN passages p ON p.passage_id = r.counterpart_passage_id
                       WHERE state = 'standing' ORDER BY review_id"""
            for topic, verdict, quoted, decided, counterpart, *places in self.ours.rows(query):
                spot, other = (
                    self.fresh.spot(*places[:3]),
                    places[3] and self.fresh.spot(*places[3:]),
                )
                reviews._record(
                    self.fresh.connection,
                    Review(topic, verdict, spot, quoted, decided, counterpart, other),
                    ME,
                )
        return self.fresh

    def computed_afresh(self, run_id):
        """The rows, sets and categories that the same order gives in a fresh database."""
        fresh, run = self.fresh_database(), runs.get_run(self.ours.connection, run_id)
        if (key := repr([run.analyzer, run.parameters, run.selection])) not in self.computed:
            selection = Selection.from_json(run.selection)
            if run.analyzer in (
                "restore",
                "reuse",
                "quotations",
                "proofread",
                "style",
            ) and not run.parameters.get("outside"):
                selection = replace(
                    selection, works=[], witnesses=[], collections=[], ranges=[]
                )  # It must not matter.
            fresh_id = fresh.run(run.analyzer, run.parameters, selection, force=True)
            assert fresh_id, f"a fresh database cannot compute {key}"
            rows = {place: own for (id, place), own in fresh.shown().items() if id == fresh_id}
            sets = {row[1]: row[5] for row in fresh.rows(SETS) if row[0] == fresh_id and not row[6]}
            if run.analyzer == "collate":
                fresh.run("variants", run.parameters, selection)
            categories = {
                pair: category for id, pair, category in fresh.rows(CATEGORIES) if id == fresh_id
            }
            self.computed[key] = rows, sets, categories
        return self.computed[key]

    @invariant()
    def what_is_current_is_what_a_fresh_database_computes(self):
        shown = self.ours.shown()
        live = Counter(
            self.ours.rows("SELECT analyzer, work FROM result_sets WHERE state <> 'superseded'")
        )
        for (
            run_id,
            place,
            unit,
            analyzer,
            work,
            abstention,
            of_parallels,
            kept_for,
        ) in self.ours.rows(SETS):
            rows, sets, _ = self.computed_afresh(run_id)
            assert place in sets and (of_parallels or sets[place] == abstention)
            ours, theirs = shown.get((run_id, place), Counter()), rows.get(place, Counter())
            assert not ours - theirs, (analyzer, place)
            may_be_covered = kept_for or (unit in ("work", "witness") and live[analyzer, work] > 1)
            if not may_be_covered:
                assert ours == theirs, (analyzer, place)
        for run_id, pair, category in self.ours.rows(CATEGORIES):
            assert self.computed_afresh(run_id)[2][pair] == category

    @invariant()
    def nothing_is_shown_twice_or_cites_what_is_gone(self):
        for query in (
            "SELECT witness_a, witness_b, passage_id_a, position_a FROM word_pairs WHERE position_a > 0",
            "SELECT passage_id, position, rank FROM restorations",
            "SELECT segment_id FROM reuse_scores",
            "SELECT segment_id, rank FROM style_scores",
            "SELECT passage_id, position, style_class FROM lost_candidates",
        ):
            assert max(Counter(self.ours.rows(query)).values(), default=1) == 1, query
        query = """SELECT cited ->> 'witness', cited ->> 'ref', (SELECT ink FROM passages
                          WHERE (witness, ref) = (cited ->> 'witness', cited ->> 'ref')),
                          split_part(cited ->> 'text', '*', 2)
                   FROM restorations, jsonb_array_elements(details -> 'parallels') cited"""
        for siglum, ref, ink, quoted in self.ours.rows(query):
            assert ink and (quoted.split()[0] in ink.split() or "?" in quoted), (siglum, ref)


def test_after_any_sequence_what_is_current_is_true_and_no_review_is_lost(new_database):
    playing = settings(
        max_examples=SEQUENCES,
        stateful_step_count=STEPS,
        derandomize=False,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(
        seed(SEED)(lambda: Scholar(new_database)), settings=playing, _min_steps=STEPS
    )
