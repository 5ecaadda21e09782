import pytest

from girsa import Context, GirsaError
from girsa.analysis.analyzer import configured
from girsa.analysis.context import ready
from girsa_analyzers.morphology.analyses import Derivation
from girsa_analyzers.morphology.annotated import WordRecord
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.morphology.tags import Tags, annotation

VERBS = [
    WordRecord("שמר", "8104", "HVqp3ms", 3),
    WordRecord("כתב", "3789", "HVqp3ms", 3),
    WordRecord("זכר", "2142", "HVqp3ms", 3),
    WordRecord("וישמרו", "c/8104", "HC/Vqw3mp", 2),
    WordRecord("ויכתבו", "c/3789", "HC/Vqw3mp", 2),
    WordRecord("גזל", "1497", "HVqp3ms", 1),
]


@pytest.mark.parametrize(
    ("lemma", "morphology"),
    [
        ("c/1697", "HC/Ncmpc/Sp2ms"),
        ("ו/דבר", "conj/subs.m.pl/prs.p2.m.sg"),
        ("וְ+דָּבָר", "Pc/ncmpcX2ms"),
    ],
)
def test_the_editors_tag_schemes_come_to_the_same(lemma, morphology):
    parse = annotation("ודבריך", lemma, morphology)
    assert parse.prefixes == "ו"
    assert parse.tags == Tags(pos="noun", gender="m", number="p", suffix="2ms")


def test_an_annotated_word_is_looked_up():
    assert Lexicon(VERBS).analyses("שמר").derivation == Derivation.SEEN


def test_an_unseen_word_is_built_from_known_parts():
    lexicon = Lexicon(VERBS)
    analysis = lexicon.analyses("ויזכרו").best
    assert analysis.prefixes == "ו"
    assert lexicon.headword(analysis.lemma, "verb") == "זכר"
    assert analysis.tags.number == "p"


def test_a_word_of_an_unknown_root_is_guessed_from_its_affixes():
    analyses = Lexicon(VERBS).analyses("ויסגדו")
    assert analyses.derivation == Derivation.GUESSED
    assert analyses.best.lemma == "?סגד"
    assert analyses.pos == "verb"


def test_a_headword_is_linked_to_the_number_that_its_words_have_in_a_larger_edition():
    with_headwords = [
        WordRecord("שמר", "שמר", "verb.qal.perf.p3.m.sg", 1),
        WordRecord("ישמר", "שמר", "verb.qal.impf.p3.m.sg", 1),
    ]
    assert Lexicon(VERBS + with_headwords).analyses("ישמר").best.lemma == "8104"


def test_morphology_says_what_it_needs(girsa, add):
    add("A", "שמע ישראל")
    with pytest.raises(GirsaError, match="witnesses with lemmas"):
        ready(configured("morphology", {}), Context(girsa.database, print))
