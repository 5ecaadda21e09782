import pytest

from girsa.text.references import follows, reference, title
from girsa.text.segments import cut


@pytest.mark.parametrize(
    ("name", "ref", "work", "expected"),
    [
        ("Mishnah Bava Kamma", "1:1", "Mishnah", "Bava Kamma 1:1"),
        ("Mishnah", "4.1.1.1", "Mishnah", "Bava Kamma 1:1"),
        ("Mishnah", "m. Bava Qamma 1.1", "Mishnah", "Bava Kamma 1:1"),
        ("Pirkei Avot", "1:1", "Mishnah", "Avot 1:1"),
        ("Bava Kamma", "2a:1", "Babylonian Talmud", "Bava Kamma 2a:1"),
        ("Jerusalem Talmud Ma'aser Sheni", "1:1:1", "Jerusalem Talmud", "Maaser Sheni 1:1:1"),
        ("Hebrew Bible", "1Sam.3.4", "Hebrew Bible", "1Sam 3:4"),
        ("I Samuel", "3:4", "Hebrew Bible", "1Sam 3:4"),
        ("Ben Sira", "Sir 41:14bc//\u200f20:30", "Ben Sira", "Sir 41:14bc//20:30"),
        ("Hebrew Bible", "שמואל א ג:יד", "Hebrew Bible", "1Sam 3:14"),
        ("My letter", "recto 1.2", "My letter", "recto 1.2"),
    ],
)
def test_names_and_references_of_different_sources_meet(name, ref, work, expected):
    assert (title(name).work, str(reference(title(name), ref))) == (work, expected)


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("Lev 4:24", "Lev 4:25", True),
        ("Lev 4:35", "Lev 5:1", True),
        ("Lev 4:26", "Lev 10:4", False),
        ("Lev 4:24", "Lev 4:26", False),
        ("Lev 27:34", "Num 1:1", False),
        ("Lev 4:24", "Lev 5:3", False),
    ],
)
def test_a_jump_in_the_references_breaks_the_text(before, after, expected):
    bible = title("Hebrew Bible")
    assert follows(reference(bible, before), reference(bible, after)) is expected


def test_verses_are_packed_into_segments_and_long_ones_cut_evenly():
    lengths = [20, 20, 20, 5, 70, 3, 3]
    found = cut([range(1, n + 1) for n in lengths], [False, True, True, False, True, True, True])
    assert [(s.first_passage, s.last_passage, s.words) for s in found] == [
        (0, 1, 40), (2, 2, 20), (3, 3, 5), (4, 4, 35), (4, 4, 35), (5, 6, 6)
    ]  # fmt: skip


def test_paragraphs_are_never_joined():
    found = cut([range(1, n + 1) for n in (10, 10, 100)], [True] * 3)
    assert [s.words for s in found] == [10, 10, 50, 50]
