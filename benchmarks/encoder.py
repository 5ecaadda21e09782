"""Training and inference beside transformers. Usage: encoder.py training|inference|agreement|accuracy [ENCODER...]

Speed is measured on random weights and tokens, with lengths as in the development corpus. `agreement` and
`accuracy` take real encoders, and the witnesses that the first of them, a stored one, held out.
"""

import random
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import numpy as np
import torch
import transformers

from girsa import Context, Girsa
from girsa_analyzers.encoder import loading
from girsa_analyzers.encoder.accuracy import masked_word_accuracy
from girsa_analyzers.encoder.inference import Encoder
from girsa_analyzers.encoder.locating import required
from girsa_training.pretraining.loop import Learner
from girsa_training.pretraining.preparing import new_model
from girsa_training.pretraining.recipe import read_recipe
from girsa_training.pretraining.sequences import Sequences
from girsa_training.pretraining.texts import HELD_OUT, choose, read_texts
from girsa_training.pretraining.tokenizer import train_tokenizer

BFLOAT16 = loading.gains_from_bfloat16(loading.best_device())


def vocabulary_of(size, folder):
    random.seed(0)
    words = {"".join(random.choices("אבגדהוזחטיכלמנסעפצקרשת", k=5)) for _ in range(size)}
    vocabulary = train_tokenizer(dict.fromkeys(sorted(words), 2), size)
    vocabulary.save(Path(folder))
    return vocabulary


def rate(work, count):
    start = time.perf_counter()
    work()
    return count / (time.perf_counter() - start)


def by_trainer(recipe, texts, folder, batch, bfloat16):
    """Tokens a second after the first step. Small batches accumulate, as Girsa's do."""
    tokenizer, moments = transformers.AutoTokenizer.from_pretrained(folder), []

    class Clock(transformers.TrainerCallback):
        def on_step_end(self, *arguments, **options):
            moments.append(time.perf_counter())

    arguments = transformers.TrainingArguments(
        folder,
        per_device_train_batch_size=batch,
        gradient_accumulation_steps=recipe.phases[0].batch // batch,
        num_train_epochs=1,
        bf16=bfloat16,
        use_cpu=not torch.cuda.is_available(),
        save_strategy="no",
        disable_tqdm=True,
    )
    trainer = transformers.Trainer(
        new_model(recipe, recipe.vocabulary),
        arguments,
        transformers.DataCollatorForLanguageModeling(tokenizer, mlm_probability=recipe.masked),
        [{"input_ids": text} for text in texts],
        callbacks=[Clock()],
    )
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.train()
    return sum(map(len, texts)) * (1 - 1 / len(moments)) / (moments[-1] - moments[0])


def training():
    print("| Recipe | Trainer, float32 | Trainer, bfloat16 | Girsa |\n|---|---|---|---|")
    for name, batch, steps, at_once in (("small", 96, 5, (8, 32)), ("paper", 8, 3, (2, 8))):
        recipe, generator = read_recipe(name, {"batch": batch}), np.random.default_rng(0)
        count, room = batch * steps, recipe.sequence - 2
        lengths = np.where(generator.random(count) < 0.9, room, generator.integers(3, room, count))
        tokens, ends = (
            generator.integers(100, recipe.vocabulary, lengths.sum(), np.int32),
            lengths.cumsum(),
        )
        spans = np.column_stack([ends - lengths, ends, np.ones_like(ends)])
        with tempfile.TemporaryDirectory() as folder:
            vocabulary = vocabulary_of(recipe.vocabulary, folder)
            texts = [
                [*vocabulary.first, *tokens[start:end].tolist(), *vocabulary.last]
                for start, end, _ in spans
            ]
            peers = [
                max(by_trainer(recipe, texts, folder, size, reduced) for size in at_once)
                for reduced in (False, True)[: 1 + BFLOAT16]
            ]
        # Every token may be masked here, as the Trainer's are; real text has fewer whole words.
        sequences = Sequences(tokens, np.ones(len(tokens), np.bool_), spans)
        learner = Learner(new_model(recipe, recipe.vocabulary), recipe, vocabulary.pad)
        learner.step(0, sequences.batch(recipe, 0, vocabulary))
        ours = rate(
            lambda: [
                learner.step(step, sequences.batch(recipe, step, vocabulary))
                for step in range(1, steps)
            ],
            sum(map(len, texts)) * (1 - 1 / steps),
        )
        print(
            f"| {name} | {' | '.join(f'{each:,.0f}' for each in peers)} | {ours:,.0f} |", flush=True
        )


