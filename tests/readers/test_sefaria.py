import json

import pytest

from girsa.errors import InputError


def export(text, **fields):
    return json.dumps({"title": "T", "versionTitle": "V", "text": text, **fields})


def test_talmud_index_two_is_folio_2a(read, lines):
    document = read(
        "a.json", export([[], 0, ["מאימתי", "", "קורין"], ["את"]], sectionNames=["Daf", "Line"])
    )
    assert lines(document) == [("2a:1", "מאימתי"), ("2a:3", "קורין"), ("2b:1", "את")]


def test_named_parts_follow_the_schema(read, lines):
    schema = {"nodes": [{"enTitle": "One"}, {"enTitle": "Two", "nodes": [{"enTitle": "A"}]}]}
    document = read("a.json", export({"Two": {"A": ["בית"]}, "One": ["אלף"]}, schema=schema))
    assert lines(document) == [("One 1", "אלף"), ("Two, A 1", "בית")]


def test_tags_and_footnotes_become_neither_words_nor_sigla(read, lines):
    footnote = '<sup>*</sup><i class="footnote">הערה <i>x</i></i>'
    verse = "<big>ב</big>ראשית" + footnote + "&nbsp;ברא<br><small>אלהים</small> {פ}"
    document = read("a.json", export([verse]))
    assert lines(document) == [("1", "בראשית ברא אלהים")]
    assert document.passages[0].source == verse


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"text": [', "line 2: not valid JSON"),
        ("[]", "not a Sefaria export"),
        ("[" * 100_000, "nested deeper"),
    ],
    ids=range(3),
)
def test_broken_json_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read("a.json", text)
