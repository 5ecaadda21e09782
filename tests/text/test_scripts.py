"""Words of any script are read on their own letters."""

import unicodedata

import pytest

from girsa.text.conventions import convention
from girsa.text.letters import key_table, normalise, unpointed
from girsa.text.markup import parse
from girsa.text.scripts import SCRIPTS, direction_of, script_of
from girsa.text.spelling import spelled_alike


def read(line, name="printed"):
    return parse(line, convention(name))


@pytest.mark.parametrize(
    ("text", "name", "direction", "language"),
    [
        ("שְׁמַע ישראל", "Hebrew", "rtl", "he"),
        ("ויאמר המלך recto", "Hebrew", "rtl", "he"),
        ("Ἐν ἀρχῇ שלום", "Greek", "ltr", "grc"),
        ("ܡܠܟܐ", "Syriac", "rtl", "syc"),
        ("ﻻ كتاب", "Arabic", "rtl", "ar"),
        ("In principio", "Latin", "ltr", "la"),
        ("ϣϥϩ", "Coptic", "ltr", "cop"),
        ("ንጉሥ", "Ethiopic", "ltr", "gez"),
        ("किताब", "Devanagari", "ltr", "und"),
        ("𐡌𐡋𐡊", "Imperial Aramaic", "rtl", "und"),
    ],
)
def test_a_text_has_the_script_of_most_of_its_letters(text, name, direction, language):
    script = script_of(text)
    assert (script.name, script.direction, script.language) == (name, direction, language)


def test_digits_and_signs_have_no_script():
    assert script_of("12 [...] ◦ ʼ") is None


def test_a_language_runs_as_its_script_does():
    for language in ("he", "arc", "jrb", "ar", "syc", "el-Hebr"):
        assert direction_of(language) == "rtl"
    for language in ("grc", "la", "gez", "en", "he-Latn"):
        assert direction_of(language) == "ltr"


@pytest.mark.parametrize(
    ("key", "spellings"),
    [
        ("λογοσ", "λόγος ΛΟΓΟΣ λογοϲ ΛΟΓΟϹ λόγος λο\u0301γος"),
        ("αλλ", "ἀλλ᾽ ἀλλ’ ἀλλʼ ἀλλ' ἀλλ᾿"),
        ("ωδη", "ᾠδῇ ᾨδή ᾿Ωδη ω\u0313\u0345δη\u0342\u0345"),
        ("ܡܠܟܐ", "ܡܰܠܟܳܐ ܡ̈ܠܟܐ ܡܠܟ݁ܐ ܡ̣ܠܟܐ ܡܠـܟܐ ܡ\u070fܠܟܐ"),
        ("الامر", "الْأَمْرُ الإمر اﻻمر ٱلامـــر ﺍﻟﺎﻣﺮ"),
        ("caesar", "Cæsar CAESAR cāēſar Cǣsar"),
    ],
)
def test_the_ways_to_write_a_word_have_one_key_and_keep_their_text(key, spellings):
    for spelling in spellings.split():
        (word,) = read(spelling)
        assert normalise(spelling) == normalise(word.signs) == key
        assert (word.text, word.state, word.abbreviated) == (spelling, "extant", False)


def test_a_key_is_its_own_key():
    keys = " ".join(key_table().values())
    assert normalise(keys) == keys


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("ወይቤ፡ንጉሥ፡ለሕዝቡ።", "ወይቤ ንጉሥ ለሕዝቡ"),
        ("ⲡⲉϫⲉ ⲡⲣ̄ⲣⲟ· ϫⲉ", "ⲡⲉϫⲉ ⲡⲣⲣⲟ ϫⲉ"),
        ("ܐܡܪ܂ܡܠܟܐ܀", "ܐܡܪ ܡܠܟܐ"),
        ("قال،الملك؟ ١٢ ـــ", "قال الملك"),
        ("𐤌𐤋𐤊𐤟𐤀𐤌𐤓 𐋤", "𐤌𐤋𐤊 𐤀𐤌𐤓"),
        ("किताब।कताब", "किताब कताब"),
        ("τίς; ‘λόγος’ ²ἦν ᵃ", "τις λογος ην"),
    ],
)
def test_each_script_has_its_own_word_dividers(line, words):
    assert [word.letters for word in read(line)] == words.split()


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("written", ["ἄ\u0323νω", "a\u0323b", "Α\u0323Β"])
def test_an_underdot_is_doubt_however_it_is_composed(written, form):
    written = unicodedata.normalize(form, written)
    (word,) = read(written, "leiden")
    assert (word.text, word.state, word.marks[:2]) == (written, "uncertain", (1, 0))


@pytest.mark.parametrize("name", ["djd", "leiden", "geniza"])
def test_syriac_dots_are_never_doubt(name):
    assert {word.state for word in read("ܐܡ̣ܪ ܠܗ̇ ܡ̈ܝܐ", name)} == {"extant"}
    assert read("ܐܡ\u05afܪ", name)[0].state == "uncertain"


def test_a_gap_in_a_long_greek_word_does_not_divide_it():
    assert [word.ink() for word in read("κατασκ[---]αστος λογος[---]ην", "leiden")] == [
        "κατασκ…αστος",
        "λογος…",
        "…ην",
    ]


@pytest.mark.parametrize(
    "pair",
    [
        "εἶδον ιδον",
        "ἐστίν ἐστι",
        "ἀφ᾽ ἀπό",
        "ΘΣ θεός",
        "ܟܘܠܗ ܟܠܗ",
        "cælum celum",
        "على علي",
        "ኃደገ ኀደገ",
    ],
)
def test_spellings_of_one_word_are_alike(pair):
    assert spelled_alike(*pair.split())


@pytest.mark.parametrize(
    "pair", ["ἡμεῖς ὑμεῖς", "κρίσει κρίσιν", "ἔσται ἐστέ", "οὐδέν οὐδέ", "ܩܛܠ ܩܛܘܠ", "كتب كتاب"]
)
def test_different_words_are_not_spellings(pair):
    assert not spelled_alike(*pair.split())


def test_the_data_names_plain_letters_only():
    for script in SCRIPTS.values():
        pairs = script.look_alikes + script.sound_alikes
        letters = script.alphabet + script.vowel_letters + "".join(pairs + script.exchanged)
        assert unpointed(letters) == letters
        assert {script_of(letter) for letter in letters} <= {script}
        assert {len(pair) for pair in pairs} <= {2}
        for short, full in script.short_forms.items():
            assert normalise(short + full) == short + full
