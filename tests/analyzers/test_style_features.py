"""A stored style model has its weights by column, so a feature must keep its column for good."""

import pytest

from girsa_analyzers.morphology.tags import Tags
from girsa_analyzers.style.features import feature_rows, tag_features
from girsa_analyzers.style.levelled_texts import LevelledTexts

# The columns that the released version gives this text.
TEXT = ["אמר", "ר'", "עקיבה"]
NGRAM_COLUMNS = {374016, 580761, 695451, 1187529, 1272332, 1378623}
AFFIX_COLUMNS = {
    107413, 310756, 382559, 394618, 511783, 712552, 763922,
    882385, 1039832, 1135866, 1165884, 1218411, 1493750, 1626605,
}  # fmt: skip


@pytest.mark.parametrize(
    ("kind", "columns"), [("paper", NGRAM_COLUMNS), ("girsa", NGRAM_COLUMNS | AFFIX_COLUMNS)]
)
def test_ngrams_and_affixes_are_in_the_columns_that_stored_models_expect(kind, columns):
    rows = feature_rows(kind, LevelledTexts.of([TEXT]), lexicon=None)
    assert set(rows.indices.tolist()) == columns


def test_tags_have_the_names_that_stored_models_expect():
    assert tag_features(Tags("verb", "3", "m", "s")) == [
        "tags=Tags(pos='verb', person='3', gender='m', number='s', suffix='')",
        "pos=verb",
        "person=3",
        "gender=m",
        "number=s",
        "suffix=",
    ]
