"""The analyzer."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from girsa import Abstention, Analyzer, Context, Segment, Vector
from girsa.analysis.context import FITTED
from girsa.corpus.grounds import CorpusSize
from girsa_analyzers.embed.latent import Latent, fit_latent
from girsa_analyzers.encoder.locating import NONE, EncoderName, files_of, folder_of, pin
from girsa_analyzers.networks.dense import Floats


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
        """Vectors of two fits cannot be compared, so the model lasts until the corpus has grown several times over."""
        if context.resolved["encoder"]:
            return "an encoder"
        return context.fingerprint(CorpusSize())

    def fit(self, context: Context) -> dict[str, bytes]:
        return {} if context.resolved["encoder"] else fit_latent(context.index)

    def prepare(self, context: Context) -> None:
        self._embedder: Any
        if pinned := context.resolved["encoder"]:
            from girsa_analyzers.encoder.inference import Encoder

            self._embedder, self.model = (
                Encoder.load(folder_of(pinned, context)),
                f"{pinned['name']}@{pinned['revision'][:8]}",
            )
        else:
            self._embedder, self.model = Latent(context.model), f"corpus@{context.resolved[FITTED]}"

    def embed(self, texts: Sequence[Sequence[str]]) -> Floats:
        """Of length 1, or 0 where the model knows no word."""
        vectors = self._embedder.embed(texts)
        return np.asarray(
            vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9), np.float32
        )

    def analyze(self, batch: Sequence[Segment]) -> Iterator[Vector | Abstention]:
        for segment, vector in zip(
            batch, self.embed([segment.text.split() for segment in batch]), strict=True
        ):
            yield (
                Vector(segment, self.model, vector.tolist())
                if vector.any()
                else Abstention(segment, "the model knows none of its words")
            )
