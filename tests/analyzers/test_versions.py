"""A version stands beside its original, and is kept out of its collation."""

import re
from random import Random

import pytest

from girsa.console.kit import ShownText
from girsa.corpus.browsing.witnesses import witness_by_id
from girsa.corpus.texts import load_passages_by_id
from girsa_analyzers.versions.linking import InkedPassage, link
from girsa_analyzers.versions.pages import PAGES

GENESIS = (
    "Gen 1:1\tבראשית ברא אלהים את השמים ואת הארץ\nGen 1:2\tוהארץ היתה תהו ובהו וחשך על פני תהום"
)
ONKELOS = (
    "Gen 1:1\tבקדמין ברא יי ית שמיא וית ארעא\nGen 1:2\tוארעא הות צדיא וריקניא וחשוכא על אפי תהומא"
)
GREEK = "Gen 1:1\tἐν ἀρχῇ ἐποίησεν ὁ θεὸς τὸν οὐρανὸν καὶ τὴν γῆν\nGen 1:2\tἡ δὲ γῆ ἦν ἀόρατος"
DANIEL = "Dan 2:4\tמלכא לעלמין חיי אמר חלמא לעבדיך ופשרא נחוא"
BIBLE = "Hebrew Bible"


def test_versions_are_told_from_aramaic_chapters_and_stay_out_of_collations(add, run_here, rows):
    add("L", f"{GENESIS}\n{DANIEL}", BIBLE)
    add("Q", DANIEL, BIBLE)
    run_here("collate")
    add("Onkelos", ONKELOS, BIBLE)
    add("G", GREEK, BIBLE)
    add("G2", GREEK.replace("θεὸς", "κύριος"), BIBLE)
    query = "SELECT witness FROM witnesses WHERE is_version ORDER BY 1"
    assert rows(query) == [("G",), ("G2",), ("Onkelos",)]
    assert run_here("collate").units == 0
    assert rows("SELECT DISTINCT witness_a, witness_b FROM word_pairs") == [("L", "Q")]

    run_here("collate", witness=["L", "G"])
    query = "SELECT abstention FROM result_sets WHERE abstention IS NOT NULL"
    assert "a version is collated only with its own language (G)" in rows(query)[0][0]
    run_here("collate", witness=["G", "G2"])
    assert rows("SELECT count(*) FROM word_pairs WHERE alignment = 'different'") == [(1,)]


def test_a_targum_without_references_is_told_by_its_words(add, rows):
    add("L", f"{GENESIS}\n{DANIEL}", BIBLE)
    add("Daniel", DANIEL.partition("\t")[2], BIBLE)
    add("Targum", re.sub(".*\t", "", ONKELOS), BIBLE)
    assert rows("SELECT witness FROM witnesses WHERE is_version") == [("Targum",)]


def test_a_works_language_is_that_of_its_first_witness_until_it_is_stated(girsa, add, rows):
    query = "SELECT witness FROM witnesses WHERE is_version ORDER BY 1"
    add("G", "ἀρχὴ τοῦ εὐαγγελίου")
    add("S1", "ܪܫܐ ܕܐܘܢܓܠܝܘܢ")
    add("S2", "ܪܝܫܐ ܕܐܘܢܓܠܝܘܢ")
    assert rows(query) == [("S1",), ("S2",)]
    girsa.set_language("syc", original=True, work="W")
    assert rows(query) == [("G",)]


def invented_bible():
    """Verses by their references, in Hebrew letters and word for word in Greek ones."""
    random = Random(0)
    hebrew = ["".join(random.choices("בגדזחטלסעקרשת", k=4)) for _ in range(150)]
    greek = {word: "".join(random.choices("αβγδεζηθκλμνπρτ", k=5)) for word in hebrew}
    original = {
        (chapter, verse): random.choices(hebrew, k=random.randint(4, 14))
        for chapter in range(1, 21)
        for verse in range(1, 11)
    }
    return original, {ref: [greek[word] for word in words] for ref, words in original.items()}


def renumbered(version):
    """Chapters 3 and 17 change places, and chapter 5 begins with a verse of its own."""
    moved = {3: 17, 17: 3}
    numbered = {(5, 1): ["ψψψψ", "ωωωω", "χχχχ"]}
    for (chapter, verse), words in version.items():
        numbered[moved.get(chapter, chapter), verse + (chapter == 5)] = words
    return dict(sorted(numbered.items()))


def passages(verses):
    return [
        InkedPassage("Ps", f"Ps {chapter}:{verse}", " ".join(words))
        for (chapter, verse), words in verses.items()
    ]


def test_passages_are_linked_by_content_where_the_numbering_differs():
    original, version = invented_bible()
    in_greek = passages(renumbered(version))
    true_refs = {passage.ink: passage.ref for passage in passages(version)}
    links = {found.passage: found.ref for found in link(in_greek, passages(original))}
    expected = [true_refs.get(passage.ink) for passage in in_greek]
    assert [links.get(number) for number in range(len(in_greek))] == expected


@pytest.fixture
def beside(connection, rows):
    """What the reader shows with a verse of the first witness."""

    def beside(ref):
        (passage_id,) = rows(
            "SELECT passage_id FROM passages WHERE (witness, ref) = ('H', %s)", ref
        )
        shown = load_passages_by_id(connection, passage_id)
        text = ShownText(witness_by_id(connection, 1), shown, None, 0)
        return [other.label for other in PAGES.layers[0].marks(connection, text)]

    return beside


def test_the_reader_never_shows_a_verse_that_only_has_the_same_number(add, run_here, beside):
    original, version = invented_bible()
    for siglum, verses, language in (("H", original, "he"), ("G", renumbered(version), "grc")):
        lines = [f"{passage.ref}\t{passage.ink}" for passage in passages(verses)]
        add(siglum, "\n".join(lines), BIBLE, language=language)
    assert beside("Ps 1:2") == ["G, Ps 1:2 (by its number)"]
    assert beside("Ps 3:2") == beside("Ps 5:2") == []
    run_here("link-versions", witness="G")
    assert beside("Ps 1:2") == ["G, Ps 1:2"]
    assert beside("Ps 3:2") == ["G, Ps 17:2"]
    assert beside("Ps 5:2") == ["G, Ps 5:3"]
