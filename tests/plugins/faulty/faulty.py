"""Analyzers that fail, wait and fit on demand."""

import os
import signal
import time
from pathlib import Path

from pydantic import BaseModel

from girsa import Analyzer, Need, Prediction


class Faulty(Analyzer):
    """Misbehaves on the segment with the word רע, for as long as the file `trap` exists."""

    name, version, unit = "faulty", "1", "segment"
    question = ("topic",)
    chunk_size = 1

    class Parameters(BaseModel):
        trap: str = "/nonexistent"
        fault: str = "raise"
        topic: str = "a"
        label: str = "seen"

    def analyze(self, batch):
        trap, fault = Path(self.parameters.trap), self.parameters.fault
        for segment in batch:
            if self.parameters.label:
                yield Prediction(segment, self.parameters.label, 1)
            if "רע" in segment.text.split() and trap.exists():
                if fault == "raise":
                    raise ValueError("a bad row")
                if fault == "die":
                    os.kill(os.getpid(), signal.SIGKILL)
                trap.with_suffix(".pid").write_text(str(os.getpid()))
                while trap.exists():
                    time.sleep(0.02)


class Fitted(Analyzer):
    name, version, unit = "fitted", "1", "witness"

    class Parameters(BaseModel):
        log: str

    def fit(self, context):
        with Path(self.parameters.log).open("a") as log:
            log.write("fit\n")
        return {"count": str(len(context.sql("SELECT * FROM words"))).encode()}

    def prepare(self, context):
        self.count = context.model["count"].decode()

    def analyze(self, batch):
        return [Prediction(witness, self.count, 1) for witness in batch]


class Dependent(Analyzer):
    name, version, unit = "dependent", "1", "work"

    class Parameters(BaseModel):
        trap: str = "/nonexistent"

    def needs(self):
        return [Need("faulty", {"trap": self.parameters.trap})]

    def prepare(self, context):
        self.earlier = len(context.sql("SELECT * FROM predictions WHERE analyzer = 'faulty'"))

    def analyze(self, batch):
        return [Prediction(work, str(self.earlier), 1) for work in batch]
