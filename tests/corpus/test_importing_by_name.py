"""A file finds its own witness again, and no other."""

import pytest

from girsa.corpus.editing.records import rename_work
from girsa.corpus.scope import Extent
from girsa.corpus.storing.upgrading import catch_up
from girsa.errors import GirsaError

TEXT = "1:1\tויען הזקן את בנו לאמר\n1:2\tקום רד אל הנחל\n1:3\tומלא את הכדים מים"
WITNESSES = "SELECT work, witness FROM witnesses ORDER BY 1, 2"


@pytest.mark.parametrize(
    "work, stored, ref", [("Tale", "Tale", "1:2"), ("Ruth", "Hebrew Bible", "Ruth 1:2")]
)
def test_a_file_keeps_the_work_and_siglum_that_it_was_given(girsa, write, rows, work, stored, ref):
    girsa.import_files(write("z.txt", TEXT), work=work, witness="Q")
    assert girsa.import_files(write("z.txt", TEXT.replace("הנחל", "העין"))).changed == 1
    assert rows(WITNESSES) == [(stored, "Q")]
    assert rows("SELECT ref FROM passages WHERE revision = 2") == [(ref,)]


@pytest.mark.parametrize("work", ["Tale", "Story"])
def test_a_file_finds_its_witness_when_both_names_have_changed(
    girsa, connection, edit, write, rows, work
):
    girsa.import_files(write("P.txt", TEXT), work="Tale")
    edit(1, siglum="Parma")
    rename_work(connection, "Tale", "Story")
    assert girsa.import_files(write("P.txt", TEXT), work=work).unchanged == 1
    assert rows(WITNESSES) == [("Story", "Parma")]


def test_a_file_keeps_its_siglum_under_the_new_name_of_its_work(girsa, connection, write, rows):
    girsa.import_files(write("z.txt", TEXT), work="Tale", witness="Q")
    rename_work(connection, "Tale", "Story")
    girsa.import_files(write("z.txt", TEXT.replace("הנחל", "העין")), work="Story")
    assert rows(WITNESSES) == [("Story", "Q")]


@pytest.mark.parametrize("columns_chosen", [[None], ["A", "B"]])
def test_a_table_from_before_options_were_kept_still_gives_all_its_witnesses(
    girsa, connection, write, rows, columns_chosen
):
    table = "ref,A,B\n1:1,ויען הזקן,ויען האיש\n"
    for siglum in columns_chosen:
        girsa.import_files(write("t.csv", table), work="Ruth", witness=siglum)
    connection.execute("UPDATE store.source SET given = given - 'work_option' - 'witness_option'")
    with connection.transaction():
        catch_up(connection)
    assert girsa.import_files(write("t.csv", table.replace("ויען", "ויאמר"))).changed == 2
    assert rows(WITNESSES) == [("Hebrew Bible", "A"), ("Hebrew Bible", "B")]


def test_a_further_page_has_the_convention_of_its_folder(girsa, write, rows):
    page = """<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Layout><Page><PrintSpace>
              <TextBlock><TextLine><String CONTENT="{}"/></TextLine></TextBlock>
              </PrintSpace></Page></Layout></alto>"""
    first = write("Codex/1r.xml", page.format("ויען הזקן את [בנו]"))
    assert not girsa.import_files(first, work="Tale", convention="djd").errors
    second = write("Codex/1v.xml", page.format("קום רד אל [הנחל]"))
    assert not girsa.import_files(second, work="Tale").errors
    assert rows("SELECT witness, count(*) FROM lacunae GROUP BY 1") == [("Codex", 2)]


def test_scraps_with_the_same_few_words_are_fragments_of_one_witness(girsa, write):
    scrap = write("Q/1.txt", "[...] אל [...]")
    write("Q/2.txt", "ויען הזקן את בנו לאמר")
    write("Q/3.txt", "[...] אל [...]")
    write("Q/4.txt", "ויען הזקן את בנו לאמר [...]")
    report = girsa.import_files(scrap.parent, work="Tale", witness="Q", convention="djd")
    assert (report.files, report.errors) == (4, [])


def test_a_column_that_a_table_has_lost_is_named(girsa, write, caplog):
    girsa.import_files(
        write("t.csv", "ref,A,B,C\n1:1,ויען הזקן,ויען האיש,ויען הנער\n"), work="Tale"
    )
    girsa.import_files(write("t.csv", "ref,A,B\n1:1,ויען הזקן,ויען האיש\n"), work="Tale")
    assert "no longer has the witness 'C'" in caplog.text


def test_a_file_that_a_folder_has_lost_is_named(girsa, write, caplog):
    write("Q/1.txt", TEXT)
    second = write("Q/2.txt", "2:1\tוישב הנער בערב")
    girsa.import_files(second.parent, work="Tale", witness="Q")
    second.unlink()
    girsa.import_files(second.parent, work="Tale", witness="Q")
    assert "2.txt is gone, but its passages stay in 'Q'" in caplog.text


def test_a_mistyped_range_is_refused_beside_a_good_one(girsa, write, run_here):
    girsa.import_files(write("z.txt", TEXT), work="Ruth")
    with pytest.raises(GirsaError, match="any text in Ruht 2"):
        run_here("reuse", range=["Ruth 1", "Ruht 2"])


def test_books_have_their_usual_names():
    books = Extent(("Isa", "Job", "Jonah", "Ruth"))
    assert books.label("Hebrew Bible") == "Isaiah, Job, Jonah, Ruth"
