"""Puts the nodes of a Text-Fabric dataset together into words, with their damage and qere."""

from collections.abc import Iterator
from typing import NamedTuple

from girsa.readers.qere import Qere, qere_letters, with_qeres
from girsa.readers.text_fabric_features import FabricFolder
from girsa.readers.text_fabric_grammar import FabricGrammar
from girsa.readers.typed_brackets import TypedBrackets
from girsa.text.account import LetterAccount
from girsa.text.builder import WordBuilder
from girsa.text.letters import bare
from girsa.text.word import ADDED, DELETED, DOUBTFUL, RESTORED, SUPPLIED, SURPLUS, Word

_MARKS = {
    "restored": RESTORED,
    "doubtful": DOUBTFUL,
    "supplied": SUPPLIED,
    "surplus": SURPLUS,
    "added": ADDED,
    "deleted": DELETED,
}


class NodeText(NamedTuple):
    """The text of one or more nodes that follow each other and are alike in all else."""

    text: str
    morpheme: int
    """The node of the type `word` that it belongs to."""
    meanings: frozenset[str]
    """What data/text_fabric.toml makes of its features."""


class FabricWords:
    def __init__(self, folder: FabricFolder, account: LetterAccount) -> None:
        self.grammar = FabricGrammar(folder)
        self._account = account
        qeres = folder.optional("qere_utf8")
        # An empty qere means that the word is not read, unless most words have one.
        is_sparse = sum(map(bool, qeres.values())) > len(qeres) / 2
        self._qeres = {node: qere for node, qere in qeres.items() if qere or is_sparse}
        self._qere_trailers = folder.optional("qere_trailer_utf8")

    def of(self, texts: list[NodeText]) -> list[Word]:
        """The words of one passage."""
        builder = WordBuilder()
        brackets = TypedBrackets(builder, self._account)
        qeres = []
        for parts in _written_words(texts):
            start = builder.count
            for part in parts:
                self._write(part, builder, brackets)
            morphemes = list(dict.fromkeys(part.morpheme for part in parts))
            self.grammar.annotate(builder, start, morphemes)
            builder.split()
            if self._qeres and not self._qeres.keys().isdisjoint(morphemes):
                qeres.append(Qere(self._qere_of(parts), range(start, builder.count)))
        return with_qeres(builder.take(), qeres)

    def _write(self, part: NodeText, builder: WordBuilder, brackets: TypedBrackets) -> None:
        if not part.meanings:
            # A space after it has ended its word already.
            brackets.write(part.text.rstrip())
            return
        outer_marks = builder.marks
        for meaning in part.meanings:
            builder.marks |= _MARKS.get(meaning, 0)
        if part.meanings.issubset(_MARKS):
            builder.write(part.text)
        else:
            self._account.markup(part.text)
            if "gap" in part.meanings:
                builder.gap()
            else:
                builder.illegible()
        builder.marks = outer_marks

    def _qere_of(self, parts: list[NodeText]) -> str:
        read = ""
        for part in parts:
            qere = self._qeres.get(part.morpheme)
            trailer = self._qere_trailers.get(part.morpheme, "")
            read += part.text if qere is None else qere + trailer
        return qere_letters(read)


def _written_words(texts: list[NodeText]) -> Iterator[list[NodeText]]:
    """A word ends with a node that has a space or punctuation after it, or with its passage."""
    word: list[NodeText] = []
    for part in texts:
        if word and part.text[:1].isspace() and not part.text.isspace():
            yield word
            word = []
        word.append(part)
        last = part.text[-1:]
        if not last.isalpha() and not last.isspace():
            last = bare(part.text)[-1:]
        if last and not last.isalpha() and last not in "[]" and not _is_sign_of_loss(part):
            yield word
            word = []
    if word:
        yield word


def _is_sign_of_loss(part: NodeText) -> bool:
    return not part.meanings.issubset(_MARKS) and not part.text[-1:].isspace()
