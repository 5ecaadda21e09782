"""Training and inference beside transformers' own.

Usage: encoder.py training|inference|agreement|accuracy [ENCODER...]

Speed is measured on random weights and tokens, with lengths as in the development corpus.
`agreement` and `accuracy` take real encoders, of which the first must be a stored one, and test
them on the witnesses that it held out.
"""

import random
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import transformers

from girsa import Context, Girsa
from girsa_analyzers.encoder import loading
from girsa_analyzers.encoder.accuracy import masked_word_accuracy
from girsa_analyzers.encoder.inference import Encoder
from girsa_analyzers.encoder.locating import required
from girsa_training.pretraining.learner import Learner
from girsa_training.pretraining.preparing import new_model
from girsa_training.pretraining.recipe import read_recipe
from girsa_training.pretraining.sequences import Sequences
from girsa_training.pretraining.texts import read_texts
from girsa_training.pretraining.tokenizer import train_tokenizer
from girsa_training.pretraining.witnesses import TextKind, choose_witnesses

BFLOAT16_CHOICES = [False, True] if loading.gains_from_bfloat16(loading.best_device()) else [False]
FULL_SEQUENCE_SHARE = 0.9
FIRST_ORDINARY_TOKEN = 100
"""The special tokens and the single letters come before it."""
CONTEXT_WORDS = 6


class TrainingCase(NamedTuple):
    recipe: str
    batch: int
    steps: int
    trainer_batches: tuple[int, ...]
    """How many sequences the Trainer runs at once. It is credited with its best."""


TRAINING_CASES = [
    TrainingCase("small", batch=96, steps=5, trainer_batches=(8, 32)),
    TrainingCase("paper", batch=8, steps=3, trainer_batches=(2, 8)),
]


class Blank(NamedTuple):
    """The words around one that is to be guessed, in the order of the text."""

    before: list[str]
    after: list[str]


def random_vocabulary(size, folder):
    random.seed(0)
    words = {"".join(random.choices("אבגדהוזחטיכלמנסעפצקרשת", k=5)) for _ in range(size)}
    vocabulary = train_tokenizer(dict.fromkeys(sorted(words), 2), size)
    vocabulary.save(Path(folder))
    return vocabulary


