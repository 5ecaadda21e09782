"""Whatever TEI, OSIS, Text-Fabric and JSON files hold, each of their letters is accounted for."""

import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

quickly = settings(
    derandomize=True,
    max_examples=40,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)

WORDS = ["אוֹר", "ים", "ר'", "ﭏ", "λόγος", "ܡܠܟܐ", "كتاب", "lux", " ", " ", "\n", "־", "7", "."]
TEXT = st.lists(st.sampled_from([*WORDS, "[", "]", "(", ")", "?"]), max_size=5).map("".join)


def markup(*templates):
    """Text within any nesting of the templates, which have one or two places for it."""

    def wrapped(inner):
        filled = st.builds(str.format, st.sampled_from(templates), inner, inner)
        return st.lists(filled | inner, min_size=1, max_size=3).map("".join)

    return st.recursive(TEXT, wrapped, max_leaves=8)


def elements(names):
    return [f"<{name}>{{}}</{name.split()[0]}>" for name in names.split(",")]


TEI = [
    *elements("w,seg,hi,del,add,supplied,unclear,surplus,note,head,pc,g,gap,ex,abbr,expan,p,l,odd"),
    *elements('ab type="Paratext",div n="2",div type="translation",del resp="x",lb,anchor,rdg'),
    "<choice><abbr>{}</abbr><expan>{}</expan></choice>",
    "<choice>{}<corr>{}</corr><sic>ים</sic></choice>",
    "<seg><abbr>{}</abbr><expan>{}</expan></seg>",
    "<app><lem>{}</lem><rdg>{}</rdg></app>",
    '<app><rdg>{}</rdg><rdg hand="b">{}</rdg></app>',
    '<milestone unit="verse" n="3"/>{}',
]
APPARATUS = [
    '<app><lem>{}</lem><rdg wit="A">{}</rdg></app>',
    '<app><rdg wit="A*">{}</rdg><rdg wit="B" hand="b">{}</rdg><wit>A B</wit></app>',
    '<app><lem resp="x">{}</lem><rdg wit="A" type="lac">{}</rdg></app>',
    '<app><rdg wit="B">{}<lacunaStart/>{}</rdg></app>',
    '<app><rdg wit="A B"><lacunaEnd/>{}</rdg><witDetail wit="A">{}</witDetail></app>',
]


def tei(body, header):
    text = f"<front>פתח</front><body><p>שם</p>{body}</body>"
    return f"<TEI><teiHeader><title>Title</title>{header}</teiHeader><text>{text}</text></TEI>"


@quickly
@given(body=markup(*TEI))
def test_a_transcription(write, balanced, body):
    balanced(write("a.xml", tei(body, "")))


@quickly
@given(body=markup(*TEI, *APPARATUS * 3))
def test_an_apparatus(write, balanced, body):
    header = '<listWit><witness n="A">Oxford</witness><witness n="B"/><witness n="C"/></listWit>'
    entry = '<p>שם <app><lem>אור</lem><rdg wit="A">ים</rdg></app></p>'
    balanced(write("a.xml", tei(entry + body, header)))


@quickly
@given(
    body=markup(
        *elements('w,w type="x-ketiv",note,title,l,seg type="x-pe",verse osisID="Gen.1.2",verse'),
        '<verse sID="Gen.1.3"/>{}<verse eID="Gen.1.3"/>{}',
        '<note><catchWord>{}</catchWord><rdg type="x-qere">{}</rdg></note>',
        "{} (ים) {{פ}}",
    )
)
def test_osis(write, balanced, body):
    text = f'<header><work>Title</work></header><verse osisID="Gen.1.1">שם {body}</verse>{body}'
    balanced(write("a.xml", f"<osis><osisText>{text}</osisText></osis>"))


@quickly
@given(
    title=st.sampled_from(["Ruth", "Sifra"]),
    verse=markup(
        "<b>{}</b>&nbsp;&eacute;",
        '<sup>{}</sup><i class="footnote">{}</i>',
        '<span class="mam-kq"><span class="mam-kq-q">[{}]</span> {}</span>',
        '<span class="mam-kq-k">({})</span>',
        '<span class="mam-spi-pe">{{פ}}</span><br>{}',
        "{} (ים) [יוֹם] {}",
    ),
)
def test_sefaria(write, balanced, title, verse):
    balanced(write("a.json", json.dumps({"title": title, "text": [["שם", verse]]})))


@quickly
@given(
    tokens=st.lists(st.sampled_from(["אוֹר", "ים ", "[", "]", "λόγος", "vacat", "..."]), max_size=6),
    as_table=st.booleans(),
)
def test_collatex(write, balanced, tokens, as_table):
    described = [{"t": token, "n": "norm", "_sigil": "A"} for token in ["שם ", *tokens]]
    content = {"witnesses": [{"id": "A", "tokens": described}, {"id": "B", "content": "שם"}]}
    if as_table:
        content = {"witnesses": ["A", "B"], "table": [[described, None], [None, ["שם"]]]}
    balanced(write("a.json", json.dumps(content | {"algorithm": "dekker"})), convention="djd")


@quickly
@given(slots=st.lists(st.tuples(TEXT, TEXT, st.sampled_from(["", "missing", "unc"])), max_size=5))
def test_text_fabric(write, balanced, slots):
    slots = [("שם", " ", ""), *slots]
    columns = [[value.replace("\n", "\\n") for value in slot] for slot in slots]
    features = dict(zip(["glyph", "after", "type"], zip(*columns, strict=True), strict=True))
    features["rec"] = ["", "1"]
    features["other"] = ["1\tאחר"]
    features["otype"] = [f"1-{len(slots)}\tsign", "line"]
    features["oslots"] = [f"{len(slots) + 1}\t1-{len(slots)}"]
    features["line"] = [f"{len(slots) + 1}\t1"]
    for name, values in features.items():
        write(f"tf/{name}.tf", "@node\n\n" + "\n".join(values) + "\n")
    otext = "@fmt:text-orig-full={glyph/other}{after}\n@sectionTypes=line\n@sectionFeatures=line\n"
    balanced(write("tf/otext.tf", otext).parent)
