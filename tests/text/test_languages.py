import pytest

from girsa import GirsaError
from girsa.text.language import stated_language
from girsa.text.passage_languages import languages_of

ARABIC = "וצל כתאבך יא מולאי אטאל אללה בקאך פי אלסלאמה"
HEBREW = "ויאמר אלהים אל אליהו ואל אלעזר על פי אלפים אלמנות"
ARAMAIC = "אמר ליה מאי טעמא אלא אליבא דרבי אליעזר"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (ARABIC, "jrb"),
        (HEBREW, "he"),
        (ARAMAIC, "arc"),
        ("ενθαδε κειται שלום", "grc"),
        ("ܒܪܫܝܬ ܒܪܐ ܐܠܗܐ", "syc"),
        ("بسم الله الرحمن الرحيم", "ar"),
        ("זטג קפצח דסע גגט צזק עטפ", "he"),
        ("… ?ל …", "he"),
    ],
)
def test_a_passage_gets_its_language(text, language):
    assert languages_of([text]) == [language]


def test_a_mixed_text_is_told_line_by_line_and_torn_lines_follow_their_neighbours():
    lines = ["…", "שלום רב לאוהבי תורתך ואין למו מכשול", ARABIC, "… מן …", "?", ARABIC, "رسالة"]
    assert languages_of(lines) == ["he", "he", "jrb", "jrb", "jrb", "jrb", "ar"]


def test_a_stated_language_holds_only_for_the_main_script():
    assert languages_of([ARABIC, HEBREW, "ενθαδε κειται"], "arc") == ["arc", "arc", "grc"]


def test_a_user_names_a_language_by_its_name_or_code():
    names = ["Judaeo-Arabic", "HE-il", "syr", "mid", "auto"]
    assert [stated_language(name) for name in names] == ["jrb", "he", "syc", "mid", None]
    with pytest.raises(GirsaError, match="'Arameic' is not a language"):
        stated_language("Arameic")
    with pytest.raises(GirsaError, match="is it meant to be jrb"):
        stated_language("jbr")
