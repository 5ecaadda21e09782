import json

import pytest

from girsa import GirsaError
from girsa.corpus import search


@pytest.fixture
def found(girsa, add):
    lines = [
        "1:1\tוידבר משה אל בני",
        "1:2\tיש[ר]אל {{כל}} לאמר [שמעו] הַשָּׁמַיִם",
        "1:9\tאמר רש״י כיא ירושלם בני",
        "2:5\tישראל",
    ]
    add("A", "\n".join(lines))
    add("B", "1:1\tירושלים עיר הקדש", work="X", collection="other")
    return lambda query, **options: [
        (hit["ref"], hit["match"], hit["state"]) for hit in girsa.search(query, **options)
    ]


def test_pointing_quotes_and_spelling_do_not_matter(found):
    assert found("רשי") == [("1:9", "רש״י", "extant")]
    assert found("השמים") == [("1:2", "הַשָּׁמַיִם", "extant")]
    assert found("כי ירושלים") == [("1:9", "כיא ירושלם", "extant")]
    assert found("ירושלים", mode="exact") == [("1:1", "ירושלים", "extant")]


def test_a_phrase_runs_over_lines_and_deleted_words_but_not_over_missing_text(found):
    assert found("בני ישראל") == [("1:1", "בני יש[ר]אל", "partial")]
    assert found("וידבר משה אל בני ישראל לאמר") == [
        ("1:1", "וידבר משה אל בני יש[ר]אל לאמר", "partial")
    ]
    assert found("וידבר משה אל בני ישראל אמר") == []


def test_restorations_are_found_only_as_far_as_asked(found):
    assert (found("שמעו"), found("שמעו", evidence="restored")) == (
        [],
        [("1:2", "[שמעו]", "restored")],
    )
    assert found("ישראל", evidence="ink") == [("2:5", "ישראל", "extant")]


@pytest.mark.parametrize(
    ("query", "mode", "matches"),
    [
        ("ירוש*ם", "words", ["ירושלם", "ירושלים"]),
        ("ירושל?ם", "wildcard", ["ירושלים"]),
        ("ל?אמ[רד]", "regex", ["לאמר", "אמר"]),
        ("וידכר משח", "fuzzy", ["וידבר משה"]),
        ("%_'א", "wildcard", []),
    ],
)
def test_patterns(found, query, mode, matches):
    assert [match for _, match, _ in found(query, mode=mode)] == matches


def test_the_command_and_sql_filter_and_show_the_context(found, cli, rows):
    (hit,) = json.loads(cli("search", "ירושלם", "--collection", "other", "--json").stdout)
    assert (hit["witness"], hit["after"]) == ("B", "עיר הקדש")
    assert "משה אל בני *יש[ר]אל* לאמר" in cli("search", "ישראל", "--work", "W").stdout
    assert rows("SELECT witness, position FROM search('ירושלם', work => 'W')") == [("A", 4)]
    assert rows("SELECT before, after FROM concordance('לאמר', context => 2)") == [
        ("בני יש[ר]אל", "[שמעו] הַשָּׁמַיִם")
    ]


def test_a_corrected_text_is_searched_as_it_now_stands(found, add):
    add("A", "1:1\tוידבר משה אל בני\n1:2\tאהרן")
    assert (found("בני ישראל"), len(found("בני אהרן"))) == ([], 1)


def test_an_empty_broken_or_runaway_query_gets_a_message(found, add, monkeypatch):
    add("C", "א" * 3000 + "ב")
    monkeypatch.setattr(search, "PATIENCE_SECONDS", 0.3)
    for query, message in (
        ("  ", "too short"),
        ("א(", "invalid regular"),
        (r"(.*)(.*)(.*)(.*)א\1\2\3\4\1.?\4", "stopped"),
    ):
        with pytest.raises(GirsaError, match=message):
            found(query, mode="regex")


def test_a_pasted_query_is_found_whatever_stands_between_its_words(found):
    for query in ("בני ׀ ישראל", "בני — ישראל", "בני… 2 \u200f ישראל", "בני {{מחוק}} יש[ר]אל"):
        assert [hit[0] for hit in found(query)] == ["1:1"]
    assert [hit[1] for hit in found(".{7,}", mode="regex")] == ["ירושלים"]


def test_the_full_spelling_of_no_is_not_to_him(girsa, add):
    add("A", "לוא אמר לו ולא")
    assert [[hit["match"] for hit in girsa.search(word)] for word in ("לא", "לו", "ולוא")] == [
        ["לוא"],
        ["לו"],
        ["ולא"],
    ]
