"""Refits the weights that ship with Girsa, from random ones, on the texts of shipped.toml."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from girsa import Context, Girsa, GirsaError, Selection
from girsa.text.word import LOST
from girsa_analyzers.networks.dense import Layers
from girsa_analyzers.restore.damage.lacuna import ink_of
from girsa_analyzers.restore.damage.masking import MaskableWords
from girsa_analyzers.restore.evidence.parallels import BOTH_SIDES, find_parallels
from girsa_analyzers.restore.model import SHIPPED_FOLDER, RestoreModel, shipped_model_for_refit
from girsa_analyzers.restore.training.comparison import (
    RefitComparison,
    compare,
    tell_of_new_features,
)
from girsa_analyzers.restore.training.examples import (
    ExampleMaker,
    RankingExample,
    RankingExamples,
)
from girsa_analyzers.restore.training.fitting import fit_afresh

ABOUT = (
    "Fitted by `girsa train restore --shipped` on the texts credited in docs/benchmarks.md. "
    "Holds none of their text."
)
_EXAMPLES_PER_HELD_OUT = 12
_WORDS_PER_PHRASE = 4
_HIDDEN_AROUND_POETRY = 6000
"""In tokens, on each side."""
_PARALLEL_OF_POETRY = 28
"""In nats. A word of poetry that some place matches as well as this is left out."""

WorkAndSiglum = tuple[str, str]


class _RecipePart(BaseModel):
    """The keys are explained in shipped.toml."""

    model_config = ConfigDict(extra="forbid")


class _MaskedWitness(_RecipePart):
    witness: WorkAndSiglum
    share: float = 1
    passes: int = 1
    hide_work: bool = False


class _Poetry(_RecipePart):
    siglum: str
    books: tuple[str, ...]


class _NetworkShape(_RecipePart):
    hidden_sizes: list[int]
    epochs: int


class _EvidenceCorpus(_RecipePart):
    name: str
    words: int
    poetry_words: int = 0
    repeats: bool = False
    sigla: list[str] = []
    works: list[str] = []
    kind: str | None = None

    def has(self, witness: Mapping[str, Any]) -> bool:
        if self.sigla and witness["witness"] not in self.sigla:
            return False
        if self.works and witness["work"] not in self.works:
            return False
        return self.kind in (None, witness["kind"])


class ShippedRecipe(_RecipePart):
    masked: list[_MaskedWitness]
    tested_witnesses: list[WorkAndSiglum]
    tested_works: list[str]
    poetry: _Poetry
    networks: dict[str, _NetworkShape]
    corpora: list[_EvidenceCorpus]

    @classmethod
    def read(cls) -> Self:
        text = Path(__file__).with_name("shipped.toml").read_text("utf-8")
        return cls.model_validate(tomllib.loads(text))

    def hides(self, witness: Mapping[str, Any]) -> bool:
        """Whether a witness, as `context.selected` gives it, is kept out of every corpus."""
        work = witness["work"]
        witnesses = self.tested_witnesses + [masked.witness for masked in self.masked]
        works = self.tested_works + [m.witness[0] for m in self.masked if m.hide_work]
        is_commentary_on_poetry = work.endswith(self.poetry.books)
        return (work, witness["witness"]) in witnesses or work in works or is_commentary_on_poetry


def refit_shipped(
    girsa: Girsa,
    recipe: ShippedRecipe,
    folder: Path = SHIPPED_FOLDER,
    tell: Callable[[str], None] = print,
) -> list[RefitComparison]:
    """Writes new weights into the folder, and compares them with the former ones in each corpus."""
    by_corpus = make_examples(Context(girsa.database, tell), recipe)
    training = RankingExamples()
    for examples in by_corpus.values():
        training.words += _fitted_part(examples.words)
        training.phrases += _fitted_part(examples.phrases)

    former = shipped_model_for_refit()
    tell_of_new_features(former, training, tell)
    tell(f"Fitting on {len(training.words):,} words and {len(training.phrases):,} phrases.")
    fitted = RestoreModel(
        words=_fit(training.words, recipe.networks["words"]),
        phrases=_fit(training.phrases, recipe.networks["phrases"]),
    )
    for name, content in fitted.to_files(ABOUT).items():
        (folder / name).write_bytes(content)

    comparisons = []
    for name, examples in by_corpus.items():
        words = _held_out_part(examples.words)
        phrases = _held_out_part(examples.phrases)
        comparisons.append(compare(f"words, in {name}", words, former.words, fitted.words))
        comparisons.append(compare(f"phrases, in {name}", phrases, former.phrases, fitted.phrases))
    return comparisons


def _fit(examples: Sequence[RankingExample], shape: _NetworkShape) -> Layers:
    return fit_afresh(examples, shape.hidden_sizes, shape.epochs)


def _held_out_part(examples: list[RankingExample]) -> list[RankingExample]:
    return examples[::_EXAMPLES_PER_HELD_OUT]


def _fitted_part(examples: list[RankingExample]) -> list[RankingExample]:
    return [example for number, example in enumerate(examples) if number % _EXAMPLES_PER_HELD_OUT]


def make_examples(context: Context, recipe: ShippedRecipe) -> dict[str, RankingExamples]:
    """The examples that each corpus gives, by its name."""
    witnesses = context.selected(Selection())
    _check_has_texts(witnesses, recipe)
    texts = []
    for work, siglum in (masked.witness for masked in recipe.masked):
        (witness,) = context.witnesses(Selection(works=[work], witnesses=[siglum]))
        texts.append(MaskableWords(witness, acronyms=True))

    random = Random(0)
    by_corpus = {}
    for corpus in recipe.corpora:
        context.notice(f"Masking words against {corpus.name}.")
        hidden = {w["id"] for w in witnesses if recipe.hides(w) or not corpus.has(w)}
        maker = ExampleMaker(context.hiding(hidden).index, random)
        examples = RankingExamples()
        for masked, text in zip(recipe.masked, texts, strict=True):
            for _ in range(masked.passes if corpus.repeats else 1):
                examples.words += maker.words(text, int(corpus.words * masked.share))
            # Acronyms are fitted on only as single words.
            phrase_text = MaskableWords(text.witness)
            examples.phrases += maker.phrases(phrase_text, corpus.words // _WORDS_PER_PHRASE)
        if corpus.poetry_words:
            poetry = Selection(works=recipe.poetry.books, witnesses=[recipe.poetry.siglum])
            (witness,) = context.witnesses(poetry)
            examples.words += _poetry(MaskableWords(witness), corpus.poetry_words, maker, random)
        by_corpus[corpus.name] = examples
    return by_corpus


def _check_has_texts(witnesses: Sequence[Mapping[str, Any]], recipe: ShippedRecipe) -> None:
    present = {(witness["work"], witness["witness"]) for witness in witnesses}
    missing = [" ".join(m.witness) for m in recipe.masked if m.witness not in present]
    needed_sigla = {siglum for corpus in recipe.corpora for siglum in corpus.sigla}
    missing += sorted(needed_sigla - {siglum for _, siglum in present})
    if missing:
        raise GirsaError(
            f"the shipped weights are fitted on the development corpus, and the database lacks "
            f"{len(missing)} of its witnesses, such as {missing[0]}; see docs/restore-training.md"
        )


def _poetry(
    text: MaskableWords, count: int, maker: ExampleMaker, random: Random
) -> list[RankingExample]:
    """Examples of those of so many words that have no parallel once their book is hidden."""
    index = maker.indexer.lookup.index
    examples = []
    for intact in text.sample(count, random):
        token = index.token_at(intact.place)
        hidden = (token - _HIDDEN_AROUND_POETRY, token + _HIDDEN_AROUND_POETRY)
        lacuna = ink_of(intact.masked([LOST]).lacuna)._replace(hidden=hidden)
        context, _ = maker.indexer.context_of(lacuna)
        parallels = find_parallels(index.arrays, context, BOTH_SIDES)
        if parallels.scores.max(initial=0) < _PARALLEL_OF_POETRY:
            examples.append(maker.word(intact, hidden))
    return examples
