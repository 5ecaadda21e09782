import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from girsa.errors import InputError


def tei(body, listed="A B C", header=""):
    if "<" not in listed:
        listed = "".join(f'<witness xml:id="{siglum}"/>' for siglum in listed.split())
    witnesses = f"<listWit>{listed}</listWit>" if listed else ""
    content = f"<teiHeader>{header}{witnesses}</teiHeader><text><body>{body}</body></text>"
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{content}</TEI>'


def app(**readings):
    """`lem` is a lemma without witnesses, and `lem_AB` or `AB` cite A and B."""
    markup = ""
    for key, text in readings.items():
        name = "lem" if key.startswith("lem") else "rdg"
        sigla = " ".join(f"#{siglum}" for siglum in key.removeprefix("lem").strip("_"))
        markup += f'<{name} wit="{sigla}">{text}</{name}>' if sigla else f"<lem>{text}</lem>"
    return f"<app>{markup}</app>"


@pytest.fixture
def witnesses(write, balanced):
    """Gives the text of each witness, with a bar between passages. `reasons` has the report's."""

    def witnesses(markup, layer=None):
        documents, notes = balanced(write("edition.xml", markup))
        witnesses.reasons = " | ".join(note.reason for note in notes)
        witnesses.documents = documents
        return {document.witness: text_of(document, layer) for document in documents}

    def text_of(document, layer):
        return " | ".join(
            " ".join(filter(None, (word.ink(layer) if layer else word.text for word in words)))
            for words in (passage.words for passage in document.passages)
        )

    return witnesses


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (app(lem_AC="ירד", B="עלה"), ["ירד", "עלה", "ירד"]),
        (app(lem="ירד", B=""), ["ירד", "", "ירד"]),
        (app(lem_A="ירד", B="עלה"), ["ירד", "עלה", "ירד"]),
        (app(A="ירד", B="עלה מהר"), ["ירד", "עלה מהר", ""]),
        (app(A="ירד", B=""), ["ירד", "", "[...]"]),
        (app(lem="ירד", AB="ירד"), ["ירד", "ירד", "[...]"]),
        (app(lem=f"ירד {app(lem='שם', B='פה')}", C="נפל"), ["ירד שם", "ירד פה", "נפל"]),
        (
            '<app><lem>ירד</lem><rdgGrp><rdg wit="#B">ירדה</rdg><rdg wit="C">om.</rdg></rdgGrp>'
            "<note>לשון נקבה</note></app>",
            ["ירד", "ירדה", ""],
        ),
        (
            '<app><lem wit="#A">ירד</lem><rdg wit="#B" type="lac"/>'
            '<witDetail type="ambiguous" wit="#C"/></app>',
            ["ירד", "[...]", "[...]"],
        ),
        ("<app><lem>ירד</lem><rdg>עלה</rdg><wit>B, C</wit></app>", ["ירד", "עלה", "עלה"]),
        (
            app(lem="ירד", B="י<supplied>ר</supplied><unclear>ד</unclear>", C="[על]ה"),
            ["ירד", "י[ר]ד֯", "[על]ה"],
        ),
    ],
)
def test_each_witness_has_its_own_reading(witnesses, entry, expected):
    body = f'<ab n="1">הגשם {entry} בלילה {app(ABC="ההוא")}</ab>'
    assert list(witnesses(tei(body)).values()) == [
        " ".join(f"הגשם {reading} בלילה ההוא".split()) for reading in expected
    ]


def test_an_entry_may_lie_within_a_word(witnesses):
    assert witnesses(tei(f"<ab>ק{app(lem='ו', B='')}ל רם</ab>", "A B")) == {
        "A": "קול רם",
        "B": "קל רם",
    }


@pytest.mark.parametrize("attribute", ['resp="#ed"', 'source="#ed"', 'type="conjecture"'])
def test_a_conjecture_is_nobodys_ink(witnesses, attribute):
    first = f'<app><lem {attribute}>טל</lem><rdg wit="#A">גשם</rdg></app>'
    second = f"<app><lem>כבד</lem><rdg {attribute}>רב</rdg></app>"
    third = app(lem="מאד", B="")
    assert witnesses(tei(f"<ab>ירד {first} {second} {third}</ab>", "A B")) == {
        "A": "ירד גשם כבד מאד",
        "B": "ירד [...] כבד",
    }
    assert "conjectures" in witnesses.reasons


