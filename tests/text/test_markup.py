from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from girsa.errors import InputError
from girsa.text.conventions import convention, convention_names
from girsa.text.markup import parse


def read(line, name="djd"):
    return parse(line, convention(name))


@pytest.mark.parametrize(
    ("name", "line", "shown", "ink"),
    [
        ("djd", "יש[ר]אל", "יש[ר]אל", "יש?אל"),
        ("djd", "א[מר רבי ע]קיבא", "א[מר] [רבי] [ע]קיבא", "א? ? ?קיבא"),
        ("djd", "שמע [...] אחד", "שמע [...] אחד", "שמע … אחד"),
        ("djd", "שמע [ ] [...] אחד", "שמע [...] אחד", "שמע … אחד"),
        ("djd", "]אמר[", "[...]אמר[...]", "…אמר…"),
        ("djd", "ברא]שית ברא אל[הים את", "[ברא]שית ברא אל[הים] [את]", "?שית ברא אל? ?"),
        ("djd", "] אמר [ ] רבי [", "[...] אמר [...] רבי [...]", "… אמר … רבי …"),
        ("djd", "דברים[ ]על", "דברים[...] [...]על", "דברים… …על"),
        ("djd", "יש[...]ל", "יש[...]ל", "יש…ל"),
        ("djd", "◦בר", "◦בר", "◦בר"),
        ("djd", "לה{{מ}}^נ^ה", "לה{{מ}}^נ^ה", "להנה"),
        ("djd", "אלה<<יך>>", "אלה^יך^", "אלהיך"),
        ("djd", "ח<כ>מים", "ח<כ>מים", "חמים"),
        ("djd", "{{א[ב}}ג]ד", "{{א[ב]}}[ג]ד", "?ד"),
        ("djd", "אמר vacat רבי׃", "אמר רבי", "אמר רבי"),
        ("leiden", "ש[..]ם [---] ש.ום", "ש[◦◦]ם [...] ש◦ום", "ש◦◦ם … ש◦ום"),
        ("leiden", r"⟦א⟧ב [[ג]]ד \ה/ו", "{{א}}ב {{ג}}ד ^ה^ו", "ב ד הו"),
        ("leiden", "[[א[ב]]]ג", "{{א[ב]}}ג", "ג"),
        ("geniza", r"אמר [ . . . ] //ו//לא \\ה\\ם (!)", "אמר [...] ^ו^לא ^ה^ם", "אמר … ולא הם"),
        ("geniza", "אמר(?) 〚ב〛ו", "א֯מ֯ר֯ {{ב}}ו", "אמר ו"),
        (
            "maagarim",
            "א<מר> ?ר?בי (ב)[ל]ו +<ה>וא ...",
            "א[מר] ר֯בי {{ב}}^ל^ו <ה>וא [...]",
            "א? רבי לו וא …",
        ),
        ("printed", "שנאמר (תהלים א, א) אשרי [ה]איש", "שנאמר אשרי <ה>איש", "שנאמר אשרי איש"),
        ("leiden", "ש[ca. 3]ם שלו/ם [- - ca. 12 - -]", "ש[...]ם שלום [...]", "ש…ם שלום …"),
        ("geniza", "אמ(!)ר שלום. [ . . ]", "אמר שלום [...]", "אמר שלום …"),
        ("djd", "שמ°ע אח?ד VACAT", "שמ◦ע אח◦ד", "שמ◦ע אח◦ד"),
        ("printed", "א) אמר (רבי", "א אמר רבי", "א אמר רבי"),
        ("printed", "אמר(שם ה)רבי (ו)הוא", "אמר רבי הוא", "אמר רבי הוא"),
        (
            "printed",
            "\"אמר\" הקב”ה לר׳ 'משה' רש''י",
            "אמר הקב”ה לר׳ משה רש''י",
            'אמר הקב"ה לר\' משה רש"י',
        ),
        ("printed", "אֶת־הָאָרֶץ", "אֶת הָאָרֶץ", "את הארץ"),
    ],
)
def test_each_convention_is_read_as_its_editors_mean_it(name, line, shown, ink):
    words = read(line, name)
    assert " ".join(word.text for word in words) == shown
    assert " ".join(word.ink() for word in words) == ink


@pytest.mark.parametrize("name", convention_names())
def test_a_question_mark_in_brackets_is_one_lost_word_in_every_convention(name):
    assert [(word.state, word.ink()) for word in read("[?] יש[?]", name)] == [
        ("lost", "?"),
        ("partial", "יש?"),
    ]


@pytest.mark.parametrize(
    ("line", "state", "letters"),
    [
        ("אָמַר", "extant", "אמר"),
        ("אמ\u05afר", "uncertain", "אמר"),
        ("א[מ]ר", "partial", "אמר"),
        ("[אמר]", "restored", "אמר"),
        ("◦◦", "lost", ""),
        ("ﬡמﬧ", "extant", "אמר"),
        ("{{אמר}}", "extant", "אמר"),
        ("א\u200fמ[\u200e?]", "partial", "אמ"),
    ],
)
def test_a_words_state_follows_from_its_letters(line, state, letters):
    (word,) = read(line)
    assert (word.state, word.letters) == (state, letters)


def test_the_circlet_is_doubt_only_where_the_convention_says_so():
    assert read("אמ\u05afר", "printed")[0].state == "extant"


def test_a_corrected_word_has_both_readings():
    (word,) = read("לה{{מ}}^נ^ה")
    assert (word.ink("uncorrected"), word.ink(), word.deleted, word.added) == (
        "להמה",
        "להנה",
        False,
        False,
    )


def test_an_expansion_is_not_ink():
    (word,) = read("אמ(ר)", "leiden")
    assert (word.letters, word.expansion) == ("אמ", "אמר")


def test_a_bracket_that_the_convention_lacks_is_refused():
    with pytest.raises(InputError, match="no meaning to '\\('"):
        read("אמר (רבי)")


@given(
    st.text("אבם []{}<>()^◦.?/\\'\"\u05af-⟦⟧+…", max_size=30), st.sampled_from(convention_names())
)
def test_any_line_gives_words_or_a_message_and_invents_no_letter(line, name):
    with suppress(InputError):
        letters = iter(line)
        assert all(
            sign in letters for word in read(line, name) for sign in word.signs if sign in "אבם"
        )


@given(
    st.lists(st.text("אבג", min_size=1, max_size=4), min_size=3, max_size=3),
    st.text("דהו", min_size=1),
)
def test_restored_letters_never_reach_the_ink(parts, restored):
    words = read(f"{parts[0]} {parts[1]}[{restored} {restored}]{parts[2]}")
    assert [word.ink() for word in words] == [parts[0], f"{parts[1]}?", f"?{parts[2]}"]
