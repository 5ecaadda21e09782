"""`morphology`: prefixes, lemma, part of speech and suffix, learned from annotated witnesses."""
