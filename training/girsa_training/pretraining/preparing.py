"""Writes a run's folder from the database: sequences, held-out text, tokenizer and first weights."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import torch
from transformers import BertConfig, BertForMaskedLM

from girsa import GirsaError
from girsa.corpus.revision import corpus_revision
from girsa.db.database import Connection
from girsa_analyzers.encoder import loading
from girsa_analyzers.encoder.locating import Pinned
from girsa_analyzers.encoder.vocabulary import LARGE_GAP, ONE_GAP, Vocabulary
from girsa_training.pretraining.folder import Folder, Plan
from girsa_training.pretraining.head_start import give_head_start
from girsa_training.pretraining.recipe import Recipe
from girsa_training.pretraining.sequences import cut
from girsa_training.pretraining.texts import HELD_OUT, choose, read_texts
from girsa_training.pretraining.tokenizer import train_tokenizer


class Start(NamedTuple):
    """An encoder to continue from."""

    folder: Path
    pinned: Pinned
    seen: list[list[str]]
    """The witnesses that it was trained on, as far as it says."""


def new_model(recipe: Recipe, size: int, pad: int = 0) -> Any:
    config = BertConfig(
        vocab_size=size,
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
    plan: Plan,
    folder: Folder,
    start: Start | None,
    tokenizer: Path | None,
    tell: Callable[[str], None],
) -> None:
    """`tokenizer` is one to use for a new model."""
    recipe = plan.recipe
    with connection.transaction():
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        sources = choose(
            connection, plan.collections, plan.late, plan.hold_out, start.seen if start else ()
        )
        texts, revision = read_texts(connection, sources), corpus_revision(connection)
    held = [source for source in sources if source.kind == HELD_OUT]
    folder.write("held_out", texts.held_out())
    given = start.folder if start else tokenizer
    vocabulary = (
        Vocabulary.load(given) if given else train_tokenizer(texts.counts(), recipe.vocabulary)
    )
    vocabulary.tokenizer.add_special_tokens([LARGE_GAP, ONE_GAP])
    torch.manual_seed(recipe.seed)
    model = (
        loading.load(start.folder) if start else new_model(recipe, len(vocabulary), vocabulary.pad)
    )
    if len(vocabulary) > model.config.vocab_size:
        model.resize_token_embeddings(len(vocabulary))
    sequences, dropped = cut(texts, vocabulary, min(recipe.sequence, loading.window_of(model)))
    if not len(sequences.spans):
        raise GirsaError(
            "no sequence is left to train on: each needs three words, one of them a whole token"
        )
    if recipe.head_start and not start:
        give_head_start(model, sequences.tokens, sequences.whole, recipe.seed)
    sequences.save(folder.path)
    model.save_pretrained(folder.start)
    vocabulary.save(folder.start, model_max_length=loading.window_of(model))
    counts = {phase.texts: sequences.count(phase.texts) for phase in recipe.phases}
    names = {
        key: [[source.work, source.siglum] for source in own]
        for key, own in (("held_out", held), ("witnesses", sources[len(held) :]))
    }
    names["witnesses"] += [
        each for each in (start.seen if start else ()) if each not in names["witnesses"]
    ]
    folder.write(
        "data",
        {
            "start": start and start.pinned,
            "corpus": revision,
            "sequences": counts,
            "dropped": dropped,
            **names,
        },
    )
    folder.write("plan", plan.model_dump())
    left_out = (
        ", ".join(f"{count:,} ({reason})" for reason, count in dropped.most_common()) or "none"
    )
    tell(
        f"{len(sequences.spans):,} sequences, with a vocabulary of {len(vocabulary):,}. Dropped: {left_out}."
    )
    listed = "; ".join(f"{source.work} ({source.siglum})" for source in held)
    tell(f"Held out: {listed or 'nothing, so there will be no score'}.")
    for missing in (name for name, count in counts.items() if not count):
        tell(f"There is no text of the kind {missing!r}, so its phase takes the next wider kind.")
