"""An export needs only `formats` and `write`. One that is written as an analyzer works too."""

import pytest
from pydantic import BaseModel

from girsa import Analyzer, Export, GirsaError
from girsa import plugins as entry_points
from girsa_analyzers.variants.analyzer import Variants


class Sigla(Export):
    formats = ("txt",)

    def write(self, work, format, file):
        file.write(" ".join(witness.siglum for witness in work.witnesses).encode())


class Counts(Export):
    formats = ("txt",)

    class Parameters(BaseModel):
        beside: str = "A"

    def also_selected(self):
        return [self.parameters.beside]

    def prepare(self, context):
        (self.totals,) = context.sql("SELECT count(*) AS witnesses FROM witnesses")

    def write(self, work, format, file):
        (words,) = self.context.sql("SELECT count(*) AS words FROM words")
        file.write(f"{len(work.witnesses)} {self.totals['witnesses']} {words['words']}".encode())


class Fitted(Export):
    name, version, unit = "fitted", "1", "work"
    formats = ("txt",)

    def analyze(self, batch):
        return []

    def resolve(self, context):
        return super().resolve(context) | {"choice": "resolved"}

    def fit(self, context):
        return {"weights": b"fitted"}

    def prepare(self, context):
        super().prepare(context)
        self.text = context.resolved["choice"].encode() + b" " + context.model["weights"]

    def write(self, work, format, file):
        file.write(self.text)


class Classifying:
    formats = ("txt",)

    def write(self, work, format, file):
        (verdict,) = self.classifier.classify([("שלום", "שלם")])
        file.write(f"{len(work.witnesses)} {self.parameters.base} {verdict[0]}".encode())


class ExportFirst(Classifying, Export, Variants):
    def prepare(self, context):
        super().prepare(context)


class AnalyzerFirst(Classifying, Variants, Export):
    pass


@pytest.fixture
def exported(girsa, add, tmp_path, monkeypatch):
    """What an export class writes for witness A of three."""
    for siglum in "ABC":
        add(siglum, "שלום עליכם")
    load = entry_points.load

    def exported(export_class, **parameters):
        monkeypatch.setattr(
            entry_points,
            "load",
            lambda kind, name: export_class if kind == "export" else load(kind, name),
        )
        girsa.export("mine", tmp_path / "out.txt", parameters, witness="A")
        return (tmp_path / "out.txt").read_text()

    return exported


def test_an_export_is_no_analyzer_and_needs_only_formats_and_write(exported):
    assert not issubclass(Sigla, Analyzer)
    assert exported(Sigla) == "A"
    assert exported(Counts, beside="B") == "2 3 6"
    with pytest.raises(GirsaError, match="no parameter 'beside'"):
        exported(Sigla, beside="B")


def test_an_export_that_is_written_as_an_analyzer_is_made_ready_as_one(exported):
    assert exported(Fitted) == "resolved fitted"
    for export_class in (ExportFirst, AnalyzerFirst):
        assert exported(export_class, base="B").startswith("2 B ")
