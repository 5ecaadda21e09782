"""A third party's classifier of variants."""

from girsa import Analyzer, Need, PairClass


class ByLength(Analyzer):
    name = "by-length"
    version = "1"
    unit = "work"

    def needs(self):
        return [Need("collate")]

    def prepare(self, context):
        self.context = context

    def analyze(self, batch):
        for work in batch:
            for word_a, word_b in self.context.differing_pairs(work):
                category = "lexical" if len(word_a) == len(word_b) else "morphological"
                yield PairClass(work, word_a, word_b, category, None, 0.5, "by their lengths")
