"""The exports: what an editor takes away from a collation, and a witness's own transcription."""
