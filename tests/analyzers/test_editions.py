import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import docx
import openpyxl
import pytest
from Bio import Phylo
from Bio.Nexus.Nexus import Nexus
from lxml import etree

from girsa import Girsa, GirsaError
from girsa.readers import formats
from girsa.readers.document import Options
from girsa_analyzers.stemma.tree import splits

TRADITION = {
    "A": "ויאמר משה ואהרן אל כל בני ישראל ערב וידעתם כי יהוה הוציא אתכם מא[רץ] מצרים להנה",
    "B": "ויאמר ואהרן משה אל כול בני ישראל ערב וידעתם כי הוציא אתכם מארץ מצרים לה{{מ}}^נ^ה",
    "=C <b>": "ויאמר משה ואהרן אל כל עדת העם ערב הזה וידעתם [...] אתכם מארץ מצרים להנה",
}


def exporter(girsa, folder):
    def export(what, ending, work="W", **parameters):
        girsa.export(what, folder / f"out.{ending}", parameters, work=work)
        return folder / f"out.{ending}"

    return export


@pytest.fixture
def export(girsa, tmp_path):
    return exporter(girsa, tmp_path)


@pytest.fixture(scope="module")
def export_tradition(new_database, tmp_path_factory):
    """Exports from one database with TRADITION in it, which no test changes."""
    folder = tmp_path_factory.mktemp("tradition")
    with new_database() as url:
        girsa = Girsa(url)
        for number, (siglum, words) in enumerate(TRADITION.items()):
            path = folder / f"{number}.txt"
            path.write_text(f"1:1\t{words}", "utf-8")
            assert not girsa.import_files(path, work="W", witness=siglum, convention="djd").errors
        yield exporter(girsa, folder)


def apparatus(path):
    return [
        [(part.text or part.get("type") or "", part.get("wit")) for part in app]
        for app in etree.parse(path).iter("{*}app")
    ]


def test_the_apparatus_has_lemmata_of_several_words_and_tells_lacunae_from_omissions(
    export_tradition,
):
    assert apparatus(export_tradition("apparatus", "xml", base="A")) == [
        [("משה ואהרן", "#A #w_C_b_"), ("ואהרן משה", "#B")],
        [("בני ישראל", "#A #B"), ("עדת העם", "#w_C_b_")],
        [("", "#A #B"), ("הזה", "#w_C_b_")],
        [("יהוה", "#A"), ("substantive", "#B"), ("lac", "#w_C_b_")],
    ]


def test_spelling_and_uncorrected_readings_are_cited_on_request(export_tradition):
    found = apparatus(export_tradition("apparatus", "xml", base="A", spelling=True, hands="apart"))
    assert [("כל", "#A #w_C_b_"), ("כול", "#B")] in found
    assert found[-1][1] == ("להמה", "#B_ac")


def test_the_tei_keeps_the_base_text_with_its_restorations_and_teiphy_reads_it(
    export_tradition, tmp_path
):
    path = export_tradition("apparatus", "xml", base="A")
    (passage,) = etree.parse(path).iter("{*}ab")
    etree.strip_elements(passage, "{*}rdg", with_tail=False)
    assert "".join(passage.itertext()).split()[-5:] == ["הוציא", "אתכם", "מארץ", "מצרים", "להנה"]
    assert passage.findtext("{*}supplied") == "רץ"
    subprocess.run(
        [Path(sys.executable).with_name("teiphy"), path, tmp_path / "t.nex"],
        check=True,
        capture_output=True,
    )
    assert "ntax=3 nchar=4" in (tmp_path / "t.nex").read_text()


def test_the_tei_reads_back_as_its_witnesses_with_their_lacunae(export_tradition):
    options = Options()
    path = export_tradition("apparatus", "xml", base="A", hands="apart")
    documents = formats.read(path, None, options).documents
    assert {
        document.witness: " ".join(filter(None, (word.ink() for word in passage.words)))
        for document in documents
        for passage in document.passages
    } == {
        "A": "ויאמר משה ואהרן אל כל בני ישראל ערב וידעתם כי יהוה הוציא אתכם מא? מצרים להנה",
        "B": "ויאמר ואהרן משה אל כל בני ישראל ערב וידעתם כי הוציא אתכם … מצרים להנה",
        "=C <b>": "ויאמר משה ואהרן אל כל עדת העם ערב הזה וידעתם … אתכם … מצרים להנה",
    }
    assert {document.work for document in documents} == {"W"}
    (corrected,) = (document for document in documents if document.witness == "B")
    assert "להמה" in [word.ink("uncorrected") for word in corrected.passages[0].words]
    assert any("differences of spelling" in entry.reason for entry in options.account.entries)


