"""Writes passages, and keeps all that is derived from them in step.

An import makes a `new_version` of a file, and a correction goes through `revising`. Both turn words
into `drafts`, write `passage_rows`, and end their transaction with `concluding`.
"""
