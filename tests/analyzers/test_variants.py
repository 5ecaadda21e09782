import json

import numpy as np
import pytest

from girsa.errors import InputError
from girsa_analyzers.morphology.annotated import WordRecord
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.networks.weights import FeatureMismatch
from girsa_analyzers.variants.classifier import Classifier
from girsa_analyzers.variants.labels import read_labels
from girsa_analyzers.variants.model import VariantModel

PAIRS_WITH = """
    SELECT word_a, word_b, category FROM word_pairs
    WHERE category <> 'same' AND witness_b = %s ORDER BY number
"""


@pytest.mark.parametrize(
    ("first", "second", "category", "subcategory"),
    [
        ("פעל", "פועל", "morphological", "orthographical"),
        ("כי", "כיא", "morphological", "orthographical"),
        ("אומרים", "אומרין", "morphological", "orthographical"),
        ("אומ'", "אומר", "morphological", "orthographical"),
        ('הקב"ה', "הקדוש ברוך הוא", "morphological", "orthographical"),
        ("היין", "יין", "morphological", "determination"),
        ("ולא", "לא", "morphological", "coordination"),
        ("נגף", "בנגף", "morphological", "preposition"),
        ("דינר", "דינרים", "morphological", "singular_plural"),
        ("בנים", "בנות", "morphological", "masculine_feminine"),
        ("זה", "וזו", "morphological", "masculine_feminine"),
        ("רצון", "רצונו", "morphological", "suffixed_pronoun"),
        ("יחפץ", "שיחפץ", "morphological", "grammatical"),
        ("תדע", "תרע", "lexical", "letter_interchange"),
        ("שקר", "קשר", "lexical", "metathesis"),
        ("אל", "על", "lexical", "phonetic_affinity"),
        ("תמחה", "תשכח", "lexical", None),
    ],
)
def test_pairs_are_classified_without_labels_or_annotated_witnesses(
    first, second, category, subcategory
):
    classifier = Classifier(VariantModel(), Lexicon([]))
    forwards, backwards = classifier.classify([(first, second), (second, first)])
    assert (forwards.category, forwards.subcategory) == (category, subcategory)
    assert (backwards.category, backwards.subcategory) == (category, subcategory)
    assert forwards.probability == backwards.probability >= 0.5


def test_a_model_that_does_not_name_its_features_gives_the_results_that_it_always_gave(
    write, tmp_path
):
    # Each of the 75 inputs has another weight, so a feature that is misplaced changes the answers.
    weights = np.sin(np.arange(75)).round(4).reshape(75, 1).tolist()
    write("weights.json", json.dumps({"about": "", "layers": [[weights, [0]]]}))
    write("labelled.json", '[["ראה", "חזה", "lexical", "synonym"]]')
    lexicon = Lexicon(
        [
            WordRecord("שמר", "8104", "HVqp3ms", 3),
            WordRecord("וישמרו", "c/8104", "HC/Vqw3mp", 2),
            WordRecord("דבר", "1697", "HNcmsa", 5),
        ]
    )
    model = VariantModel.load(tmp_path)

    pairs = [("שמר", "וישמרו"), ("דבר", "הדברים"), ("תדע", "תרע"), ("שקר", "קשר")]
    as_in_version_0_1 = [0.99774, 0.9881, 0.59413, 0.0718]
    assert model.lexical_chances(pairs, lexicon) == pytest.approx(as_in_version_0_1, abs=1e-5)
    (taught,) = Classifier(model, lexicon).classify([("חזה", "ראה")])
    assert taught.subcategory == "synonym"


def test_a_trained_model_outlives_a_new_feature_but_not_the_loss_of_one(write, tmp_path):
    def model_that_reads(feature):
        write("weights.json", json.dumps({"features": [feature], "layers": [[[[20]], [-10]]]}))
        write("labelled.json", "[]")
        return VariantModel.load(tmp_path)

    pairs = [("שקר", "קשר"), ("תדע", "תרע")]
    chances = model_that_reads("metathesis").lexical_chances(pairs, Lexicon([]))
    assert chances.round().tolist() == [1, 0]
    with pytest.raises(FeatureMismatch, match=r"gone: rhyme.*girsa train variants TABLE --refit"):
        model_that_reads("rhyme")


@pytest.fixture
def three_witnesses(add):
    add("A", "1\tשמע ישראל את החקים ואת המשפטים אשר אנכי דבר באזניכם היום")
    add(
        "B",
        "1\tשמע ישראל החוקים ואת המצות אשר {{אני}} ^אנכי^ ד[בר] באזניכם היום",
        collection="copies",
    )
    add("C", "1\tשמעו ישראל את החקים ואת המשפטים", collection="copies")


def test_one_run_collates_and_classifies_against_the_base_asked_for(
    three_witnesses, run_here, rows
):
    run_here("variants", {"base": "A"}, collection="copies")
    assert rows(PAIRS_WITH, "B") == [
        ("את", None, "plus_minus"),
        ("החקים", "החוקים", "morphological"),
        ("המשפטים", "המצות", "lexical"),
        ("דבר", "ד[בר]", "unclassifiable"),
    ]
    unexplained = "SELECT count(*) FROM word_pairs WHERE probability IS NULL OR reason IS NULL"
    assert rows(unexplained) == [(0,)]
    omissions = "SELECT position_a, ref_b, position_b FROM word_pairs WHERE category = 'plus_minus'"
    assert rows(omissions) == [(3, "1", None)]


