"""The exports. Each collates and classifies the selected witnesses as they now stand."""

import json
from typing import IO, Any

from jinja2 import Environment, PackageLoader
from pydantic import Field

from girsa import Context, Export, GirsaError, Work
from girsa.analysis.context import ready
from girsa.exports.tables import write_table, write_xlsx
from girsa_analyzers.collate.analyzer import Collate, collate
from girsa_analyzers.collate.table import Aligned, WordTable
from girsa_analyzers.editions import synopsis
from girsa_analyzers.editions.apparatus import entries, extant
from girsa_analyzers.editions.nexus import nexus
from girsa_analyzers.editions.printed import write_docx
from girsa_analyzers.editions.tei import write_tei
from girsa_analyzers.stemma.analyzer import Stemma
from girsa_analyzers.stemma.drawing import picture
from girsa_analyzers.variants.analyzer import ClassifierParameters, Variants
from girsa_analyzers.variants.comparison import Comparison, compare, decisions

_MOST_CELLS = 20_000_000
_TEMPLATES = Environment(
    loader=PackageLoader("girsa_analyzers.editions"), autoescape=True, trim_blocks=True
)


class _Edition(Export):
    class Parameters(ClassifierParameters):
        pass

    def also_selected(self) -> list[str]:
        return [self.parameters.base] if self.parameters.base else []

    def prepare(self, context: Context) -> None:
        self.analyzer = Stemma(self.parameters)
        ready(self.analyzer, context)

    def collated(self, work: Work) -> tuple[WordTable, Aligned]:
        """Unless told otherwise, with the base that was last asked for in a collation of this text, or work."""
        parameters = self.parameters
        if parameters.base is None:
            last = self.context.sql(
                """SELECT r.parameters ->> 'base' AS base FROM result_sets s JOIN runs r USING (run_id)
                   WHERE (s.analyzer, s.work, s.unit) = ('collate', %s, 'work') AND s.state <> 'superseded'
                     AND s.abstention IS NULL
                   ORDER BY split_part(s.scope, ' (', 1) = %s DESC, s.asked_in DESC LIMIT 1""",
                [work.name, work.extent.label(work.name) or work.name],
            )
            if last and last[0]["base"] in [witness.siglum for witness in work.witnesses]:
                parameters = parameters.model_copy(update={"base": last[0]["base"]})
        return collate(work, parameters, self.context)

    def compared(self, work: Work, table: WordTable, base: Aligned) -> list[Comparison]:
        others = sorted(
            (row for row in table.rows if row is not base), key=lambda row: row.row.siglum
        )
        return compare(
            table, [(base, row) for row in others], self.analyzer.classifier, decisions(self.context, work)
        )

    def method(self, base: Aligned) -> str:
        trained = self.context.resolved["trained"]
        model = (
            "paper"
            if self.parameters.model == "paper"
            else f"trained model {trained}"
            if trained
            else "builtin"
        )
        return (
            f"Collated by Girsa (collate {Collate.version}, variants {Variants.version}, classifier: {model}) against "
            f"{base.row.siglum}, on the {self.parameters.layer} layer, "
            f"at corpus revision {self.context.corpus_revision[:12]}."
        )


def _check_size(table: WordTable) -> None:
    if table.width * len(table.rows) > _MOST_CELLS:
        raise GirsaError(
            f"the table would have over {_MOST_CELLS:,} cells; choose one book or tractate as the work"
        )


class Synopsis(_Edition):
    """Every witness's word in every column, right to left."""

    formats = ("html", "xlsx", "csv")

    def write(self, work: Work, format: str, file: IO[bytes]) -> None:
        table, base = self.collated(work)
        comparisons = self.compared(work, table, base)
        sigla = [base.row.siglum, *(comparison.second.row.siglum for comparison in comparisons)]
        columns = synopsis.columns(table, base, comparisons)
        if format == "html":
            page = {
                "title": work.title,
                "method": self.method(base),
                "sigla": sigla,
                "lines": synopsis.lines(columns),
            }
            _TEMPLATES.get_template("synopsis.html").stream(page).dump(file, "utf-8")
            return
        _check_size(table)
        if format == "xlsx":
            write_xlsx(
                file, ["ref", *sigla], synopsis.sheet_rows(columns, len(sigla)), right_to_left=True
            )
        else:
            write_table(file, format, ["ref", *sigla], synopsis.sheet_rows(columns, len(sigla)))


class Apparatus(_Edition):
    """The base text with its variants, as TEI or for print."""

    formats = ("xml", "tei", "docx")

    class Parameters(ClassifierParameters):
        spelling: bool = Field(
            False, description="Include differences of spelling, abbreviations and numerals."
        )

    def write(self, work: Work, format: str, file: IO[bytes]) -> None:
        table, base = self.collated(work)
        comparisons = self.compared(work, table, base)
        method = self.method(base) + (
            "" if self.parameters.spelling else " Differences of spelling are left out."
        )
        found = entries(base, comparisons, self.parameters.spelling)
        if format == "docx":
            write_docx(file, work.title, method, base.row, extant(base, comparisons), found)
        else:
            write_tei(
                file,
                work.title,
                method,
                [base.row, *(each.second.row for each in comparisons)],
                found,
            )


class CollateX(_Edition):
    """The table in the JSON of CollateX for Python: a row for each witness."""

    formats = ("json",)

    def write(self, work: Work, format: str, file: IO[bytes]) -> None:
        table, _ = collate(work, self.parameters, self.context)
        _check_size(table)
        rows = sorted(table.rows, key=lambda aligned: aligned.row.siglum)

        def cells(aligned: Aligned) -> list[Any]:
            row = aligned.row
            filled: list[Any] = [None] * table.width
            for token, column in enumerate(aligned.columns.tolist()):
                place = {"ref": row.passages[token].ref, "position": row.positions[token]}
                filled[column] = [{"t": row.shown(token), "n": row.inks[token], **place}]
            return filled

        content = {
            "witnesses": [aligned.row.siglum for aligned in rows],
            "table": [*map(cells, rows)],
        }
        file.write(json.dumps(content, ensure_ascii=False).encode() + b"\n")


class _OfTree(_Edition):
    Parameters = Stemma.Parameters  # type: ignore[assignment]


class Newick(_OfTree):
    """The unrooted similarity tree, with bootstrap percentages."""

    formats = ("nwk",)

    def write(self, work: Work, format: str, file: IO[bytes]) -> None:
        found = self.analyzer.tree(work, collate(work, self.parameters, self.context)[0])
        self.context.notice(found.note)
        file.write(f"{found.newick}\n".encode())


class Nexus(_OfTree):
    """Variants other than spelling as characters, with the distances and the tree."""

    formats = ("nex",)

    def write(self, work: Work, format: str, file: IO[bytes]) -> None:
        table, base = self.collated(work)
        found = self.analyzer.tree(work, table)
        comparisons = [
            each
            for each in self.compared(work, table, base)
            if each.second.row.siglum in found.sigla
        ]
        file.write(
            nexus(
                found, list(entries(base, comparisons, spelling=False)), self.method(base)
            ).encode()
        )


class Tree(_OfTree):
    """A picture of the unrooted similarity tree."""

    formats = ("svg",)

    def write(self, work: Work, format: str, file: IO[bytes]) -> None:
        found = self.analyzer.tree(work, collate(work, self.parameters, self.context)[0])
        file.write(picture(work.title, found).encode())
