"""One witness as TEI or as text, in a form that imports as the same words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import IO

from pydantic import BaseModel, Field

from girsa import Export, GirsaError, Work
from girsa.corpus.texts import Passage
from girsa.readers.plain import HEADER, is_reference
from girsa.text.conventions import convention
from girsa.text.supplying import supplied
from girsa.text.word import ADDED_LATER, DELETED_LATER
from girsa.text.writing import write_words
from girsa_analyzers.editions.tei_transcription import write_transcription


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

    def _with_accepted(self, passages: Sequence[Passage], names: list[str]) -> list[Passage]:
        query = "SELECT passage_id, position, accepted FROM lacunae WHERE (work, witness) = (%s, %s) AND accepted <> ''"
        readings = {
            (row["passage_id"], row["position"]): row["accepted"]
            for row in self.context.sql(query, names)
        }
        query = """SELECT ref FROM (SELECT DISTINCT ON (ref, position) * FROM reviews WHERE topic = 'restore'
                   AND (work, witness) = (%s, %s) AND state <> 'withdrawn'
                   ORDER BY ref, position, review_id DESC) latest
                   WHERE outdated AND verdict <> 'rejected'"""
        if refs := dict.fromkeys(row["ref"] for row in self.context.sql(query, names)):
            self.context.notice(
                f"Readings accepted for words that have changed are left out, at {', '.join(refs)}."
            )
        return [
            replace(passage, words=[
                each
                for at, word in enumerate(passage.words, 1)
                for each in (supplied(word, readings[passage.id, at]) if (passage.id, at) in readings else [word])
            ])
            for passage in passages
        ]  # fmt: skip

    def write(self, work: Work, format: str, file: IO[bytes]) -> None:
        if len(work.witnesses) > 1:
            raise GirsaError(
                f"{work.name} has {len(work.witnesses)} witnesses in the selection; choose one"
            )
        (witness,), names = work.witnesses, [work.name, work.witnesses[0].siglum]
        passages = (
            self._with_accepted(witness.passages, names)
            if self.parameters.accepted
            else witness.passages
        )
        if format != "txt":
            (record,) = self.context.sql(
                "SELECT * FROM witnesses WHERE (work, witness) = (%s, %s)", names
            )
            reviews = defaultdict(list)
            for row in self.context.sql(
                "SELECT * FROM reviews WHERE (work, witness) = (%s, %s) ORDER BY review_id", names
            ):
                reviews[row["passage_id"]].append(row)
            write_transcription(file, record, passages, reviews)
            return
        rules, referenced = (
            convention(self.parameters.convention),
            any(passage.referenced for passage in passages),
        )
        if any(
            mark & (ADDED_LATER | DELETED_LATER)
            for p in passages
            for word in p.words
            for mark in word.marks
        ):
            self.context.notice(
                "A convention shows later hands' corrections as the scribe's own. TEI keeps them apart."
            )
        lines = [f"{HEADER}\n"] * (
            referenced and not all(is_reference(passage.ref) for passage in passages)
        )
        for passage in passages:
            try:
                lines.append(
                    f"{passage.ref}\t" * referenced + write_words(passage.words, rules) + "\n"
                )
            except GirsaError as error:
                raise GirsaError(f"at {passage.ref}, {error}; choose another, or TEI") from None
        file.write("".join(lines).encode())