def seconds_for(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def random_sequences(recipe, count):
    """Every token may be masked here, as with the Trainer. Real text has fewer whole words."""
    generator = np.random.default_rng(0)
    room = recipe.sequence - 2
    is_full = generator.random(count) < FULL_SEQUENCE_SHARE
    lengths = np.where(is_full, room, generator.integers(3, room, count))
    tokens = generator.integers(FIRST_ORDINARY_TOKEN, recipe.vocabulary, lengths.sum(), np.int32)
    ends = lengths.cumsum()
    spans = np.column_stack([ends - lengths, ends, np.full(count, TextKind.MANUSCRIPT)])
    return Sequences(tokens, whole=np.ones(len(tokens), np.bool_), spans=spans)


def trainers_step_seconds(recipe, texts, folder, sequences_at_once, bfloat16):
    """The mean of the steps after the first. Small batches accumulate, as Girsa's do."""
    step_ends = []

    class Clock(transformers.TrainerCallback):
        def on_step_end(self, *arguments, **options):
            step_ends.append(time.perf_counter())

    arguments = transformers.TrainingArguments(
        folder,
        per_device_train_batch_size=sequences_at_once,
        gradient_accumulation_steps=recipe.phases[0].batch // sequences_at_once,
        num_train_epochs=1,
        bf16=bfloat16,
        use_cpu=not torch.cuda.is_available(),
        save_strategy="no",
        disable_tqdm=True,
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    trainer = transformers.Trainer(
        new_model(recipe, recipe.vocabulary),
        arguments,
        transformers.DataCollatorForLanguageModeling(tokenizer, mlm_probability=recipe.masked),
        [{"input_ids": text} for text in texts],
        callbacks=[Clock()],
    )
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.train()
    return np.diff(step_ends).mean()


def girsas_step_seconds(recipe, sequences, vocabulary, steps):
    """The mean of the steps after the first."""
    learner = Learner(new_model(recipe, recipe.vocabulary), recipe, vocabulary.pad)
    step_ends = []
    for step in range(steps):
        learner.step(step, sequences.batch(recipe, step, vocabulary))
        step_ends.append(time.perf_counter())
    return np.diff(step_ends).mean()


def training_speeds(case):
    """Tokens a second: the Trainer's in each precision, and then Girsa's."""
    recipe = read_recipe(case.recipe, {"batch": case.batch})
    sequences = random_sequences(recipe, case.batch * case.steps)
    step_seconds = []
    with tempfile.TemporaryDirectory() as folder:
        vocabulary = random_vocabulary(recipe.vocabulary, folder)
        texts = [
            [*vocabulary.opening, *sequences.tokens[start:end].tolist(), *vocabulary.closing]
            for start, end, _ in sequences.spans
        ]
        for bfloat16 in BFLOAT16_CHOICES:
            tries = [
                trainers_step_seconds(recipe, texts, folder, size, bfloat16)
                for size in case.trainer_batches
            ]
            step_seconds.append(min(tries))
    step_seconds.append(girsas_step_seconds(recipe, sequences, vocabulary, case.steps))
    tokens_per_step = sum(map(len, texts)) / case.steps
    return [tokens_per_step / seconds for seconds in step_seconds]


def training():
    print("| Recipe | Trainer, float32 | Trainer, bfloat16 | Girsa |\n|---|---|---|---|")
    for case in TRAINING_CASES:
        cells = " | ".join(f"{speed:,.0f}" for speed in training_speeds(case))
        print(f"| {case.recipe} | {cells} |", flush=True)


def first_choices(encoder, blanks):
    windows = [encoder.window(blank.before[::-1], blank.after) for blank in blanks]
    choices = [None] * len(blanks)
    for index, probabilities in encoder.probabilities(windows):
        choices[index] = encoder.words[probabilities.argmax()]
    return choices


def masked_texts(blanks):
    return [" ".join([*blank.before, "[MASK]", *blank.after]) for blank in blanks]


def inference():
    recipe = read_recipe("paper")
    with tempfile.TemporaryDirectory() as folder:
        vocabulary = random_vocabulary(recipe.vocabulary, folder)
        model = new_model(recipe, recipe.vocabulary).eval()
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        fill_mask = transformers.pipeline("fill-mask", model, tokenizer=tokenizer)
    words = list(vocabulary.whole_words.values())

    def random_words():
        return random.choices(words, k=random.randint(10, 40))

    blanks = [Blank(random_words(), random_words()) for _ in range(64)]
    # Each is warmed up on a few of the blanks before it is timed.
    fill_mask(masked_texts(blanks[:2]))
    for size in (1, 4, 16):
        seconds = seconds_for(lambda: fill_mask(masked_texts(blanks), batch_size=size))
        print(f"fill-mask, batches of {size}: {len(blanks) / seconds:.1f} a second")
    for bfloat16 in BFLOAT16_CHOICES:
        encoder = Encoder(model, vocabulary, reduced=bfloat16)
        first_choices(encoder, blanks[:32])
        seconds = seconds_for(lambda: first_choices(encoder, blanks))
        print(f"Girsa, bfloat16 {bfloat16}: {len(blanks) / seconds:.1f} a second")


def held_out_by_work(name):
    """The stretches of text that a stored encoder held out."""
    girsa = Girsa()
    details = Context(girsa.database, print).trained("encoder", name).details
    by_work = {}
    with girsa.database.connect() as connection:
        witnesses = choose_witnesses(
            connection, details["collections"], details["late"], details["hold_out"]
        )
        stretches = iter(read_texts(connection, witnesses).held_out())
        for witness in witnesses:
            if witness.is_held_out:
                stretch_count = len(read_texts(connection, [witness]).kinds)
                by_work.setdefault(witness.work, []).extend(islice(stretches, stretch_count))
    return by_work


def folder_of_encoder(name):
    _, folder = required(name, Context(Girsa().database, print))
    return folder


def held_out_blanks(name, count):
    """A sample of held-out words, each amid words that are all plain letters."""
    size = 2 * CONTEXT_WORDS + 1
    phrases = []
    for stretches in held_out_by_work(name).values():
        for words, _ in stretches:
            phrases += [words[start : start + size] for start in range(0, len(words) - size, size)]
    plain_phrases = [phrase for phrase in phrases if "".join(phrase).isalpha()]
    sample = random.Random(0).sample(plain_phrases, count)
    return [Blank(phrase[:CONTEXT_WORDS], phrase[-CONTEXT_WORDS:]) for phrase in sample]


def agreement(*names):
    blanks = held_out_blanks(names[0], count=500)
    for name in names:
        folder = folder_of_encoder(name)
        encoder = Encoder.load(folder)
        fill_mask = transformers.pipeline("fill-mask", str(folder))
        # The pipeline is held to the same whole words, and is spared the time to look them up.
        target_ids = fill_mask.get_target_ids(encoder.words)
        fill_mask.get_target_ids = lambda *arguments, **options: target_ids

        start = time.perf_counter()
        guesses = fill_mask(masked_texts(blanks), targets=[], top_k=2, batch_size=16)
        their_seconds = time.perf_counter() - start
        start = time.perf_counter()
        our_choices = first_choices(encoder, blanks)
        our_seconds = time.perf_counter() - start

        their_choices = [ranked[0]["token_str"] for ranked in guesses]
        share = np.mean(np.array(our_choices) == their_choices)
        speed_up = their_seconds / our_seconds
        print(f"{name}: the same first choice in {share:.1%}, {speed_up:.1f} times as fast")


def accuracy(*names):
    by_work = held_out_by_work(names[0])
    for name in names:
        encoder = Encoder.load(folder_of_encoder(name))
        # The others are large and slow.
        most_words = 1000 if name == names[0] else 200
        for work, stretches in by_work.items():
            print(name, work, masked_word_accuracy(encoder, stretches, most_words), flush=True)


BENCHMARKS = {
    "training": training,
    "inference": inference,
    "agreement": agreement,
    "accuracy": accuracy,
}

if __name__ == "__main__":
    benchmark, *encoders = sys.argv[1:]
    BENCHMARKS[benchmark](*encoders)
