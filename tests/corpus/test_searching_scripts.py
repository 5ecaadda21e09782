"""Search in other scripts than Hebrew."""

LINES = """1:1\tἈλλ᾽ εἶδον τὸν Λόγον· καὶ ὁ θεὸς ἐστιν
1:2\tܘܐܡ̣ܪ ܠܟܘܠܗܘܢ ܡ̈ܠܟܐ܂ ܫܠܡܐ
1:3\tقَالَ الأمير، ﻻ تذهب إلى المدينة
1:4\tወይቤ፡ንጉሥ።
"""
QUERIES = [
    ("words", "αλλα ιδον", "Ἀλλ᾽ εἶδον"),
    ("words", "ΛΟΓΟΝ· ΚΑΙ", "Λόγον καὶ"),
    ("exact", "ΘΕΟϹ", "θεὸς"),
    ("exact", "ιδον", None),
    ("fuzzy", "λόγος", "Λόγον"),
    ("wildcard", "θε?ς", "θεὸς"),
    ("regex", r"Λό\S+ν", "Λόγον"),
    ("words", "ܐܡܪ", None),
    ("words", "ܘܐܡܪ ܠܟܠܗܘܢ", "ܘܐܡ̣ܪ ܠܟܘܠܗܘܢ"),
    ("exact", "ܡܰܠܟܶܐ܂ܫܠܡܐ", "ܡ̈ܠܟܐ ܫܠܡܐ"),
    ("wildcard", "ܫܠ*", "ܫܠܡܐ"),
    ("exact", "قال الامير، لا", "قَالَ الأمير ﻻ"),
    ("words", "الي المدينه", "إلى المدينة"),
    ("fuzzy", "يذهب", "تذهب"),
    ("words", "in coelum", "In Cælum"),
    ("regex", "asc.*", "ascendit"),
    ("words", "ወይቤ፡ንጉሥ", "ወይቤ ንጉሥ"),
]


def test_every_mode_finds_words_of_every_script(girsa, write, rows):
    for path in (write("a.txt", LINES), write("b.txt", "1:1\tIn Cælum ascendit")):
        assert not girsa.import_files(path, work="W", convention="printed").errors
    for mode, query, match in QUERIES:
        found = rows("SELECT match FROM search(%s, %s)", query, mode)
        assert found == ([(match,)] if match else []), query
    assert rows("SELECT text FROM words WHERE key = normalise('ΘΕΟΣ')") == [("θεὸς",)]
