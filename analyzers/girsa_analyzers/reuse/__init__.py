"""`reuse`: parallel spans between a selection and the corpus, and placing a fragment.

Throughout this package a *word* is a number in the text that is examined, and a *token* is a number
in the index of the corpus. `finder.py` has the steps in their order.
"""
