"""Other scripts than Hebrew are collated, classified and printed on their own letters."""

import io
import zipfile
from dataclasses import replace

import pytest

from girsa.console.marks import marked, script_attributes
from girsa.text.conventions import convention
from girsa.text.letter_codes import FOREIGN, LAST_LETTER, encode
from girsa.text.markup import parse
from girsa.text.scripts import SCRIPTS
from girsa.text.writing import write_words
from girsa_analyzers.collate.analyzer import AlignedWork
from girsa_analyzers.collate.pairing import pair_rows
from girsa_analyzers.collate.pairs import KIND_NAMES
from girsa_analyzers.collate.rows import row_of
from girsa_analyzers.collate.table import align
from girsa_analyzers.editions.apparatus import apparatus_entries
from girsa_analyzers.editions.printed import write_docx
from girsa_analyzers.editions.synopsis import write_html
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.variants.classified_collation import ClassifiedCollation
from girsa_analyzers.variants.classifier import Classifier
from girsa_analyzers.variants.model import VariantModel


@pytest.fixture(scope="module")
def classifier():
    return Classifier(VariantModel(), Lexicon([]))


@pytest.fixture(scope="module")
def collation(witness, classifier):
    def collation(*texts):
        witnesses = [witness(siglum, text) for siglum, text in zip("ABC", texts, strict=False)]
        table = align([row_of(replace(each, language="und")) for each in witnesses])
        base = min(table.rows, key=lambda row: row.siglum)
        return ClassifiedCollation(AlignedWork(table, base), classifier, [])

    return collation


@pytest.fixture(scope="module")
def differences(collation):
    def differences(first, second):
        collated = collation(first, second)
        pairs = pair_rows(collated.table, collated.base, *collated.others)
        return [
            (pairs.first.reading(pair), pairs.second.reading(pair), KIND_NAMES[kind])
            for pair, kind in enumerate(pairs.kinds)
            if KIND_NAMES[kind] != "same"
        ]

    return differences


@pytest.mark.parametrize(
    ("frame", "first", "second"),
    [
        ("και ειπεν ο {} προς τον βασιλεα", "θεος", "λαος"),
        ("και ειπεν ο {} προς τον βασιλεα", "μαλκ", "ܡܠܟܐ"),
        ("ויאמר להם {} אל תלכו שמה", "מלכא", "ܡܠܟܐ"),
        ("ܘܐܡܪ ܠܗ {} ܠܐ ܬܐܙܠ ܠܬܡܢ", "ܡܠܟܐ", "ܟܗܢܐ"),
        ("فقال له {} لا تذهب هناك", "الملك", "الشيخ"),
        ("et dixit ei {} noli illuc ire", "rex", "dux"),
        ("ወይቤሎ ሎቱ {} ኢትሑር ህየ ዮም", "ንጉሥ", "ካህን"),
        ("उसने कहा {} वहाँ मत जाओ", "किताब", "कातिब"),
        ("et dixit ei {} noli illuc ire", "a" * 30 + "b", "a" * 30 + "c"),
        ("ויאמר להם {} אל תלכו שמה", "א" * 30 + "ב", "א" * 30 + "ג"),
    ],
)
def test_two_words_are_a_variant(differences, frame, first, second):
    assert differences(frame.format(first), frame.format(second)) == [(first, second, "different")]


def test_accents_capitals_and_dots_are_no_variant(differences):
    assert differences("Ἀλλ᾽ ὁ λόγος ἦν ἐν τῇ πόλει", "ΑΛΛ Ο ΛΟΓΟϹ ΗΝ ΕΝ ΤΗ ΠΟΛΕΙ") == []
    assert differences("ܘܐܡ̣ܪ ܠܗ̇ ܡܰܠܟܳܐ ܠܐ ܬܐܙܠ", "ܘܐܡܪ ܠܗ ܡܠܟܐ ܠܐ ܬܐܙܠ") == []


@pytest.mark.parametrize(("ink", "partner"), [("ποιμενα", "ποιμενας"), ("ταχ[...]", "ταχεως")])
def test_a_word_is_aligned_with_the_one_whose_letters_it_has(collation, ink, partner):
    for between in ("ταχεως ποιμενας", "ποιμενας ταχεως"):
        collated = collation(f"και επεμψεν {between} εις το ορος", f"και επεμψεν {ink} εις το ορος")
        (other,) = collated.others
        column_of = dict(zip(collated.base.row.inks, collated.base.columns, strict=True))
        assert other.columns[2] == column_of[partner]


