"""The `embed` analyzer: it chooses between an encoder and a model learned from the corpus."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from girsa import Abstention, Analyzer, Context, GirsaError, Segment, Vector
from girsa.analysis.context import FITTED
from girsa.analysis.units import by_evidence_language
from girsa.corpus.grounds import CorpusSize
from girsa.text.language import HEBREW, evidence_language, language_name
from girsa_analyzers.embed.latent import LatentModel, fit_latent
from girsa_analyzers.encoder.locating import NONE, EncoderName, files_of, folder_of, pin
from girsa_analyzers.networks.dense import Floats
lazy from girsa_analyzers.encoder.inference import Encoder

# Lets a vector of zeros be divided by its length.
_LEAST_LENGTH = 1e-9


class Embedder(Protocol):
    def embed(self, texts: Sequence[Sequence[str]]) -> NDArray[Any]:
        """A vector of any length for each text, which is given as its words."""


class VectorSpace(NamedTuple):
    name: str
    """What its vectors are stored under. Only vectors of one name can be compared."""
    embedder: Embedder

    def embed(self, texts: Sequence[Sequence[str]]) -> Floats:
        """A vector of length 1 for each text, or of zeros if the model knows none of its words."""
        vectors = self.embedder.embed(texts)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        return np.asarray(vectors / np.maximum(lengths, _LEAST_LENGTH), np.float32)


class Embed(Analyzer):
    """A vector for each segment, for `girsa similar`."""

    name = "embed"
    version = "1"
    unit = "segment"
    gpu = True
    question = ("encoder",)

    class Parameters(BaseModel):
        encoder: EncoderName = Field(
            NONE, description="An encoder, as for restore. none learns from the corpus."
        )

    def outside_files(self) -> list[Path]:
        return files_of(self.parameters.encoder)

    def resolve(self, context: Context) -> dict[str, Any]:
        return {"encoder": pin(self.parameters.encoder, context)}

    def fitted_on(self, context: Context) -> str:
        """A new fit outdates every vector, so one lasts until the corpus has grown severalfold."""
        if context.resolved["encoder"]:
            return "an encoder"
        return context.fingerprint(CorpusSize())

    def fit(self, context: Context) -> dict[str, bytes]:
        if context.resolved["encoder"]:
            return {}
        files = {
            f"{language}/{name}": content
            for language in context.languages
            for name, content in fit_latent(context.index_in(language)).items()
        }
        if not files:
            raise GirsaError("there is too little text to learn an embedding from")
        return files

    def prepare(self, context: Context) -> None:
        self._of_all_languages = None
        self._by_language: dict[str, VectorSpace] = {}
        if pinned := context.resolved["encoder"]:
            name = f"{pinned['name']}@{pinned['revision'][:8]}"
            self._of_all_languages = VectorSpace(name, Encoder.load(folder_of(pinned, context)))
            return
        for language, files in _files_by_language(context.model).items():
            name = f"corpus@{context.resolved[FITTED]}"
            if language != HEBREW:
                name += f"/{language}"
            self._by_language[language] = VectorSpace(name, LatentModel(files))

    def space_for(self, language: str) -> VectorSpace | None:
        """None if the corpus has too little of the language to learn from."""
        return self._of_all_languages or self._by_language.get(evidence_language(language))

    def analyze(self, batch: Sequence[Segment]) -> Iterator[Vector | Abstention]:
        for language, segments in by_evidence_language(batch).items():
            space = self.space_for(language)
            if space is None:
                reason = f"the corpus has too little {language_name(language)} to learn from"
                yield from (Abstention(segment, reason) for segment in segments)
                continue
            vectors = space.embed([segment.text.split() for segment in segments])
            for segment, vector in zip(segments, vectors, strict=True):
                if vector.any():
                    yield Vector(segment, space.name, vector.tolist())
                else:
                    yield Abstention(segment, "the model knows none of its words")


def _files_by_language(files: Mapping[str, bytes]) -> dict[str, dict[str, bytes]]:
    """Each language has a folder. A stored model that has none is of Hebrew alone."""
    by_language: dict[str, dict[str, bytes]] = {}
    for path, content in files.items():
        language, _, name = path.rpartition("/")
        by_language.setdefault(language or HEBREW, {})[name] = content
    return by_language
