from random import Random

import pytest

from girsa import Context, GirsaError
from girsa_analyzers.style.preparation import labelled_blocks, levelled_words, without_mishnah
from girsa_analyzers.style.training import train_style

WORDS = {
    "law": "חייב פטור טמא טהור מותר אסור שבת תרומה מעשר עדים שבועה נזק שור בור קנס פסול כשר גט",
    "tale": (
        "מלך מדינה פרדס בנו עבד משל פלטין מטרונה אוהב כעס שמח הלך בכה סעודה אורח עטרה ספינה מרגלית"
    ),
}


def prose(style, seed, paragraphs):
    """The style's turns of phrase, with words between them that no other text has."""
    random, words = Random(seed), WORDS[style].split()

    def turn():
        at = 2 * random.randrange(len(words) // 2)
        return [*words[at : at + 2], "".join(random.choices("בגדזחטכלסעפקרשת", k=5))]

    return [" ".join(word for _ in range(16) for word in turn()) for _ in range(paragraphs)]


def chapters(paragraphs):
    """Each paragraph under a reference of its own, with text missing between them."""
    return "\n".join(f"{2 * number + 1}:1\t{text}" for number, text in enumerate(paragraphs))


@pytest.fixture(scope="session")
def labelled_template(new_template):
    """Two works of each class, in the collection `sources`."""
    classes = {"L1": "law", "L2": "law", "T1": "tale", "T2": "tale"}
    with new_template() as draft:
        for seed, (work, style) in enumerate(classes.items()):
            text = "\n".join(prose(style, seed, 30))
            draft.add("A", text, work=work, style_class=style, collection="sources")
    return draft.template


@pytest.fixture
def labelled(labelled_template, girsa):
    return girsa


def test_editions_that_differ_in_spelling_and_abbreviation_come_to_the_same_words():
    def prepared(text):
        return [word for ink in text.split() for word in levelled_words(ink)]

    assert prepared('אמר הקב"ה לעקיבה אומרין') == prepared("אמר הקדוש ברוך הוא לעקיבא אומרים")


def test_the_mishnah_is_taken_out_but_not_the_word_that_announces_it():
    words = ["מתני'", "דלא", "כרבי", "מתני'", "שנים", "אוחזין", "גמ'", "למה", "לי"]
    assert without_mishnah(words) == ["מתני'", "דלא", "כרבי", "למה", "לי"]


@pytest.mark.parametrize("kind", ["girsa", "paper"])
def test_segments_get_their_class_with_reasons_and_foreign_text_gets_none(
    girsa, labelled, add, rows, kind, run_here
):
    train_style(girsa, kind=kind)
    foreign = "המחשב החדש מעבד נתונים במהירות רבה ושולח תוצאות לשרת המרכזי ברשת הארגונית"
    add("A", chapters([*prose("law", 8, 1), *prose("tale", 9, 1), foreign, "חייב פטור"]))
    run_here("style", work="W")
    best = rows(
        """SELECT ref, style_class, probability > 0.8, evidence FROM style_scores
           WHERE rank = 1 ORDER BY ref"""
    )
    assert [row[:3] for row in best] == [
        ("1:1", "law", True),
        ("3:1", "tale", True),
        ("5:1", None, None),
    ]
    assert set(best[0][3].split()) & set(WORDS["law"].split())
    assert rows(
        "SELECT round(sum(probability)::numeric, 3) FROM style_scores WHERE ref = '1:1'"
    ) == [(1,)]


def test_too_few_classes_or_words_are_named(girsa, add):
    add("A", "\n".join(prose("law", 0, 4)), style_class="law")
    with pytest.raises(GirsaError, match="two classes, and only 'law'"):
        train_style(girsa)
    add("A", prose("tale", 0, 1)[0], work="X", style_class="tale")
    with pytest.raises(GirsaError, match="have fewer: tale"):
        train_style(girsa)


def test_lost_lists_unsourced_text_of_the_class_and_keeps_reviews(
    girsa, labelled, add, rows, cli, run_here
):
    paragraphs = [prose("tale", 2, 1)[0], " ".join(prose("tale", 8, 2)), prose("law", 9, 1)[0]]
    add("A", chapters(paragraphs), collection="anthology")
    run_here("lost", {"style_class": "tale", "sources": "sources"}, work="W")
    assert rows("SELECT ref, position, text, sources FROM lost_candidates") == [
        ("3:1", 1, paragraphs[1], ["sources"])
    ]
    cli("review", "lost", "--accept", "--work=W", "--ref=3:1", "--position=1", "--style-class=tale")
    run_here("lost", {"style_class": "law"}, work="W")
    assert rows("SELECT ref, style_class FROM lost_candidates ORDER BY 1") == [
        ("3:1", "tale"),
        ("5:1", "law"),
    ]
    assert rows("SELECT topic, verdict FROM reviews") == [("lost", "accepted")]
    with pytest.raises(GirsaError, match="no class 'tanhuma'; it has law, tale"):
        girsa.run("lost", work="W")


def test_evaluation_hides_works_and_draws_figures(labelled, add, cli, tmp_path):
    excerpts = [text for style, seed in (("law", 0), ("tale", 2)) for text in prose(style, seed, 5)]
    add("A", chapters(excerpts), collection="anthology")
    figures = tmp_path / "figures"
    lost = cli("evaluate", "lost", "--work=W", "--set", "style_class=tale", "--figures", figures)
    assert "from L1, T1: 5 right of 10" in lost.stdout
    style = cli("evaluate", "style", "--collection", "sources", "--figures", figures)
    assert "random fifth" in style.stdout
    assert len(list(figures.iterdir())) == 3


def test_a_second_edition_does_not_change_the_model(girsa, labelled, add, rows, run_here):
    def scores():
        train_style(girsa)
        run_here("style", work="W")
        return rows("SELECT style_class, probability FROM style_scores ORDER BY 1")

    add("A", prose("law", 8, 1)[0])
    before = scores()
    add("B", "\n".join(prose("law", 0, 29)), work="L1", style_class="law")
    add("B", "\n".join(prose("tale", 2, 29)), work="Another title", style_class="tale")
    assert scores() == before


def test_an_anthology_is_not_its_own_source(girsa, labelled, add, rows, run_here):
    for work in ("W", "X"):
        add("A", prose("tale", 8, 1)[0], work=work, collection="anthology")
    run_here("lost", {"style_class": "tale"}, collection="anthology")
    assert rows("SELECT work, nearest_parallel, sources FROM lost_candidates ORDER BY 1") == [
        ("W", None, ["sources"]),
        ("X", None, ["sources"]),
    ]
    with pytest.raises(GirsaError, match="no work to search besides W, X"):
        girsa.run("lost", {"style_class": "tale", "sources": "anthology"}, collection="anthology")


def test_an_unmarked_mishnah_is_taken_out_of_a_talmud(girsa, add):
    (mishnah,), (gemara,) = prose("law", 0, 1), prose("tale", 1, 1)
    add("A", f"Peah 1:1\t{mishnah}", work="Mishnah", style_class="law")
    add(
        "A", f"Peah 1:1\t{mishnah}\nPeah 1:2\t{gemara}", work="Jerusalem Talmud", style_class="tale"
    )
    assert [" ".join(block.words) for block in labelled_blocks(Context(girsa.database, print))] == [
        gemara,
        mishnah,
    ]


def test_lost_leaves_the_users_own_parallels_and_scores_alone(labelled, add, run_here, rows):
    (paragraph,) = prose("tale", 8, 1)
    add("A", f"1:1\t{paragraph}\n3:1\t{paragraph}", collection="anthology")
    run_here("reuse", work="W")
    views = [
        f"SELECT * FROM {view} ORDER BY segment_id, ref" for view in ("parallels", "reuse_scores")
    ]
    before = [rows(query) for query in views]
    assert rows("SELECT DISTINCT source_work FROM parallels WHERE score > 150") == [("W",)]
    run_here("lost", {"style_class": "tale"}, work="W")
    assert [sorted(rows(query)) for query in views] == [sorted(own) for own in before]
    assert rows("SELECT ref FROM lost_candidates ORDER BY 1") == [("1:1",), ("3:1",)]
    assert run_here("lost", {"style_class": "tale"}, work="W").units == 0


def test_nothing_is_called_lost_once_the_sources_may_have_it(
    labelled, add, run_here, refresh_here, rows
):
    (paragraph,) = prose("tale", 8, 1)
    add("A", f"1:1\t{paragraph}\n3:1\t{prose('tale', 2, 1)[0]}", collection="anthology")
    run_here("lost", {"style_class": "tale", "sources": "sources"}, work="W")
    add("A", paragraph, work="Late", collection="later works")
    assert rows("SELECT ref, result_state FROM lost_candidates") == [("1:1", "current")]
    add("A", paragraph, work="Found", collection="sources")
    assert rows("TABLE lost_candidates") == rows("TABLE reuse_scores") == []
    assert rows("SELECT DISTINCT result_state FROM parallels") == [("improvable",)]
    refresh_here()
    assert rows("TABLE lost_candidates") == []
    assert rows("SELECT best_source FROM reuse_scores WHERE ref = '1:1'") == [("Found, 1 (A)",)]


def test_a_verdict_stands_when_its_candidate_grows(labelled, add, run_here, cli, rows):
    add("A", f"1:1\t{prose('tale', 2, 1)[0]} {prose('tale', 8, 1)[0]}", collection="anthology")
    run_here("lost", {"style_class": "tale"}, work="W")
    assert rows("SELECT position, words FROM lost_candidates") == [(49, 48)]
    cli(
        "review", "lost", "--accept", "--work=W", "--ref=1:1", "--position=49", "--style-class=tale"
    )
    add("A", "\n".join(prose("law", 5, 3)), work="L3", collection="few")
    run_here("lost", {"style_class": "tale", "sources": "few"}, work="W")
    assert rows("SELECT position, words, verdict FROM lost_candidates") == [(1, 96, "accepted")]


def test_scores_are_improvable_once_another_model_is_in_use(girsa, labelled, add, run_here, rows):
    add("A", prose("law", 8, 1)[0])
    run_here("style", work="W")
    train_style(girsa)
    assert rows("SELECT state, reason FROM result_sets") == [
        ("improvable", "the style model in use has changed")
    ]
