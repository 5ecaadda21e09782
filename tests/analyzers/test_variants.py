import pytest

from girsa import GirsaError
from girsa_analyzers.morphology.lexicon import GUESSED, SEEN, Lexicon
from girsa_analyzers.morphology.tags import annotation
from girsa_analyzers.variants.classifier import Classifier, VariantModel

PAIRS = "SELECT word_a, word_b, category FROM word_pairs WHERE category <> 'same' AND witness_b = %s ORDER BY number"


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
    verdicts = Classifier(VariantModel(), Lexicon([])).classify([(first, second), (second, first)])
    assert [verdict[:2] for verdict in verdicts] == [(category, subcategory)] * 2
    assert verdicts[0].probability == verdicts[1].probability >= 0.5


@pytest.mark.parametrize(
    ("lemma", "morphology"),
    [
        ("c/1697", "HC/Ncmpc/Sp2ms"),
        ("ו/דבר", "conj/subs.m.pl/prs.p2.m.sg"),
        ("וְ+דָּבָר", "Pc/ncmpcX2ms"),
    ],
)
def test_the_editors_tag_schemes_come_to_the_same(lemma, morphology):
    found = annotation("ודבריך", lemma, morphology)
    assert (found.prefixes, found.tags) == ("ו", ("noun", "", "m", "p", "2ms"))


def test_an_unseen_word_is_built_from_known_parts_or_guessed():
    verbs = {"שמר": "8104", "כתב": "3789", "זכר": "2142"}
    records = [(root, lemma, "HVqp3ms", 3) for root, lemma in verbs.items()]
    records += [
        (f"וי{root}ו", f"c/{lemma}", "HC/Vqw3mp", 2) for root, lemma in list(verbs.items())[:2]
    ]
    lexicon = Lexicon([*records, ("גזל", "1497", "HVqp3ms", 1)])
    assert lexicon.analyses("שמר").source == SEEN
    built = lexicon.analyses("ויזכרו").ranked[0][0]
    assert (built.prefixes, lexicon.headword(built.lemma, "verb"), built.tags.number) == (
        "ו",
        "זכר",
        "p",
    )
    guess = lexicon.analyses("ויסגדו")
    assert (guess.source, guess.ranked[0][0].lemma, guess.ranked[0][0].tags.pos) == (
        GUESSED,
        "?סגד",
        "verb",
    )


def test_morphology_says_what_it_needs(girsa, add):
    add("A", "שמע ישראל")
    with pytest.raises(GirsaError, match="witnesses with lemmas"):
        girsa.run("morphology")


@pytest.fixture
def three(add):
    add("A", "1\tשמע ישראל את החקים ואת המשפטים אשר אנכי דבר באזניכם היום")
    add(
        "B",
        "1\tשמע ישראל החוקים ואת המצות אשר {{אני}} ^אנכי^ ד[בר] באזניכם היום",
        collection="copies",
    )
    add("C", "1\tשמעו ישראל את החקים ואת המשפטים", collection="copies")


def test_one_run_collates_and_classifies_against_the_base_asked_for(three, girsa, rows):
    girsa.run("variants", {"base": "A"}, collection="copies")
    assert rows(PAIRS, "B") == [
        ("את", None, "plus_minus"),
        ("החקים", "החוקים", "morphological"),
        ("המשפטים", "המצות", "lexical"),
        ("דבר", "ד[בר]", "unclassifiable"),
    ]
    assert rows("SELECT count(*) FROM word_pairs WHERE probability IS NULL OR reason IS NULL") == [
        (0,)
    ]
    assert rows(
        "SELECT position_a, ref_b, position_b FROM word_pairs WHERE category = 'plus_minus'"
    ) == [(3, "1", None)]


def test_two_witnesses_are_paired_once_however_often_they_are_collated(three, girsa, rows):
    couples = "SELECT witness_a || witness_b, count(DISTINCT run_id) FROM word_pairs GROUP BY 1 ORDER BY 1"
    for parameters in ({}, {"base": "A"}, {"base": "C"}):
        girsa.run("collate", parameters)
    girsa.run("variants")
    assert rows(couples) == [("AB", 1), ("AC", 1), ("CA", 1), ("CB", 1)]
    assert rows("SELECT count(*) FROM runs WHERE analyzer = 'collate'") == [(3,)]
    girsa.run("collate", {"base": "A", "pairs": "all"})
    assert rows(couples) == [("AB", 1), ("AC", 1), ("BC", 1), ("CA", 1), ("CB", 1)]
    for parameters in ({"base": "B"}, {"pairs": "all"}, {}):
        girsa.run("collate", parameters)
    assert {("BA", 1), ("BC", 1)} <= set(rows(couples))


