from itertools import permutations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from girsa.text.letters import ALPHABET
from girsa_analyzers.collate import simulation
from girsa_analyzers.collate.evaluation import on_simulated_copies
from girsa_analyzers.collate.pairing import pair_rows
from girsa_analyzers.collate.pairs import KIND_NAMES
from girsa_analyzers.collate.rows import row_of
from girsa_analyzers.collate.table import align


@pytest.fixture(scope="module")
def grid(witness):
    def grid(texts):
        table = align([row_of(witness(siglum, text)) for siglum, text in texts.items()])
        cells = {
            row.siglum: dict(zip(row.columns.tolist(), row.row.inks, strict=True))
            for row in table.rows
        }
        return {siglum: [own.get(at) for at in range(table.width)] for siglum, own in cells.items()}

    return grid


@pytest.fixture(scope="module")
def pairs(witness):
    def pairs(first, second):
        table = align([row_of(witness("A", first)), row_of(witness("B", second))])
        a, b = sorted(table.rows, key=lambda row: row.siglum)
        found = pair_rows(table, a, b)
        return [
            (found.first.reading(pair), found.second.reading(pair), KIND_NAMES[kind])
            for pair, kind in enumerate(found.kinds)
        ]

    return pairs


def invented(seed, verses, chapter=1):
    random = Random(seed)
    return [
        (
            f"{chapter}:{n}",
            " ".join("".join(random.choices(ALPHABET, k=random.randint(3, 6))) for _ in range(12)),
        )
        for n in range(1, verses + 1)
    ]


def as_text(verses, refs=True):
    return "\n".join(f"{ref}\t{text}" if refs else text for ref, text in verses)


def test_the_table_is_the_same_in_every_order_of_the_witnesses(grid):
    texts = {"A": "אמר רבי עקיבא", "B": "אמר להם רבי עקיבא", "C": "אמר עקיבא לפני חכמים בבית המדרש"}
    tables = [grid(dict(order)) for order in permutations(texts.items())]
    assert all(table == tables[0] for table in tables)
    assert len({row.index("עקיבא") for row in tables[0].values()}) == 1


def test_punctuation_never_outranks_a_word(grid):
    table = grid({"A": "דגן , תירוש , יצהר טוב", "B": "דגן , חדש , תירוש טוב"})
    assert table["A"].index("תירוש") == table["B"].index("תירוש")


@pytest.mark.parametrize(
    ("first", "second", "variants"),
    [
        ("משה ואהרן", "ואהרן משה", ["inversion"]),
        ("שמע ישראל יי אלהינו יי אחד", "שמע [...] אחד", []),
        ("שמע ישראל יי אלהינו יי אחד", "שמע אחד", ["plus_minus"] * 4),
        ("שמע ישראל יי אלהינו יי אחד", "אלהינו יי אחד", []),
        ("שמע ישראל יי אלהינו יי אחד", "שמע [בני] [ישראל] יי אלה[ים]", ["damaged"] * 3),
        ("שמע ישראל יי אלהינו יי אחד", "שמע יש[ראל] אלהינו יי אחד", ["damaged"]),
        ("דבר", "◦בר", ["damaged"]),
        ("דבר", "עבר", ["different"]),
        ("אמר רבי עקיבא", "ענה רבי עקיבא", ["different"]),
        ("משה קבל תורה מסיני ומסרה ליהושע", "אהרן קבל תורה מסיני ומסרה לזקנים", ["different"] * 2),
        ("אמר להנה", "אמר לה{{מ}}^נ^ה", []),
        ("אמר להם", "אמר {{לו}} להמ", []),
        ("שמע ישראל", "", []),
    ],
)
def test_only_legible_text_gives_variants(pairs, first, second, variants):
    assert [kind for _, _, kind in pairs(first, second) if kind != "same"] == variants


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ('הקב"ה', "הקדוש ברוך הוא"),
        ("אומ'", "אומר"),
        ("ר'ש'ב'ג'", "רבן שמעון בן גמליאל"),
        ('בי"ב', "בשנים עשר"),
        ("ג'", "שלושה"),
        ("שלבעל", "של בעל"),
        ("שלבית", "של הבית"),
    ],
)
def test_a_word_that_stands_for_others_makes_one_pair(pairs, short, full):
    for one, other in ((short, full), (full, short)):
        found = pairs(f"כך נתן {one} למשה בסיני", f"כך נתן {other} למשה בסיני")
        assert [pair for pair in found if pair[2] != "same"] == [(one, other, "different")]


