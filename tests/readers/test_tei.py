import pytest

from girsa.errors import InputError


def tei(body, header=""):
    content = f"<teiHeader>{header}</teiHeader><text><body>{body}</body></text>"
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{content}</TEI>'


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("אמר<pc/>רבי<lb/>מאיר", "אמר רבי מאיר"),
        ('ה <lb break="no"/>\n שור', "השור"),
        ("<choice>\n<abbr>אומ<am>׳</am>\n</abbr>\n<expan>אומר</expan>\n</choice> לו", "אומ׳ לו"),
        ("<choice><corr>אמר</corr><sic>חמר</sic></choice>", "חמר"),
        ("<seg>\n <del>ו</del>\n <add>כ</add>הרי</seg> האש", "{{ו}}^כ^הרי האש"),
        ("<seg>אמר <add>לו</add> רבי</seg>", "אמר ^לו^ רבי"),
        ("א<damage>\n <unclear>ו</unclear>\n</damage>מר", "או֯מר"),
        ('ש<unclear extent="2"/>ם <unclear>?</unclear>בר', "ש◦◦ם ◦בר"),
        ("אמ<note>sic</note>ר <label>ב</label> לו", "אמר לו"),
        (
            'אמר <gap reason="talmud" extent="999"/> לו <gap reason="damage" extent="12"/> רבי',
            "אמר לו [...] רבי",
        ),
        ('ש<gap reason="lost" quantity="2" unit="character"/>ם', "ש[◦◦]ם"),
        (
            'ש<supplied reason="lost">ל</supplied>ו<supplied reason="omitted">ם</supplied>',
            "ש[ל]ו<ם>",
        ),
        ("אמר <surplus>ל</surplus>\n<lb/> לו <surplus>לו</surplus> רבי", "אמר לו {לו} רבי"),
        ('<del resp="#ed">ויקרא ו</del> <add resp="#ed">אמר</add>', "<אמר>"),
        ('<delSpan spanTo="#x"/>אמר <anchor xml:id="x"/>לו', "{{אמר}} לו"),
        ("<app><lem>אמר</lem><rdg>אמרו</rdg></app>", "אמר"),
        ('שנאמר<ref target="x"/>והאריאל ש<corr>ה</corr>חזיק', "שנאמר והאריאל ש<ה>חזיק"),
        ("דברי<choice><abbr>ר'</abbr><expan>רבי</expan></choice>מאיר", "דברי ר' מאיר"),
        ("<supplied>ק</supplied>\n<unclear>מ</unclear>ח", "[ק]מ֯ח"),
        ("וזה<damage>\n<abbr>או' <expan>אומר</expan></abbr> אני</damage>", "וזה או' אני"),
        ("<w>אמר</w><w>לו</w>", "אמר לו"),
    ],
)
def test_markup_within_a_passage(read, lines, markup, shown):
    assert lines(read("a.xml", tei(f'<ab xml:id="S1.4.1.1.1">{markup}</ab>'))) == [
        ("4:1:1:1", shown)
    ]


def test_an_expansion_of_nothing_at_the_start_of_a_passage_is_passed_over(read, lines):
    document = read("a.xml", tei("<ab><abbr><expan>אומר</expan></abbr> לו</ab>"))
    assert lines(document) == [("1", "לו")]
    assert document.passages[0].words[0].expansion is None


def test_a_later_hand_is_a_layer_apart(read):
    by_later_hand = '<seg><del hand="#h2">ו</del><add hand="#h2">כ</add>הרי</seg>'
    by_scribe = 'ח<add hand="1h">י</add>ב'
    body = f"<ab>{by_later_hand} {by_scribe}</ab>"
    later, own = read("a.xml", tei(body)).passages[0].words
    assert (later.ink(), later.ink("corrected"), later.hand) == ("והרי", "כהרי", "h2")
    assert (own.ink(), own.ink("uncorrected")) == ("חיב", "חב")


@pytest.mark.parametrize(
    "body", ['<lb n="1"/>אמר <lb n="2"/>רבי', 'אמר <lb n="1"/>רבי <lb n="2"/>']
)
def test_words_know_their_line_whichever_end_of_it_is_numbered(read, body):
    words = read("a.xml", tei(f'<pb n="3r"/><cb n="A"/><ab>{body}</ab>')).passages[0].words
    assert [(word.folio, word.line) for word in words] == [("3rA", "1"), ("3rA", "2")]


def test_epidoc_gives_its_transcription_once_with_its_language(read, lines):
    body = """<div type="edition" subtype="diplomatic"><p>הדהנפשה</p></div>
        <div type="edition" subtype="transcription">
            <p>הדה <expan><abbr>נפ</abbr><ex>שה</ex></expan></p>
        </div>
        <div type="translation"><p>This is the tomb</p></div>"""
    document = read("a.xml", tei(body, '<textLang mainLang="arc"/>'))
    assert lines(document) == [("1", "הדה נפ")]
    assert (document.language, document.passages[0].words[1].expansion) == ("arc", "נפשה")


def test_references_come_from_numbered_divisions(read, lines):
    assert lines(read("a.xml", tei('<div n="Gen"><div n="1"><ab n="3">יהי</ab></div></div>'))) == [
        ("Gen 1:3", "יהי")
    ]


def test_an_external_entity_is_not_read(read, write):
    secret = write("secret.txt", "סוד")
    with pytest.raises(InputError, match="external entities are not read"):
        read(
            "a.xml",
            f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{secret.as_uri()}">]>' + tei("<ab>אמר &x;</ab>"),
        )


def test_broken_xml_names_the_line(read):
    with pytest.raises(InputError, match=r"a\.xml, line 3: not well-formed"):
        read("a.xml", tei("\n<ab>\n</p>"))


def test_a_mark_around_whole_passages_reaches_their_words(read, lines):
    body = "<supplied><l>שמע</l></supplied><del><p>אחד</p></del>"
    assert lines(read("a.xml", tei(body))) == [("1", "[שמע]"), ("2", "{{אחד}}")]
