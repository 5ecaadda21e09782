"""What each kind of style model sees of a text: a sparse row of hashed features.

A feature is known by the hash of its name. A stored model has its weights by that hash, so to
change how a name is spelled here is to change the scores of every stored model.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from girsa import Context, GirsaError
from girsa_analyzers.morphology.annotated import annotated_words, records
from girsa_analyzers.morphology.lexicon import Lexicon
from girsa_analyzers.morphology.tags import Tags
from girsa_analyzers.style.levelled_texts import COLUMNS, LevelledTexts, Numbers

ModelKind = Literal["girsa", "paper", "morphology"]

NGRAM_SIZES = (1, 2, 3)
_LONGEST_AFFIX = 3
# What an affix counts for, beside a word or a phrase.
_AFFIX_WEIGHT = 0.5


def lexicon_for(kind: ModelKind, context: Context) -> Lexicon | None:
    """The lexicon of the annotated witnesses, if this kind of model needs one."""
    if kind != "morphology":
        return None
    return Lexicon(records(annotated_words(context)))


def feature_rows(
    kind: ModelKind, texts: LevelledTexts, lexicon: Lexicon | None
) -> sparse.csr_array:
    """A row for each text."""
    if kind == "paper":
        return _ngram_counts(texts)
    if kind == "girsa":
        return _ngrams_and_affixes(texts)
    if not lexicon:
        raise GirsaError(
            "the morphology model needs a witness with lemmas, such as the Leningrad Codex"
        )
    return _word_feature_counts(texts, partial(grammar_features, lexicon), texts.spelled_out())


def _ngrams_and_affixes(texts: LevelledTexts) -> sparse.csr_array:
    usable = texts.spelled_out()
    ngrams = _ngram_counts(texts, usable)
    affixes = _word_feature_counts(texts, affix_features, usable)
    rows = ngrams + _AFFIX_WEIGHT * affixes
    # A feature's second occurrence in a text says less than its first.
    rows.data = np.sqrt(rows.data)
    return rows


def affix_features(word: str) -> list[str]:
    """The letters that open and end a word, short of the whole: `<a`, `<ab`, `c>` and `bc>`."""
    sizes = range(1, min(len(word) - 1, _LONGEST_AFFIX) + 1)
    openings = [f"<{word[:size]}" for size in sizes]
    endings = [f"{word[-size:]}>" for size in sizes]
    return openings + endings


def grammar_features(lexicon: Lexicon, word: str) -> list[str]:
    """The prefixes and tags of a word's likeliest analysis."""
    ranked = lexicon.analyses(word).ranked
    if not ranked:
        return []
    analysis, _ = ranked[0]
    return [f"prefixes={analysis.prefixes}", *tag_features(analysis.tags)]


def tag_features(tags: Tags) -> list[str]:
    """All the tags as one feature, and each on its own.

    The names are written out here, so that renaming a field of `Tags` cannot change them unseen.
    """
    values = {
        "pos": tags.pos,
        "person": tags.person,
        "gender": tags.gender,
        "number": tags.number,
        "suffix": tags.suffix,
    }
    together = ", ".join(f"{name}={value!r}" for name, value in values.items())
    apart = [f"{name}={value}" for name, value in values.items()]
    return [f"tags=Tags({together})", *apart]


def _ngram_counts(
    texts: LevelledTexts, usable: NDArray[np.bool_] | None = None
) -> sparse.csr_array:
    """How often each text has each word, pair and triple."""
    tables = []
    for size in NGRAM_SIZES:
        ngrams = texts.ngrams(size, usable)
        tables.append(_counts(ngrams.texts, ngrams.columns, shape=(texts.count, COLUMNS)))
    return sum(tables)


def _word_feature_counts(
    texts: LevelledTexts, features_of: Callable[[str], Iterable[str]], usable: NDArray[np.bool_]
) -> sparse.csr_array:
    """How often each text has each of the features that its usable words have one by one."""
    columns = []
    row_starts = [0]
    for word in texts.vocabulary:
        columns += [crc32(name.encode()) % COLUMNS for name in features_of(word)]
        row_starts.append(len(columns))
    vocabulary_size = len(texts.vocabulary)
    features_of_words = sparse.csr_array(
        (np.ones(len(columns), np.float32), np.array(columns, np.int32), np.array(row_starts)),
        shape=(vocabulary_size, COLUMNS),
    )
    words_of_texts = _counts(
        texts.texts[usable], texts.words[usable], shape=(texts.count, vocabulary_size)
    )
    return words_of_texts @ features_of_words


def _counts(rows: Numbers, columns: Numbers, shape: tuple[int, int]) -> sparse.csr_array:
    """A table that counts one at each of these rows and columns."""
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
