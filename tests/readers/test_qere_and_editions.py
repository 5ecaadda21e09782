"""The ketiv and the qere in Sefaria's and in plain OSIS Bibles, and Sefaria's merged files."""

import json

import pytest

KETIV = '<span class="mam-kq-k">(הלכתי)</span>'
QERE = '<span class="mam-kq-q">[הָלַכְתְּ]</span>'


def sefaria(*verses, **fields):
    return json.dumps({"title": "Ruth", "versionTitle": "V", "text": [verses], **fields})


def written_and_read(document):
    words = document.passages[0].words
    read = [word.letters if word.qere is None else word.qere for word in words]
    return " ".join(word.ink() for word in words), " ".join(filter(None, read))


@pytest.mark.parametrize(
    ("markup", "written", "read_aloud"),
    [
        (f'<span class="mam-kq">{KETIV} {QERE}</span>', "הלכתי", "הלכת"),
        (f'<span class="mam-kq">{QERE}־{KETIV}</span>', "הלכתי", "הלכת"),
        (KETIV, "הלכתי", ""),
        (QERE, "", "הלכת"),
        (
            '<span class="mam-kq"><span class="mam-kq-k">(מ<big>ה</big> לך)</span> '
            '<span class="mam-kq-q">[מַלָּךְ]</span></span>',
            "מה לך",
            "מלך",
        ),
        ('<span class="mam-kq-trivial">יָדָו</span>', "ידו", "ידו"),
        ('מְ<sup>נַ</sup>שֶּׁה <span class="mam-spi-samekh">{ס}</span>', "מנשה", "מנשה"),
        ('כִּי<span class="mam-implicit-maqaf">־</span>טוֹב&thinsp;<b>׀</b>', "כי טוב", "כי טוב"),
        ("(הלכתי) [הָלַכְתְּ]", "הלכתי", "הלכת"),
        ("[הלכתי כ] (הָלַכְתְּ ק)", "הלכתי", "הלכת"),
        ("הלכתי [הָלַכְתְּ]", "הלכתי", "הלכת"),
        ("[הָלַכְתְּ]", "", "הלכת"),
    ],
)
def test_the_ketiv_is_ink_and_the_qere_stands_beside_it(
    write, balanced, markup, written, read_aloud
):
    (document,), _ = balanced(write("a.json", sefaria(f"אָנָה {markup} הַיּוֹם")))
    assert written_and_read(document) == tuple(
        " ".join(f"אנה {words} היום".split()) for words in (written, read_aloud)
    )


def test_without_points_the_ketiv_is_the_word_that_the_qere_resembles(read):
    document = read("a.json", sefaria("אנה הלכתי [הלכת] ותאמר [לו] שוב"))
    assert written_and_read(document) == ("אנה הלכתי ותאמר שוב", "אנה הלכת ותאמר לו שוב")


def test_outside_the_bible_brackets_are_the_editors(read):
    document = read("a.json", sefaria("אנה (הלכתי) [הלכת]", title="Ruth Rabbah"))
    assert [word.text for word in document.passages[0].words] == ["אנה", "<הלכת>"]


def test_a_plain_osis_bible_loses_its_verse_numbers_and_keeps_its_qere(write, balanced):
    texts = ["א  big א /big נה הלכתי (הלכת) br {פ}", "ב שוב", "ג לך"]
    body = "".join(
        f'<verse osisID="Ruth.1.{number}">{text}</verse>' for number, text in enumerate(texts, 1)
    )
    (document,), _ = balanced(write("a.xml", f"<osis><osisText>{body}</osisText></osis>"))
    assert written_and_read(document) == ("אנה הלכתי", "אנה הלכת")


def test_a_merged_file_is_named_and_credited_for_its_edition(read):
    versions = [["Miqra according to the Masorah", "https://example.org/mam"]]
    document = read("a.json", sefaria("שוב", versionTitle="merged", versions=versions))
    assert (document.witness, document.licence, document.credit) == (
        "Miqra according to the Masorah",
        "CC-BY-SA",
        "Sefaria; Miqra according to the Masorah (https://example.org/mam)",
    )


def test_a_merged_file_of_several_editions_does_not_pass_for_one(read):
    versions = [["Vilna", None], ["Warsaw", "a library"]]
    document = read("a.json", sefaria("שוב", versionTitle="merged", versions=versions))
    assert (document.witness, document.credit) == (
        "Vilna and others",
        "Sefaria; Vilna; Warsaw (a library)",
    )
    assert "non-commercial" in document.licence


def test_collatex_in_its_older_form_has_nulls_for_omissions(write, balanced, lines):
    alignment = [
        {"witness": "A", "tokens": [{"t": "שוב"}, {"t": "נא"}]},
        {"witness": "B", "tokens": [{"t": "שוב"}, None]},
    ]
    documents, _ = balanced(write("a.json", json.dumps({"alignment": alignment})))
    assert [lines(document) for document in documents] == [[("1", "שוב נא")], [("1", "שוב")]]
