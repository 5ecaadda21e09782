"""Adapts the shipped networks to a user's witnesses, tests them, and stores them as a model."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

from girsa import Context, Girsa, GirsaError, Selection
from girsa.analysis import models
from girsa_analyzers.restore.damage.masking import MaskableWords
from girsa_analyzers.restore.model import (
    KIND,
    RestoreModel,
    shipped_model_fits_features,
    shipped_model_for_refit,
)
from girsa_analyzers.restore.training.comparison import (
    RefitComparison,
    compare,
    tell_of_new_features,
)
from girsa_analyzers.restore.training.examples import ExampleMaker, RankingExamples
from girsa_analyzers.restore.training.texts import DividedTexts, divide_texts, word_quotas
lazy from girsa_analyzers.restore.training.fitting import fit_further

DEFAULT_WORDS = 10_000

_ROUNDS = 4
"""The witnesses are masked in up to so many groups. Each needs an index that lacks it."""
_FITTED_PER_TESTED = 4
_WORDS_PER_PHRASE = 3
_FEWEST_WORDS_OF_EVIDENCE = 1000
_FEWEST_PHRASES_TO_FIT = 100


class RestoreTraining(NamedTuple):
    """What came of `train_restore`."""

    model: models.Model
    comparisons: list[RefitComparison]
    objection: str | None
    """Why the model was not made the default, if it was not."""


def train_restore(
    girsa: Girsa,
    selection: Selection,
    hold_out: Sequence[str] = (),
    name: str = KIND,
    words: int = DEFAULT_WORDS,
    tell: Callable[[str], None] = print,
) -> RestoreTraining:
    """Fits on up to so many masked `words` of the selection. See `divide_texts` for `hold_out`.

    The model becomes the default unless it is worse than the shipped one, or was not tested.
    """
    models.check_name(name)
    context = Context(girsa.database, tell)
    texts = divide_texts(context, selection, hold_out)
    training, held_out = _make_examples(context, texts, words)

    shipped = shipped_model_for_refit()
    tell_of_new_features(shipped, training, tell)
    tell("Fitting the networks.")
    files = _adapted(shipped, training).to_files("Fitted by `girsa train restore`.")
    # The figures are those of the weights as they are stored, which rounds them.
    fitted = RestoreModel.from_files(files, "the new weights")
    comparisons = []
    if held_out.words:
        comparisons.append(compare("words", held_out.words, shipped.words, fitted.words))
    if held_out.phrases:
        comparisons.append(compare("phrases", held_out.phrases, shipped.phrases, fitted.phrases))

    details = {
        "selection": selection.to_json(),
        "data": {"witnesses": _names(texts.fitted), "tested_on": _names(texts.tested)},
        "examples": {"words": len(training.words), "phrases": len(training.phrases)},
        "scores": {
            f"{comparison.name}, top 1": comparison.fitted.top_1 for comparison in comparisons
        },
        "held_out": {comparison.name: _as_json(comparison) for comparison in comparisons},
    }
    # Weights that lack a feature cannot be used at all, so any new ones are better.
    objection = _objection(comparisons) if shipped_model_fits_features() else None
    model = _store(girsa, name, files, details, use=objection is None)
    return RestoreTraining(model, comparisons, objection)


def _make_examples(
    context: Context, texts: DividedTexts, words: int
) -> tuple[RankingExamples, RankingExamples]:
    """The examples to fit on, and those to test on.

    A witness is masked against an index that does not have it, so that no count or parallel can
    give its words away. Witnesses that are wholly held out are in none of these indexes.
    """
    fitted_quotas = word_quotas(texts.fitted, words)
    tested_quotas = word_quotas(texts.tested, words // _FITTED_PER_TESTED)
    training = RankingExamples()
    held_out = RankingExamples()
    random = Random(0)
    groups = _groups_to_hide(texts)
    for number, group in enumerate(groups, 1):
        context.notice(f"Masking words, round {number} of {len(groups)}. It may take some minutes.")
        index = context.hiding(group | texts.held_out_ids).index
        if len(index.arrays.tokens) < _FEWEST_WORDS_OF_EVIDENCE:
            raise GirsaError(
                "there is too little text to draw on: a witness is no evidence for itself, and "
                f"the other texts have under {_FEWEST_WORDS_OF_EVIDENCE:,} words; import more"
            )
        maker = ExampleMaker(index, random)
        training.extend(_examples_of(group, maker, texts.fitted, fitted_quotas))
        context.notice(f"So far {len(training.words):,} words to fit on. Now those to test on.")
        held_out.extend(_examples_of(group, maker, texts.tested, tested_quotas))
    return training, held_out


def _groups_to_hide(texts: DividedTexts) -> list[set[int]]:
    """The ids of the witnesses of each round.

    They come by work and are dealt out in turn, so each keeps most of its work as evidence.
    """
    witnesses = [text.witness for text in texts.fitted + texts.tested]
    witnesses.sort(key=lambda witness: (witness.work, witness.siglum))
    ids = dict.fromkeys(witness.id for witness in witnesses)
    dealt = [witness_id for witness_id in ids if witness_id not in texts.held_out_ids]
    groups = [set(dealt[turn::_ROUNDS]) for turn in range(_ROUNDS)]
    return [group for group in [*groups, texts.held_out_ids] if group]


def _examples_of(
    group: set[int], maker: ExampleMaker, texts: Sequence[MaskableWords], quotas: Sequence[int]
) -> RankingExamples:
    examples = RankingExamples()
    for text, quota in zip(texts, quotas, strict=True):
        if text.witness.id in group:
            examples.words += maker.words(text, quota)
            examples.phrases += maker.phrases(text, quota // _WORDS_PER_PHRASE)
    return examples


def _adapted(shipped: RestoreModel, examples: RankingExamples) -> RestoreModel:
    phrases = shipped.phrases
    if len(examples.phrases) >= _FEWEST_PHRASES_TO_FIT:
        phrases = fit_further(shipped.phrases, examples.phrases)
    return RestoreModel(words=fit_further(shipped.words, examples.words), phrases=phrases)


def _objection(comparisons: Sequence[RefitComparison]) -> str | None:
    if not comparisons:
        return "nothing was held out to test it on"
    worse = " and ".join(comparison.name for comparison in comparisons if comparison.is_worse)
    return f"it is worse than the shipped weights on the held-out {worse}" if worse else None


def _store(
    girsa: Girsa, name: str, files: models.Files, details: dict[str, Any], use: bool
) -> models.Model:
    with girsa.database.connect() as connection, connection.transaction():
        in_use = models.find_model(connection, None, KIND)
        model_id = models.save_model(connection, KIND, name, files, details=details, use=use)
        if in_use and not use:
            # The store lets a model succeed the one in use if they have the same name.
            models.use_model(connection, KIND, in_use.id)
        return models.named_model(connection, str(model_id), KIND)


def _names(texts: Sequence[MaskableWords]) -> list[list[str]]:
    return [[text.witness.work, text.witness.siglum] for text in texts]


def _as_json(comparison: RefitComparison) -> dict[str, Any]:
    return {
        "cases": comparison.cases,
        "shipped": comparison.shipped._asdict(),
        "fitted": comparison.fitted._asdict(),
    }
