import pytest

from girsa.errors import InputError

FEATURES = {
    "otype": "1-5\tword\n6-8\tscroll\n9-11\tline",
    "oslots": "6\t1-3\n4\n5\n1-3\n4\n5",
    "name": "6\tB_Rule\nSm1\nLetter",
    "name@en": "6\tCommunity_Rule\nSamuel_1\nLetter",
    "number": "9\t4\n1\n2",
    "form": "ב\nאור\nהלכתי\nים\nשלום",
    "space": "\n \n \n \n ",
    "lex_utf8": "ב\nאור/\nהלך[\nים/\nשלום/",
    "sp": "prep\nsubs\nverb\nsubs\nsubs",
}
OTEXT = "@fmt:text-orig-full={form}{space}\n@sectionTypes=scroll,line\n@sectionFeatures=name,number"


@pytest.fixture
def dataset(write):
    def dataset(otext=OTEXT, folder="tf", **features):
        for name, body in (FEATURES | features).items():
            write(f"{folder}/{name}.tf", f"@node\n\n{body}\n")
        return write(f"{folder}/otext.tf", f"@config\n{otext}\n").parent

    return dataset


def test_otext_says_what_the_text_and_its_sections_are(dataset, balanced, lines):
    documents, _ = balanced(dataset())
    assert [(document.work, lines(document)) for document in documents] == [
        ("Community Rule", [("4", "באור הלכתי")]),
        ("Hebrew Bible", [("1 Samuel 1", "ים")]),
        ("Letter", [("2", "שלום")]),
    ]
    word = documents[0].passages[0].words[0]
    assert (word.lemma, word.morphology) == ("ב/אור", "prep/subs")


def test_a_format_that_prefers_the_qere_still_gives_the_ketiv_as_ink(dataset, balanced):
    otext = OTEXT.replace("{form}", "{qere_utf8/form}")
    documents, _ = balanced(dataset(otext, qere_utf8="3\tהָלַכְתְּ"))
    words = documents[0].passages[0].words
    assert [(word.ink(), word.qere) for word in words] == [("באור", None), ("הלכתי", "הלכת")]


@pytest.mark.parametrize(
    ("name", "description", "values", "shown"),
    [
        ("reconstructed", "", "2\t1\n0", "ב[אור] הלכתי"),
        ("dmg", "whether the word is damaged", "2\tFalse\nTrue", "באור ה֯ל֯כ֯ת֯י֯"),
        ("status", "", "1\textant\nnot restored\nrestored", "באור [הלכתי]"),
        ("lex_uncertain", "", "2\t1", "באור הלכתי"),
        ("damaged", "", "9\t1", "באור הלכתי"),
    ],
)
def test_an_unknown_feature_of_damage_is_told_by_what_it_says(
    dataset, write, balanced, lines, name, description, values, shown
):
    write(f"tf/{name}.tf", f"@node\n@description={description}\n\n{values}\n")
    documents, _ = balanced(dataset())
    assert lines(documents[0]) == [("4", shown)]


def test_signs_make_words_and_keep_their_damage(dataset, balanced, lines):
    folder = dataset(
        otype="1-5\tsign\n6\tscroll\n7\tline\n8-9\tword",
        oslots="6\t1-5\n1-5\n1-3\n4-5",
        number="7\t1",
        form="א\nו\nר\nי\nε",
        space="3\t ",
        rec="2\t1",
        unc="3\t2",
        type="5\tmissing",
        lex_utf8="8\tאור\nים",
    )
    (document,), _ = balanced(folder)
    assert lines(document) == [("1", "א[ו]ר֯ י[...]")]
    assert [word.lemma for word in document.passages[0].words] == ["אור", "ים"]


def test_a_missing_feature_is_named(dataset, balanced):
    with pytest.raises(InputError, match=r"lacks letters\.tf, which its otext\.tf names"):
        balanced(dataset(OTEXT.replace("form}", "letters}")))


def test_each_work_keeps_its_witness_on_a_second_import(dataset, girsa, rows):
    assert not girsa.import_files(dataset(), witness="E").errors
    report = girsa.import_files(dataset(form="ב\nאור\nהלכתי\nים\nברכה"))
    assert (report.errors, report.added, report.changed, report.withdrawn) == ([], 0, 1, 0)
    assert rows("SELECT work, witness, ref, ink FROM passages ORDER BY work") == [
        ("Community Rule", "E", "4", "באור הלכתי"),
        ("Hebrew Bible", "E", "1Sam 1", "ים"),
        ("Letter", "E", "2", "ברכה"),
    ]


def test_a_named_work_picks_one_book_or_else_takes_them_all(dataset, girsa, rows):
    girsa.import_files(dataset(folder="one"), work="Letter")
    girsa.import_files(dataset(folder="all"), work="Reader")
    assert rows("SELECT work, ref FROM passages ORDER BY work, ref") == [
        ("Letter", "2"),
        ("Reader", "1 Samuel 1"),
        ("Reader", "Community Rule 4"),
        ("Reader", "Letter 2"),
    ]