def test_the_uncorrected_text_can_be_collated_apart(three, girsa, rows):
    girsa.run("variants", {"hands": "apart"})
    assert [pair[:2] for pair in set(rows(PAIRS, "B*")) - set(rows(PAIRS, "B"))] == [
        ("אנכי", "אני")
    ]


def test_one_witness_or_no_common_text_gets_a_message(girsa, add, cli):
    add("A", "שמע ישראל יהוה אלהינו")
    assert "only one witness" in cli("run", "collate").stdout
    add("B", "ארבעה אבות נזיקין השור והבור")
    assert "no text in common" in cli("run", "stemma").stdout


def test_a_review_overrules_the_classifier_outlives_a_rerun_and_trains_it(
    three, girsa, cli, rows, add, write
):
    girsa.run("variants")
    cli(
        "review",
        "variant",
        "morphological",
        "--work",
        "W",
        "--witness",
        "B",
        "--ref",
        "1",
        "--position",
        5,
        "--author",
        "me",
    )
    girsa.run("collate", {"base": "B"})
    assert rows("SELECT category FROM word_pairs WHERE word_a = 'המצות' AND witness_b = 'A'") == [
        ("morphological",)
    ]
    girsa.run("collate")
    assert rows("SELECT category, reason FROM word_pairs WHERE word_b = 'המצות'") == [
        ("morphological", "reviewed by me")
    ]

    table = write(
        "pairs.csv", "Word 1,Word 2,Category\nשמע,שמעו,lexical\nראה,חזה,synonym\nשמע,,plus/minus\n"
    )
    assert "2 lexical, 1 morphological" in cli("train", "variants", table).stdout
    add("D", "1\tוהנה ראה את המשפטים אשר שמע", work="X")
    add("E", "1\tוהנה חזה את המצות אשר שמעו", work="X")
    found = "SELECT category, subcategory FROM word_pairs WHERE work = 'X' AND alignment = 'different' ORDER BY number"
    girsa.run("variants", work="X")
    assert [category for category, _ in rows(found)] == ["lexical", "morphological", "lexical"]
    assert rows(found)[0][1] == "synonym"
    girsa.run("variants", {"model": "builtin"}, work="X")
    assert [category for category, _ in rows(found)] == ["lexical", "lexical", "morphological"]


def test_a_table_with_an_unknown_category_is_refused(girsa, cli, write):
    table = write("pairs.tsv", "word 1\tword 2\tcategory\nאב\tאם\tother\n")
    assert "line 2: the category is 'other'" in cli("train", "variants", table, status=1).stderr


def test_the_papers_forest_works_from_synthetic_pairs_alone(sample, rows):
    sample.run("variants", {"model": "paper"}, work="Mishnah")
    assert rows(
        "SELECT DISTINCT category FROM word_pairs WHERE word_b = 'הן' OR word_a = 'הן'"
    ) == [("morphological",)]
    assert rows("SELECT count(*) > 0 FROM word_pairs WHERE probability < 1") == [(True,)]


def test_the_evaluations_beat_their_baselines_on_the_real_corpus(girsa, corpus):
    girsa.import_files(
        *(corpus / "leningrad" / f"{book}.xml" for book in ("Isa", "Gen")), witness="Leningrad"
    )
    girsa.import_files(corpus / "scrolls" / "1QIsaa.txt", convention="djd")
    (links,) = girsa.evaluate("collate", gold=corpus / "gold" / "alignment-links.tsv")
    assert links.rows[0][1] > 0.997 and links.rows[1][1] > 0.99 > links.rows[2][1]
    (pairs,) = girsa.evaluate("variants", gold=corpus / "gold" / "variant-pairs.tsv")
    scores = {row[0]: row[3] for row in pairs.rows}
    assert scores["built-in"] > scores["paper's recipe"] + 0.1
    (tags,) = girsa.evaluate("morphology")
    assert all(row[1] > row[-1] for row in tags.rows[:-1])
