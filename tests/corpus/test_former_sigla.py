"""Files that are now read under other sigla than when they were first imported."""

import json

from girsa.corpus.importing.refusals import NoSuchWitnessInFile


def test_a_file_stored_as_merged_stays_with_that_witness(girsa, write, rows):
    def merged(title, verse, **fields):
        content = {"title": title, "versionTitle": "merged", "text": [[verse]], **fields}
        return write(f"{title}/merged.json", json.dumps(content))

    versions = [["Venice", None]]
    girsa.import_files(merged("Ruth", "שוב נא"))
    for verse in ("שוב נא אלי", "שוב נא אלינו"):
        assert not girsa.import_files(merged("Ruth", verse, versions=versions)).errors
    girsa.import_files(merged("Job", "ים גדול", versions=[["Vilna", None]]))
    assert set(rows("SELECT witness, ink FROM passages")) == {
        ("merged", "שוב נא אלינו"),
        ("Vilna", "ים גדול"),
    }


def test_an_apparatus_gives_the_witness_that_is_named_and_no_other(girsa, write, rows):
    def edition(entry):
        return write("a.xml", f"<TEI><text><body><ab n='1'>ירד {entry}</ab></body></text></TEI>")

    girsa.import_files(edition("שלג"), work="W", witness="Old")
    path = edition("<app><rdg wit='#A'>גשם</rdg><rdg wit='#B'>טל</rdg></app>")
    (error,) = girsa.import_files(path, witness="Old").errors
    assert isinstance(error, NoSuchWitnessInFile)
    girsa.import_files(path, witness="B")
    assert set(rows("SELECT witness, ink FROM passages")) == {("Old", "ירד שלג"), ("B", "ירד טל")}


def test_a_remembered_siglum_does_not_bar_the_witnesses_of_an_apparatus(girsa, write, rows):
    markup = "<TEI><text><body><ab n='1'>ירד {}</ab></body></text></TEI>"
    girsa.import_files(write("a.xml", markup.format("שלג")), work="W", witness="Old")
    entry = "<app><rdg wit='#A'>גשם</rdg><rdg wit='#B'>טל</rdg></app>"
    assert not girsa.import_files(write("a.xml", markup.format(entry))).errors
    assert rows("SELECT witness FROM witnesses ORDER BY witness") == [("A",), ("B",), ("Old",)]
