from girsa.readers import formats
from girsa.readers.document import Options


def osis(body):
    namespace = "http://www.bibletechnologies.net/2003/OSIS/namespace"
    return f'<osis xmlns="{namespace}"><osisText>{body}</osisText></osis>'


def test_osis_joins_morphemes_and_keeps_the_qere_beside_the_ketiv(read):
    verse = """<verse osisID="Gen.8.17">
        <w lemma="d/776" morph="HTd/Nc">הָ/אָרֶץ</w><seg type="x-maqqef">־</seg>
        <w type="x-ketiv">הוצא</w><note>
            <catchWord>הוצא</catchWord><rdg type="x-qere"><w>הַיְצֵא</w></rdg>
        </note>
        <w>אתך</w> <note><rdg type="x-qere"><w>עוד</w></rdg></note>
        <seg type="x-pe">פ</seg></verse>"""
    words = read("a.xml", osis(verse)).passages[0].words
    assert [(word.letters, word.qere) for word in words] == [
        ("הארץ", None),
        ("הוצא", "היצא"),
        ("אתך", "אתך עוד"),
    ]
    assert (words[0].lemma, words[0].morphology) == ("d/776", "HTd/Nc")


def test_osis_verses_may_be_milestones_around_plain_text(read, lines):
    body = (
        '<title>כותרת</title><p><verse sID="a" osisID="Gen.1.3"/>יהי </p><p>אור<verse eID="a"/></p>'
    )
    assert lines(read("a.xml", osis(body))) == [("Gen.1.3", "יהי אור")]


def test_an_osis_verse_with_a_blank_id_is_passed_over_like_one_without(read, lines):
    body = '<verse osisID=" ">אמר</verse><verse>לו</verse><verse osisID="Gen.1.3">יהי</verse>'
    assert lines(read("a.xml", osis(body))) == [("Gen.1.3", "יהי")]


def test_text_fabric_joins_a_morpheme_to_the_next_when_its_trailer_is_empty(write, lines):
    features = {
        "otype": "1-4\tword\n5\tbook\n6\tchapter\n7-8\tverse",
        "oslots": "5\t1-4\n1-4\n1-3\n4",
        "book": "5\tGenesis",
        "chapter": "6\t1",
        "verse": "7\t1\n2",
        "g_cons_utf8": "ב\nראשית\nברא\nאור",
        "trailer": "\n \n \n ",
        "lex_utf8": "ב\nראשית/\nברא[\nאור/",
    }
    for name, body in features.items():
        path = write(f"tf/{name}.tf", f"@node\n\n{body}\n")
    format, (document,) = formats.read(path.parent, None, Options())
    assert (format, lines(document)) == (
        "text-fabric",
        [("Genesis 1:1", "בראשית ברא"), ("Genesis 1:2", "אור")],
    )
    assert document.passages[0].words[0].lemma == "ב/ראשית"
