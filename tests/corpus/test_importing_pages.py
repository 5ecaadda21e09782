"""The lines of PAGE files in the database: their places, and their identity across imports."""

from girsa.corpus.editing.correcting import correct
from girsa.readers import layout

LINES = ["ויען הזקן את בנו", "קום רד אל [הנחל]", "ושאב לנו מים קרים"]


def page(lines=LINES, left=10, step=50):
    within = "".join(
        f"""<TextLine id="l{index}">
            <Coords points="{left},{top} 90,{top} 90,{top + 40.5}"/>
            <Baseline points="{left},{top + 30} 90,{top + 30}"/>
            <TextEquiv conf="0.9"><Unicode>{text}</Unicode></TextEquiv></TextLine>"""
        for index, text in enumerate(lines)
        for top in [200 + index * step]
    )
    return f"""<PcGts><Metadata externalRef="https://images.example/7"/>
        <Page imageFilename="7.jpg" imageWidth="100" imageHeight="400">
        <TextRegion id="r">{within}</TextRegion></Page></PcGts>"""


def test_coordinates_follow_each_import_and_leave_the_text_alone(girsa, write, rows, connection):
    assert not girsa.import_files(write("Codex/7r.xml", page()), convention="djd").errors
    columns = "line_id, region_id, polygon, baseline, confidence, image, image_url, image_width"
    assert rows(f"SELECT {columns} FROM line_layouts WHERE ref = '7r:1'") == [
        ("l0", "r", "10,200 90,200 90,240.5", "10,230 90,230", 0.9, "7.jpg",
         "https://images.example/7", 100)
    ]  # fmt: skip
    # Results rest on the stamp of a witness and on the revisions of its passages.
    state = "SELECT stamp, (SELECT count(*) FROM store.revision) FROM store.witness"
    before = connection.execute(state).fetchall()

    report = girsa.import_files(write("Codex/7r.xml", page(left=15)))
    assert (report.changed, report.errors) == (0, [])
    assert rows("SELECT baseline FROM line_layouts WHERE ref = '7r:1'") == [("15,230 90,230",)]
    assert connection.execute(state).fetchall() == before

    girsa.import_files(write("Codex/7r.xml", page(LINES[:2])))
    assert rows("SELECT ref FROM line_layouts ORDER BY 1") == [("7r:1",), ("7r:2",)]


def test_lines_keep_their_ids_under_a_new_folio_and_order_and_their_witness_its_old_siglum(
    girsa, write, rows, connection, monkeypatch
):
    path = write("Codex/page/3_44_0a1b2_default.xml", page())
    with monkeypatch.context() as formerly:
        formerly.setattr(layout, "manuscript_folder", lambda path: "page")
        formerly.setattr(layout, "folios_of", lambda names: {name: name for name in names})
        girsa.import_files(path, convention="djd")
    correct(connection, 1, 1, "ויען האיש את בנו", "me", None)

    write(path, page(step=-50))
    write("Codex/page/3_45_99999_default.xml", page(["וישכם בבקר וילך"]))
    report = girsa.import_files(path.parents[1])
    assert (report.errors, report.added, report.withdrawn) == ([], 1, 0)
    assert rows("SELECT witness, ref, passage_id, text FROM passages ORDER BY sequence") == [
        ("page", "44:1", 3, LINES[2]),
        ("page", "44:2", 2, LINES[1]),
        ("page", "44:3", 1, "ויען האיש את בנו"),
        ("page", "45:1", 4, "וישכם בבקר וילך"),
    ]
