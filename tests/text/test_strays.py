import pytest

from girsa.errors import InputError
from girsa.readers.document import Options
from girsa.readers.lines import Lines, document_of
from girsa.text import strays
from girsa.text.account import LetterAccount
from girsa.text.conventions import convention
from girsa.text.markup import parse


def shown(words):
    return " ".join(word.text for word in words)


def document(texts, convention=None, **how):
    lines = Lines(referenced=False)
    for number, text in enumerate(texts, start=1):
        lines.add(number, str(number), text)
    options = Options(convention)
    passages = document_of(lines, options, **how).passages
    return [shown(passage.words) for passage in passages], options.account.entries


@pytest.mark.parametrize(
    ("name", "line", "text", "reason"),
    [
        ("djd", "אמר) רב(י", "אמר רבי", strays.STRAY_SIGN),
        ("djd", "אמר רבי} לו", "אמר רבי לו", strays.STRAY_SIGN),
        ("djd", "{{לא}} אמר}} לו", "{{לא}} אמר לו", strays.STRAY_SIGN),
        ("djd", "אמר (רבי) לו", "אמר [רבי] לו", strays.UNDEFINED_PAIR),
        ("djd", "אמר [רבי לו [כך] הוא", "אמר [רבי] [לו] [כך] הוא", strays.UNCLEAR_REACH),
        ("djd", "א[מר] רבי ל]ו כך", "א[מר] [רבי] [ל]ו כך", strays.UNCLEAR_REACH),
        ("djd", "<ו>אמר לו> כך", "<ואמר> <לו> כך", strays.UNCLEAR_REACH),
        ("djd", "אמר {{רבי לו", "אמר {{רבי}} {{לו}}", strays.REACHES_THE_EDGE),
        ("leiden", "כך אמ(ר רבי", "כך אמ<ר> רבי", strays.UNCLEAR_REACH),
        ("leiden", "כך אמר ) רבי", "כך אמר רבי", strays.STRAY_SIGN),
        ("printed", "אמר [רבי לו. כך הוא", "אמר <רבי> <לו> כך הוא", strays.UNCLEAR_REACH),
        ("printed", "אמר: רבי לו] כך", "אמר <רבי> <לו> כך", strays.UNCLEAR_REACH),
        ("printed", "אמר [רבי) לו כך", "אמר <רבי> לו כך", strays.UNCLEAR_REACH),
        ("printed", "א)אמר רבי", "א אמר רבי", strays.STRAY_SIGN),
    ],
)
def test_a_stray_is_reported_and_makes_no_ink_of_conjecture(name, line, text, reason):
    account = LetterAccount()
    assert shown(parse(line, convention(name), account)) == text
    assert account.entries[0].reason == reason


def test_a_torn_edge_is_not_worth_a_report():
    assert document(["א]מר ר[בי"], "djd") == (["[א]מר ר[בי]"], [])


@pytest.mark.parametrize("line", ["אמר) רבי", "{{לא}} אמר}} לו", "אמר (רבי)"])
def test_typed_text_is_refused_where_a_file_is_forgiven(line):
    with pytest.raises(InputError, match=r"no meaning|no partner"):
        parse(line, convention("djd"))


def test_lines_within_a_restoration_are_not_ink():
    texts, (entry,) = document(["שמ[ע", "ישראל", "אח]ד"], "djd")
    assert texts == ["שמ[ע]", "[ישראל]", "[אח]ד"]
    assert (entry.kind, entry.line) == ("assumed", 1)


def test_machine_read_text_needs_no_convention_for_its_strays():
    texts, entries = document(["אמר) רבי", "כ[ך הוא"], machine_read=True)
    assert texts == ["אמר רבי", "כך הוא"]
    assert [(entry.text, entry.line) for entry in entries] == [(")", 1), ("[", 2)]


def test_an_editors_brackets_in_machine_read_text_are_not_ink():
    texts, _ = document(["א[מר] (רבי)", "כ[ך הוא"], machine_read=True)
    assert texts == ["א[מר] [רבי]", "כ[ך] [הוא]"]