def test_a_witness_has_nothing_outside_its_beginning_and_end_or_within_its_lacuna(witnesses):
    body = f"""<ab n="1">אחת {app(B="<witStart/>")} שתים {app(C="<lacunaStart/>")} שלוש</ab>
        <ab n="2">ארבע <supplied>חמש</supplied> <gap/></ab>
        <ab n="3">שש {app(lem="שבע", C="<lacunaEnd/>בע", B="שב<witEnd/>")} שמונה</ab>
        <ab n="4">תשע</ab>"""
    assert witnesses(tei(body)) == {
        "A": "אחת שתים שלוש | ארבע [חמש] [...] | שש שבע שמונה | תשע",
        "B": "[...] שתים שלוש | ארבע [חמש] [...] | שש שב [...]",
        "C": "אחת שתים [...] | [...] בע שמונה | תשע",
    }
    assert [passage.ref for passage in witnesses.documents[2].passages] == ["1", "3", "4"]


def test_passages_without_numbers_are_counted_alike_for_all(witnesses):
    witnesses(tei(f"<p>{app(lem='אחת', B='')}</p><p>שתים</p>", "A B"))
    assert [passage.ref for passage in witnesses.documents[1].passages] == ["2"]


def test_a_positive_apparatus_gives_a_fragment_only_the_passages_that_cite_it(witnesses):
    body = f"""<ab n="1">אור {app(lem_AC="גדול", B="רב")}</ab> <ab n="2">ויהי ערב</ab>
        <ab n="3">יום {app(lem_A="שני", B="אחר")}</ab>"""
    assert witnesses(tei(body))["C"] == "אור גדול"
    assert "lacks the passages" in witnesses.reasons


def test_a_group_stands_for_its_members_unless_one_is_cited_apart(witnesses):
    listed = """<witness xml:id="A"><abbr type="siglum">א</abbr></witness>
        <listWit xml:id="g"><witness xml:id="B"/><witness xml:id="C"/></listWit>"""
    body = f"<ab>{app(lem='ים', g='נהר')} {app(lem='גדול', g='רחב', C='צר')}</ab>"
    assert witnesses(tei(body, listed)) == {"א": "ים גדול", "B": "נהר רחב", "C": "נהר צר"}


@pytest.mark.parametrize(
    ("readings", "layers"),
    [
        ('<rdg wit="#A">ים</rdg><rdg wit="#A" hand="#h2">יום</rdg>', ["ים", "ים", "יום"]),
        ('<rdg wit="#A" hand="#h2">יום</rdg>', ["אור", "אור", "יום"]),
        ('<rdg wit="#A*">ים</rdg><rdg wit="#AC1">יום</rdg>', ["ים", "ים", "יום"]),
        ('<rdg wit="#A" type="a.c.">ים</rdg><rdg wit="#A">יום</rdg>', ["ים", "יום", "יום"]),
        ('<rdg wit="#A*">ים</rdg>', ["ים", "ים", "אור"]),
    ],
)
def test_the_hands_of_a_witness_are_its_layers(witnesses, readings, layers):
    markup = tei(f"<ab>היה <app><lem>אור</lem>{readings}</app> גדול</ab>", "A B")
    for layer, word in zip(("uncorrected", "main", "corrected"), layers, strict=True):
        assert witnesses(markup, layer) == {"A": f"היה {word} גדול", "B": "היה אור גדול"}


def test_a_listed_siglum_that_only_looks_like_a_corrector_is_a_witness(witnesses):
    body = '<ab>היה <app><lem>אור</lem><rdg wit="#Vc">ים</rdg></app></ab>'
    assert witnesses(tei(body, "V Vc")) == {"V": "היה אור", "Vc": "היה ים"}


def test_a_page_break_counts_only_for_its_own_witness(witnesses):
    witnesses(tei(f'<pb ed="#A" n="3r"/><pb n="77"/><ab>{app(lem="ים", B="יום")}</ab>', "A B"))
    assert [document.passages[0].words[0].folio for document in witnesses.documents] == ["3r", None]


