"""Token annotations are a layer that any tagger writes and any analyzer reads."""

import pytest
from pydantic import BaseModel

from girsa import Analyzer, Annotation, Artifact, Context, Need, Prediction, Selection, Texts
from girsa.analysis.planning import submit
from girsa.analysis.runs import failures
from girsa.analysis.watching import work_here
from girsa.corpus.editing.removing import remove_witnesses

BIBLE = "Hebrew Bible"
TEXT = "Gen 1:1\tאבג דהו\nGen 2:1\tזחט יכל\nIsa 1:1\tמנס עפצ"


class FirstLetter(Analyzer):
    """Takes a word's first letter for its lemma."""

    name = "first"
    version = "1"
    unit = "segment"
    annotates = True

    def annotate(self, unit, word, place):
        yield Annotation(unit, place, word.letters[0], {"pos": "noun"}, "he", 0.75, "a guess")

    def analyze(self, batch):
        for segment in batch:
            for word, place in zip(segment.words, segment.places, strict=True):
                yield from self.annotate(segment, word, place)


class LastLetter(FirstLetter):
    """Annotates only the first word of each verse, and in two ways."""

    name = "last"

    def annotate(self, unit, word, place):
        if place.position == 1:
            yield Annotation(unit, place, word.letters[1], probability=0.25)
            yield Annotation(unit, place, word.letters[-1], probability=0.5)


class WholeWitness(FirstLetter):
    name = "whole"
    unit = "witness"

    def analyze(self, batch):
        for witness in batch:
            for passage in witness.passages:
                for position, word in enumerate(passage.words, 1):
                    yield Annotation(witness, passage.place(position), word.letters)


class FromLexicon(FirstLetter):
    """Its annotations are false once the lexicon changes."""

    name = "lexical"

    def prepare(self, context):
        context.rests_on(Texts(Selection(collections=["lexicon"])), voids=True)


class LemmaReader(Analyzer):
    name = "lemmas"
    version = "1"
    unit = "segment"

    def prepare(self, context):
        self.context = context

    def analyze(self, batch):
        for segment in batch:
            annotations = self.context.annotations(segment)
            lemmas = [
                annotations[place].lemma if place in annotations else "-"
                for place in segment.places
            ]
            yield Prediction(segment, " ".join(lemmas), 1)


class WithFallback(LemmaReader):
    name = "fallback"

    def needs(self):
        return [Need("first", aside=True)]


class WorkReader(LemmaReader):
    name = "census"
    unit = "work"

    def analyze(self, batch):
        for work in batch:
            counts = [len(self.context.annotations(witness)) for witness in work.witnesses]
            yield Artifact(work, str(counts), {})


class Doubler(LemmaReader):
    """A tagger that builds on another."""

    name = "doubler"
    annotates = True

    def needs(self):
        return [Need("first")]

    def analyze(self, batch):
        for segment in batch:
            for place, annotation in self.context.annotations(segment).items():
                yield Annotation(segment, place, annotation.lemma * 2)


class Careless(FirstLetter):
    name = "careless"

    class Parameters(BaseModel):
        fault: str

    def annotate(self, unit, word, place):
        faulty_results = {
            "prediction": Prediction(unit, "x", 1),
            "place": Annotation(unit, place._replace(position=99)),
            "feature": Annotation(unit, place, morphology={"word": "x"}),
            "probability": Annotation(unit, place, "x", probability=float("nan")),
        }
        yield faulty_results[self.parameters.fault]


class Undeclared(FirstLetter):
    name = "undeclared"
    annotates = False


@pytest.fixture(autouse=True)
def _installed(install, add):
    install(FirstLetter, LastLetter, WholeWitness, FromLexicon, Doubler, Careless, Undeclared)
    install(LemmaReader, WithFallback, WorkReader)
    add("A", TEXT, work=BIBLE)


@pytest.fixture
def lemmas_read(rows):
    """What a reader has found in each segment of A."""

    def lemmas_read(analyzer="lemmas"):
        query = "SELECT label FROM predictions WHERE (analyzer, witness) = (%s, 'A') ORDER BY ref"
        return [label for (label,) in rows(query, analyzer)]

    return lemmas_read


def test_an_annotation_is_a_prediction_with_flat_details(run_here, rows):
    run_here("first")
    run_here("lemmas")
    first_word = "(ref, position) = ('Gen 1:1', 1)"
    query = f"""SELECT label, score, evidence, details FROM predictions
                WHERE analyzer = 'first' AND {first_word}"""
    assert rows(query) == [("א", 0.75, "a guess", {"word": "אבג", "pos": "noun", "language": "he"})]
    query = f"""SELECT analyzer, word, lemma, morphology, language, probability, preferred
                FROM annotations WHERE {first_word}"""
    assert rows(query) == [("first", "אבג", "א", {"pos": "noun"}, "he", 0.75, True)]


def test_annotations_can_be_read_outside_a_run(girsa, run_here):
    run_here("first")
    context = Context(girsa.database, print)
    segment = context.segments(Selection())[0]
    place = segment.places[1]
    annotations = context.annotations(segment)
    assert list(annotations) == segment.places
    assert annotations[place] == Annotation(
        segment, place, "ד", {"pos": "noun"}, "he", 0.75, "a guess"
    )


