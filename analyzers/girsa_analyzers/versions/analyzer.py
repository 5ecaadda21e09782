"""The analyzer `link-versions`: reads a version and its original, and has them linked."""

from collections.abc import Iterator, Sequence

from girsa import Abstention, Analyzer, Context, Prediction, Selection, Texts, Witness
from girsa.text.pages import counting_order
from girsa_analyzers.versions.linking import InkedPassage, link

_VERSION = """
    SELECT passage_id, division, ref, ink FROM passages JOIN witnesses USING (work, witness)
    WHERE (work, witness) = (%s, %s) AND is_version ORDER BY sequence
"""
# Where several witnesses have a reference, the one with most letters there is read.
_ORIGINAL = """
    SELECT DISTINCT ON (ref) division, ref, ink FROM passages JOIN witnesses USING (work, witness)
    WHERE work = %s AND NOT is_version ORDER BY ref, length(ink) DESC, ink COLLATE "C"
"""


class LinkVersions(Analyzer):
    """For each passage of a version, the passage of the original that it translates."""

    name = "link-versions"
    version = "1"
    unit = "witness"

    def prepare(self, context: Context) -> None:
        self._context = context

    def analyze(self, batch: Sequence[Witness]) -> Iterator[Prediction | Abstention]:
        for witness in batch:
            yield from self._links(witness)

    def _links(self, witness: Witness) -> Iterator[Prediction | Abstention]:
        """The whole version is linked, whatever part is selected, since all of it is evidence."""
        self._context.rests_on(Texts(Selection(works=[witness.work])), unit=witness)
        rows = self._context.sql(_VERSION, [witness.work, witness.siglum], reads=())
        if not rows:
            yield Abstention(witness, "it is not a version")
            return
        version = [InkedPassage(row["division"], row["ref"], row["ink"]) for row in rows]
        of_original = self._context.sql(_ORIGINAL, [witness.work], reads=())
        original = [InkedPassage(**row) for row in of_original]
        if not original:
            yield Abstention(witness, "the database has no witness of its original")
            return
        original.sort(key=lambda passage: counting_order(passage.ref))

        selected = {passage.id: passage for passage in witness.passages}
        for found in link(version, original):
            if passage := selected.get(rows[found.passage]["passage_id"]):
                yield Prediction(
                    witness, found.ref, round(found.likeness, 1), place=passage.place()
                )