def test_words_swapped_across_another_are_paired_with_themselves(pairs):
    found = pairs("כי מציון תצא מירושלם דבר יהוה", "כי מירושלים תצא מציון דבר יהוה")
    assert [pair[:2] for pair in found if pair[2] != "same"] == [
        ("מציון", "מציון"),
        ("מירושלם", "מירושלים"),
    ]


def test_a_fragment_without_references_is_placed_within_a_book(pairs):
    book = invented(1, 300)
    found = pairs(as_text(book), as_text(book[200:202], refs=False))
    assert [kind for _, _, kind in found] == ["same"] * 24


@pytest.mark.parametrize("refs", [True, False])
def test_passages_in_another_order_are_all_found(pairs, refs):
    first, second = invented(1, 30), invented(2, 30, chapter=2)
    found = pairs(as_text(first + second, refs), as_text(second + first, refs))
    assert [kind for _, _, kind in found] == ["same"] * 720


def test_references_that_disagree_give_way_to_the_words(pairs):
    book = invented(1, 40)
    shifted = [(ref, text) for (ref, _), (_, text) in zip(book, book[10:], strict=False)]
    assert [kind for _, _, kind in pairs(as_text(book), as_text(shifted))] == ["same"] * 360


def test_the_end_of_a_chapter_that_a_witness_lacks_is_not_an_omission(pairs):
    first, second = invented(1, 6), invented(2, 3, chapter=2)
    assert {kind for _, _, kind in pairs(as_text(first + second), as_text(first[:3] + second))} == {
        "same"
    }


@pytest.mark.parametrize("refs", [True, False])
def test_unrelated_texts_have_no_pairs(pairs, refs):
    assert pairs(as_text(invented(1, 20), refs), as_text(invented(2, 20), refs)) == []


def test_nearly_every_respelled_word_of_a_careless_copy_finds_its_original(witness):
    assert (
        dict(on_simulated_copies([witness("A", as_text(invented(1, 200)))]).rows)["collate"] > 0.97
    )


WORDS = st.sampled_from(
    ["א", "ו", "אמר", "ויאמר", "רבי", "ר'", "של", "בית", "שלבית", "משה", "[...]", "א[מר]", "◦"]
)


@given(st.lists(st.lists(WORDS, min_size=1, max_size=14).map(" ".join), min_size=2, max_size=4))
def test_each_row_reads_back_as_its_witness(grid, witness, texts):
    for siglum, row in grid(dict(zip("ABCD", texts, strict=False))).items():
        assert [*filter(None, row)] == row_of(witness(siglum, texts["ABCD".index(siglum)])).inks


@given(st.integers(0, 1000))
def test_no_word_between_two_intact_ends_is_lost_or_paired_twice(pairs, witness, seed):
    verses = invented(seed % 7, 4)
    copied = simulation.copy(
        simulation.original(witness("A", as_text(verses[1:3]))),
        simulation.Scribe(*[0.08] * 6),
        Random(seed),
    )
    texts = [" ".join(text for _, text in verses)]
    texts.append(
        " ".join(
            [verses[0][1], *(word.letters for words in copied for _, word in words), verses[3][1]]
        )
    )
    found = pairs(*texts)
    for side, text in enumerate(texts):
        assert sorted(word for pair in found for word in pair[side].split()) == sorted(text.split())
