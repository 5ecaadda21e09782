"""Writes a run's folder from the database: sequences, held-out text, tokenizer, first weights."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from transformers import BertConfig, BertForMaskedLM

from girsa import GirsaError
from girsa.corpus.revision import corpus_revision
from girsa.db.database import Connection, snapshot
from girsa_analyzers.encoder import loading
from girsa_analyzers.encoder.locating import Pinned
from girsa_analyzers.encoder.vocabulary import LARGE_GAP, ONE_GAP, Vocabulary
from girsa_training.pretraining.cutting import cut_sequences
from girsa_training.pretraining.folder import PretrainingFolder, PretrainingPlan
from girsa_training.pretraining.head_start import give_head_start
from girsa_training.pretraining.recipe import Recipe
from girsa_training.pretraining.texts import TrainingTexts, read_texts
from girsa_training.pretraining.tokenizer import train_tokenizer
from girsa_training.pretraining.witnesses import TrainingWitness, choose_witnesses


class StartingEncoder(NamedTuple):
    """An encoder to continue from."""

    folder: Path
    pinned: Pinned
    trained_on: list[list[str]]
    """The work and siglum of each witness that it was trained on, as far as it says."""


def new_model(recipe: Recipe, vocabulary_size: int, pad: int = 0) -> Any:
    """A BERT of the recipe's shape, with random weights."""
    config = BertConfig(
        vocab_size=vocabulary_size,
        pad_token_id=pad,
        max_position_embeddings=recipe.sequence,
        num_hidden_layers=recipe.layers,
        hidden_size=recipe.hidden,
        num_attention_heads=recipe.heads,
        intermediate_size=recipe.intermediate,
        hidden_dropout_prob=recipe.dropout,
        attention_probs_dropout_prob=recipe.dropout,
    )
    return BertForMaskedLM(config)


def prepare(
    connection: Connection,
    plan: PretrainingPlan,
    folder: PretrainingFolder,
    start: StartingEncoder | None,
    tokenizer_folder: Path | None,
    tell: Callable[[str], None],
) -> None:
    """Fills the folder. A new model is given the tokenizer in `tokenizer_folder`, if any."""
    recipe = plan.recipe
    seen_before = start.trained_on if start else []
    with snapshot(connection):
        witnesses = choose_witnesses(
            connection, plan.collections, plan.late, plan.hold_out, seen_before
        )
        texts = read_texts(connection, witnesses)
        revision = corpus_revision(connection)
    folder.write("held_out", texts.held_out())

    vocabulary = _vocabulary(start.folder if start else tokenizer_folder, texts, recipe)
    model = _first_model(start, recipe, vocabulary)
    window_size = loading.window_of(model)
    sequences, dropped = cut_sequences(texts, vocabulary, min(recipe.sequence, window_size))
    if len(sequences.spans) == 0:
        raise GirsaError(
            "no sequence is left to train on: each needs three words, one of them a whole token"
        )
    if recipe.head_start and not start:
        give_head_start(model, sequences.tokens, sequences.whole, recipe.seed)
    sequences.save(folder.path)
    model.save_pretrained(folder.start)
    vocabulary.save(folder.start, model_max_length=window_size)

    held_out = [witness for witness in witnesses if witness.is_held_out]
    sequence_counts = {phase.texts: sequences.available_for(phase.texts) for phase in recipe.phases}
    record = {
        "start": start.pinned if start else None,
        "corpus": revision,
        "sequences": sequence_counts,
        "dropped": dropped,
        "held_out": [witness.name for witness in held_out],
        "witnesses": _all_trained_on(witnesses, seen_before),
    }
    folder.write("data", record)
    folder.write("plan", plan.model_dump())

    tell(
        f"{len(sequences.spans):,} sequences, with a vocabulary of {len(vocabulary):,}. "
        f"Dropped: {_list_of_reasons(dropped)}."
    )
    tell(f"Held out: {_list_of_witnesses(held_out)}.")
    for kind, count in sequence_counts.items():
        if not count:
            tell(f"There is no text of the kind {kind!r}, so its phase takes the next wider kind.")


def _vocabulary(folder: Path | None, texts: TrainingTexts, recipe: Recipe) -> Vocabulary:
    """The one in the folder, or else a new one. Either way it has the gap tokens."""
    if folder:
        vocabulary = Vocabulary.load(folder)
    else:
        vocabulary = train_tokenizer(texts.word_counts(), recipe.vocabulary)
    vocabulary.tokenizer.add_special_tokens([LARGE_GAP, ONE_GAP])
    return vocabulary


def _first_model(start: StartingEncoder | None, recipe: Recipe, vocabulary: Vocabulary) -> Any:
    torch.manual_seed(recipe.seed)
    if not start:
        return new_model(recipe, len(vocabulary), vocabulary.pad)
    model = loading.load(start.folder)
    if len(vocabulary) > model.config.vocab_size:
        model.resize_token_embeddings(len(vocabulary))
    return model


def _all_trained_on(
    witnesses: Sequence[TrainingWitness], seen_before: Sequence[list[str]]
) -> list[list[str]]:
    """The names of the witnesses that the model will have seen, in this run or before it."""
    names = [witness.name for witness in witnesses if not witness.is_held_out]
    return names + [name for name in seen_before if name not in names]


def _list_of_reasons(dropped: Counter[str]) -> str:
    return ", ".join(f"{count:,} ({reason})" for reason, count in dropped.most_common()) or "none"


def _list_of_witnesses(held_out: Sequence[TrainingWitness]) -> str:
    if not held_out:
        return "nothing, so there will be no score"
    return "; ".join(f"{witness.work} ({witness.siglum})" for witness in held_out)
