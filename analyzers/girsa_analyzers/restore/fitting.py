"""Fits an encoder's weights on masked intact words of the corpus."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from girsa.analysis.units import CONTEXT_WORDS
from girsa.corpus.index.building import BREAK
from girsa.corpus.index.tokens import CorpusIndex
from girsa.text.letters import skeleton
from girsa.text.word import LOST
from girsa_analyzers.restore.question import Question
from girsa_analyzers.restore.trials import partly_lost
from girsa_analyzers.restore.weighing import fit_weights
from girsa_analyzers.restore.words import WordModel

WORDS = 1200
_FEWEST_UNSEEN = 2000


def _masked(index: CorpusIndex, unseen: Sequence[Sequence[str]]) -> Iterator[tuple[Question, str]]:
    """Each with its witness hidden from the evidence, and two in three with all of its work hidden.

    They come from the witnesses that the encoder was not trained on, if it names enough of them.
    """
    random, tokens = Random(0), index.arrays.tokens
    sizes = {
        (work, siglum): len(range(*index.range_of(work, siglum)))
        for _, work, siglum in index.witnesses
    }
    own = {
        (work, siglum): sizes[work, siglum] for work, siglum in unseen if (work, siglum) in sizes
    }
    sizes = own if sum(own.values()) >= _FEWEST_UNSEEN else sizes
    if not sum(sizes.values()):
        return
    count = min(WORDS, sum(sizes.values()))
    for work, siglum in random.choices(
        list(sizes), [size**0.5 for size in sizes.values()], k=count
    ):
        start, end = index.range_of(work, siglum)
        token, reach = random.randrange(start, end), random.choice([8, 30, CONTEXT_WORDS])
        if len(answer := index.forms[tokens[token]]) > 1 and answer.isalpha():
            sides = (
                tokens[max(token - reach, start) : token].tolist()[::-1],
                tokens[token + 1 : token + 1 + reach].tolist(),
            )
            before, after = (
                [index.forms[form] for form in side[: [*side, BREAK].index(BREAK)]]
                for side in sides
            )
            ink = partly_lost(answer, random) if random.random() < 0.15 else LOST
            yield (
                Question(
                    ink,
                    before,
                    after,
                    hidden=index.range_of(work) if random.random() < 2 / 3 else (start, end),
                ),
                answer,
            )


def fit_encoder(model: WordModel, unseen: Sequence[Sequence[str]]) -> list[float]:
    cases, examples = list(_masked(model.settings.index, unseen)), []
    for at, evidence in model.evidence([question for question, _ in cases]):
        if evidence.joint is not None:
            keys = [
                skeleton(model.settings.spelling(word).plain)
                for word in (*evidence.words, cases[at][1])
            ]
            right = np.array([key == keys[-1] for key in keys[:-1]], np.bool_)
            examples.append((evidence.joint, np.append(right, not right.any())))
    return fit_weights(examples)
