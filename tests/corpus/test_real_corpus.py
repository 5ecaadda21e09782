"""The development corpus, against counts made without Girsa's readers."""

import csv
import re
from collections import Counter


def test_the_scrolls_have_the_words_of_their_source_data(girsa, corpus, rows):
    assert not girsa.import_files(manifest=corpus / "scrolls.tsv").errors
    counted = Counter()
    with (corpus / "scrolls.tsv").open() as manifest:
        for row in csv.DictReader(manifest, delimiter="\t"):
            tokens = (corpus / row["path"]).read_text().split()
            counted[row["witness"]] += sum(1 for token in tokens if re.search("[א-ת]", token))
    words = rows("SELECT witness, count(*) FROM words WHERE letters <> '' GROUP BY 1")
    stored = Counter(dict(words))
    assert stored.total() > 120_000
    # A gap can join two tokens, as in צ[ ]ת, or divide one.
    assert (counted - stored).total() + (stored - counted).total() < 10


def test_leningrad_has_a_word_for_each_w_outside_the_notes(girsa, corpus, rows):
    path = corpus / "leningrad" / "Isa.xml"
    assert not girsa.import_files(path).errors
    without_notes = re.sub("<note.*?</note>", "", path.read_text())
    assert rows("SELECT count(*) FROM words") == [(without_notes.count("<w "),)]


def test_mishnah_manuscripts_meet_the_print_tractate_by_tractate(girsa, corpus, rows):
    prints = sorted((corpus / "sefaria" / "Mishnah").rglob("Wikisource Mishna.json"))
    assert not girsa.import_files(*prints).errors
    girsa.import_files(corpus / "mishnah" / "P179204.xml", work="Mishnah")
    shared = rows(
        """WITH opening AS (SELECT DISTINCT witness, ref, key FROM words
                            WHERE work = 'Mishnah' AND ref LIKE '% 1:1')
           SELECT avg((b.key IS NOT NULL)::int) FROM opening a
           LEFT JOIN opening b ON b.witness = 'P179204' AND (b.ref, b.key) = (a.ref, a.key)
           WHERE a.witness = 'Wikisource Mishna' GROUP BY a.ref"""
    )
    assert len(shared) >= 60
    assert min(shared)[0] > 0.4
