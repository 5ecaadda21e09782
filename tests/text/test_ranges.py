import pytest

from girsa import GirsaError
from girsa.text.ranges import parse_range
from girsa.text.references import reference, title


@pytest.mark.parametrize(
    ("work", "typed", "inside", "outside"),
    [
        (
            "Mishnah",
            "Bava Metzia 2",
            ["Bava Metzia 2:1", "Bava Metzia 2:11"],
            ["Bava Metzia 20:1", "Bava Kamma 2:1"],
        ),
        ("Mishnah", "Mishnah Bava Metzia 2-3", ["Bava Metzia 3:12"], ["Bava Metzia 4:1"]),
        (
            "Ben Sira",
            "Sir 10:19..11:10",
            ["Sir 10:19ab", "Sir 10:31", "Sir 11:2", "Sir 11:10"],
            ["Sir 10:2", "Sir 11:11"],
        ),
        ("Ben Sira", "Sirach 10.19–25", ["Sir 10:25"], ["Sir 10:26", "Sir 11:20"]),
        (
            "Hebrew Bible",
            "Gen 50..Exodus 2",
            ["Gen 50:3", "Exod 1:1", "Exod 2:25"],
            ["Gen 49:1", "Exod 3:1", "Lev 1:1"],
        ),
        ("Hebrew Bible", "1 Samuel", ["1Sam 9:1"], ["2Sam 1:1"]),
        ("Hebrew Bible", "בראשית א:ב", ["Gen 1:2"], ["Gen 1:3"]),
        ("Hebrew Bible", "2:1..2:5", ["Gen 2:5", "Isa 2:1"], ["Gen 2:6"]),
        ("Hebrew Bible", "Bava Metzia 2", [], ["Gen 2:1"]),
        (
            "Babylonian Talmud",
            "Berakhot 2b..3",
            ["Berakhot 2b:1", "Berakhot 3b:9"],
            ["Berakhot 2a:9", "Berakhot 4a:1"],
        ),
        ("A codex", "13v..14r", ["13v:1", "14r:20"], ["13r:20", "14v:1"]),
    ],
)
def test_a_range_has_both_its_ends_and_all_between(work, typed, inside, outside):
    for parsed in (parse_range(work, typed), parse_range(work, str(parse_range(work, typed)))):
        assert [
            ref for ref in inside + outside if parsed.has(*reference(title(work), ref))
        ] == inside


@pytest.mark.parametrize(
    "typed", ["Ruth 1:1-Ruth 1:5", "Ruth.1.1-Ruth.1.5", "Ruth 1:1 to 1:5", "Ruth 1,1–5"]
)
def test_a_range_is_the_same_however_it_is_spelt(typed):
    assert str(parse_range("Hebrew Bible", typed)) == "Ruth 1:1..1:5"


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "Isa 1..",
        "Isa 1..2..3",
        "Isa 3..2",
        "Isa 10:19..11",
        "Isa 1..Gen 2",
        "Ruth 1:1,3",
        "Ruth 1:5ff",
        "Ruth 1:5f",
        "Ruth 1; 3",
        "Ruth 1-2-3",
        "Ruth 1:1-end",
    ],
)
def test_what_is_no_range_is_refused(typed):
    with pytest.raises(GirsaError, match="range"):
        parse_range("Hebrew Bible", typed)
