"""The classifier beside the paper's forest, on distinct pairs of held-out chapters."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from girsa import Context, GirsaError, Report
from girsa_analyzers.morphology.annotated import annotated_words, outside_held_out_chapters, records
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.variants.labels import PairSplit, read_labels, reviewed, split_by_chapter
from girsa_analyzers.variants.model import VariantModel
from girsa_analyzers.variants.pairs import LabelledPair, has_both_categories
from girsa_analyzers.variants.paper import PaperForest
from girsa_analyzers.variants.scoring import classified_as_lexical, lexical_scores
from girsa_analyzers.variants.synthetic import sample_of_words

_TRAINED = "trained"
_COLUMNS = ["model", "precision", "recall", "F1", "F1 on new pairs"]


def evaluate(context: Context, gold: Path | None, trained: VariantModel | None) -> list[Report]:
    """Tests on the table `gold`, or else on the reviews."""
    split = split_by_chapter(read_labels(gold) if gold else reviewed(context))
    if not has_both_categories(split.held_out):
        raise GirsaError(
            "the held-out chapters need both morphological and lexical pairs: "
            "give a table with --gold, or review more"
        )
    is_lexical = np.array([pair.is_lexical for pair in split.held_out])
    taught = [*split.training, *trained.labelled] if trained else split.training
    is_new = _not_among(taught, split.held_out)

    rows = []
    for name, answers in _answers_of_models(context, split, trained).items():
        f1_on_new_pairs = None
        if is_lexical[is_new].any():
            f1_on_new_pairs = lexical_scores(is_lexical[is_new], answers[is_new]).f1
        # A trained model remembers its pairs, so it is judged on new ones alone.
        scores = (None, None, None) if name == _TRAINED else lexical_scores(is_lexical, answers)
        rows.append((name, *scores, f1_on_new_pairs))
    title = (
        f"Finding the {is_lexical.sum():,} lexical pairs among {len(split.held_out):,} distinct "
        f"pairs of held-out chapters; {is_new.sum():,} pairs occur in no training data"
    )
    return [Report(title, _COLUMNS, rows)]


def _not_among(taught: Sequence[LabelledPair], pairs: Sequence[LabelledPair]) -> NDArray[np.bool_]:
    taught_keys = {pair.key for pair in taught}
    return np.array([pair.key not in taught_keys for pair in pairs])


def _answers_of_models(
    context: Context, split: PairSplit, trained: VariantModel | None
) -> dict[str, NDArray[np.bool_]]:
    """Which of the held-out pairs each model takes to be lexical."""
    lexicon = Lexicon(records(outside_held_out_chapters(annotated_words(context))))
    no_lexicon = Lexicon([])
    words = sample_of_words(context)
    pairs = [pair.readings for pair in split.held_out]

    def by_forest(tagger: Lexicon) -> NDArray[np.bool_]:
        return PaperForest(split.training, words, tagger).lexical_chances(pairs) > 0.5

    built_in = VariantModel()
    answers = {}
    if lexicon:
        answers["built-in"] = classified_as_lexical(built_in, lexicon, pairs)
    without_lexicon = classified_as_lexical(built_in, no_lexicon, pairs)
    answers["built-in, without annotated witnesses"] = without_lexicon
    if trained:
        answers[_TRAINED] = classified_as_lexical(trained, lexicon, pairs)
    if lexicon:
        answers["paper's recipe"] = by_forest(lexicon)
    answers["paper's recipe, without part of speech"] = by_forest(no_lexicon)
    return answers
