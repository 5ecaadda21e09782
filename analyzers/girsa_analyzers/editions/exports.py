"""The exports of a collation. Each collates and classifies the witnesses as they now stand."""

from typing import IO

from pydantic import Field

from girsa import Context, Export, GirsaError, Work
from girsa.analysis.context import ready
from girsa.exports.tables import write_table, write_xlsx
from girsa.readers.tei_girsa import COLLATED, WITHOUT_SPELLING
from girsa_analyzers.collate.analyzer import Collate
from girsa_analyzers.collate.table import WordTable
from girsa_analyzers.editions.apparatus import apparatus_entries, extant_sigla
from girsa_analyzers.editions.collatex import write_collatex
from girsa_analyzers.editions.nexus import nexus
from girsa_analyzers.editions.printed import write_docx
from girsa_analyzers.editions.synopsis import (
    sheet_rows,
    synopsis_columns,
    synopsis_sigla,
    write_html,
)
from girsa_analyzers.editions.tei import write_tei
from girsa_analyzers.stemma.analyzer import Stemma
from girsa_analyzers.stemma.drawing import picture
from girsa_analyzers.stemma.tree import SimilarityTree, similarity_tree
from girsa_analyzers.variants.analyzer import PAPER, ClassifierParameters, Variants
from girsa_analyzers.variants.classified_collation import ClassifiedCollation, read_collation

_MOST_CELLS = 20_000_000

# A scope is the book or range, and then the chosen witnesses in brackets.
_BASE_OF_LAST_COLLATION = """
    SELECT r.parameters ->> 'base' AS base
    FROM result_sets s JOIN runs r USING (run_id)
    WHERE (s.analyzer, s.work, s.unit) = ('collate', %s, 'work')
      AND s.state <> 'superseded' AND s.abstention IS NULL
    ORDER BY split_part(s.scope, ' (', 1) = %s DESC, s.asked_in DESC
    LIMIT 1"""


class CollationExport(Export):
    """An export that is made from a collation, with the classifier that `variants` would use."""

    class Parameters(ClassifierParameters):
        pass

    def also_selected(self) -> list[str]:
        return Variants(self.parameters).also_selected()

    def prepare(self, context: Context) -> None:
        variants = Variants(self.parameters)
        ready(variants, context)
        self._classifier = variants.classifier

    def collation_of(self, work: Work) -> ClassifiedCollation:
        base = self.parameters.base
        if base is None:
            base = self._last_base(work)
        parameters = self.parameters.model_copy(update={"base": base})
        return read_collation(work, parameters, self._classifier, self.context)

    def _last_base(self, work: Work) -> str | None:
        """The base of the last collation of this text, or else this work, if it is selected."""
        scope = work.extent.label(work.name) or work.name
        rows = self.context.sql(_BASE_OF_LAST_COLLATION, [work.name, scope])
        sigla = [witness.siglum for witness in work.witnesses]
        if rows and rows[0]["base"] in sigla:
            return str(rows[0]["base"])
        return None

    def method(self, collation: ClassifiedCollation) -> str:
        """A sentence on how the export was made, by which it can be cited."""
        return (
            f"{COLLATED} (collate {Collate.version}, variants {Variants.version}, "
            f"classifier: {self._classifier_name()}) against {collation.base.siglum}, "
            f"on the {self.parameters.layer} layer, "
            f"at corpus revision {self.context.corpus_revision[:12]}."
        )

    def _classifier_name(self) -> str:
        if self.parameters.model == PAPER:
            return "paper"
        model_id = self.context.resolved["trained"]
        return f"trained model {model_id}" if model_id else "builtin"


def _refuse_if_too_large(table: WordTable) -> None:
    if table.width * len(table.rows) > _MOST_CELLS:
        raise GirsaError(
            f"the table would have over {_MOST_CELLS:,} cells; "
            "choose one book or tractate as the work"
        )


class Synopsis(CollationExport):
    """Every witness's word in every column."""

    formats = ("html", "xlsx", "csv")

    def write(self, work: Work, format: str, file: IO[bytes]) -> None:
        collation = self.collation_of(work)
        if format == "html":
            write_html(file, work.title, self.method(collation), collation)
            return
        _refuse_if_too_large(collation.table)
        sigla = synopsis_sigla(collation)
        rows = sheet_rows(synopsis_columns(collation), len(sigla))
        if format == "xlsx":
            right_to_left = collation.base.row.script.direction == "rtl"
            write_xlsx(file, ["ref", *sigla], rows, right_to_left=right_to_left)
        else:
            write_table(file, format, ["ref", *sigla], rows)


class Apparatus(CollationExport):
    """The base text with its variants, as TEI or for print."""

    formats = ("xml", "tei", "docx")

    class Parameters(ClassifierParameters):
        spelling: bool = Field(
            False, description="Include differences of spelling, abbreviations and numerals."
        )

    def write(self, work: Work, format: str, file: IO[bytes]) -> None:
        collation = self.collation_of(work)
        base = collation.base.row
        comparisons = collation.against_base()
        entries = apparatus_entries(base, comparisons, self.parameters.spelling)
        method = self.method(collation)
        if not self.parameters.spelling:
            method += f" {WITHOUT_SPELLING}"
        if format == "docx":
            write_docx(file, work.title, method, base, extant_sigla(base, comparisons), entries)
        else:
            write_tei(file, work.title, method, base, comparisons, entries)


class CollateX(CollationExport):
    """The table in the JSON of CollateX for Python: a row for each witness."""

    formats = ("json",)

    def write(self, work: Work, format: str, file: IO[bytes]) -> None:
        table = self.collation_of(work).table
        _refuse_if_too_large(table)
        write_collatex(file, table)


class TreeExport(CollationExport):
    """An export that is made from the tree that `stemma` would give."""

    class Parameters(Stemma.Parameters):
        pass

    def tree_of(self, collation: ClassifiedCollation) -> SimilarityTree:
        return similarity_tree(collation, self.parameters.overlap, self.parameters.replicates)


class Newick(TreeExport):
    """The unrooted similarity tree, with bootstrap percentages."""

    formats = ("nwk",)

    def write(self, work: Work, format: str, file: IO[bytes]) -> None:
        tree = self.tree_of(self.collation_of(work))
        self.context.notice(tree.note)
        file.write(f"{tree.newick}\n".encode())


class Nexus(TreeExport):
    """Variants other than spelling as characters, with the distances and the tree."""

    formats = ("nex",)

    def write(self, work: Work, format: str, file: IO[bytes]) -> None:
        collation = self.collation_of(work)
        tree = self.tree_of(collation)
        in_tree = [other for other in collation.others if other.siglum in tree.sigla]
        comparisons = collation.compare((collation.base, other) for other in in_tree)
        entries = apparatus_entries(collation.base.row, comparisons, spelling=False)
        file.write(nexus(tree, entries, self.method(collation)).encode())


class Tree(TreeExport):
    """A picture of the unrooted similarity tree."""

    formats = ("svg",)

    def write(self, work: Work, format: str, file: IO[bytes]) -> None:
        tree = self.tree_of(self.collation_of(work))
        file.write(picture(work.title, tree).encode())
