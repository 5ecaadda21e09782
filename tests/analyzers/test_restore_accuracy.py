"""Floors for restoration's accuracy on real text that the shipped weights were not fitted on.

Everything here is seeded, so the floors lie just under what is measured. After a refit of the
shipped weights, set them again.
"""

from random import Random

import pytest

from girsa import Context, Selection
from girsa_analyzers.restore.damage.masking import MaskableWords
from girsa_analyzers.restore.model import shipped_model
from girsa_analyzers.restore.training.comparison import compare
from girsa_analyzers.restore.training.examples import ExampleMaker

TEXTS = [
    ("leningrad/Isa.xml", "Hebrew Bible", "Leningrad"),
    ("scrolls/1QIsaa.txt", "Hebrew Bible", "1QIsaa"),
    ("mishnah/P00001.xml", "Mishnah", "P00001"),
    ("mishnah/S07326.xml", "Mishnah", "S07326"),
]


@pytest.fixture(scope="session")
def real_text_template(new_template, corpus):
    with new_template() as draft:
        for path, work, siglum in TEXTS:
            convention = "djd" if path.endswith(".txt") else None
            report = draft.girsa.import_files(
                corpus / path, work=work, witness=siglum, convention=convention
            )
            assert not report.errors
    return draft.template


def test_the_isaiah_scroll_is_restored_from_the_leningrad_codex(real_text_template, girsa):
    whole_words, harder = girsa.evaluate(
        "restore", {"encoder": "none", "words": 240}, witness="1QIsaa"
    )
    floors = {
        # Top 1, and the exact spelling.
        "together": (81.5, 73.5),
        "part of a word": (89.5, 87),
        "2-5 words, their number given": (59.5, 39.5),
        "1-5 words, in a gap of unknown length": (71, 57),
        "1-5 words, their letters estimated": (62, 48),
        "across a word boundary": (76, 64.5),
        "real lacunae, against the editor": (88, 81),
    }
    figures = {
        row[0]: dict(zip(report.columns, row, strict=True))
        for report in (whole_words, harder)
        for row in report.rows
        if row[1] == "all"
    }
    for task, (top_1, exact) in floors.items():
        assert figures[task]["top 1"] >= top_1, task
        assert figures[task]["exact spelling"] >= exact, task


@pytest.mark.parametrize(
    ("siglum", "also_hidden", "word_bounds", "phrase_bounds"),
    [
        # The least top 1, and the greatest log loss.
        ("1QIsaa", [], (82.2, 0.638), (60, 0.74)),
        ("S07326", [], (85.3, 0.525), (52, 0.797)),
        ("S07326", ["P00001"], (16.3, 1.245), (0, 0.067)),
    ],
    ids=["a scroll", "the Mishnah", "the Mishnah without a parallel"],
)
def test_the_networks_give_the_right_readings_their_due_probability(
    real_text_template, girsa, siglum, also_hidden, word_bounds, phrase_bounds
):
    """The log loss shows a feature that is wrongly computed long before the top 1 does."""
    context = Context(girsa.database, print)
    hidden = context.selected(Selection(witnesses=[siglum, *also_hidden]))
    maker = ExampleMaker(context.hiding({witness["id"] for witness in hidden}).index, Random(0))
    (witness,) = context.witnesses(Selection(witnesses=[siglum]))
    text = MaskableWords(witness)
    model = shipped_model()
    for name, examples, layers, (least_top_1, most_log_loss) in (
        ("words", maker.words(text, 800), model.words, word_bounds),
        ("phrases", maker.phrases(text, 250), model.phrases, phrase_bounds),
    ):
        figures = compare(name, examples, layers, layers).shipped
        assert figures.top_1 >= least_top_1, name
        assert figures.log_loss <= most_log_loss, name