def test_collatex_writes_no_header_and_may_write_no_spaces(witnesses):
    markup = (
        '<cx:apparatus xmlns:cx="http://interedition.eu/collatex/ns/1.0" '
        f'xmlns="http://www.tei-c.org/ns/1.0">ירד{app(A="גשם", B="טל")}{app(B="רב")}בלילה'
        "</cx:apparatus>"
    )
    assert witnesses(markup) == {"A": "ירד גשם בלילה", "B": "ירד טל רב בלילה"}


def test_a_file_of_entries_alone_has_gaps_for_the_words_between_them(witnesses):
    body = "".join(
        f'<app xml:id="B01K2V3U{place}"><rdg wit="01"><w>{first}</w></rdg>'
        f'<rdg wit="02"><w>{second}</w></rdg></app>'
        for place, first, second in [("2", "ο", "το"), ("4-6", "λογος", "ρημα"), ("12", "ην", "ει")]
    )
    listed = '<witness n="01"/><witness n="02"/>'
    assert witnesses(tei(body, listed)) == {"01": "ο λογος [...] ην", "02": "το ρημα [...] ει"}
    assert witnesses.documents[0].passages[0].ref == "B01 2:3"


def test_an_older_export_of_girsas_keeps_restorations_out_of_the_ink(witnesses):
    header = "<publicationStmt><p>Collated by Girsa (collate 1).</p></publicationStmt>"
    body = f'<ab n="1">ירד {app(lem_A="גשם", B="מ[ט]ר ר◦ [...]")}</ab><ab n="2">בלילה</ab>'
    assert witnesses(tei(body, header=header), "main") == {
        "A": "ירד גשם | בלילה",
        "B": "ירד מ?ר ר◦ … | בלילה",
    }


@pytest.mark.parametrize(
    ("body", "method"),
    [
        (
            '<ab><anchor xml:id="x"/>ים <app from="#x"><rdg wit="#B">יום</rdg></app></ab>',
            "double-end-point",
        ),
        ('<ab n="1">ים <app loc="1"><rdg wit="#B">יום</rdg></app></ab>', "location-referenced"),
        (f"<ab>ים</ab><listApp>{app(lem='ים', B='יום')}</listApp>", "location-referenced"),
    ],
)
def test_other_methods_are_refused_by_name(read, body, method):
    with pytest.raises(InputError, match=f"line 1: its apparatus is encoded by the {method}"):
        read("a.xml", tei(body))


@pytest.mark.parametrize(
    "body",
    [
        '<ab>קבר <app><lem>חנה</lem><rdg source="#ed">חוה</rdg></app></ab>',
        '<ab>קבר <app><lem resp="#ed">חוה</lem><rdg>חנה</rdg></app></ab>',
        '<div type="edition">קבר <app><lem resp="#ed">חנה</lem><rdg>חוה</rdg></app></div>',
        f"<ab>קבר {app(lem='חנה', B='חוה')}</ab>",
        f'<div type="edition"><ab>קבר {app(lem="חנה", A="חוה", B="חיה")}</ab></div>',
        '<ab>קבר <app><rdg type="orig">חנה</rdg><rdg type="corr" hand="#c">חוה</rdg></app></ab>',
    ],
)
def test_entries_in_a_transcription_leave_it_one_witness(witnesses, body):
    assert witnesses(tei(body, listed=""), "main") == {None: "קבר חנה"}


PHRASE = st.lists(st.sampled_from(["אור", "ים", "λόγος", "ܡܠܟܐ", "lux"]), max_size=2).map(" ".join)


@settings(
    derandomize=True, max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(rows=st.lists(st.tuples(PHRASE, PHRASE, PHRASE), min_size=1, max_size=4), way=st.booleans())
def test_any_witnesses_come_back_from_their_apparatus(witnesses, rows, way):
    body = ""
    for first, second, third in rows:
        entry = (
            app(lem=first, B=second, C=third) if way else app(A=first, B=second, C=third)
        ).replace("</app>", '<rdg resp="#ed">טל</rdg><note>sic</note></app>')
        if way and first in (second, third):
            entry = entry.replace("<lem>", '<lem wit="#A">')
        body += f"שם {entry} "
    expected = [
        " ".join(f"שם {text}".strip() for text in texts) for texts in zip(*rows, strict=True)
    ]
    assert list(witnesses(tei(f"<ab>{body}</ab>")).values()) == expected