def test_more_letters_than_codes_are_still_told_apart(differences):
    letters = [chr(0x4E00 + number) for number in range(600)]
    changed = [*letters[:300], chr(0x5E00), *letters[301:]]
    assert differences(" ".join(letters), " ".join(changed)) == [
        (letters[300], changed[300], "different")
    ]


@pytest.mark.parametrize(
    ("first", "second", "category", "subcategory"),
    [
        ("ειδον", "ιδον", "morphological", "orthographical"),
        ("θσ", "θεος", "morphological", "orthographical"),
        ("ουκετι", "ουκ ετι", "morphological", "orthographical"),
        ("θεος", "λαος", "substitution", None),
        ("λογος", "λογου", "substitution", None),
        ("ημεις", "υμεις", "substitution", "phonetic_affinity"),
        ("ελαβον", "εβαλον", "substitution", "metathesis"),
        ("ܥܒܕ", "ܥܒܪ", "substitution", "letter_interchange"),
        ("מלכא", "ܡܠܟܐ", "substitution", None),
    ],
)
def test_only_what_the_letters_show_is_said(classifier, first, second, category, subcategory):
    (verdict,) = classifier.classify([(first, second)])
    assert (verdict.category, verdict.subcategory) == (category, subcategory)


GREEK = ("Καὶ εἶπεν ὁ θεὸς τῷ ἀνδρί", "καὶ εἶπε ὁ λαὸς τῷ ἀνδρί", "ΚΑΙ ΕΙΠΕΝ Ο ΛΑΟΣ ΤΩ ΑΝΔΡΙ")
SYRIAC = ("ܘܐܡ̣ܪ ܠܗ ܡܠܟܐ ܠܐ ܬܐܙܠ", "ܘܐܡܪ ܠܗ ܟܗܢܐ ܠܐ ܬܐܙܠ")


def entries_of(collated):
    return list(apparatus_entries(collated.base.row, collated.against_base(), spelling=False))


def test_an_apparatus_prints_accents_and_groups_witnesses_without_them(collation):
    (entry,) = entries_of(collation(*GREEK))
    assert [(reading.text, reading.witnesses) for reading in entry.readings] == [
        ("θεὸς", ["A"]),
        ("λαὸς", ["B", "C"]),
    ]


@pytest.mark.parametrize(
    ("texts", "direction", "language"), [(GREEK, "ltr", "grc"), (SYRIAC, "rtl", "syc")]
)
def test_exports_have_the_direction_and_language_of_the_text(collation, texts, direction, language):
    collated = collation(*texts)
    page = io.BytesIO()
    write_html(page, "Title", "Method", collated)
    assert f'<main dir="{direction}" lang="{language}">' in page.getvalue().decode()
    assert script_attributes(texts[0]) == f'dir="{direction}" lang="{language}"'

    document = io.BytesIO()
    write_docx(document, "Title", "Method", collated.base.row, {}, entries_of(collated))
    body = zipfile.ZipFile(document).read("word/document.xml").decode()
    assert texts[0] in body
    assert ("<w:bidi/>" in body) == ("<w:rtl/>" in body) == (direction == "rtl")
    assert f'<w:lang w:{"bidi" if direction == "rtl" else "val"}="{language}"/>' in body


def test_the_console_shows_doubt_but_not_on_syriac_dots():
    assert marked("ܐܡ̣ܪ ܠܗ̇") == "ܐܡ̣ܪ ܠܗ̇"
    assert marked("α\u0323\u0313ν") == '<span class="doubtful">α\u0313</span>ν'


@pytest.mark.parametrize("name", ["djd", "leiden"])
def test_doubt_is_written_so_that_it_reads_back(name):
    words = parse("ἄ\u0323νω \u1ea1b ܐܡ\u0323\u05afܪ", convention("leiden"))
    again = parse(write_words(words, convention(name)), convention(name))
    assert [word.marks for word in again] == [(1, 0, 0), (1, 0), (0, 1, 0)]
    assert "\u0323" in again[2].text


@pytest.mark.parametrize("name", ["Greek", "Syriac", "Arabic", "Latin"])
def test_an_index_has_codes_for_its_own_script_alone(name):
    script = SCRIPTS[name]
    codes = encode([*script.alphabet, "ש"], script)[:, 0]
    assert set(codes[:-1]) == set(range(1, LAST_LETTER + 1))
    assert codes[-1] == FOREIGN == encode([script.alphabet])[0, 0]