def test_the_printed_apparatus_is_right_to_left(export_tradition):
    notes = docx.Document(export_tradition("apparatus", "docx", base="A")).paragraphs[-1]
    assert notes.text.replace("\u200e", "").startswith(
        "משה ואהרן ] ואהרן משה B  ‖  בני ישראל ] עדת העם =C <b>"
    )
    assert "<w:bidi/>" in notes.paragraph_format.element.xml


def test_a_synopsis_reads_back_as_its_witnesses_and_keeps_text_as_text(export_tradition):
    header, *columns = csv.reader(
        io.StringIO(export_tradition("synopsis", "csv", base="B").read_text("utf-8-sig"))
    )
    assert header == ["ref", "B", "'=C <b>", "A"]
    assert " ".join(row[3] for row in columns if row[3] not in ("", "—")).endswith(
        "כי יהוה הוציא אתכם מא[רץ] מצרים להנה"
    )
    sheet = openpyxl.load_workbook(export_tradition("synopsis", "xlsx", base="B")).active
    assert (sheet.sheet_view.rightToLeft, sheet["C1"].value, sheet["C1"].data_type) == (
        True,
        "=C <b>",
        "s",
    )
    page = export_tradition("synopsis", "html", base="B").read_text()
    assert "<bdi>=C &lt;b&gt;</bdi>" in page and '<td class="lexical">עדת' in page


def test_collatex_json_has_a_row_for_each_witness(export_tradition):
    content = json.loads(export_tradition("collatex", "json").read_text())
    row = content["table"][content["witnesses"].index("B")]
    assert " ".join(cell[0]["t"] for cell in row if cell).startswith("ויאמר ואהרן משה אל כול")
    assert len({len(row) for row in content["table"]}) == 1


def test_the_tree_groups_the_samples_families_and_names_who_is_left_out(
    sample, add, rows, export, cli
):
    add("Scrap", "Avot 1:1\tמשה קבל תורה מסיני", work="Mishnah")
    said = cli("run", "stemma", "--work", "Mishnah").stdout
    assert "unrooted similarity tree" in said and "Left out" in said
    ((newick, left_out),) = rows("SELECT newick, left_out FROM stemmata")
    assert left_out == ["Scrap"]
    assert set(splits(Phylo.read(io.StringIO(newick), "newick"))) == {
        frozenset("CD"),
        frozenset(["C", "D", "Print"]),
    }
    assert export("newick", "nwk", "Mishnah").read_text().strip() == newick
    assert Nexus(str(export("nexus", "nex", "Mishnah"))).taxlabels == ["A", "B", "C", "D", "Print"]
    assert {"A", "Print"} < {
        text.text for text in etree.parse(export("tree", "svg", "Mishnah")).iter("{*}text")
    }

    add("Scrap", "Avot 1:1\tמשה קבל תורה", work="Mishnah")
    assert rows("SELECT run_id > 3, result_state FROM stemmata") == [(True, "current")]


def test_simulated_traditions_are_recovered(girsa, corpus):
    girsa.import_files(corpus / "leningrad" / "Eccl.xml")
    (report,) = girsa.evaluate("stemma", {"replicates": 2})
    found, true = map(int, report.rows[0][2].split("/"))
    assert found >= true - 1


def test_an_export_is_of_one_work(sample, tmp_path):
    with pytest.raises(GirsaError, match="choose one with --work"):
        sample.export("synopsis", tmp_path / "s.html")
    assert not list(tmp_path.glob("*s.html*"))


def test_a_damaged_word_does_not_hide_the_legible_variant_beside_it(add, export):
    for siglum, words in {"A": "ישראל אלהינו", "B": "יעקב אבינו", "C": "יהודה אלה[ינו]"}.items():
        add(siglum, f"1:1\tויאמר משה שמע {words} יהוה אחד ושמו אחד")
    assert apparatus(export("apparatus", "xml", base="A")) == [
        [("ישראל אלהינו", "#A"), ("יעקב אבינו", "#B"), ("יהודה אלה[ינו]", "#C")]
    ]
