"""`reuse`: parallel spans between a selection and the corpus, and placing a fragment."""
