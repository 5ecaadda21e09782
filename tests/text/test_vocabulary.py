import pytest

from girsa.text.abbreviations import expansions
from girsa.text.letter_codes import encode, encode_ink, fits
from girsa.text.letters import normalise, skeleton


@pytest.mark.parametrize(
    ("written", "key"), [("רש״י", "רשי"), ("הַשָּׁמַיִם", "השמימ"), ("ﬠם", "עמ"), ("ﭏ", "אל")]
)
def test_the_key_ignores_pointing_quotes_and_letter_forms(written, key):
    assert normalise(written) == key


def test_a_skeleton_keeps_the_first_and_last_vowel_letter():
    assert [skeleton(word) for word in ("כול", "ויואמר", "לו", "אליהו")] == [
        "כל",
        "ואמר",
        "לו",
        "אלהו",
    ]


def test_abbreviations_expand_with_prefixes_and_any_placing_of_the_marks():
    assert expansions("הקב'ה'") == expansions('הקב"ה') == ("הקדוש ברוך הוא",)
    assert expansions("ולר'") == ("ולרבי",)
    assert expansions("שנ") == ()


@pytest.mark.parametrize(
    ("ink", "fitting", "others"),
    [
        ("◦בר", "דבר עבר", "בר ודבר"),
        ("יש?", "ישראל ישב", "יש איש"),
        ("…אמר…", "אמר ויאמרו", "אמור"),
        ("שלומ?", "שלומך", "שלום"),
        ("…ים…", "מים", "ימין"),
        ("?מ", "עם", "עמ'"),
    ],
)
def test_a_word_fits_only_if_it_has_the_surviving_letters(ink, fitting, others):
    words = f"{fitting} {others}".split()
    found = [
        word
        for word, codes in zip(words, encode(words), strict=True)
        if fits(encode_ink([ink])[0], codes)
    ]
    assert found == fitting.split()
