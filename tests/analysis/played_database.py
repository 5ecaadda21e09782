"""A database of made-up texts for `test_any_sequence`, and what it shows in comparable form."""

from collections import Counter, defaultdict
from typing import NamedTuple

from psycopg.rows import namedtuple_row

from girsa import GirsaError, Review, Selection, Signature, Spot, plugins
from girsa.analysis import runs
from girsa.analysis.planning import submit
from girsa.analysis.watching import work_here
from girsa.corpus.reviews.service import record_review

from .made_up_texts import RunOrder

ME = Signature("me")

# Two databases number their rows differently, so a set is known by its run and where it is.
SET_KEY = """s.run_id, concat_ws(' ', s.work, s.witness, s.position, (
                 SELECT ref FROM passages WHERE passage_id = s.passage_id)) AS place"""
IN_CURRENT_SETS = "x JOIN result_sets s USING (set_id) WHERE result_state = 'current'"
CURRENT_ROWS = f"""
    SELECT {SET_KEY}, (x.ref, x.position, rank, label, round(score::numeric, 5), evidence,
                       details - 'source_passage' - 'source_revision' - 'last_passage')::text
    FROM predictions {IN_CURRENT_SETS}
    UNION ALL
    SELECT {SET_KEY}, (x.ref, x.position, text, source_work, source_witness, source_ref,
                       source_text, score, kind)::text
    FROM parallels {IN_CURRENT_SETS}
    UNION ALL
    SELECT {SET_KEY}, (summary, content)::text FROM artifacts {IN_CURRENT_SETS}
    UNION ALL
    SELECT {SET_KEY}, (witness_a, ref_a, position_a, word_a,
                       witness_b, ref_b, position_b, word_b, alignment)::text
    FROM word_pairs {IN_CURRENT_SETS}"""
CURRENT_SETS = f"""SELECT {SET_KEY}, unit, analyzer, work, abstention, of_parallels, kept_for
                   FROM result_sets s WHERE state = 'current'"""
CURRENT_CATEGORIES = """
    SELECT run_id, (witness_a, ref_a, position_a, witness_b, ref_b, position_b)::text AS pair,
           (category, subcategory, round(probability::numeric, 5))::text AS category
    FROM word_pairs WHERE result_state = 'current' AND variants_run_id IS NOT NULL"""

# What these say of a lacuna or segment must not depend on what else is selected.
INDIFFERENT_TO_SELECTION = ("restore", "reuse", "quotations", "proofread", "style")


class WordAddress(NamedTuple):
    siglum: str
    ref: str
    position: int


class RunResults(NamedTuple):
    """All that one run has computed."""

    rows: dict[str, Counter]
    """By the place of their set."""
    abstentions: dict[str, str | None]
    """For the place of every set."""
    categories: dict[str, str]
    """For every pair of words."""


class PlayedDatabase:
    def __init__(self, girsa, connection, folder):
        self.girsa = girsa
        self.connection = connection
        self.folder = folder

    def rows(self, query, *parameters):
        with self.connection.cursor(row_factory=namedtuple_row) as cursor:
            return cursor.execute(query, parameters or None).fetchall()

    def spot(self, address):
        query = "SELECT passage_id, revision FROM passages WHERE (witness, ref) = (%s, %s)"
        passage = self.rows(query, address.siglum, address.ref)[0]
        return Spot(passage.passage_id, passage.revision, address.position)

    def import_text(self, witness, text, punctuation=""):
        """`punctuation` ends each line, and changes its source but none of its words."""
        lines = []
        for key, words in text.items():
            line = " ".join(words) + punctuation + "\n"
            lines.append(f"{key}\t{line}" if witness.referenced else line)
        path = self.folder / f"{witness.siglum}.txt"
        path.write_text("".join(lines), "utf-8")
        report = self.girsa.import_files(
            path,
            convention="djd",
            discard_corrections=True,
            withdraw=True,
            work=witness.work,
            collection=witness.collection,
            style_class=witness.style_class,
        )
        assert not report.errors, report.errors

    def standing_reviews(self):
        query = """SELECT r.topic, r.verdict, r.quoted, r.value, r.counterpart,
                          r.witness, r.ref, r.position, p.witness AS counterpart_witness,
                          p.ref AS counterpart_ref, r.counterpart_position
                   FROM reviews r LEFT JOIN passages p ON p.passage_id = r.counterpart_passage_id
                   WHERE state = 'standing' ORDER BY review_id"""
        return self.rows(query)

    def repeat_review(self, row):
        """Records one of another database's `standing_reviews`."""
        spot = self.spot(WordAddress(row.witness, row.ref, row.position))
        other_spot = None
        if row.counterpart_witness:
            other_spot = self.spot(
                WordAddress(row.counterpart_witness, row.counterpart_ref, row.counterpart_position)
            )
        topic = plugins.load("topic", row.topic)
        review = Review(
            topic, row.verdict, spot, row.quoted, row.value, row.counterpart, other_spot
        )
        record_review(self.connection, review, ME)

    def finish(self, run_ids):
        """Whether all are done. A run may fail for a reason that a user is told, and no other."""
        lineage = work_here(self.girsa.workers, run_ids)
        for run in lineage:
            for error in runs.failures(self.connection, run.id):
                assert "Traceback" not in error, error
        return all(run.state == "done" for run in lineage)

    def run(self, order, force=False):
        """The id of the run, or None unless it is done."""
        try:
            run_id = submit(
                self.connection, order.analyzer, order.selection, order.parameters, force
            )
        except GirsaError:
            return None  # It names something that is not there.
        return run_id if self.finish([run_id]) else None

    def order_behind(self, run_id):
        """An order that must give the same results as the run did."""
        run = runs.get_run(self.connection, run_id)
        selection = Selection.from_json(run.selection)
        if run.analyzer in INDIFFERENT_TO_SELECTION and not run.parameters.get("outside"):
            selection = Selection(remembered=True)
        return RunOrder(run.analyzer, run.parameters, selection)

    def current_rows(self):
        """The shown rows of each current set, by its run and then by its place."""
        rows_by_run = defaultdict(lambda: defaultdict(Counter))
        for run_id, place, row in self.rows(CURRENT_ROWS):
            rows_by_run[run_id][place][row] += 1
        return rows_by_run

    def current_sets(self):
        return self.rows(CURRENT_SETS)

    def current_categories(self):
        return self.rows(CURRENT_CATEGORIES)

    def compute(self, order):
        """Computes all that the order asks for, whatever is there already."""
        run_id = self.run(order, force=True)
        if run_id is None:
            return None  # It is refused, as when its sources are not there.
        rows = self.current_rows()[run_id]
        abstentions = {
            result_set.place: result_set.abstention
            for result_set in self.current_sets()
            if result_set.run_id == run_id and not result_set.of_parallels
        }
        categories = {}
        if order.analyzer == "collate":
            self.run(order._replace(analyzer="variants"))
            for row in self.current_categories():
                if row.run_id == run_id:
                    categories[row.pair] = row.category
        return RunResults(rows, abstentions, categories)
