"""The base of analyzers that need a lexicon of the database's annotated words."""

import json

from girsa import Analyzer, Context
from girsa_analyzers.morphology.annotated import (
    ANNOTATED_TEXTS,
    WordRecord,
    annotated_words,
    records,
)
from girsa_analyzers.morphology.lexicon import Lexicon

_RECORDS_FILE = "words.json"


class WithLexicon(Analyzer):
    """The words are gathered once and stored, and each worker builds its `lexicon` from them."""

    def fit(self, context: Context) -> dict[str, bytes]:
        word_records = records(annotated_words(context))
        return {_RECORDS_FILE: json.dumps(word_records, ensure_ascii=False).encode()}

    def fitted_on(self, context: Context) -> str:
        return context.fingerprint(ANNOTATED_TEXTS)

    def prepare(self, context: Context) -> None:
        rows = json.loads(context.model[_RECORDS_FILE])
        self.lexicon = Lexicon(WordRecord(*row) for row in rows)
