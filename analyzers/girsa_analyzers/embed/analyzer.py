"""The `embed` analyzer: it chooses between an encoder and a model learned from the corpus."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from girsa import Abstention, Analyzer, Context, Segment, Vector
from girsa.analysis.context import FITTED
from girsa.corpus.grounds import CorpusSize
from girsa_analyzers.embed.latent import LatentModel, fit_latent
from girsa_analyzers.encoder.locating import NONE, EncoderName, files_of, folder_of, pin
from girsa_analyzers.networks.dense import Floats
lazy from girsa_analyzers.encoder.inference import Encoder

# Lets a vector of zeros be divided by its length.
_LEAST_LENGTH = 1e-9


class Embedder(Protocol):
    def embed(self, texts: Sequence[Sequence[str]]) -> NDArray[Any]:
        """A vector of any length for each text, which is given as its words."""


class Embed(Analyzer):
    """A vector for each segment, for `girsa similar`."""

    name = "embed"
    version = "1"
    unit = "segment"
    gpu = True
    question = ("encoder",)

    model: str
    """The name that its vectors are stored under. Only vectors of one name can be compared."""
    _embedder: Embedder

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
        return fit_latent(context.index)

    def prepare(self, context: Context) -> None:
        pinned = context.resolved["encoder"]
        if pinned:
            self._embedder = Encoder.load(folder_of(pinned, context))
            self.model = f"{pinned['name']}@{pinned['revision'][:8]}"
        else:
            self._embedder = LatentModel(context.model)
            self.model = f"corpus@{context.resolved[FITTED]}"

    def embed(self, texts: Sequence[Sequence[str]]) -> Floats:
        """A vector of length 1 for each text, or of zeros if the model knows none of its words."""
        vectors = self._embedder.embed(texts)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        return np.asarray(vectors / np.maximum(lengths, _LEAST_LENGTH), np.float32)

    def analyze(self, batch: Sequence[Segment]) -> Iterator[Vector | Abstention]:
        vectors = self.embed([segment.text.split() for segment in batch])
        for segment, vector in zip(batch, vectors, strict=True):
            if vector.any():
                yield Vector(segment, self.model, vector.tolist())
            else:
                yield Abstention(segment, "the model knows none of its words")