def test_each_word_is_read_from_the_tagger_that_was_asked_for_last(
    run_here, lemmas_read, states, settle, rows
):
    preferred = (
        "SELECT lemma FROM annotations WHERE preferred AND ref = 'Gen 1:1' ORDER BY position"
    )
    run_here("first")
    run_here("last")
    run_here("lemmas")
    assert lemmas_read() == ["ג ד", "ט י", "ס ע"]
    assert rows(preferred) == [("ג",), ("ד",)]

    assert run_here("first").units == 0
    assert rows(preferred) == [("א",), ("ד",)]
    assert states("lemmas") == ["improvable"]
    settle()
    assert lemmas_read() == ["א ד", "ז י", "מ ע"]


def test_a_renewal_does_not_count_as_asking(add, run_here, refresh_here, lemmas_read, settle):
    run_here("first")
    run_here("last")
    run_here("lemmas")
    add("A", TEXT.replace("אבג", "קרש"), work=BIBLE)
    run_here("last")
    settle()
    assert lemmas_read()[0] == "ש ד"


def test_a_tagger_that_is_first_run_later_makes_its_books_improvable(
    add, run_here, lemmas_read, settle, rows
):
    add("B", TEXT, work=BIBLE)
    run_here("lemmas")
    assert lemmas_read() == ["- -"] * 3
    run_here("first", work="Isaiah", witness="A")
    assert rows(
        "SELECT witness, scope, state, reason FROM result_sets WHERE state <> 'current'"
    ) == [("A", "Isa 1:1", "improvable", "the annotations of A have changed")]
    settle()
    assert lemmas_read() == ["- -", "- -", "מ ע"]


def test_what_changes_no_annotation_leaves_a_reader_current(add, run_here, states):
    run_here("first")
    run_here("last")
    run_here("lemmas")
    run_here("last")
    run_here("census")
    add("B", TEXT, work=BIBLE)
    run_here("first", witness="B")
    assert states("lemmas") == ["current"]
    assert run_here("lemmas", witness="A").units == 0


@pytest.mark.parametrize("tagger", ["first", "whole"])
def test_one_refresh_renews_a_tagger_and_then_its_readers(
    tagger, add, run_here, lemmas_read, settle, rows
):
    run_here("lemmas")
    run_here("census")
    run_here(tagger)
    settle()
    add("A", TEXT.replace("אבג", "קרש") + "\nIsa 2:1\tתתת", work=BIBLE)
    settle()
    assert [lemmas[0] for lemmas in lemmas_read()] == ["ק", "ז", "מ", "ת"]
    assert rows("SELECT summary FROM artifacts") == [("[7]",)]


def test_a_reader_is_void_with_the_annotations_that_it_read(
    add, run_here, lemmas_read, states, settle
):
    add("Words", "אחד", work="Lexicon", collection="lexicon")
    run_here("lexical", range="Gen 1")
    run_here("lemmas", witness="A")
    add("Words", "שנים", work="Lexicon", collection="lexicon")
    assert states("lemmas") == ["current", "improvable", "void"]
    assert lemmas_read() == ["- -", "- -"]

    # There is more to go on for as long as the tagger has not been renewed.
    run_here("lemmas", witness="A")
    assert states("lemmas") == ["current", "improvable"]
    settle()
    assert lemmas_read() == ["א ד", "- -", "- -"]


def test_refreshing_a_reader_renews_the_taggers_that_it_reads(
    girsa, add, run_here, lemmas_read, states
):
    run_here("first")
    run_here("lemmas")
    add("A", TEXT.replace("אבג", "קרש"), work=BIBLE)
    girsa.refresh("lemmas")
    assert states("first") == states("lemmas") == ["current"]
    assert lemmas_read()[0] == "ק ד"


def test_a_tagger_that_is_needed_aside_gives_way_to_the_users(run_here, lemmas_read):
    run_here("last")
    run_here("fallback")
    assert lemmas_read("fallback") == ["ג ד", "ט י", "ס ע"]


def test_a_tagger_reads_only_those_that_it_needs(add, run_here, settle, rows):
    run_here("first")
    run_here("last")
    run_here("lemmas")
    run_here("doubler")
    add("A", TEXT.replace("אבג", "קרש"), work=BIBLE)
    settle()
    query = "SELECT lemma FROM annotations WHERE preferred AND ref = 'Gen 1:1' ORDER BY position"
    assert rows(query) == [("קק",), ("דד",)]


def test_annotations_go_with_their_witness(add, run_here, connection, settle, rows):
    add("B", TEXT, work=BIBLE)
    run_here("first")
    run_here("census")
    remove_witnesses(connection, [1])
    settle()
    assert rows("SELECT DISTINCT witness FROM annotations") == [("B",)]
    assert rows("SELECT summary FROM artifacts") == [("[6]",)]


@pytest.mark.parametrize(
    ("analyzer", "parameters", "message"),
    [
        ("undeclared", {}, "must declare `annotates = True`"),
        ("careless", {"fault": "prediction"}, "returns no Prediction"),
        ("careless", {"fault": "place"}, "must be of a word of its unit"),
        ("careless", {"fault": "feature"}, "may be named word or language"),
        ("careless", {"fault": "probability"}, "the score of 'x' is nan"),
    ],
)
def test_a_tagger_that_breaks_the_contract_is_told_how(
    analyzer, parameters, message, girsa, connection, rows
):
    run_id = submit(connection, analyzer, Selection(), parameters)
    work_here(girsa.workers, [run_id])
    (failure,) = failures(connection, run_id)
    assert message in failure
    assert "Traceback" not in failure
    assert rows("SELECT * FROM predictions") == []
