"""Computes all the features of a lacuna's candidate words.

Each source of evidence has a module with one compiled function that fills in its features. They
are called from Python, and not from each other, so that Numba notices an edit to any of them.
"""

from girsa.compiled import compiled
from girsa.corpus.index.tokens import Integers
from girsa_analyzers.networks.dense import Floats
from girsa_analyzers.networks.features import FeatureRows
from girsa_analyzers.restore.evidence.context import IndexedContext
from girsa_analyzers.restore.evidence.language_model import Votes
from girsa_analyzers.restore.evidence.lookup import CorpusLookup
from girsa_analyzers.restore.evidence.parallels import Parallels
from girsa_analyzers.restore.features import (
    from_context,
    from_language,
    from_letters,
    from_parallels,
)
from girsa_analyzers.restore.features.from_letters import Kin
from girsa_analyzers.restore.features.words import OF_THE_LACUNA, WORD_FEATURES

_FIRST_OF_THE_LACUNA = WORD_FEATURES.column(OF_THE_LACUNA[0].column_names()[0])


def measure_words(
    forms: Integers,
    lookup: CorpusLookup,
    context: IndexedContext,
    parallels: Parallels,
    votes: Votes,
    echoes: Floats,
    kin: Kin,
) -> FeatureRows:
    """A row for each of the candidate forms, and a last one for any other word."""
    corpus = lookup.index.arrays
    statistics = lookup.statistics
    rows = WORD_FEATURES.blank(len(forms) + 1)
    from_language.measure(rows, forms, corpus, statistics, context, votes)
    from_context.measure(rows, forms, corpus, statistics, context, echoes)
    sources = from_parallels.measure(rows, forms, corpus, context, parallels, votes.affinity)
    from_letters.measure(rows, forms, corpus, statistics, context, parallels, sources, kin)
    _summarise_candidates(rows)

    of_the_lacuna = WORD_FEATURES.matrix(rows)[:, _FIRST_OF_THE_LACUNA:]
    of_the_lacuna[:-1] = of_the_lacuna[-1]
    return rows


@compiled
def _summarise_candidates(rows: FeatureRows) -> None:
    """The network sees one row at a time. These features tell it what that row is up against."""
    last = rows[-1]
    last.is_other_word = 1
    candidates = rows[:-1]
    if len(candidates):
        last.top_parallel_vote = candidates["parallel_vote"].max()
        last.top_parallel_score = candidates["parallel_score"].max()
        last.top_frequency = candidates["frequency"].max()
        last.top_echo = candidates["echo"].max()
        last.top_language_score = candidates["language_score"].max()
