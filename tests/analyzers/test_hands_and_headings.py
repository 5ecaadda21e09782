import io
from dataclasses import replace

from lxml import etree

from girsa.readers import formats
from girsa.readers.document import Options
from girsa.readers.xml import XML_ID
from girsa_analyzers.editions.tei_transcription import write_transcription
from girsa_analyzers.style.preparation import without_headed_mishnah


def test_every_hand_of_an_export_is_declared_and_reads_back(witness, write):
    def words_in(markup):
        (document,) = formats.read(write("a.xml", markup), None, Options()).documents
        return document.passages[0].words

    body = '<add hand="#2h">ים</add> <del hand="#1h">אור</del> <handShift new="#יד ב"/>גדול'
    words = words_in(f"<TEI><text><body><ab>{body}</ab></body></text></TEI>")
    passage = replace(witness("A", "ים").passages[0], words=words)
    record = dict.fromkeys(["credit", "licence", "library", "shelfmarks", "date"])
    record |= {"work": "W", "witness": "A", "language": "he", "kind": "manuscript"}
    write_transcription(file := io.BytesIO(), record, [passage], {})

    # This parser refuses an id that is not valid.
    root = etree.fromstring(file.getvalue())
    declared = {f"#{note.get(XML_ID)}" for note in root.iter("{*}handNote")}
    assert set(root.xpath("//@hand | //@new")) == declared
    assert len(declared) == 3
    assert words_in(file.getvalue()) == words


def test_halakhah_closes_a_mishnah_only_as_a_heading():
    passages = [
        "משנה הזורע שדהו הלכה כדבריו",
        "משנה הקוצר בלילה",
        "הלכה מה טעם זו משנה ראשונה",
        "אמר רבי הלכה כן",
        "הלכה כרבי",
    ]
    assert without_headed_mishnah(passages) == ["מה טעם זו משנה ראשונה", *passages[3:]]
