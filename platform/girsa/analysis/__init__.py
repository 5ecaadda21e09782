"""The analyzer contract, and the runs that apply analyzers to the corpus.

The modules follow the life of a run:

- What a plugin sees: `analyzer`, `units`, `results`, `context`, `annotations` and `models`.
- Deciding what to compute: `requests`, `planning` with `stock` and `chunking`, and `refreshing`
  with `stale_sets`.
- Getting it done: `runs`, `dispatch`, `broker`, `local_workers` and `watching`.
- One chunk: `chunks` loads its `batches`, and `run_context` notes in a `ledger` what the analyzer
  reads, such as the results that it `needs`.
- Storing its results: `publishing`, by the rules in `result_kinds`, and at last `closing`.
"""