def first_choices(encoder, questions):
    windows = [encoder.window(before[::-1], after) for before, after in questions]
    return [
        word
        for _, word in sorted(
            (at, encoder.words[own.argmax()]) for at, own in encoder.probabilities(windows)
        )
    ]


def as_text(questions):
    return [" ".join([*before, "[MASK]", *after]) for before, after in questions]


def inference():
    with tempfile.TemporaryDirectory() as folder:
        vocabulary = vocabulary_of(128_000, folder)
        model = new_model(read_recipe("paper"), 128_000).eval()
        fill = transformers.pipeline(
            "fill-mask", model, tokenizer=transformers.AutoTokenizer.from_pretrained(folder)
        )
    words = list(vocabulary.whole_words.values())
    questions = [[random.choices(words, k=random.randint(10, 40)) for _ in "ab"] for _ in range(64)]
    fill(as_text(questions[:2]))
    for size in (1, 4, 16):
        print(
            f"fill-mask, batches of {size}: {rate(lambda: fill(as_text(questions), batch_size=size), 64):.1f} a second"
        )
    for reduced in (False, True)[: 1 + BFLOAT16]:
        encoder = Encoder(model, vocabulary, reduced)
        first_choices(encoder, questions[:32])
        print(
            f"Girsa, bfloat16 {reduced}: {rate(lambda: first_choices(encoder, questions), 64):.1f} a second"
        )


def held_out(name):
    """By work: what the encoder held out, less the words that its other texts quote."""
    details = Context((girsa := Girsa()).database, print).trained("encoder", name).details
    with girsa.database.connect() as connection:
        sources = choose(connection, details["collections"], details["late"], details["hold_out"])
        stretches = iter(read_texts(connection, sources).held_out())
        works = {}
        for source in (source for source in sources if source.kind == HELD_OUT):
            count = len(read_texts(connection, [source]).kinds)
            works.setdefault(source.work, []).extend(islice(stretches, count))
    return works


def load(name):
    return required(name, Context(Girsa().database, print))[1]


def agreement(*names):
    texts = [text for own in held_out(names[0]).values() for text, _ in own]
    random.seed(0)
    spans = [text[at : at + 13] for text in texts for at in range(0, len(text) - 13, 13)]
    questions = [
        (own[:6], own[7:]) for own in random.sample([s for s in spans if "".join(s).isalpha()], 500)
    ]
    for name in names:
        encoder, fill = (
            Encoder.load(load(name)),
            transformers.pipeline("fill-mask", str(load(name))),
        )
        ids, start = fill.get_target_ids(encoder.words), time.perf_counter()
        fill.get_target_ids = lambda *arguments, **options: ids
        theirs = [
            own[0]["token_str"]
            for own in fill(as_text(questions), targets=[], top_k=2, batch_size=16)
        ]
        peer, start = time.perf_counter() - start, time.perf_counter()
        same = np.mean(np.array(first_choices(encoder, questions)) == theirs)
        print(
            f"{name}: the same first choice in {same:.1%}, {peer / (time.perf_counter() - start):.1f} times as fast"
        )


def accuracy(*names):
    works = held_out(names[0])
    for name in names:
        encoder = Encoder.load(load(name))
        for work, texts in works.items():
            print(
                name,
                work,
                masked_word_accuracy(encoder, texts, 1000 if name == names[0] else 200),
                flush=True,
            )


if __name__ == "__main__":
    {"training": training, "inference": inference, "agreement": agreement, "accuracy": accuracy}[
        sys.argv[1]
    ](*sys.argv[2:])
