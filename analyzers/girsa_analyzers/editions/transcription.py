"""One witness as TEI or as text, in a form that imports as the same words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import IO, Any

from pydantic import BaseModel, Field

from girsa import Export, GirsaError, Witness, Word, Work
from girsa.corpus.texts import StoredPassage
from girsa.readers.line_references import is_reference
from girsa.readers.plain import HEADER
from girsa.text.conventions import convention
from girsa.text.supplying import supplied
from girsa.text.word import ADDED_LATER, DELETED_LATER
from girsa.text.writing import write_words
from girsa_analyzers.editions.tei_transcription import write_transcription

# Each of these takes a work and a siglum.
_RECORD = "SELECT * FROM witnesses WHERE (work, witness) = (%s, %s)"
_REVIEWS = "SELECT * FROM reviews WHERE (work, witness) = (%s, %s) ORDER BY review_id"
_ACCEPTED_READINGS = """
    SELECT passage_id, position, accepted FROM lacunae
    WHERE (work, witness) = (%s, %s) AND accepted <> ''"""
_OUTDATED_ACCEPTANCES = """
    SELECT ref
    FROM (SELECT DISTINCT ON (ref, position) * FROM reviews
          WHERE topic = 'restore' AND (work, witness) = (%s, %s) AND state <> 'withdrawn'
          ORDER BY ref, position, review_id DESC) latest
    WHERE outdated AND verdict <> 'rejected'"""


class Transcription(Export):
    """One witness, with its damage and corrections, as TEI or as text in a convention."""

    formats = ("xml", "tei", "txt")

    class Parameters(BaseModel):
        convention: str = Field(
            "djd", description="For text: djd, leiden, geniza, maagarim, printed or a TOML file."
        )
        accepted: bool = Field(
            False, description="Put the accepted readings into the lacunae, as restorations."
        )

    def write(self, work: Work, format: str, file: IO[bytes]) -> None:
        if len(work.witnesses) > 1:
            raise GirsaError(
                f"{work.name} has {len(work.witnesses)} witnesses in the selection; choose one"
            )
        (witness,) = work.witnesses
        if self.parameters.accepted:
            witness = self._with_accepted_readings(witness)
        if format == "txt":
            file.write(self._as_text(witness.passages).encode())
        else:
            self._write_tei(witness, file)

    def _rows_about(self, witness: Witness, query: str) -> list[dict[str, Any]]:
        return self.context.sql(query, [witness.work, witness.siglum])

    def _with_accepted_readings(self, witness: Witness) -> Witness:
        readings: dict[int, dict[int, str]] = defaultdict(dict)
        for row in self._rows_about(witness, _ACCEPTED_READINGS):
            readings[row["passage_id"]][row["position"]] = row["accepted"]
        outdated = self._rows_about(witness, _OUTDATED_ACCEPTANCES)
        if outdated:
            refs = ", ".join(dict.fromkeys(row["ref"] for row in outdated))
            self.context.notice(
                f"Readings accepted for words that have changed are left out, at {refs}."
            )
        passages = [_restored(passage, readings[passage.id]) for passage in witness.passages]
        return replace(witness, passages=passages)

    def _write_tei(self, witness: Witness, file: IO[bytes]) -> None:
        (record,) = self._rows_about(witness, _RECORD)
        reviews = defaultdict(list)
        for review in self._rows_about(witness, _REVIEWS):
            reviews[review["passage_id"]].append(review)
        write_transcription(file, record, witness.passages, reviews)

    def _as_text(self, passages: Sequence[StoredPassage]) -> str:
        rules = convention(self.parameters.convention)
        if any(_has_later_hand(word) for passage in passages for word in passage.words):
            self.context.notice(
                "A convention shows later hands' corrections as the scribe's own. "
                "TEI keeps them apart."
            )
        referenced = any(passage.referenced for passage in passages)
        lines = []
        # Without the header, what does not look like a reference would be imported as text.
        if referenced and not all(is_reference(passage.ref) for passage in passages):
            lines.append(HEADER)
        for passage in passages:
            try:
                text = write_words(passage.words, rules)
            except GirsaError as error:
                raise GirsaError(f"at {passage.ref}, {error}; choose another, or TEI") from None
            lines.append(f"{passage.ref}\t{text}" if referenced else text)
        return "".join(f"{line}\n" for line in lines)


def _restored(passage: StoredPassage, readings: Mapping[int, str]) -> StoredPassage:
    """The passage with a reading put into the lacuna at each of these positions."""
    words: list[Word] = []
    for position, word in enumerate(passage.words, 1):
        if position in readings:
            words += supplied(word, readings[position])
        else:
            words.append(word)
    return replace(passage, words=words)


def _has_later_hand(word: Word) -> bool:
    return any(marks & (ADDED_LATER | DELETED_LATER) for marks in word.marks)