def test_two_witnesses_are_paired_once_however_often_they_are_collated(
    three_witnesses, run_here, rows
):
    runs_by_sigla = """
        SELECT witness_a || witness_b, count(DISTINCT run_id) FROM word_pairs GROUP BY 1 ORDER BY 1
    """
    for parameters in ({}, {"base": "A"}, {"base": "C"}):
        run_here("collate", parameters)
    run_here("variants")
    assert rows(runs_by_sigla) == [("AB", 1), ("AC", 1), ("CA", 1), ("CB", 1)]
    assert rows("SELECT count(*) FROM runs WHERE analyzer = 'collate'") == [(3,)]

    run_here("collate", {"base": "A", "pairs": "all"})
    assert rows(runs_by_sigla) == [("AB", 1), ("AC", 1), ("BC", 1), ("CA", 1), ("CB", 1)]

    for parameters in ({"base": "B"}, {"pairs": "all"}, {}):
        run_here("collate", parameters)
    assert {("BA", 1), ("BC", 1)} <= set(rows(runs_by_sigla))


def test_the_uncorrected_text_can_be_collated_apart(three_witnesses, run_here, rows):
    run_here("variants", {"hands": "apart"})
    only_uncorrected = set(rows(PAIRS_WITH, "B*")) - set(rows(PAIRS_WITH, "B"))
    assert [(first, second) for first, second, _ in only_uncorrected] == [("אנכי", "אני")]


def test_one_witness_or_no_common_text_gets_a_message(girsa, add, cli):
    add("A", "שמע ישראל יהוה אלהינו")
    assert "only one witness" in cli("run", "collate").stdout
    add("B", "ארבעה אבות נזיקין השור והבור")
    assert "no text in common" in cli("run", "stemma").stdout


def test_a_review_overrules_the_classifier_outlives_a_rerun_and_trains_it(
    three_witnesses, run_here, cli, rows, add, write
):
    run_here("variants")
    word = ["--work=W", "--witness=B", "--ref=1", "--position=5"]
    cli("review", "variant", "morphological", *word, "--author=me")

    run_here("collate", {"base": "B"})
    from_b = "SELECT category FROM word_pairs WHERE word_a = 'המצות' AND witness_b = 'A'"
    assert rows(from_b) == [("morphological",)]
    run_here("collate")
    from_a = "SELECT category, reason FROM word_pairs WHERE word_b = 'המצות'"
    assert rows(from_a) == [("morphological", "reviewed by me")]

    table = write(
        "pairs.csv", "Word 1,Word 2,Category\nשמע,שמעו,lexical\nראה,חזה,synonym\nשמע,,plus/minus\n"
    )
    assert "2 lexical, 1 morphological" in cli("train", "variants", table).stdout

    add("D", "1\tוהנה ראה את המשפטים אשר שמע", work="X")
    add("E", "1\tוהנה חזה את המצות אשר שמעו", work="X")
    differing = "FROM word_pairs WHERE work = 'X' AND alignment = 'different' ORDER BY number"
    run_here("variants", work="X")
    assert rows(f"SELECT category {differing}") == [("lexical",), ("morphological",), ("lexical",)]
    assert rows(f"SELECT subcategory {differing}")[0] == ("synonym",)
    run_here("variants", {"model": "builtin"}, work="X")
    assert rows(f"SELECT category {differing}") == [("lexical",), ("lexical",), ("morphological",)]


def test_a_table_with_an_unknown_category_is_refused(write):
    table = write("pairs.tsv", "word 1\tword 2\tcategory\nאב\tאם\tother\n")
    with pytest.raises(InputError, match="line 2: the category is 'other'"):
        read_labels(table)


def test_the_papers_forest_works_from_synthetic_pairs_alone(sample, run_here, rows):
    run_here("variants", {"model": "paper"}, work="Mishnah")
    categories = "SELECT DISTINCT category FROM word_pairs WHERE word_b = 'הן' OR word_a = 'הן'"
    assert rows(categories) == [("morphological",)]
    assert rows("SELECT count(*) > 0 FROM word_pairs WHERE probability < 1") == [(True,)]


def column(report, name):
    """One column of a report, by the first cell of each row."""
    number = report.columns.index(name)
    return {row[0]: row[number] for row in report.rows}


def test_the_evaluations_beat_their_baselines_on_the_real_corpus(girsa, corpus, write):
    books = [corpus / "leningrad" / "Isa.xml", corpus / "leningrad" / "Gen.xml"]
    girsa.import_files(*books, witness="Leningrad")
    girsa.import_files(corpus / "scrolls" / "1QIsaa.txt", convention="djd")

    (links,) = girsa.evaluate("collate", gold=corpus / "gold" / "alignment-links.tsv")
    assert links.rows[0][1] > 0.997
    assert links.rows[1][1] > 0.99 > links.rows[2][1]

    # The paper's forest is slow to grow, so it gets the pairs of the imported scroll alone.
    header, *lines = (corpus / "gold" / "variant-pairs.tsv").read_text("utf-8").splitlines()
    of_scroll = [line for line in lines if line.startswith("1QIsaa\t")]
    (pairs,) = girsa.evaluate("variants", gold=write("pairs.tsv", "\n".join([header, *of_scroll])))
    f1 = column(pairs, "F1")
    assert f1["built-in"] > f1["paper's recipe"] + 0.1

    (tags,) = girsa.evaluate("morphology")
    baseline = column(tags, "always the usual label")
    for label, accuracy in column(tags, "commonest").items():
        if label != "lemma":
            assert accuracy > baseline[label]
