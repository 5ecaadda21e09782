"""Analyzers that fail, wait and fit on demand."""

import os
import signal
import time
from pathlib import Path

from pydantic import BaseModel

from girsa import Analyzer, Need, Prediction


class Faulty(Analyzer):
    """Misbehaves on the segment with the word רע, for as long as the file `trap` exists."""

    name = "faulty"
    version = "1"
    unit = "segment"
    question = ("topic",)
    chunk_size = 1

    class Parameters(BaseModel):
        trap: str = "/nonexistent"
        fault: str = "raise"
        """It may raise an error, "die", or else wait until the trap is gone."""
        topic: str = "a"
        label: str = "seen"
        """What it predicts for every segment. If this is empty, it predicts nothing."""

    def analyze(self, batch):
        trap = Path(self.parameters.trap)
        for segment in batch:
            if self.parameters.label:
                yield Prediction(segment, self.parameters.label, score=1)
            if "רע" in segment.text.split() and trap.exists():
                self._misbehave(trap)

    def _misbehave(self, trap):
        if self.parameters.fault == "raise":
            raise ValueError("a bad row")
        if self.parameters.fault == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        # This tells the test that a worker is waiting here, and which.
        trap.with_suffix(".pid").write_text(str(os.getpid()))
        while trap.exists():
            time.sleep(0.02)


class FittedCounter(Analyzer):
    """Its model is the number of words in the corpus. Each fitting adds a line to `log`."""

    name = "fitted"
    version = "1"
    unit = "witness"

    class Parameters(BaseModel):
        log: str

    def fit(self, context):
        with Path(self.parameters.log).open("a") as log:
            log.write("fit\n")
        word_count = len(context.sql("SELECT * FROM words"))
        return {"count": str(word_count).encode()}

    def prepare(self, context):
        self.count = context.model["count"].decode()

    def analyze(self, batch):
        return [Prediction(witness, self.count, score=1) for witness in batch]


class Dependent(Analyzer):
    """Needs `faulty`, and predicts the number of that one's predictions."""

    name = "dependent"
    version = "1"
    unit = "work"

    class Parameters(BaseModel):
        trap: str = "/nonexistent"

    def needs(self):
        return [Need("faulty", {"trap": self.parameters.trap})]

    def prepare(self, context):
        self.earlier = len(context.sql("SELECT * FROM predictions WHERE analyzer = 'faulty'"))

    def analyze(self, batch):
        return [Prediction(work, str(self.earlier), score=1) for work in batch]
