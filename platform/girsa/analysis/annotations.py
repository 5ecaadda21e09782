"""The layer of token annotations, which any tagger writes and any analyzer reads.

An annotation is stored as a prediction. Its lemma is the label, and the details are one flat
object with the word, its language and its morphological features. A mark on the run tells such
rows from other predictions. `annotation_grounds` has what a reader's results rest on.
"""

from collections.abc import Sequence
from typing import NamedTuple

from girsa.analysis.results import Annotation, Prediction
from girsa.analysis.units import Segment, Unit, passage_revisions, words_by_place
from girsa.corpus.texts import Place
from girsa.db.database import Connection
from girsa.errors import GirsaError

_WORD = "word"
_LANGUAGE = "language"


def as_predictions(unit: Unit, annotations: Sequence[Annotation]) -> list[Prediction]:
    """A unit's annotations in the form in which they are stored."""
    words = words_by_place(unit)
    predictions = []
    for annotation in annotations:
        place = annotation.place
        if place not in words:
            raise GirsaError(f"an annotation must be of a word of its unit, which {place} is not")
        if _WORD in annotation.morphology or _LANGUAGE in annotation.morphology:
            raise GirsaError(f"no feature of morphology may be named {_WORD} or {_LANGUAGE}")
        details = {_WORD: words[place].ink(), **annotation.morphology}
        if annotation.language:
            details[_LANGUAGE] = annotation.language
        label = annotation.lemma or ""
        predictions.append(
            Prediction(unit, label, annotation.probability, annotation.evidence, details, place)
        )
    return predictions


class ReadAnnotations(NamedTuple):
    by_place: dict[Place, Annotation]
    basis_ids: set[int]
    """The bases of the sets that they come from."""


def read_annotations(
    connection: Connection, unit: Unit, taggers: Sequence[str] | None = None
) -> ReadAnnotations:
    """For each word, the likeliest annotation from the tagger that was asked for last.

    The words are a segment's own, and for other units those of their passages. `taggers` limits
    the analyzers that count.
    """
    rows = connection.execute(
        """SELECT DISTINCT ON (passage_id, position)
                  basis_id, lemma, morphology, language, probability, evidence,
                  work, witness, ref, position, passage_id, revision
           FROM store.annotation WHERE passage_id = ANY(%(passages)s::int[])
             AND (%(taggers)s::text[] IS NULL OR analyzer = ANY(%(taggers)s))
           ORDER BY passage_id, position, precedence DESC, rank""",
        {
            "passages": list(passage_revisions(unit)),
            "taggers": None if taggers is None else list(taggers),
        },
    )
    # A segment may share its first and last passages with its neighbours.
    own_places = set(unit.places) if isinstance(unit, Segment) else None
    read = ReadAnnotations(by_place={}, basis_ids=set())
    for basis_id, lemma, morphology, language, probability, evidence, *where in rows.fetchall():
        place = Place(*where)
        if own_places is None or place in own_places:
            annotation = Annotation(unit, place, lemma, morphology, language, probability, evidence)
            read.by_place[place] = annotation
            read.basis_ids.add(basis_id)
    return read
